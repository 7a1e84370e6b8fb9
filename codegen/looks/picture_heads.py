"""The sort and size of a picture, for an exported site, which has no Pillow to ask."""

import struct
from contextlib import suppress

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def head_of(data: bytes) -> tuple[str, int, int]:
    """Its media type, width and height. A file that is cut short raises `ValueError` too."""
    with suppress(struct.error, IndexError):
        if data.startswith(b"\x89PNG\r\n\x1a\n") and b"IEND" in data:
            return "image/png", int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
        if data.startswith((b"GIF87a", b"GIF89a")) and b"\0;" in data[-64:]:
            width, height = struct.unpack_from("<HH", data, 6)
            return "image/gif", width, height
        if data.startswith(b"\xff\xd8"):
            return ("image/jpeg", *_jpeg_size(data))
        if data[8:12] == b"WEBP" and len(data) >= 8 + int.from_bytes(data[4:8], "little"):
            return ("image/webp", *_webp_size(data))
    raise ValueError("It is not a whole picture.")


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    while (marker := data[at + 1]) not in _JPEG_FRAMES:
        at += 1 if marker == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    height, width = struct.unpack_from(">HH", data, at + 5)
    if data.find(b"\xff\xd9", at) < 0:
        raise ValueError("The picture has no end.")
    return width, height


def _webp_size(data: bytes) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF
