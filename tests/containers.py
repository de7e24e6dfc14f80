"""Takes Direct3D's containers apart, and writes the debug information that only FXC makes."""

import struct

from product import ROOT

BYTECODE = ROOT / "tests" / "bytecode"
COMPILED = BYTECODE / "compiled"


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def parts_of(container):
    (count,) = struct.unpack_from("<I", container, 28)
    parts = {}
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        (size,) = struct.unpack_from("<I", container, offset + 4)
        parts[container[offset : offset + 4]] = container[offset + 8 : offset + 8 + size]
    return parts


def container_of(parts):
    offsets, body = [], b""
    for tag, contents in parts.items():
        offsets.append(32 + 4 * len(parts) + len(body))
        body += tag + words(len(contents)) + contents
    size = 32 + 4 * len(parts) + len(body)
    return b"DXBC" + bytes(16) + words(1, size, len(parts), *offsets) + body


def instructions_in(code):
    """The offset and the opcode of each instruction of SHDR."""
    found, at = [], 8
    while at < len(code):
        (token,) = struct.unpack_from("<I", code, at)
        found.append((at, token & 0x7FF))
        at += 4 * (token >> 24 & 0x7F)
    return found


def pdb_of(streams):
    size = 512
    blocks = [b"", b""]

    def store(data):
        first = len(blocks)
        blocks.extend(data[at : at + size] for at in range(0, len(data), size))
        return words(*range(first, len(blocks)))

    directory = words(len(streams), *map(len, streams)) + b"".join(map(store, streams))
    blocks[1] = store(directory)
    magic = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"
    blocks[0] = magic + words(size, 1, len(blocks), len(directory), 0, 1)
    return b"".join(block.ljust(size, b"\0") for block in blocks)


def code_view(code, file, text, lines, call):
    """`lines` are by offset. `call` has a function's name and line, and the range inlined of it."""

    def record(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack("<HH", len(body) + 2, kind) + body

    def section(kind, body):
        return words(kind, len(body)) + body

    def number(value):
        return struct.pack(">H", 0x8000 | value)

    name, line, begin, end = call
    start = min(lines)
    procedure = words(0, 0, 0, len(code) - start, 0, 0, 0, start) + bytes(3) + b"main\0"
    # Two lines on from the function's own, for the range.
    program = b"\x06\x04\x0c" + number(end - begin) + number(begin - start)
    symbols = words(4) + record(0x1110, procedure) + record(0x114D, words(0, 0, 0x1000) + program)
    rows = b"".join(words(offset - start, own) for offset, own in lines.items())
    table = words(start, 1, len(code) - start, 0, len(lines), 12 + len(rows)) + rows
    sections = section(0xF4, words(1, 0)) + section(0xF2, table)
    sections += section(0xF6, words(0, 0x1000, 0, line - 2))
    names = b"/names\0/src/files/" + file.lower().encode() + b"\0"
    return pdb_of(
        [
            b"",
            bytes(28) + words(len(names)) + names + words(2, 2, 1, 3, 0, 0, 6, 7, 7),
            b"",
            bytes(64 + 34) + struct.pack("<H", 5) + words(len(symbols), 0, len(sections)),
            words(0, 12, 0x1000) + record(0x1601, words(0, 0) + name.encode() + b"\0"),
            symbols + sections,
            bytes(13) + file.encode() + b"\0",
            text.encode(),
        ]
    )


def with_debug_comment(code, file, line_of_opcode):
    """Direct3D 9 bytecode of Shader Model 2 or 3, with a line for each instruction that has one."""
    places, at = [], 4
    while at < len(code):
        (token,) = struct.unpack_from("<I", code, at)
        if token & 0xFFFF in line_of_opcode:
            places.append((line_of_opcode[token & 0xFFFF], at))
        at += 4 + 4 * (token >> 16 & 0x7FFF if token & 0xFFFF == 0xFFFE else token >> 24 & 0xF)
    name = file.encode().ljust(64, b"\0")
    size = 4 + 44 + 8 * len(places) + len(name)
    comment = b"DBUG" + words(40, 0, 0, 1, 40, len(places), 44, 0, 0, 0, 44 + 8 * len(places))
    comment += b"".join(struct.pack("<HHI", line, 0, at + 4 + size) for line, at in places) + name
    return code[:4] + words(size // 4 << 16 | 0xFFFE) + comment + code[4:]
