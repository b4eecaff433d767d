"""Helvetica in four faces, and lines of text broken to a width."""

import re
from collections.abc import Sequence
from functools import cache

from tagcorpus.corpus_tools.bench.synth.content import Span

ENCODING = "cp1252"
FIRST_CODE = 32
FACES = ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique")

Line = list[tuple[int, str]]
"""Stretches of text, each with the index of its span."""


def face_of(span: Span) -> str:
    return FACES[span.bold + 2 * span.italic]


@cache
def widths(face: str) -> list[int]:
    """In thousandths of an em, from `FIRST_CODE` on."""
    import pymupdf

    font = pymupdf.Font(face)
    characters = bytes(range(FIRST_CODE, 256)).decode(ENCODING, "replace").replace("\ufffd", " ")
    return [round(1000 * font.glyph_advance(ord(each))) for each in characters.replace("\x7f", " ")]


def width_of(text: str, face: str, size: float) -> float:
    return sum(widths(face)[code - FIRST_CODE] for code in text.encode(ENCODING)) * size / 1000


def wrap(spans: Sequence[Span], size: float, measure: float) -> list[Line]:
    """A line keeps the space that it breaks at, so that words stay apart for a screen reader."""
    words: list[Line] = [[]]
    for index, span in enumerate(spans):
        for part in re.findall(r"[^ ]+ ?| ", span.text):
            words[-1].append((index, part))
            if part.endswith(" "):
                words.append([])
    lines: list[Line] = [[]]
    used = 0.0
    for word in words:
        width = sum(width_of(part, face_of(spans[index]), size) for index, part in word)
        if lines[-1] and word and used + width > measure:
            lines.append([])
            used = 0.0
        used += width
        for index, part in word:
            joins = lines[-1] and lines[-1][-1][0] == index
            lines[-1].append((index, lines[-1].pop()[1] + part if joins else part))
    return lines
