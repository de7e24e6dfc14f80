"""Runs `profile` on lavapipe under the validation layers, whose every message is a failure."""

import json
import struct
import zlib

from product import BUILD, SHADERS, run

KNOWN = SHADERS / "profile" / "known.comp"
WEIGHTS = SHADERS / "profile" / "weights.comp"

ON_LAVAPIPE = {
    "SHADERLENS_DEVICE": "lavapipe",
    "SHADERLENS_VALIDATE": "1",
    "VK_LAYER_VALIDATE_SYNC": "1",
    # Eight lanes, whatever the processor.
    "LP_NATIVE_VECTOR_WIDTH": "256",
}


def run_profile(*arguments, **options):
    """With no target and one timed run, unless the arguments say otherwise."""
    targets = [] if "-t" in arguments else ["-t", "none"]
    repeats = [] if "--repeats" in arguments else ["--repeats", 1]
    return run("profile", *targets, *repeats, *arguments, **(ON_LAVAPIPE | options))


def profiled(*arguments, status=0, **options):
    process = run_profile("--format", "json", *arguments, **options)
    assert process.returncode == status, process.stderr
    return json.loads(process.stdout)


def refusal(*arguments, status, **options):
    process = run_profile(*arguments, **options)
    assert process.returncode == status, process.stderr
    return process.stderr


def counts_by_line(counts, key="invocations"):
    return {each["line"]: each[key] for each in counts["lines"]}


def inputs_of(report):
    return {each["name"]: each for each in report["profile"]["inputs"]}


def numbers_in(path, kind="f"):
    return [value for (value,) in struct.iter_unpack(kind, path.read_bytes())]


def with_counter_layer(folder):
    """The environment that puts the test double between the validation layers and lavapipe."""
    layer = {
        "name": "VK_LAYER_SHADERLENS_counters",
        "type": "GLOBAL",
        "library_path": str(BUILD / "libcounter-layer.so"),
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "A test double",
    }
    (folder / "layer.json").write_text(json.dumps({"file_format_version": "1.2.0", "layer": layer}))
    return ON_LAVAPIPE | {
        "VK_ADD_LAYER_PATH": str(folder),
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation:" + layer["name"],
    }


def png_of(rows):
    """From rows of (red, green, blue)."""

    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    data = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def predicted(kind, left, above, corner):
    nearest = min((left, above, corner), key=lambda each: abs(left + above - corner - each))
    return (0, left, above, (left + above) // 2, nearest)[kind]


def pixels_of(path):
    """The rows of an 8-bit RGB PNG file, the top one first."""
    file = path.read_bytes()
    width, height = struct.unpack(">II", file[16:24])
    data, at = b"", 8
    while at < len(file):
        (length,) = struct.unpack(">I", file[at : at + 4])
        data += file[at + 8 : at + 8 + length] if file[at + 4 : at + 8] == b"IDAT" else b""
        at += length + 12
    data, stride = zlib.decompress(data), 3 * width + 1
    rows, above = [], [0] * (stride + 2)
    for y in range(height):
        row = [0, 0, 0]
        for x, byte in enumerate(data[y * stride + 1 : (y + 1) * stride]):
            row.append((byte + predicted(data[y * stride], row[x], above[x + 3], above[x])) % 256)
        rows.append([tuple(row[x : x + 3]) for x in range(3, len(row), 3)])
        above = row
    return rows
