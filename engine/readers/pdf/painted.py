"""All that the pages paint, indexed for the tree to claim."""

from collections.abc import Iterator

import pikepdf

from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.content import Annotation, Content, Page
from tagcorpus.engine.model.document import Breach, GaveUp, Problem
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.annotations import AnnotationReader, paint_appearance
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.lines import is_right_to_left_language
from tagcorpus.engine.readers.pdf.marks import WHOLE_OBJECT, note_hyphenation
from tagcorpus.engine.readers.pdf.pages import Sheet, read_sheets
from tagcorpus.engine.readers.pdf.resources import Shared
from tagcorpus.engine.text import quoted

_WORDINGS = {
    Breach.MARK_LEFT_OPEN: "is never closed",
    Breach.MARK_CROSSES_TEXT_OBJECT: "is still open where its text object ends",
    Breach.MARK_NEVER_OPENED: "is closed and was never opened",
    Breach.REFERENCE_XOBJECT: "is a reference XObject, which stands for a page of another file",
    Breach.MCID_OPENED_TWICE: "is opened more than once",
    Breach.MCID_IN_MCID: "is inside another MCID",
    Breach.ARTIFACT_IN_MCID: "has an artifact inside it",
    Breach.MCID_IN_ARTIFACT: "is inside an artifact",
    Breach.FORM_DRAWN_TWICE: "is in a form that is drawn more than once",
}


class Painted:
    def __init__(self, pdf: pikepdf.Pdf, limits: Limits, fallback: Fallback) -> None:
        self._fallback = fallback
        self.sheets = read_sheets(pdf)
        self.unread: list[Problem] = []
        self.shared = Shared(pdf, limits)
        self._reader = AnnotationReader(objects.entries(pdf.Root), self.sheets)
        self._right_to_left = is_right_to_left_language(objects.text(pdf.Root.get("/Lang")))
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
        self._breaches: list[tuple[Breach, Content | None, int]] = []
        self.lang_around: dict[Content, str] = {}
        """The Lang of marks around each MCID. The tree takes out those for which an element gives its own."""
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
                    appearance = made[stretch] = stretch.finish(page, self._right_to_left)
                annotations.append(self._reader.read(value, sheet, index, appearance))
                if value.is_indirect:
                    self._by_object.setdefault(objects.object_number(value), annotations[-1])
        # A page that is past our limits would only keep PyMuPDF busy until it meets its own.
        if self.shared.files.undecoded and not interpreter.faults and not self.shared.files.oversized:
            self._fallback.fill(sheet, interpreter.canvas.stretches)
        note_hyphenation(interpreter.canvas.stretches)
        contents, numbered = [], {}
        for stretch in interpreter.canvas.stretches:
            content = made[stretch] = stretch.finish(page, self._right_to_left)
            contents.append(content)
            if stretch.lang_around is not None:
                self.lang_around[content] = stretch.lang_around
            if stretch.stream:
                self._in_forms.setdefault((stretch.stream, stretch.mcid), {})[page] = content
                self._strays.setdefault((page, stretch.mcid), content)
                if stretch.outer in made:
                    self._outer[content] = made[stretch.outer]
            elif stretch.mcid is not None:
                numbered[stretch.mcid] = content
        if not interpreter.gave_up:
            for breach, marked in interpreter.canvas.breaches:
                self._breaches.append((breach, made.get(marked) if marked else None, page))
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

    def breaches(self) -> Iterator[Problem]:
        """Once the tree has made its claims. The marks of a form that it does not use mean nothing."""
        redrawn = [
            (Breach.FORM_DRAWN_TWICE, content, page)
            for (_, mcid), drawings in self._in_forms.items()
            for page, content in list(drawings.items())[1:]
            if mcid != WHOLE_OBJECT
        ]
        for breach, content, page in self._breaches + redrawn:
            if content is None or not content.stream or content.stream in self._claimed_forms:
                mark = "marked content" if content is None or content.mcid is None else f"MCID {content.mcid}"
                text = f" ({quoted(content.painted, 40)})" if content and content.painted.strip() else ""
                yield Problem(f"{mark}{text} {_WORDINGS[breach]}", page, breach, content)

    def pages(self) -> tuple[Page, ...]:
        """Once the tree has made its claims."""
        for content, lang in self.lang_around.items():
            content.runs = tuple(run._replace(lang=lang) if run.lang is None else run for run in content.runs)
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
