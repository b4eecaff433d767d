"""Marked content: which stretch of the page each run and graphic falls into."""

from dataclasses import dataclass, field

from tagcorpus.engine.geometry import Box, union
from tagcorpus.engine.model.content import Content, Graphic
from tagcorpus.engine.model.runs import Gloss, Run
from tagcorpus.engine.model.spacing import HYPHENS, WORD_GAP, gap_between
from tagcorpus.engine.readers.pdf.lines import arrange_runs

_HYPHENS_IN_A_LINE = 8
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


def note_hyphenation(stretches: list[Stretch]) -> None:
    """Marks the runs that end where a hyphen which is an artifact begins."""
    hyphens: dict[int, list[Run]] = {}
    for stretch in stretches:
        for run in stretch.runs if stretch.artifact else ():
            if len(run.text) == 1 and run.text in HYPHENS:
                hyphens.setdefault(round(run.box[1]), []).append(run)
    for stretch in stretches if hyphens else ():
        for index, run in enumerate(stretch.runs):
            for hyphen in hyphens.get(round(run.box[1]), ())[:_HYPHENS_IN_A_LINE]:
                follows = hyphen.box[2] > run.box[2] and run.text[-1:].isalpha()
                if follows and (gap := gap_between(run, hyphen)) is not None and gap < WORD_GAP:
                    stretch.runs[index] = run._replace(hyphenated=True)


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
