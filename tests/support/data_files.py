"""Makes the bytes of small .npy and PNG files."""

import io
import struct
import zlib

import numpy as np


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def png(pixels, palette=b""):
    """`pixels` is uint8 or uint16, with the axes row, column and channel."""
    height, width, channels = pixels.shape
    colour_type = 3 if palette else {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    rows = pixels.astype(pixels.dtype.newbyteorder(">"))
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, colour_type, 0, 0, 0),
        b"gAMA": struct.pack(">I", 100000),
        **({b"PLTE": palette} if palette else {}),
        b"IDAT": zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )
