"""What a page paints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from tagcorpus.engine.geometry import NO_BOX, Box, union
from tagcorpus.engine.model.runs import Gloss, Run
from tagcorpus.engine.model.spacing import join_painted, join_spoken


class Marking(StrEnum):
    TAGGED = "tagged"
    ARTIFACT = "artifact"
    UNMARKED = "unmarked"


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

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy of NO_BOX would be taken for a box.
        marks = self.artifact, self.mcid, self.stream, self.artifact_kind
        return Content, (self.page, self.runs, self.graphics, *marks)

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
            self._spoken = self.painted
            for run in self.runs:
                if run.actual is not None:
                    self._spoken = join_spoken(self.runs)
                    break
        return self._spoken

    @property
    def box(self) -> Box | None:
        """What it paints, clipped. Blanks paint nothing."""
        if self._box is NO_BOX:
            boxes = [run.visible for run in self.runs if not run.text.isspace()]
            if self.graphics:
                boxes += [graphic.visible for graphic in self.graphics]
            self._box = boxes[0] if len(boxes) == 1 else union(boxes)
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


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Page:
    number: int
    width: float
    height: float
    contents: tuple[Content, ...] = ()
    """All that it paints, whether tagged, artifact or unmarked. The tree holds these same objects."""
    annotations: tuple[Annotation, ...] = ()
    tab_order: str | None = None
