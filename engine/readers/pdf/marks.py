"""Marked content: which stretch of the page each run and graphic falls into."""

from dataclasses import dataclass, field

from tagcorpus.engine.geometry import Box, union
from tagcorpus.engine.model.content import Content, Gloss, Graphic, Run
from tagcorpus.engine.readers.pdf.lines import arrange_runs

WHOLE_OBJECT = -1
"""In place of an MCID, for an XObject that the tree can claim whole."""


@dataclass(slots=True, eq=False)
class Stretch:
    """A Content in the making."""

    artifact: bool = False
    mcid: int | None = None
    stream: int = 0
    outer: "Stretch | None" = None
    """For an MCID of a form, the mark that the form is drawn in."""
    artifact_kind: str | None = None
    lang_around: str | None = None
    """The Lang of marked content around its MCID, which holds only if no element gives one."""
    runs: list[Run] = field(default_factory=list)
    graphics: list[Graphic] = field(default_factory=list)

    def finish(self, page: int, right_to_left_document: bool) -> Content:
        mcid = None if self.mcid == WHOLE_OBJECT else self.mcid
        runs, graphics = arrange_runs(self.runs, right_to_left_document), tuple(self.graphics)
        return Content(page, runs, graphics, self.artifact, mcid, self.stream, self.artifact_kind)


@dataclass(slots=True, eq=False)
class Replacement:
    """An ActualText that is open."""

    text: str
    used: bool = False
    lang: str | None = None
    box: Box | None = None
    stretch: Stretch | None = None
    """Where the graphics that it covers went."""

    def take(self) -> str:
        """All of the text the first time, and then nothing."""
        used, self.used = self.used, True
        return "" if used else self.text

    def cover(self, graphic: Graphic, stretch: Stretch) -> None:
        self.box, self.stretch = union([self.box, graphic.visible]), self.stretch or stretch


Mark = tuple[Stretch | None, Replacement | None, str | None, bool, Gloss | None]
"""What holds inside a mark: the stretch (None if unmarked), ActualText, Lang, if its layer is off, Alt and E."""
