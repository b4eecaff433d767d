"""From the bytes of a PDF to a Document."""

from contextlib import suppress

import pikepdf

from tagcorpus.engine.cores import CannotShare, spare_cores
from tagcorpus.engine.document import Document
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.damage import find_damage
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.metadata import read_page_labels, read_title, read_ua_part
from tagcorpus.engine.readers.pdf.opening import guarded, open_pdf, stream_limit
from tagcorpus.engine.readers.pdf.pages import read_sheets
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.painting import PagePainter
from tagcorpus.engine.readers.pdf.parent_tree import ParentTree
from tagcorpus.engine.readers.pdf.tree import TreeReader
from tagcorpus.engine.readers.pdf.written import WrittenObjects


def read_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """Raises InputError for a file that cannot be read at all. What is lost of one that can is in `unread`."""
    if spare_cores():
        with suppress(CannotShare):
            return _read(data, name, password, limits, shared=True)
    return _read(data, name, password, limits, shared=False)


def _read(data: bytes, name: str, password: str | None, limits: Limits, *, shared: bool) -> Document:
    with (
        paused_collection(),
        guarded(name, limits),
        open_pdf(data, name, password=password, limits=limits) as pdf,
        Fallback(data, name, password, limits) as fallback,
    ):
        sheets = read_sheets(pdf)
        painter = PagePainter(pdf, sheets, limits, fallback)
        helpers = painter.helpers_worth_starting() if shared else 0
        with painter.pages(helpers) as coming:
            written = WrittenObjects(pdf, data, stream_limit(limits))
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
        # Damage to the indexes and the bookmarks loses no content, so they are read only now.
        indexes = ParentTree(top, written, sheets, root) if root else None
        return Document(
            root,
            pages,
            name,
            lang=(lang or "").strip() or None,
            title=title,
            unread=(*damage, *painted.unread),
            tree_problems=tuple(tree.problems) if tree else (),
            dangling=tuple(tree.dangling) if tree else (),
            parent_tree_problems=tuple(indexes.problems()) if indexes else (),
            breaches=(*painted.breaches(), *(tree.breaches if tree else ())),
            index_breaches=tuple(indexes.breaches(pages)) if indexes else (),
            bookmarks=tuple(painter.annotations.bookmarks()),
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
