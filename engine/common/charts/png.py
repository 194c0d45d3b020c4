"""Pixels as a PNG file.

Pillow tries every filter on every row, which is half of a chart's time and does not make flat
colours any smaller. So the rows are compressed as they are.
"""

import struct
import zlib

import numpy as np
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB = 8, 2


def encode(image: Image.Image) -> bytes:
    header = struct.pack(">IIBBxxx", *image.size, _BITS, _RGB)
    rows = np.asarray(image).reshape(image.height, -1)
    unfiltered = np.pad(rows, ((0, 0), (1, 0)))  # each row starts with its filter's number
    pixels = zlib.compress(unfiltered.data, level=1)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
