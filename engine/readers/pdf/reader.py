"""From the bytes of a PDF to a Document."""

from collections.abc import Sequence
from functools import partial

import pikepdf

from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model.document import Document, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.damage import find_damage
from tagcorpus.engine.readers.pdf.fallback import Fallback
from tagcorpus.engine.readers.pdf.metadata import read_title
from tagcorpus.engine.readers.pdf.opening import guarded, open_pdf, stream_limit
from tagcorpus.engine.readers.pdf.pages import read_sheets
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.parent_tree import LazyProblems, ParentTree
from tagcorpus.engine.readers.pdf.tree import TreeReader
from tagcorpus.engine.readers.pdf.written import WrittenObjects


def read_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """Raises InputError for a file that cannot be read at all. What is lost of one that can is in `unread`."""
    with (
        paused_collection(),
        guarded(name, limits),
        open_pdf(data, name, password=password, limits=limits) as pdf,
    ):
        written = WrittenObjects(pdf, data, stream_limit(limits))
        painted = Painted(pdf, limits, Fallback(data, password))
        top = _tree_root(pdf, written)
        tree = None if top is None else TreeReader(top, written, painted, name, limits)
        root = tree.read() if tree else None
        lang, title = objects.text(pdf.Root.get("/Lang")), read_title(pdf)
        return Document(
            root,
            painted.pages(),
            name,
            lang=(lang or "").strip() or None,
            title=title,
            unread=(*find_damage(pdf, written, painted), *painted.unread),
            tree_problems=tuple(tree.problems) if tree else (),
            dangling=tuple(tree.dangling) if tree else (),
            parent_tree_problems=LazyProblems(partial(_check_parents, root, data, name, password, limits)),
        )


def _tree_root(pdf: pikepdf.Pdf, written: WrittenObjects) -> bytes | pikepdf.Object | None:
    """By reference if it can be, since qpdf parses whatever a dictionary that it is asked for refers to."""
    top = pdf.Root.get("/StructTreeRoot")
    if not isinstance(top, pikepdf.Dictionary):
        return None
    return top.unparse() if top.is_indirect and isinstance(written.open(top.unparse())[1], dict) else top


def _check_parents(
    root: Element | None, data: bytes, name: str, password: str | None, limits: Limits
) -> Sequence[Problem]:
    """Opens the file again: few specs ask, and qpdf's memory is not held for those that do not."""
    if root is None:
        return ()
    with (
        paused_collection(),
        guarded(name, limits),
        open_pdf(data, name, password=password, limits=limits) as pdf,
    ):
        written = WrittenObjects(pdf, data, stream_limit(limits))
        return ParentTree(_tree_root(pdf, written), written, read_sheets(pdf)).problems(root)
