"""From the bytes of a PDF to a Document."""

import pikepdf

from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model.document import Document
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.metadata import read_title
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.tree import TreeReader


def read_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    pdf = open_pdf(data, name, password=password, limits=limits)
    painted = Painted(pdf, limits)
    top = pdf.Root.get("/StructTreeRoot")
    tree = TreeReader(top, painted, name, limits) if isinstance(top, pikepdf.Dictionary) else None
    root = tree.read() if tree else None
    return Document(
        root,
        painted.pages(),
        name,
        lang=objects.text(pdf.Root.get("/Lang")) or None,
        title=read_title(pdf),
        unread=tuple(painted.unread),
        tree_problems=tuple(tree.problems) if tree else (),
        dangling=tuple(tree.dangling) if tree else (),
    )
