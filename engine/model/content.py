"""What a page paints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from tagcorpus.engine.geometry import NO_BOX, Box, intersection, union
from tagcorpus.engine.model.spacing import join_painted, join_spoken
from tagcorpus.engine.text import legible


class Marking(StrEnum):
    TAGGED = "tagged"
    ARTIFACT = "artifact"
    UNMARKED = "unmarked"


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


@dataclass(frozen=True, slots=True, eq=False)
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


class Graphic(NamedTuple):
    kind: Literal["image", "path", "shading"]
    page: int
    serial: int
    visible: Box | None
    """Its box, clipped; None if nothing of it shows."""
    gloss: Gloss | None = None


@dataclass(slots=True, eq=False)
class Content:
    """A stretch of a page under one mark. Never changed once made: derived values are kept on first use."""

    page: int = 0
    runs: tuple[Run, ...] = ()
    """In painting order, but each line of right-to-left text in logical order."""
    graphics: tuple[Graphic, ...] = ()
    artifact: bool = False
    """Marked as an artifact in the content. Whether it is tagged is for the tree to say."""
    mcid: int | None = None
    stream: int = 0
    """Which stream numbers `mcid`: 0 for the page's own, else the object number of a form."""
    artifact_kind: str | None = None
    """An artifact's Subtype, else its Type: Header, Pagination, Layout and so on."""
    _painted: str | None = field(default=None, init=False, repr=False)
    _spoken: str | None = field(default=None, init=False, repr=False)
    _box: Box | None = field(default=NO_BOX, init=False, repr=False)

    @property
    def painted(self) -> str:
        """Its glyphs' text, with a space for each gap and line break."""
        if self._painted is None:
            self._painted = join_painted(self.runs)
        return self._painted

    @property
    def spoken(self) -> str:
        """The same, with ActualText in place of what it covers."""
        if self._spoken is None:
            replaced = any(run.actual is not None for run in self.runs)
            self._spoken = join_spoken(self.runs) if replaced else self.painted
        return self._spoken

    @property
    def box(self) -> Box | None:
        """What it paints, clipped. Blanks paint nothing."""
        if self._box is NO_BOX:
            boxes = [run.visible for run in self.runs if not run.text.isspace()]
            self._box = union(boxes + [graphic.visible for graphic in self.graphics])
        return self._box

    @property
    def unseen_runs(self) -> list[Run]:
        """Its text that is off the page, clipped away or in a layer that is off."""
        return [run for run in self.runs if run.page and run.visible is None and run.text.strip()]

    @property
    def glosses(self) -> list[Gloss]:
        found = [run.gloss for run in self.runs] + [graphic.gloss for graphic in self.graphics]
        return [gloss for gloss in dict.fromkeys(found) if gloss is not None]


@dataclass(frozen=True, slots=True, eq=False)
class Annotation:
    subtype: str
    """Link, Widget and so on."""
    page: int = 0
    index: int = 0
    """Its place among the annotations of its page."""
    box: Box | None = None
    hidden: bool = False
    contents: str | None = None
    target: str | None = None
    """Where a link leads: a URI, a file, or `#page=3` inside the document. None if nowhere."""
    target_point: tuple[float, float] | None = None
    target_element: int | None = None
    """The `uid` of the element that a structure destination names."""
    field_name: str | None = None
    """A widget's full field name."""
    field_type: str | None = None
    accessible_name: str | None = None
    """The TU of a widget or of its field. That of a group of fields is not inherited."""
    appearance: Content | None = None
    """What its appearance paints outside any MCID. It is no part of the page's text."""
    entries: Mapping[str, str | int] = field(default_factory=dict)
    """What else assistive technology uses, by PDF name, where it is given.

    Of any annotation: F (int), Lang, RC (as plain text), Subj, Name, T (the author), action (its type), IsMap.
    Of a widget: Ff and MaxLen (int), V, AS, Opt (joined with ` | `), CA (a button's caption).
    Of a file attachment: FS (its F), UF, Desc, AFRelationship. Of a media clip: clip (its name), CT, Alt.
    """
