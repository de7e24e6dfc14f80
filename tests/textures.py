"""Writes files of textures by their specifications, with none of the product's code."""

import struct
import zlib

DXGI = {"rgba32f": 2, "rgba16f": 10, "rgba8": 28, "rgba8_srgb": 29, "r32ui": 42, "bc1": 71}
VULKAN = {"rgb8": 23, "rgba8": 37, "rgba16f": 97, "etc2": 147, "basis": 0}


def floats(*values, kind="f"):
    return struct.pack(f"<{len(values)}{kind}", *values)


def dds_of(name, size, surfaces, *, levels=1, layers=1, depth=0, is_cube=False):
    """Each layer's levels follow each other. A format that DXGI lacks is taken as a FourCC."""
    is_modern = name in DXGI
    flags = 0x1007 | 0x20000 | (0x800000 if depth else 0)
    header = struct.pack("<7I44x", 124, flags, size[1], size[0], 0, depth, levels)
    header += struct.pack("<2I4s20x", 32, 4, b"DX10" if is_modern else name.encode())
    header += struct.pack("<2I12x", 0x1000, 0xFE00 if is_cube else 0x200000 if depth else 0)
    if is_modern:
        header += struct.pack("<5I", DXGI[name], 4 if depth else 3, 4 * is_cube, layers, 0)
    return b"DDS " + header + b"".join(surfaces)


def ktx2_of(name, size, levels, *, layers=0, faces=1, depth=0, is_deflated=False):
    """Each level has all its layers."""
    stored = [zlib.compress(each) if is_deflated else each for each in levels]
    description = struct.pack("<IIHH4B4xB7x", 28, 0, 2, 24, 1, 1, 1, 0, 4)
    start = 80 + 24 * len(levels)
    file = b"\xabKTX 20\xbb\r\n\x1a\n"
    scheme = 3 if is_deflated else 0
    file += struct.pack("<9I", VULKAN[name], 1, *size, depth, layers, faces, len(levels), scheme)
    file += struct.pack("<4I2Q", start, len(description), 0, 0, 0, 0)
    offset = start + len(description)
    for plain, own in zip(levels, stored, strict=True):
        file += struct.pack("<3Q", offset, len(own), len(plain))
        offset += len(own)
    return file + description + b"".join(stored)


def exr_of(channels):
    """One row of 32-bit floats, from each channel's values by its name."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value

    names = sorted(channels)
    window = struct.pack("<4i", 0, 0, len(channels[names[0]]) - 1, 0)
    listed = b"".join(name.encode() + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for name in names)
    header = b"\x76\x2f\x31\x01\2\0\0\0" + b"".join(
        [
            attribute("channels", "chlist", listed + b"\0"),
            attribute("compression", "compression", b"\0"),
            attribute("dataWindow", "box2i", window),
            attribute("displayWindow", "box2i", window),
            attribute("lineOrder", "lineOrder", b"\0"),
            attribute("pixelAspectRatio", "float", floats(1)),
            attribute("screenWindowCenter", "v2f", floats(0, 0)),
            attribute("screenWindowWidth", "float", floats(1)),
            b"\0",
        ]
    )
    row = b"".join(floats(*channels[name]) for name in names)
    return header + struct.pack("<Q2i", len(header) + 8, 0, len(row)) + row


def bc1_block(colour):
    """All sixteen texels have this colour, in 5, 6 and 5 bits."""
    return struct.pack("<2HI", colour, 0, 0)
