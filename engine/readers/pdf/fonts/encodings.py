"""Glyph names, the named encodings, and the metrics of the standard 14 fonts."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_CODECS = {"WinAnsiEncoding": "cp1252", "MacRomanEncoding": "mac_roman", "PDFDocEncoding": "pdfdoc_pikepdf"}
# Where PDF's encodings depart from the codecs of the same name.
_DEPARTURES = {"WinAnsiEncoding": {0xA0: " ", 0xAD: "-"}, "MacRomanEncoding": {0xCA: " ", 0xDB: "¤"}}
_FAMILIES = (
    (re.compile("(helvetica|arial)(mt)?"), "Helvetica"),
    (re.compile("times(new)?(roman)?(ps)?(mt)?"), "Times"),
    (re.compile("courier(new)?(ps)?(mt)?"), "Courier"),
    (re.compile("symbol(mt)?"), "Symbol"),
    (re.compile("(itc)?zapfdingbats"), "ZapfDingbats"),
)
_VARIANT = re.compile("bold|italic|oblique|regular|[^a-z]")
_TEX_SIZE = re.compile("(big{1,2}|Big{1,2}|text|display|wide|wider|widest)$")


class StandardFont(NamedTuple):
    widths: dict[str, float]
    """By character, in thousandths of an em."""
    descent: float
    encoding: dict[int, str] | None
    """Of Symbol and ZapfDingbats."""


def glyph_text(name: str, dingbats: bool = False) -> str | None:
    """The characters that a glyph name spells."""
    if len(name) == 1 and name.isalpha():
        return name
    from fontTools.agl import toUnicode

    try:
        # TeX's mathematical fonts name the sizes of a symbol: parenleftBig, summationdisplay.
        return toUnicode(name, dingbats) or toUnicode(_TEX_SIZE.sub("", name)) or None
    except ValueError:
        return None


@cache
def named_encoding(name: str) -> dict[int, str] | None:
    if name == "StandardEncoding":
        from fontTools.encodings.StandardEncoding import StandardEncoding

        return {code: text for code, glyph in enumerate(StandardEncoding) if (text := glyph_text(glyph))}
    if name not in _CODECS:
        return None
    unused = "•" if name == "WinAnsiEncoding" else ""
    table = {code: bytes([code]).decode(_CODECS[name], "ignore") or unused for code in range(32, 256)}
    table |= {0x7F: unused, 9: "\t", 10: "\n", 13: "\r"} | _DEPARTURES.get(name, {})
    return {code: text for code, text in table.items() if text}


def standard_font(name: str) -> StandardFont | None:
    """The standard font of this name, or the one that viewers use for it (Helvetica for Arial)."""
    name = name.lower()
    bare = _VARIANT.sub("", name)
    family = next((family for pattern, family in _FAMILIES if pattern.fullmatch(bare)), None)
    if family is None:
        return None
    return _standard_font(family, "bold" in name, "italic" in name or "oblique" in name)


@cache
def _standard_font(family: str, bold: bool, italic: bool) -> StandardFont:
    metrics = json.loads(Path(__file__).with_name("standard_fonts.json").read_bytes())[family]
    faces = metrics["widths"]
    widths = faces.get("Bold" * bold + "Italic" * italic) or faces.get("Bold" * bold) or faces[""]
    characters = metrics["characters"]
    encoding = dict(zip(metrics["codes"], characters, strict=True)) if "codes" in metrics else None
    return StandardFont(
        dict(zip(characters, map(float, widths.split()), strict=True)), metrics["descent"], encoding
    )
