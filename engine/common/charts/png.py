"""Pixels as a PNG file.

Pillow tries every filter on every row, which is half of a chart's time and does not make flat
colours any smaller. So the rows are compressed as they are.
"""

import struct
import zlib
from collections.abc import Iterator

from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB = 8, 2
_ROWS_AT_ONCE = 32  # copies of the whole picture would cost half as much as compressing it


def encode(image: Image.Image) -> bytes:
    header = struct.pack(">IIBBxxx", *image.size, _BITS, _RGB)
    packer = zlib.compressobj(level=1)
    pixels = b"".join(map(packer.compress, _rows(image))) + packer.flush()
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")


def _rows(image: Image.Image) -> Iterator[bytes]:
    """A few rows at a time, each after a zero that says it has no filter."""
    for top in range(0, image.height, _ROWS_AT_ONCE):
        strip = image.crop((0, top, image.width, min(top + _ROWS_AT_ONCE, image.height)))
        padded = strip.tobytes("raw", "RGB", 3 * image.width + 1)  # a zero ends each row
        yield b"\0" + padded[:-1]


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
