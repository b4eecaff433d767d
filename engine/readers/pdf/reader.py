"""From the bytes of a PDF to a Document."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

import pikepdf

from tagcorpus.engine.cores import CannotShare, spare_cores
from tagcorpus.engine.document import Document
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model.content import Page
from tagcorpus.engine.model.document import Bookmark, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.annotations import AnnotationReader
from tagcorpus.engine.readers.pdf.damage import find_damage
from tagcorpus.engine.readers.pdf.deferred import Deferred
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.metadata import read_page_labels, read_title, read_ua_part
from tagcorpus.engine.readers.pdf.opening import guarded, open_pdf, stream_limit
from tagcorpus.engine.readers.pdf.pages import read_sheets
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.painting import PagePainter
from tagcorpus.engine.readers.pdf.parent_tree import ParentTree
from tagcorpus.engine.readers.pdf.tree import TreeReader
from tagcorpus.engine.readers.pdf.written import CrossReferences, WrittenObjects


def read_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """Raises InputError for a file that cannot be read at all. What is lost of one that can is in `unread`."""
    if spare_cores():
        with suppress(CannotShare):
            return _read(data, name, password, limits, shared=True)
    return _read(data, name, password, limits, shared=False)


def _read(data: bytes, name: str, password: str | None, limits: Limits, *, shared: bool) -> Document:
    with _opened(data, name, password, limits) as pdf, Fallback(data, name, password, limits) as fallback:
        written, sheets = WrittenObjects(pdf, data, stream_limit(limits)), read_sheets(pdf)
        painter = PagePainter(pdf, sheets, limits, fallback)
        helpers = painter.helpers_worth_starting() if shared else 0
        with painter.pages(helpers) as coming:
            painted = Painted(sheets, coming, written)
            painted.take_in(0 if helpers else None)
            top = _tree_root(pdf, written)
            tree = None if top is None else TreeReader(top, written, painted, name, limits)
            root = tree.read() if tree else None
            painted.take_in()
        lang, title = objects.text(pdf.Root.get("/Lang")), read_title(pdf)
        pages, mark_info = painted.pages(), objects.entries(pdf.Root.get("/MarkInfo"))
        if (damage := find_damage(pdf, written, painted)) and helpers:
            raise CannotShare
        later = _SecondLook(data, name, password, limits, written.table, root, pages)
        return Document(
            root,
            pages,
            name,
            lang=(lang or "").strip() or None,
            title=title,
            unread=(*damage, *painted.unread),
            tree_problems=tuple(tree.problems) if tree else (),
            dangling=tuple(tree.dangling) if tree else (),
            parent_tree_problems=Deferred(later.parent_tree_problems),
            breaches=(*painted.breaches(), *(tree.breaches if tree else ())),
            index_breaches=Deferred(later.index_breaches),
            bookmarks=Deferred(later.bookmarks) if "/Outlines" in pdf.Root else (),
            page_labels=read_page_labels(pdf),
            version=max(pdf.pdf_version, objects.name(pdf.Root.get("/Version")) or ""),
            ua_part=read_ua_part(pdf),
            marked=tree is None or mark_info.get("/Marked") is True,
            suspects=mark_info.get("/Suspects") is True,
            displays_title=objects.entries(pdf.Root.get("/ViewerPreferences")).get("/DisplayDocTitle")
            is True,
            role_map=tree.roles.steps if tree else {},
        )


def _tree_root(pdf: pikepdf.Pdf, written: WrittenObjects) -> bytes | pikepdf.Object | None:
    """By reference if it can be, since qpdf parses whatever a dictionary that it is asked for refers to."""
    top = pdf.Root.get("/StructTreeRoot")
    if not isinstance(top, pikepdf.Dictionary):
        return None
    return top.unparse() if top.is_indirect and isinstance(written.open(top.unparse())[1], dict) else top


@contextmanager
def _opened(data: bytes, name: str, password: str | None, limits: Limits) -> Iterator[pikepdf.Pdf]:
    with (
        paused_collection(),
        guarded(name, limits),
        open_pdf(data, name, password=password, limits=limits) as pdf,
    ):
        yield pdf


@dataclass
class _SecondLook:
    """Opens the file again: few specs ask, and qpdf's memory is not held for those that do not."""

    data: bytes
    name: str
    password: str | None
    limits: Limits
    table: CrossReferences
    root: Element | None
    pages: tuple[Page, ...]

    @cached_property
    def _indexes(self) -> tuple[Sequence[Problem], Sequence[Problem]]:
        if self.root is None:
            return (), ()
        with _opened(self.data, self.name, self.password, self.limits) as pdf:
            written = WrittenObjects(pdf, self.data, stream_limit(self.limits), self.table)
            tree = ParentTree(_tree_root(pdf, written), written, read_sheets(pdf))
            return tree.problems(self.root), list(tree.breaches(self.pages))

    def parent_tree_problems(self) -> Sequence[Problem]:
        return self._indexes[0]

    def index_breaches(self) -> Sequence[Problem]:
        return self._indexes[1]

    def bookmarks(self) -> list[Bookmark]:
        with _opened(self.data, self.name, self.password, self.limits) as pdf:
            return list(AnnotationReader(objects.entries(pdf.Root), read_sheets(pdf)).bookmarks())
