"""What an embedded font program knows about its glyphs, read with fontTools when all else has failed."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from tagcorpus.engine.readers.pdf.fonts.cmaps import character
from tagcorpus.engine.readers.pdf.fonts.encodings import glyph_text, named_encoding

_TYPE1_ENTRY = re.compile(rb"dup\s+(\d{1,3})\s*/([^\s/]+)\s+put")
_SYMBOL_PAGE = 0xF000
_MAX_MAPPED_CODES = 1 << 20


@dataclass(slots=True)
class Program:
    by_code: dict[int, str] = field(default_factory=dict)
    """Its built-in encoding."""
    by_glyph: dict[int, str] = field(default_factory=dict)
    """Characters by glyph index."""


def read_program(data: bytes) -> Program:
    program = Program()
    with _forgiving():
        if data[:4] in (b"\0\1\0\0", b"true", b"OTTO", b"ttcf"):
            _read_sfnt(data, program)
        elif data[:1] == b"\1":
            _read_cff(data, program)
        elif data:
            _read_type1(data, program)
    return program


@contextmanager
def _forgiving() -> Iterator[None]:
    """Subset fonts are often malformed, and fontTools then logs, or raises nearly anything."""
    logger = logging.getLogger("fontTools")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    except Exception:  # The glyphs stay undecoded, and are reported so.
        return
    finally:
        logger.setLevel(level)


def _named(names: Any) -> dict[int, str]:
    return {index: text for index, name in enumerate(names) if (text := glyph_text(name))}


def _read_type1(data: bytes, program: Program) -> None:
    header = data.partition(b"eexec")[0]
    if re.search(rb"/Encoding\s+StandardEncoding", header):
        program.by_code.update(named_encoding("StandardEncoding") or {})
    for code, name in _TYPE1_ENTRY.findall(header):
        if text := glyph_text(name.decode("latin-1")):
            program.by_code[int(code)] = text


def _read_cff(data: bytes, program: Program) -> None:
    from fontTools.cffLib import CFFFontSet

    fonts = CFFFontSet()
    fonts.decompile(BytesIO(data), None)
    font = fonts[0]
    if hasattr(font, "ROS"):
        return
    program.by_glyph = _named(font.charset)
    encoding = font.Encoding
    program.by_code = (named_encoding(encoding) or {}) if isinstance(encoding, str) else _named(encoding)


def _read_sfnt(data: bytes, program: Program) -> None:
    from fontTools.ttLib import TTFont

    font = TTFont(BytesIO(data), fontNumber=0, lazy=True)
    with _forgiving():
        if "CFF " in font:
            _read_cff(font.reader["CFF "], program)
        elif "post" in font and font["post"].formatType == 2:
            program.by_glyph = _named(font.getGlyphOrder())
    tables = [table for table in font["cmap"].tables if _is_modest(table)] if "cmap" in font else []
    for table in tables:
        if table.isUnicode() and not table.isSymbol():
            # From the top down, so that a glyph with two characters keeps the lower: space, not no-break space.
            for point, name in sorted(table.cmap.items(), reverse=True):
                if (glyph := font.getGlyphID(name)) and (text := character(point)) and point >= 32:
                    program.by_glyph[glyph] = text
    for table in tables:
        if table.isSymbol() or table.platformID == 1:
            for code, name in table.cmap.items():
                text = program.by_glyph.get(font.getGlyphID(name))
                if text and code & ~0xFF in (0, _SYMBOL_PAGE):
                    program.by_code[code & 0xFF] = text


def _is_modest(table: Any) -> bool:
    """fontTools expands every range of a table, and a few bytes can claim billions of codes."""
    data = table.data or b""
    if table.format in (12, 13):
        size, firsts, lasts = 4, range(0, len(data) - 11, 12), range(4, len(data) - 7, 12)
    elif table.format == 4:
        length = int.from_bytes(data[:2])
        size, firsts, lasts = 2, range(10 + length, 10 + 2 * length, 2), range(8, 8 + length, 2)
    else:
        return table.format in (0, 6)
    spans = (
        int.from_bytes(data[last : last + size]) - int.from_bytes(data[first : first + size])
        for first, last in zip(firsts, lasts, strict=False)
    )
    return sum(map(abs, spans)) <= _MAX_MAPPED_CODES
