"""Stands in for DXC by replaying what it did with the same arguments and the same sources.

With SHADERLENS_RECORD_DXC set to a real DXC, it first runs that for each recording that it lacks.
"""

import hashlib
import json
import os
import re
import struct
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORDINGS = Path(__file__).with_name("recordings")
OUTPUT_FLAGS = ("-Fo", "-Fi", "-MF")
SPIRV_MAGIC = struct.pack("<I", 0x07230203)
# By opcode, the word at which a string starts that ends the instruction: OpSourceContinued,
# OpSource, OpString and OpModuleProcessed.
STRING_STARTS = {2: 1, 3: 4, 7: 2, 330: 1}


class Folders:
    """The folders that differ between machines and runs, numbered as they turn up."""

    def __init__(self) -> None:
        temporary = re.escape(os.path.realpath(os.environ.get("TMPDIR") or "/tmp"))
        of_a_test = r"pytest-of-[^/]+/pytest-\d+(?:/popen-gw\d+)?/[\w-]+"
        self.pattern = re.compile(
            rf"{temporary}/(?:shaderlens-\w{{6}}|{of_a_test})|{re.escape(str(ROOT))}(?![\w-])"
        )
        self.numbers: dict[str, int] = {}

    def hide(self, text: str) -> str:
        def placeholder(folder: re.Match[str]) -> str:
            return f"${{FOLDER{self.numbers.setdefault(folder[0], len(self.numbers))}}}"

        return self.pattern.sub(placeholder, text)

    def restore(self, text: str) -> str:
        for folder, number in self.numbers.items():
            text = text.replace(f"${{FOLDER{number}}}", folder)
        return text


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def with_strings_changed(module: bytes, change: Callable[[str], str]) -> bytes:
    result, at = bytearray(module[:20]), 20
    while at < len(module):
        opcode, length = struct.unpack_from("<HH", module, at)
        operands = module[at + 4 : at + 4 * length]
        if length > STRING_STARTS.get(opcode, length):
            start = 4 * (STRING_STARTS[opcode] - 1)
            text = encode(change(decode(operands[start:].rstrip(b"\0"))))
            operands = operands[:start] + text + bytes(4 - len(text) % 4)
        result += struct.pack("<HH", opcode, len(operands) // 4 + 1) + operands
        at += 4 * length
    return bytes(result)


def read_sources(arguments: list[str], output: str | None) -> dict[str, str]:
    """The input, and every file that a string in it or in another of them can name."""
    folders = [Path(word[2:]) for word in arguments if word.startswith("-I")]
    waiting = [Path(word) for word in arguments if word != output and os.path.isfile(word)]
    sources: dict[str, str] = {}
    while waiting:
        path = Path(os.path.abspath(waiting.pop()))
        if str(path) not in sources:
            text = sources[str(path)] = decode(path.read_bytes())
            for name in re.findall(r'"([^"\n]+)"', text):
                places = (folder / name for folder in [path.parent, *folders])
                waiting += filter(os.path.isfile, places)
    return sources


def record(arguments: list[str], output: str | None, folders: Folders, path: Path) -> None:
    import subprocess  # A replay has no use for it, and it is slow to load.

    program = os.environ["SHADERLENS_RECORD_DXC"]
    process = subprocess.run([program, *arguments], capture_output=True, check=False)
    if process.returncode < 0:
        sys.exit(f"{program} was ended by signal {-process.returncode}")
    recording = {
        "arguments": folders.hide(" ".join(arguments)),
        "status": process.returncode,
        "stdout": folders.hide(decode(process.stdout)),
        "stderr": folders.hide(decode(process.stderr)),
    }
    if output and os.path.exists(output):
        data = Path(output).read_bytes()
        if data.startswith(SPIRV_MAGIC):
            path.with_suffix(".spv").write_bytes(with_strings_changed(data, folders.hide))
        else:
            recording["text"] = folders.hide(decode(data))
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(recording, indent=1) + "\n")
    draft.replace(path)


def replay(output: str | None, folders: Folders, path: Path) -> int:
    recording = json.loads(path.read_text())
    if output and "text" in recording:
        Path(output).write_bytes(encode(folders.restore(recording["text"])))
    elif output and path.with_suffix(".spv").exists():
        module = path.with_suffix(".spv").read_bytes()
        Path(output).write_bytes(with_strings_changed(module, folders.restore))
    sys.stdout.buffer.write(encode(folders.restore(recording["stdout"])))
    sys.stderr.buffer.write(encode(folders.restore(recording["stderr"])))
    return int(recording["status"])


def main(arguments: list[str]) -> int:
    output = next((arguments[at + 1] for at, w in enumerate(arguments) if w in OUTPUT_FLAGS), None)
    sources = read_sources(arguments, output)
    folders = Folders()
    key = folders.hide("\0".join([*arguments, *sources, *sources.values()]))
    name = re.sub(r"\W", "_", Path(next(iter(sources), "version")).stem, flags=re.ASCII)
    path = RECORDINGS / f"{name}-{hashlib.sha256(encode(key)).hexdigest()[:12]}.json"
    if not path.exists() and os.environ.get("SHADERLENS_RECORD_DXC"):
        record(arguments, output, folders, path)
    if path.exists():
        return replay(output, folders, path)
    complaint = f"there is no recording of `dxc {folders.hide(' '.join(arguments))}`"
    if misses := os.environ.get("SHADERLENS_DXC_MISSES"):
        Path(misses).write_text(complaint)
    sys.exit(complaint)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
