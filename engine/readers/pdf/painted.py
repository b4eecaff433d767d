"""All that the pages paint, indexed for the tree to claim."""

import pikepdf

from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import GaveUp, Page, Problem
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.annotations import AnnotationReader, paint_appearance
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.marks import WHOLE_OBJECT
from tagcorpus.engine.readers.pdf.pages import Sheet, read_sheets
from tagcorpus.engine.readers.pdf.resources import Shared


class Painted:
    def __init__(self, pdf: pikepdf.Pdf, limits: Limits, fallback: Fallback) -> None:
        self._fallback = fallback
        self.sheets = read_sheets(pdf)
        self.unread: list[Problem] = []
        self.shared = Shared(pdf, limits)
        self._reader = AnnotationReader(objects.entries(pdf.Root), self.sheets)
        self._contents: list[list[Content]] = []
        self._annotations: list[list[Annotation]] = []
        self._by_mcid: list[dict[int, Content]] = [{}]
        """By page, with nothing for page 0."""
        self._in_forms: dict[tuple[int, int | None], dict[int, Content]] = {}
        """By form and MCID, then by page."""
        self._strays: dict[tuple[int, int | None], Content] = {}
        """MCIDs of forms by page and MCID, for trees that number them with the page's own."""
        self._outer: dict[Content, Content] = {}
        self._claimed_forms: set[int] = set()
        self._page_streams: dict[int, int] = {}
        self._by_object: dict[int, Annotation] = {}
        for sheet in self.sheets:
            self._paint(sheet)

    def _paint(self, sheet: Sheet) -> None:
        page = sheet.number
        interpreter = sheet.interpreter(self.shared, Interpreter)
        interpreter.run_page(sheet.entries.get("/Contents"))
        for stream in objects.items(sheet.entries.get("/Contents")):
            self._page_streams[objects.object_number(stream)] = page
        annotations, made = [], {}
        for index, value in enumerate(objects.items(sheet.entries.get("/Annots"))):
            if isinstance(value, pikepdf.Dictionary):
                stretch = paint_appearance(value, sheet, interpreter)
                appearance = None
                if stretch is not None:
                    appearance = made[stretch] = stretch.finish(page)
                annotations.append(self._reader.read(value, sheet, index, appearance))
                if value.is_indirect:
                    self._by_object.setdefault(objects.object_number(value), annotations[-1])
        # PyMuPDF keeps none of our limits, so it only sees a page that has kept them.
        if self.shared.files.undecoded and not interpreter.faults and not self.shared.files.oversized:
            self._fallback.fill(sheet, interpreter.canvas.stretches)
        contents, numbered = [], {}
        for stretch in interpreter.canvas.stretches:
            content = made[stretch] = stretch.finish(page)
            contents.append(content)
            if stretch.stream:
                self._in_forms.setdefault((stretch.stream, stretch.mcid), {})[page] = content
                self._strays.setdefault((page, stretch.mcid), content)
                if stretch.outer in made:
                    self._outer[content] = made[stretch.outer]
            elif stretch.mcid is not None:
                numbered[stretch.mcid] = content
        self._contents.append(contents)
        self._annotations.append(annotations)
        self._by_mcid.append(numbered)
        kind = GaveUp if interpreter.gave_up else Problem
        self.unread += [kind(fault, page) for fault in dict.fromkeys(interpreter.faults)]

    def claim(self, page: int, stream: int, mcid: int) -> Content | None:
        if not stream:
            content = self._by_mcid[page].get(mcid)
            if content is not None:
                return content
            content = self._strays.get((page, mcid))
            if content is not None and "/StructParents" in self.shared.form_stream(content.stream):
                return None
        elif drawings := self._in_forms.get((stream, mcid)):
            content = drawings.get(page) or (
                None if page and len(drawings) > 1 else next(iter(drawings.values()))
            )
        elif self._page_streams.get(stream) == page:
            return self._by_mcid[page].get(mcid)
        else:
            return None
        if content is not None:
            self._claimed_forms.add(content.stream)
        return content

    def claim_object(self, number: int, page: int) -> list[Annotation] | list[Content]:
        """What an object reference stands for: an annotation that is on a page, or an XObject that is drawn."""
        if number in self._by_object:
            return [self._by_object[number]]
        content = self.claim(page, number, WHOLE_OBJECT) if (number, WHOLE_OBJECT) in self._in_forms else None
        return [] if content is None else [content]

    def pages(self) -> tuple[Page, ...]:
        """Once the tree has made its claims."""
        merged = self._dissolve_stale_marks()
        return tuple(
            Page(
                sheet.number,
                sheet.box[2],
                sheet.box[3],
                tuple(content for content in contents if content not in merged)
                if merged
                else tuple(contents),
                tuple(annotations),
                objects.name(sheet.entries.get("/Tabs")),
            )
            for sheet, contents, annotations in zip(
                self.sheets, self._contents, self._annotations, strict=True
            )
        )

    def _dissolve_stale_marks(self) -> set[Content]:
        """A page placed as a figure keeps MCIDs that mean nothing here. They go to the mark that it is drawn in."""
        homes: dict[Content, Content] = {}
        guests: dict[Content, list[Content]] = {}
        for content, outer in self._outer.items():
            if content.stream not in self._claimed_forms:
                homes[content] = home = homes.get(outer, outer)
                guests.setdefault(home, [home]).append(content)
        for home, parts in guests.items():
            parts.sort(key=lambda part: min((run.serial for run in part.runs), default=0))
            home.runs = tuple(run for part in parts for run in part.runs)
            home.graphics = tuple(graphic for part in parts for graphic in part.graphics)
        return set(homes)
