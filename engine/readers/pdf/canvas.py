"""Where painted things go: the marked-content stack, and the run that is being built."""

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model.content import Graphic
from tagcorpus.engine.model.document import Breach
from tagcorpus.engine.model.runs import Described, Gloss, Run, spoken_instead
from tagcorpus.engine.model.spacing import WORD_GAP
from tagcorpus.engine.readers.pdf.layout import Layout, Shown, continues
from tagcorpus.engine.readers.pdf.marks import WHOLE_OBJECT, Mark, Replacement, Stretch
from tagcorpus.engine.readers.pdf.matrices import clipped
from tagcorpus.engine.readers.pdf.runs import Frame, Placed
from tagcorpus.engine.records import new_tuple

_OFF_BASELINE = 0.02
"""In ems. Rounding stays below it."""


class Canvas:
    def __init__(self, page: int) -> None:
        self.page = page
        self.serial = 0
        self.made = 0
        """How many runs and graphics."""
        self.stretches: list[Stretch] = []
        self.marks: list[Mark] = []
        self.breaches: dict[tuple[Breach, Stretch | None], None] = {}
        """In the order in which they are met."""
        self._numbered: dict[tuple[int, int], Stretch] = {}
        self._mark: Mark = (None, None, None, False, None)
        self._unmarked: Stretch | None = None
        # The open run.
        self._placed: Placed | None = None
        self._texts: list[str] = []
        self._start = self._end = self._tracking = 0.0
        self._clip: Box | None = None

    def begin(
        self,
        mcid: int | None,
        stream: int,
        artifact: bool = False,
        actual: str | None = None,
        lang: str | None = None,
        hidden: bool = False,
        alt: str | None = None,
        expansion: str | None = None,
        artifact_kind: str | None = None,
    ) -> None:
        if self._placed is not None:
            self.flush()
        self.marks.append(self._mark)
        stretch, replacement, outer_lang, outer_hidden, gloss = self._mark
        if mcid is not None:
            outer, stretch = stretch, self._numbered.get((stream, mcid))
            around = outer
            if stretch is None:
                outer = outer.outer if outer is not None and outer.stream == stream else outer
                stretch = self._numbered[stream, mcid] = Stretch(
                    artifact, mcid, stream, outer if stream else None
                )
                self.stretches.append(stretch)
            elif mcid != WHOLE_OBJECT:
                self.breaches[Breach.MCID_OPENED_TWICE, stretch] = None
            if around is not None and mcid != WHOLE_OBJECT:
                self._note_nesting(stretch, around)
            if outer_lang is not None:
                stretch.lang_around, outer_lang = outer_lang, None
            self._unmarked = None
        elif artifact:
            if stretch is not None and not stretch.artifact:
                self.breaches[Breach.ARTIFACT_IN_MCID, stretch] = None
            stretch = Stretch(True, artifact_kind=artifact_kind)
            self.stretches.append(stretch)
            self._unmarked = None
        if actual is None and (alt or expansion):
            actual = spoken_instead(alt, expansion)
        if actual is not None and replacement is None:
            replacement = Replacement(actual)
        if gloss is None and (alt or expansion):
            gloss = Gloss(alt or None, expansion or None)
        self._mark = stretch, replacement, outer_lang if lang is None else lang, hidden or outer_hidden, gloss

    def _note_nesting(self, inner: Stretch, outer: Stretch) -> None:
        if outer.artifact:
            self.breaches[Breach.MCID_IN_ARTIFACT, inner] = None
        elif outer.stream == inner.stream and outer.mcid != WHOLE_OBJECT:
            self.breaches[Breach.MCID_IN_MCID, inner] = None

    def note(self, breach: Breach) -> None:
        """Records a breach by the innermost mark."""
        self.breaches[breach, self._mark[0]] = None

    def end(self) -> Replacement | None:
        """Closes the innermost mark. Returns its ActualText if that has covered no text, for `replace`."""
        if self._placed is not None:
            self.flush()
        replacement = self._mark[1]
        if replacement is not None and not replacement.used and replacement is not self.marks[-1][1]:
            replacement.stretch = replacement.stretch or self._stretch()
            self._mark, lang = self.marks.pop(), self._mark[2]
            replacement.lang = lang
            return replacement
        self._mark = self.marks.pop()
        return None

    def replace(self, replacement: Replacement, point: tuple[float, float]) -> None:
        """An empty run for ActualText over graphics, or over nothing at `point`."""
        if isinstance(replacement.text, Described):
            return  # It describes a drawing, whose `gloss` has it.
        if replacement.stretch is not None and (replacement.text or replacement.box):
            box = replacement.box or (*point, *point)
            run = Run("", self.page, self.serial, box, replacement.box, actual=replacement.text)
            replacement.stretch.runs.append(run._replace(lang=replacement.lang))

    def start_stretch(self, stretch: Stretch | None) -> None:
        """Outside any mark, what follows goes to this stretch."""
        self.flush()
        self._unmarked = stretch

    def _stretch(self) -> Stretch:
        stretch = self._mark[0] or self._unmarked
        if stretch is None:
            stretch = self._unmarked = Stretch()
            self.stretches.append(stretch)
        return stretch

    def graphic(self, kind: str, visible: Box | None) -> None:
        if self._placed is not None:
            self.flush()
        stretch, replacement, _, hidden, gloss = self._mark
        stretch = stretch or self._stretch()
        graphic = new_tuple(Graphic, (kind, self.page, self.serial, None if hidden else visible, gloss))
        self.serial += 1
        self.made += 1
        stretch.graphics.append(graphic)
        if replacement is not None:
            replacement.cover(graphic, stretch)

    def _offset(self, frame: Frame, x: float, y: float) -> float | None:
        """How far a point is along the open run, in ems; None if it is not on its line."""
        placed = self._placed
        if placed is None or placed.frame is not frame:
            return None
        x, y = x - placed.x, y - placed.y
        if abs(y * frame.along_x - x * frame.along_y) > _OFF_BASELINE * frame.square:
            return None
        return (x * frame.along_x + y * frame.along_y) / frame.square

    def abuts(self, frame: Frame, x: float, y: float) -> bool:
        """Whether text at this point goes on with the last word."""
        offset = self._offset(frame, x, y)
        return (
            offset is not None and abs(offset - self._end) < WORD_GAP and not self._texts[-1][-1:].isspace()
        )

    def text(self, frame: Frame, x: float, y: float, shown: Shown, layout: Layout, clip: Box | None) -> None:
        segments, _, glyphs, tracking = layout
        serial = self.serial
        self.serial += glyphs
        offset = self._offset(frame, x, y) if self._placed is not None and clip == self._clip else None
        for text, start, end, first, count in segments:
            placed = self._placed
            if placed is not None:
                if offset is not None and continues(
                    offset + start - self._end, self._texts[-1], text, min(tracking, self._tracking)
                ):
                    placed.pieces.append((shown, first, count, offset, serial))
                    self._texts.append(text)
                    self._start = min(self._start, offset + start)
                    self._end = max(self._end, offset + end)
                    offset = None
                    continue
                self.flush()
            self._placed = Placed(frame, x, y, [(shown, first, count, 0.0, serial)])
            self._texts = [text]
            self._start, self._end, self._clip = start, end, clip
            offset = None
        self._tracking = tracking

    def flush(self) -> None:
        """Closes the open run."""
        placed = self._placed
        if placed is None:
            return
        self._placed = None
        self.made += 1
        stretch, replacement, lang, hidden, gloss = self._mark
        frame, piece = placed.frame, placed.pieces[0]
        box = frame.box(placed.x, placed.y, self._start, self._end)
        visible = None if hidden else clipped(box, self._clip)
        actual = None if replacement is None else replacement.take()
        text, serial = "".join(self._texts), piece[4] + piece[1]
        run = new_tuple(
            Run, (text, self.page, serial, box, visible, frame.style, actual, lang, placed, gloss, False)
        )
        (stretch or self._stretch()).runs.append(run)
