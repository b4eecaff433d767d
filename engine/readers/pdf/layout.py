"""Where the glyphs of one text-showing operator stand along their line, in ems from its start."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tagcorpus.engine.model.spacing import WORD_GAP
from tagcorpus.engine.readers.pdf.fonts.measured import MeasuredFont
from tagcorpus.engine.readers.pdf.tokens import operand_tokens, parse_number, shown_tokens, string_bytes
from tagcorpus.engine.records import new_tuple

WIDE_GAP = 0.6
"""Wider than letter-spacing, and than what justification adds to a space."""
STEP_BACK = -0.35
"""Further back than kerning goes."""
_SHAPES = (b"[]", b"()", b"<>")
_CACHED = 20_000

Shown = tuple[bytes, float, float]
"""An operator's operands, with the character and word spacing in ems."""
Segment = tuple[str, float, float, int, int]
"""Glyphs with no gap between them: their text, start, end, the index of the first, and their number."""
Layout = tuple[Sequence[Segment], float, int, float]
"""The segments, the advance, the number of glyphs, and the letter-spacing."""


class Place(NamedTuple):
    text: str
    start: float
    end: float


def continues(gap: float, before: str, after: str, tracking: float = 0.0) -> bool:
    """Whether text `gap` ems after other text belongs to the same run."""
    if gap <= WORD_GAP + tracking:
        return gap >= STEP_BACK
    return gap <= WIDE_GAP + tracking and (before[-1:].isspace() or after[:1].isspace())


class Typesetter:
    """Lays out the strings of one font. It works string by string, and remembers each."""

    def __init__(self, font: MeasuredFont) -> None:
        self.font = font
        self._sign = 1.0 if font.vertical else -1.0
        self._tokens: dict[bytes, float | tuple[str, float, int, int]] = {}
        self.layouts: dict[Shown, Layout] = {}
        self._placed: tuple[Shown | None, list[Place], float] = (None, [], 0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Typesetter, (self.font,)

    def lay_out(self, shown: Shown, abutting: bool = False) -> Layout:
        """`abutting` says that it begins in the middle of a word. Raises ValueError if it shows no string."""
        operands, spacing, word_spacing = shown
        _check_shape(operands)
        if STEP_BACK <= spacing <= WORD_GAP and STEP_BACK <= spacing + word_spacing <= WIDE_GAP:
            layout = self._by_string(shown)
            if len(self.layouts) > _CACHED:
                self.layouts.clear()
            self.layouts[shown] = layout
            return layout
        return self._by_glyph(shown, abutting)

    def _measure(self, token: bytes) -> float | tuple[str, float, int, int]:
        """A number's shift; or a string's text, width, glyphs and word spaces."""
        found: float | tuple[str, float, int, int]
        if token[0] in b"(<":
            font = self.font
            codes = font.codes(string_bytes(token))
            text = "".join(map(font.texts.__getitem__, codes))
            spaces = codes.count(32) if font.has_word_space else 0
            found = text, sum(map(font.widths.__getitem__, codes)), len(codes), spaces
        elif token[0] in b"+-.0123456789":
            found = self._sign * parse_number(token) / 1000 / self.font.em
        else:
            raise ValueError("only strings and numbers can be shown")
        if len(self._tokens) > _CACHED:
            self._tokens.clear()
        self._tokens[token] = found
        return found

    def _by_string(self, shown: Shown) -> Layout:
        operands, spacing, word_spacing = shown
        known = self._tokens.get
        segments: list[Segment] = []
        text = ""
        x = start = end = 0.0
        first = count = 0
        for token in shown_tokens(operands):
            found = known(token) or self._measure(token)
            if isinstance(found, float):
                x += found
                continue
            more, width, glyphs, spaces = found
            if not glyphs:
                continue
            if not count:
                start = end = x
            elif not STEP_BACK <= x - end <= WORD_GAP and not continues(x - end, text, more):
                segments.append((text, start, end, first, count - first))
                text, start, end, first = "", x, x, count
            text += more
            count += glyphs
            reach = x = x + width
            if spacing or word_spacing:
                x += glyphs * spacing + spaces * word_spacing
                reach = x - spacing - (word_spacing if spaces and more[-1:] == " " else 0.0)
            if reach > end or width < 0:  # A mark that steps back does not shorten its word.
                end = reach
        if count:
            segments.append((text, start, end, first, count - first))
        return segments, x, count, 0.0

    def _by_glyph(self, shown: Shown, abutting: bool) -> Layout:
        """Wide character spacing either spaces out a word, or makes the gaps between words or cells."""
        places = self.places(shown)
        tracking = shown[1] if _is_letter_spaced(places, shown[1], abutting) else 0.0
        segments: list[Segment] = []
        first = 0
        for index, place in enumerate(places, 1):
            after = places[index] if index < len(places) else None
            if after is None or not continues(after.start - place.end, place.text, after.text, tracking):
                text = "".join(place.text for place in places[first:index])
                segments.append((text, places[first].start, place.end, first, index - first))
                first = index
        return segments, self._placed[2], len(places), tracking

    def places(self, shown: Shown) -> list[Place]:
        """Every glyph. The last answer is kept, since the runs of one operator are asked for together."""
        last, places, _ = self._placed
        if last != shown:
            operands, spacing, word_spacing = shown
            font, x, places = self.font, 0.0, []
            for token in shown_tokens(operands):
                if token[0] not in b"(<":
                    shift = self._tokens.get(token) or self._measure(token)
                    x += shift if isinstance(shift, float) else 0.0
                    continue
                for code in font.codes(string_bytes(token)):
                    end = x + font.widths[code]
                    places.append(new_tuple(Place, (font.texts[code], x, end)))
                    x = end + spacing + (word_spacing if code == 32 and font.has_word_space else 0.0)
            self._placed = shown, places, x
        return places


def _check_shape(operands: bytes) -> None:
    written = operands.rstrip()
    if written[:1] + written[-1:] not in _SHAPES:
        tokens = [token for token in operand_tokens(operands) if token[0] != ord("%")] or [b""]
        opened = b"[" in tokens
        if opened != (tokens[-1] == b"]") or not (opened or tokens[-1][:1] + tokens[-1][-1:] in _SHAPES):
            raise ValueError("a string or an array is shown")


def _is_letter_spaced(places: list[Place], spacing: float, abutting: bool) -> bool:
    if not WORD_GAP < spacing <= WIDE_GAP:
        return False
    if len(places) <= 3:
        # To save an operator, Distiller shows the last letter of a word and the first of the next this way.
        return not abutting and (len(places) != 2 or (places[0].text + places[1].text).isupper())
    gaps = [after.start - place.end for place, after in pairwise(places)]
    return 3 * sum(gap > spacing - 0.1 for gap in gaps) >= 2 * len(gaps)
