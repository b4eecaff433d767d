"""The one picture of the corpus: four bars in grey."""

import struct
import zlib

WIDTH, HEIGHT = 120, 60


def pixel_rows() -> list[bytes]:
    def shade(x: int, y: int) -> int:
        bar, across = divmod(x, WIDTH // 4)
        return 60 if 5 <= across < 25 and HEIGHT - y <= 14 * (bar + 1) else 225

    return [bytes(shade(x, y) for x in range(WIDTH)) for y in range(HEIGHT)]


def png() -> bytes:
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 0, 0, 0, 0),
        b"IDAT": zlib.compress(b"".join(b"\0" + row for row in pixel_rows()), level=0),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )
