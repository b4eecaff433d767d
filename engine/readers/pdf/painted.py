"""All that the pages paint, indexed for the tree to claim."""

from collections.abc import Iterator

from tagcorpus.engine.model.content import Annotation, Content, Page
from tagcorpus.engine.model.document import Breach, Problem
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.marks import WHOLE_OBJECT
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.painting import PaintedPage
from tagcorpus.engine.readers.pdf.written import WrittenObjects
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
    """A page is taken in when the tree first needs it, so that helpers can paint while the tree is read."""

    def __init__(self, sheets: list[Sheet], pages: Iterator[PaintedPage], written: WrittenObjects) -> None:
        self.sheets, self._coming, self._written = sheets, pages, written
        self.unread: list[Problem] = []
        self.streams_read: set[int] = set()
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

    def take_in(self, last_page: int | None = None) -> None:
        """The pages up to this one, or all of them."""
        for sheet in self.sheets[len(self._contents) : last_page]:
            self._index(sheet, next(self._coming))

    def _index(self, sheet: Sheet, painted: PaintedPage) -> None:
        page, numbered = sheet.number, {}
        for stream in objects.items(sheet.entries.get("/Contents")):
            self._page_streams[objects.object_number(stream)] = page
        for number, annotation in painted.by_object.items():
            self._by_object.setdefault(number, annotation)
        for content, mcid in zip(painted.contents, painted.mcids, strict=True):
            if content.stream:
                self._in_forms.setdefault((content.stream, mcid), {})[page] = content
                self._strays.setdefault((page, mcid), content)
            elif mcid is not None:
                numbered[mcid] = content
        self._contents.append(painted.contents)
        self._annotations.append(painted.annotations)
        self._by_mcid.append(numbered)
        self._outer |= painted.outer
        self.lang_around |= painted.lang_around
        self._breaches += [(breach, content, page) for breach, content in painted.breaches]
        self.unread += painted.unread
        self.streams_read.update(painted.spent.decoded)

    def claim(self, page: int, stream: int, mcid: int) -> Content | None:
        if stream or page >= len(self._by_mcid):
            self.take_in(None if stream else page)
        if not stream:
            content = self._by_mcid[page].get(mcid)
            if content is not None:
                return content
            content = self._strays.get((page, mcid))
            if content is not None and "/StructParents" in self._written.object(content.stream):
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
        self.take_in(page)
        if number not in self._by_object:
            self.take_in()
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
