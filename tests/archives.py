"""Fossilize archives, made by hand."""

import json
import struct
import zlib

FOSSILIZE_HEADER = b"\x81FOSSILIZEDB\0\0\0\x06"


def entry(tag, number, contents, size=None):
    stored = zlib.compress(
        contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    )
    sizes = struct.pack(
        "<4I", len(stored), 2, zlib.crc32(stored), size or len(zlib.decompress(stored))
    )
    return f"{tag:024x}{number:016x}".encode() + sizes + stored


def module_entry(number, spirv):
    """Its words follow the description, in seven bits a byte."""
    packed = bytearray()
    for (word,) in struct.iter_unpack("<I", spirv):
        groups = [word >> shift & 0x7F for shift in range(0, max(word.bit_length(), 1), 7)]
        packed += bytes([each | 0x80 for each in groups[:-1]] + groups[-1:])
    module = {"varintOffset": 0, "varintSize": len(packed), "codeSize": len(spirv)}
    described = json.dumps({"shaderModules": {f"{number:016x}": module}})
    return entry(4, number, described.encode() + b"\0" + packed)
