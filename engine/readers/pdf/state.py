"""The graphics state, and the operators that paint paths and show text."""

import math
from collections import deque
from functools import lru_cache
from typing import Any

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.readers.pdf.canvas import Canvas
from tagcorpus.engine.readers.pdf.layout import Typesetter
from tagcorpus.engine.readers.pdf.matrices import IDENTITY, Matrix, clipped, multiply, transform_box
from tagcorpus.engine.readers.pdf.resources import Resources, Shared
from tagcorpus.engine.readers.pdf.runs import Frame
from tagcorpus.engine.readers.pdf.tokens import operand_tokens, parse_number

_FAR = 1e30
"""Arithmetic on numbers past this soon stops being finite."""
_SAVED_STATES = 100_000


class Unreadable(Exception):
    """An instruction cannot be carried out. The message says what is lost."""


class Abandoned(Unreadable):
    """The rest of the page is not read either."""


def read_numbers(operands: bytes, count: int) -> tuple[float, ...]:
    """The last `count` operands, which must be numbers."""
    if len(operands) < 30 * count:
        try:
            found = tuple(map(float, operands.split()))
            if len(found) == count:
                return found
        except ValueError:
            pass
    tokens: deque[bytes] = deque(maxlen=count)
    for token in operand_tokens(operands):
        if token[0] in b"+-.0123456789":
            tokens.append(token)
        elif token[0] != ord("%"):
            raise ValueError("not a number")
    if len(tokens) < count:
        raise ValueError("too few numbers")
    return tuple(map(parse_number, tokens))


usual_numbers = lru_cache(maxsize=512)(read_numbers)
"""For operators whose operands come again and again."""


class Painter:
    """Each method that takes `operands` carries out one operator."""

    def __init__(self, shared: Shared, resources: Resources, page: int, matrix: Matrix, clip: Box) -> None:
        self.shared, self.resources = shared, resources
        self.canvas = Canvas(page)
        self.saved: list[tuple[Any, ...]] = []
        self.floor = 0
        """How many saved states belong to the streams that draw this one."""
        self.reset(matrix, clip)

    def reset(self, matrix: Matrix, clip: Box | None) -> None:
        self.ctm, self.clip = matrix, clip
        self.line_width = 1.0
        self.font: Typesetter | str = "no font is set"
        self.size = 0.0
        self.mode = 0
        self.spacing: tuple[float, float, float, float, float] = (0.0, 0.0, 1.0, 0.0, 0.0)
        """Character spacing, word spacing, horizontal scale, leading and rise."""
        self.text_matrix = self.line_matrix = IDENTITY
        self.path: list[float] = []
        self.clipping = False

    def save(self, operands: bytes = b"") -> None:
        self.saved.append(
            (self.ctm, self.clip, self.line_width, self.font, self.size, self.mode, self.spacing)
        )
        if len(self.saved) > _SAVED_STATES:
            raise Abandoned(f"graphics states are nested past the limit of {_SAVED_STATES:,}")

    def restore(self, operands: bytes = b"") -> None:
        if len(self.saved) > self.floor:
            self.ctm, self.clip, self.line_width, self.font, self.size, self.mode, self.spacing = (
                self.saved.pop()
            )

    def concatenate(self, operands: bytes) -> None:
        self.transform(read_numbers(operands, 6))

    def transform(self, matrix: Matrix) -> None:
        ctm = multiply(matrix, self.ctm)
        if not math.hypot(*ctm) < _FAR:
            raise Unreadable("a transformation is too large to follow")
        self.ctm = ctm

    def set_line_width(self, operands: bytes) -> None:
        (self.line_width,) = usual_numbers(operands, 1)

    # Paths. A curve counts by points on it, since its control points may lie far outside.

    def add_point(self, operands: bytes) -> None:
        self.path += usual_numbers(operands, 2)

    def add_rectangle(self, operands: bytes) -> None:
        x, y, width, height = read_numbers(operands, 4)
        self.path += (x + width, y, x + width, y + height, x, y + height, x, y)

    def add_curve(self, operands: bytes) -> None:
        self._curve(*read_numbers(operands, 6))

    def add_curve_from(self, operands: bytes) -> None:
        points = read_numbers(operands, 4)
        self._curve(*(self.path[-2:] or points[:2]), *points)

    def add_curve_to(self, operands: bytes) -> None:
        points = read_numbers(operands, 4)
        self._curve(*points, *points[2:])

    def _curve(self, *points: float) -> None:
        x1, y1, x2, y2, x3, y3 = points
        path = self.path
        x0, y0 = path[-2:] or (x1, y1)
        if (
            (x1 - x0) * (x1 - x3) > 0
            or (x2 - x0) * (x2 - x3) > 0
            or (y1 - y0) * (y1 - y3) > 0
            or (y2 - y0) * (y2 - y3) > 0
        ):
            for a, b, c, d in _CURVE_WEIGHTS:
                path += (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
        path += (x3, y3)

    def set_clipping(self, operands: bytes) -> None:
        self.clipping = True

    def fill(self, operands: bytes) -> None:
        self._finish_path(0.0)

    def stroke(self, operands: bytes) -> None:
        a, b, c, d, _, _ = self.ctm
        self._finish_path(abs(self.line_width) * math.sqrt(abs(a * d - b * c)) / 2)

    def drop_path(self, operands: bytes) -> None:
        self._finish_path(None)

    def _finish_path(self, margin: float | None) -> None:
        path, clipping = self.path, self.clipping
        self.path, self.clipping = [], False
        if not path:
            return
        xs, ys = path[::2], path[1::2]
        a, b, c, d, e, f = self.ctm
        if (b or c) and (a or d):
            xs, ys = (
                [a * x + c * y + e for x, y in zip(xs, ys, strict=True)],
                [b * x + d * y + f for x, y in zip(xs, ys, strict=True)],
            )
            box = min(xs), min(ys), max(xs), max(ys)
        else:
            box = transform_box((min(xs), min(ys), max(xs), max(ys)), self.ctm)
        if margin is not None:
            inked = (box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin) if margin else box
            self.canvas.graphic("path", clipped(inked, self.clip))
        if clipping:
            self.clip_to(box)

    def clip_to(self, box: Box) -> None:
        clip = clipped(box, self.clip)
        self.clip = clip if clip and clip[0] < clip[2] and clip[1] < clip[3] else None

    def paint_image(self, operands: bytes = b"", shows: bool = True) -> None:
        box = transform_box((0.0, 0.0, 1.0, 1.0), self.ctm)
        self.canvas.graphic("image", clipped(box, self.clip) if shows else None)

    # Text.

    def set_spacing(self, index: int, value: float) -> None:
        spacing = self.spacing
        self.spacing = (*spacing[:index], value, *spacing[index + 1 :])  # type: ignore[assignment]

    def set_mode(self, operands: bytes) -> None:
        self.mode = int(usual_numbers(operands, 1)[0])

    def set_text_matrix(self, operands: bytes) -> None:
        self.text_matrix = self.line_matrix = usual_numbers(operands, 6)

    def move(self, operands: bytes) -> None:
        x, y = usual_numbers(operands, 2)
        a, b, c, d, e, f = self.line_matrix
        self.text_matrix = self.line_matrix = a, b, c, d, x * a + y * c + e, x * b + y * d + f

    def move_and_lead(self, operands: bytes) -> None:
        self.set_spacing(3, -usual_numbers(operands, 2)[1])
        self.move(operands)

    def next_line(self, operands: bytes = b"") -> None:
        self.text_matrix = self.line_matrix = multiply((1, 0, 0, 1, 0, -self.spacing[3]), self.line_matrix)

    def show_on_next_line(self, operands: bytes) -> None:
        self.next_line()
        self.show(operands)

    def show_spaced(self, operands: bytes) -> None:
        word, character, string = (token for token in operand_tokens(operands) if token[0] != ord("%"))
        self.spacing = (*read_numbers(character + b" " + word, 2), *self.spacing[2:])  # type: ignore[assignment]
        self.show_on_next_line(string)

    def show(self, operands: bytes) -> None:
        typesetter = self.font
        if isinstance(typesetter, str):
            if operands.strip(b"[]()<> \r\n"):
                raise Unreadable(f"text cannot be read: {typesetter}")
            return
        font = typesetter.font
        character, word, scale, _, rise = self.spacing
        size = self.size * font.em or 1e-6
        if character or word:
            unit = -size if font.vertical else size
            character, word = character / unit, word / unit
        shown = operands, character, word
        ta, tb, tc, td, te, tf = self.text_matrix
        a, b, c, d, x, y = multiply(self.text_matrix, self.ctm)
        if rise:
            x, y = x + rise * c, y + rise * d
        wide = size * scale
        key = typesetter, a * wide, b * wide, c * size, d * size, self.mode
        frame = self.shared.frames.get(key) or self.shared.frames.setdefault(key, Frame(*key))
        layout = typesetter.layouts.get(shown)
        if layout is None:
            if not abs(character) + abs(word) < _FAR:
                raise ValueError("the spacing is past all measure")
            layout = typesetter.lay_out(shown, character > 0 and self.canvas.abuts(frame, x, y))
        if not abs(x) + abs(y) + abs(layout[1]) < _FAR:
            raise Unreadable("text stands too far off the page to follow")
        self.canvas.text(frame, x, y, shown, layout, self.clip)
        if font.vertical:
            advance = -layout[1] * size
            self.text_matrix = ta, tb, tc, td, te + advance * tc, tf + advance * td
        else:
            advance = layout[1] * wide
            self.text_matrix = ta, tb, tc, td, te + advance * ta, tf + advance * tb


_CURVE_WEIGHTS = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (n / 8 for n in range(1, 8))
]
