"""Painting each page by itself: one after another, or shared among the cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pikepdf

from tagcorpus.engine.cores import MAX_PARTS, CannotShare, SharedWork, do_other_work, spare_cores
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import Breach, GaveUp, Problem
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.allowance import Spent
from tagcorpus.engine.readers.pdf.annotations import AnnotationReader, paint_appearance
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.lines import is_right_to_left_language
from tagcorpus.engine.readers.pdf.marks import note_hyphenation
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.resources import Shared

BYTES_PER_HELPER = 8000
"""Of stored content streams. Less is painted sooner than a helper is started and heard from."""
_MAX_HELPERS = 4
"""More would only wait for the tree to be read."""


class PaintedPage(NamedTuple):
    contents: list[Content]
    mcids: list[int | None]
    """Those of `contents`, with WHOLE_OBJECT for an XObject that the tree can claim whole."""
    annotations: list[Annotation]
    by_object: dict[int, Annotation]
    lang_around: dict[Content, str]
    outer: dict[Content, Content]
    """For an MCID of a form, the mark that the form is drawn in."""
    breaches: list[tuple[Breach, Content | None]]
    unread: list[Problem]
    spent: Spent


class PagePainter:
    def __init__(self, pdf: pikepdf.Pdf, sheets: list[Sheet], limits: Limits, fallback: Fallback) -> None:
        self._pdf, self._sheets, self._limits, self._fallback = pdf, sheets, limits, fallback
        self._shared = Shared(pdf, limits)
        self.annotations = AnnotationReader(objects.entries(pdf.Root), sheets)
        self._right_to_left = is_right_to_left_language(objects.text(pdf.Root.get("/Lang")))
        self._is_helper = False

    def paint(self, sheet: Sheet) -> PaintedPage:
        page, files = sheet.number, self._shared.files
        interpreter = sheet.interpreter(self._shared, Interpreter)
        interpreter.run_page(sheet.entries.get("/Contents"))
        painted, made = PaintedPage([], [], [], {}, {}, {}, [], [], interpreter.allowance.spent), {}
        for index, value in enumerate(objects.items(sheet.entries.get("/Annots"))):
            if isinstance(value, pikepdf.Dictionary):
                stretch = paint_appearance(value, sheet, interpreter)
                appearance = None
                if stretch is not None:
                    appearance = made[stretch] = stretch.finish(page, self._right_to_left)
                painted.annotations.append(self.annotations.read(value, sheet, index, appearance))
                if value.is_indirect:
                    painted.by_object.setdefault(objects.object_number(value), painted.annotations[-1])
        # A page that is past our limits would only keep PyMuPDF busy until it meets its own.
        if files.undecoded and not interpreter.faults and not files.oversized:
            self._fallback.fill(sheet, interpreter.canvas.stretches)
        note_hyphenation(interpreter.canvas.stretches)
        for stretch in interpreter.canvas.stretches:
            content = made[stretch] = stretch.finish(page, self._right_to_left)
            painted.contents.append(content)
            painted.mcids.append(stretch.mcid)
            if stretch.lang_around is not None:
                painted.lang_around[content] = stretch.lang_around
            if stretch.stream and stretch.outer in made:
                painted.outer[content] = made[stretch.outer]
        if not interpreter.gave_up:
            for breach, marked in interpreter.canvas.breaches:
                painted.breaches.append((breach, made.get(marked) if marked else None))
        kind = GaveUp if interpreter.gave_up else Problem
        painted.unread.extend(kind(fault, page) for fault in dict.fromkeys(interpreter.faults))
        return painted

    def helpers_worth_starting(self) -> int:
        if not (spare := min(spare_cores(), _MAX_HELPERS, len(self._sheets))):
            return 0
        streams = (each for sheet in self._sheets for each in objects.items(sheet.entries.get("/Contents")))
        size = 0
        for stream in streams:
            size += objects.integer(objects.entries(stream).get("/Length")) or 0
            if size >= spare * BYTES_PER_HELPER:
                return spare
        return max(size, 0) // BYTES_PER_HELPER

    @contextmanager
    def pages(self, helpers: int) -> Iterator[Iterator[PaintedPage]]:
        """The pages in order. With helpers, raises CannotShare at any fault, whose wording may depend on the order."""
        if not helpers:
            yield map(self.paint, self._sheets)
            return
        count = len(self._sheets)
        size = max(min(count // 25, 8), count // MAX_PARTS + 1)
        parts = [self._sheets[start : start + size] for start in range(0, count, size)]
        with SharedWork(lambda part: list(map(self._paint_faultless, parts[part])), len(parts)) as work:
            work.start(helpers, self._become_helper)
            do_other_work()
            yield self._within_budget(page for part in work for page in part)

    def _become_helper(self) -> None:
        self._is_helper = True
        self._pdf.get_warnings()

    def _paint_faultless(self, sheet: Sheet) -> PaintedPage:
        painted = self.paint(sheet)
        if painted.unread or self._fallback.failed or (self._is_helper and self._pdf.get_warnings()):
            raise CannotShare
        return painted

    def _within_budget(self, pages: Iterator[PaintedPage]) -> Iterator[PaintedPage]:
        """Each process draws a form once for free, so here the pages are charged at least what one would pay."""
        alone = Shared(self._pdf, self._limits)
        for page in pages:
            alone.start_page()
            alone.budget -= page.spent.at_most(alone.streams_read)
            alone.streams_read.update(page.spent.decoded)
            if alone.budget < 0:
                raise CannotShare
            yield page
