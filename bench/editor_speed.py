#!/usr/bin/env python3
"""Times `lsp` from an edit to its hints, against the compilers' own time, and follows its memory.

Three servers get each edit in turn. One is timed. The others run their compilers and drivers
through a stand-in that notes when any is at work: one with warm workers, as the server has them,
and one that starts them for each job, as a build does. Run it with the Python of `checks`.
"""

import argparse
import contextlib
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import shared_workers
from editing import Editor
from product import BUILD, EXAMPLES, TOOLS

Span = tuple[float, float]
SHADERS = [EXAMPLES / name for name in ("spots.hlsl", "raymarch.frag", "pbr/brdf.glsl")]


class TimingPool(shared_workers.Pool):
    def __init__(self, folder: Path, stays_warm: bool) -> None:
        super().__init__(TOOLS, folder)  # type: ignore[no-untyped-call]
        self.stays_warm = stays_warm
        self.spans: list[Span] = []
        self.own = threading.local()

    def take(self, command: Any) -> Any:
        self.own.start = time.perf_counter()
        return super().take(command)  # type: ignore[no-untyped-call]

    def put(self, command: Any, worker: Any) -> None:
        self.spans.append((self.own.start, time.perf_counter()))
        if self.stays_warm:
            super().put(command, worker)  # type: ignore[no-untyped-call]
        else:
            worker.end()

    def busy_time(self) -> float:
        """Since it was last asked. Jobs that run at once count once."""
        total = reached = 0.0
        for start, end in sorted(self.spans):
            total += max(end - max(start, reached), 0)
            reached = max(reached, end)
        self.spans.clear()
        return total


@contextlib.contextmanager
def timing_workers(stays_warm: bool) -> Iterator[TimingPool]:
    with tempfile.TemporaryDirectory() as folder:
        shared_workers.link_tools(TOOLS, Path(folder), BUILD / "bin/hand-over")
        with shared_workers.serving(TimingPool(Path(folder), stays_warm)) as pool:
            yield pool


def time_edit(document: Any, text: str) -> float:
    start = time.perf_counter()
    document.set_text(text)
    document.hints()
    seconds = time.perf_counter() - start
    assert not document.diagnostics(), "it does not compile"
    return seconds


def compare(path: Path, options: list[str], edits: int) -> str:
    with timing_workers(True) as warm, timing_workers(False) as cold:
        tools: list[dict[str, str]] = [{}]
        tools += [{"SHADERLENS_TOOLS": str(pool.folder)} for pool in (warm, cold)]
        editors = [Editor(path.parent, *options, **each) for each in tools]
        documents = [editor.open(path) for editor in editors]
        rows = []
        # Workers are warm from their third job on.
        for number in range(-3, edits):
            text = f"{path.read_text()}\n// {number}\n"
            hints, _, _ = (time_edit(document, text) for document in documents)
            rows.append((hints, warm.busy_time(), cold.busy_time()))
        for editor in editors:
            editor.end()
    hints, warm_time, cold_time = map(statistics.median, zip(*rows[3:], strict=True))
    return (
        f"{path.name}: hints after {1000 * hints:.0f} ms, which is {hints / warm_time:.2f} times "
        f"the warm compilers' time and {hints / cold_time:.2f} times that of their programs"
    )


def megabytes_of(process: int) -> float:
    """With its workers."""
    children = [
        int(child)
        for task in Path(f"/proc/{process}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages / 256 + sum(map(megabytes_of, children))


def follow_memory(path: Path, options: list[str], edits: int) -> str:
    """Of every five edits one does not compile and one is outdated at once. Every 50th is saved."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(path, folder))
        editor = Editor(folder, *options)
        document = editor.open(copy)
        sizes = []
        for number in range(1, edits + 1):
            mistake = "{" if number % 5 == 1 else ""
            document.set_text(f"{path.read_text()}{mistake}\n// {number}\n")
            if number % 50 == 0:
                copy.write_text(document.text)
                document.tell("didSave")
            if number % 5 != 3:
                document.lenses()
                document.hover(20)
            if number % (edits // 10) == 0:
                sizes.append(megabytes_of(editor.process.pid))
        editor.end()
    return (
        f"{path.name}: after {edits} edits, {sizes[-1] / sizes[0]:.2f} times the memory after "
        f"{edits // 10} ({', '.join(f'{size:.0f}' for size in sizes)} MB)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `lsp`.")
    parser.add_argument("--shader", type=Path, action="append", help="in place of the examples")
    parser.add_argument("--edits", type=int, default=21, help="timed for each shader")
    parser.add_argument("--memory-edits", type=int, default=1000)
    arguments, options = parser.parse_known_args()
    for path in arguments.shader or SHADERS:
        print(compare(path.resolve(), options, arguments.edits), flush=True)
    if arguments.memory_edits > 0:
        print(follow_memory(SHADERS[0], options, arguments.memory_edits))


if __name__ == "__main__":
    main()
