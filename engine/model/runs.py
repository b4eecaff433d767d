"""Painted text: glyphs, the runs that they form, and what is read in their place."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tagcorpus.engine.geometry import NO_BOX, Box, intersection, union
from tagcorpus.engine.records import record
from tagcorpus.engine.text import legible


class Style(NamedTuple):
    font: str = ""
    size: float = 0.0
    """In points, as displayed."""
    bold: bool = False
    italic: bool = False
    angle: int = 0
    """The direction of writing as displayed, anticlockwise: 0, 90, 180 or 270 (also vertical writing)."""
    invisible: bool = False
    """Painted with no ink, as the text layer of a scan is."""


class Glyph(NamedTuple):
    text: str
    box: Box
    serial: int
    """Its place in the painting order of its page, where each glyph and each graphic counts one."""


class Described(str):
    """An Alt that is read in place of text, where ActualText would be."""

    __slots__ = ()


class Expanded(Described):
    """An E that is read in place of text."""

    __slots__ = ()


def spoken_instead(alt: str | None, expansion: str | None) -> Described | None:
    """Alt and E stand for whole words (ISO 32000, 14.9.3 and 14.9.5), so a space parts them from their neighbours."""
    if alt and legible(alt):
        return Described(f" {alt} ")
    return Expanded(f" {expansion} ") if expansion and legible(expansion) else None


@record
class Gloss:
    """The Alt and E of one marked-content sequence. All that the sequence covers shares the one object."""

    alt: str | None = None
    expansion: str | None = None


class GlyphSource(Protocol):
    def glyphs(self, run: "Run") -> Sequence[Glyph]: ...


class KnownGlyphs(NamedTuple):
    items: tuple[Glyph, ...]

    def glyphs(self, run: "Run") -> Sequence[Glyph]:
        return self.items


class Run(NamedTuple):
    """Glyphs in one style on one line, with no gap as wide as a space unless a space is painted in it.

    In a format without pages, `page` is 0, there is no geometry, and `text` holds its own spaces.
    """

    text: str
    """The painted characters in logical order: its glyphs' text joined, with nothing inferred."""
    page: int = 0
    serial: int = 0
    """The lowest serial of its glyphs."""
    box: Box = NO_BOX
    """From the descent up one em, not clipped."""
    visible: Box | None = None
    """The box, clipped; None if nothing of it shows."""
    style: Style = Style()
    actual: str | None = None
    """ActualText in the content, or else Alt or E: all of it on the first run that it covers, and "" on the others."""
    lang: str | None = None
    """Lang in the content. An empty one says that the language is unknown."""
    source: GlyphSource | None = None
    gloss: Gloss | None = None
    hyphenated: bool = False
    """A hyphen that is an artifact stands right after it, so its last word goes on in the next line."""

    def glyphs(self) -> Sequence[Glyph]:
        """Its glyphs in the order of `text`, placed on demand."""
        if self.source is not None:
            return self.source.glyphs(self)
        # With no font to ask, the characters share the width evenly.
        x0, y0, x1, y1 = self.box
        width = (x1 - x0) / max(len(self.text), 1)
        return [
            Glyph(character, (x0 + index * width, y0, x0 + (index + 1) * width, y1), self.serial + index)
            for index, character in enumerate(self.text)
        ]

    def part(self, glyphs: Sequence[Glyph]) -> "Run":
        """A run of some of its glyphs. `actual` is kept as it is, for the caller to share out."""
        box = union(glyph.box for glyph in glyphs) or NO_BOX
        return self._replace(
            text="".join(glyph.text for glyph in glyphs),
            serial=min(glyph.serial for glyph in glyphs),
            box=box,
            visible=self.visible and intersection(box, self.visible),
            source=KnownGlyphs(tuple(glyphs)),
        )
