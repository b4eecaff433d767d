"""Building runs out of shown text, and placing their glyphs on demand."""

import math
from collections.abc import Sequence
from typing import Any

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model.runs import Glyph, Run, Style
from tagcorpus.engine.readers.pdf.layout import Shown, Typesetter
from tagcorpus.engine.readers.pdf.matrices import transform_box
from tagcorpus.engine.records import new_tuple

_FILL_AND_STROKE = (2, 6)
_NO_INK = (3, 7)
_SLANT = 0.15

Piece = tuple[Shown, int, int, float, int]
"""Glyphs of one operator: its operands, the first glyph's index, their number, the operator's place along the
run in ems, and the serial of the operator's first glyph."""


class Frame:
    """A font at one size and turn on the page: `along` and `up` are its em, as vectors."""

    __slots__ = (
        "along_x",
        "along_y",
        "low",
        "mirrored",
        "square",
        "style",
        "typesetter",
        "up_x",
        "up_y",
        "upright",
    )

    def __init__(self, typesetter: Typesetter, a: float, b: float, c: float, d: float, mode: int) -> None:
        font = typesetter.font
        self.typesetter = typesetter
        self.low = -0.5 if font.vertical else font.descent
        width, area = math.hypot(a, b), abs(a * d - b * c)
        size = area / width if width else math.hypot(c, d)
        slanted = abs(a * c + b * d) > _SLANT * area
        if font.vertical:
            a, b, c, d = -c, -d, a, b
        self.along_x, self.along_y, self.up_x, self.up_y = a, b, c, d
        self.square = a * a + b * b or 1.0
        self.upright = a > 0 and d > 0 and not b and not c
        angle = round(math.atan2(b, a) / math.pi * 2) % 4 * 90
        # Text that is flipped upside down still runs along its line; a mirrored OCR layer runs back along it.
        self.mirrored = (
            a * d < b * c and not font.vertical and (angle == 180 or (angle > 0 and mode in _NO_INK))
        )
        angle = (angle + 180 * self.mirrored) % 360
        bold = font.bold or mode in _FILL_AND_STROKE
        self.style = Style(font.name, round(size, 3), bold, font.italic or slanted, angle, mode in _NO_INK)

    def box(self, x: float, y: float, start: float, end: float) -> Box:
        """Of the stretch from `start` to `end` ems along the line through a point."""
        if self.upright and start <= end:
            bottom = y + self.low * self.up_y
            return x + start * self.along_x, bottom, x + end * self.along_x, bottom + self.up_y
        matrix = self.along_x, self.along_y, self.up_x, self.up_y, x, y
        return transform_box((start, self.low, end, self.low + 1), matrix)


class Placed:
    """What it takes to place the glyphs of a run."""

    __slots__ = ("frame", "pieces", "x", "y")

    def __init__(self, frame: Frame, x: float, y: float, pieces: list[Piece]) -> None:
        self.frame, self.x, self.y, self.pieces = frame, x, y, pieces

    def glyphs(self, run: Run | None = None) -> Sequence[Glyph]:
        frame, x, y = self.frame, self.x, self.y
        return [
            new_tuple(Glyph, (text, frame.box(x, y, offset + start, offset + end), serial + index))
            for shown, first, count, offset, serial in self.pieces
            for index, (text, start, end) in enumerate(
                frame.typesetter.places(shown)[first : first + count], first
            )
        ]

    def origins(self) -> list[tuple[float, float]]:
        """Where each glyph starts on the baseline."""
        frame = self.frame
        return [
            (self.x + (offset + place.start) * frame.along_x, self.y + (offset + place.start) * frame.along_y)
            for shown, first, count, offset, _ in self.pieces
            for place in frame.typesetter.places(shown)[first : first + count]
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Placed, (self.frame, self.x, self.y, self.pieces)
