"""The one PDF writer. Strip uses its parts to take tagging out; `write_tagged` puts other tagging in."""

import pikepdf

from tagcorpus.corpus_tools.pdf.writer.annotations import Annotations
from tagcorpus.corpus_tools.pdf.writer.detach import detach_tree
from tagcorpus.corpus_tools.pdf.writer.labels import Labels
from tagcorpus.corpus_tools.pdf.writer.marking import Marker
from tagcorpus.corpus_tools.pdf.writer.marks import UnreadableContent, unmark_document
from tagcorpus.corpus_tools.pdf.writer.metadata import set_title
from tagcorpus.corpus_tools.pdf.writer.objects import name_object, remove, save, set_text
from tagcorpus.corpus_tools.pdf.writer.originals import Originals
from tagcorpus.corpus_tools.pdf.writer.roles import KeptRoles, Roles
from tagcorpus.corpus_tools.pdf.writer.structure import TreeWriter
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Annotation, Content, Document
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.metadata import read_title
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.trace import trace_pages

__all__ = ["write_tagged"]


def write_tagged(
    data: bytes,
    document: Document,
    *,
    source: Document | None = None,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> bytes:
    """The PDF with the tagging of an edited document, read from it or from a copy with other tags.

    Content is found by page and serial. What the tree does not hold is an artifact where `Page.contents` says
    so, and otherwise unmarked. One content takes several MCIDs if it is not painted in one stretch, or if one
    mark around it would not nest. A file that needs a password keeps it.

    `source` is the document as it was read from `data`, if `document` is an edit of that. The tree then keeps
    what the model does not hold too: namespaces, classes, other attributes, files, and destinations in it.
    """
    name = document.name or "the PDF"
    try:
        with open_pdf(data, name, password=password, limits=limits) as pdf, paused_collection():
            if len(pdf.pages) != len(document.pages):
                raise InputError(f"{name}: cannot be given the tags of a document with other pages")
            originals = None
            if source and source.root and document.root:
                originals = Originals(pdf, source.root, document.root)
            mark_info = objects.entries(pdf.Root.get("/MarkInfo")) if originals else {}
            detach_tree(pdf, originals.successors if originals else None)
            unmark_document(pdf, (), limits)
            _tag(pdf, document, originals, name, limits)
            _describe(pdf, document)
            if mark_info.get("/UserProperties") is True:
                pdf.Root["/MarkInfo"]["/UserProperties"] = True
            return save(pdf)
    except (pikepdf.PdfError, UnreadableContent) as error:
        raise InputError(f"{name}: cannot be tagged: {error}") from error


def _tag(
    pdf: pikepdf.Pdf, document: Document, originals: Originals | None, name: str, limits: Limits
) -> None:
    root = document.root
    elements = list(root.elements()) if root else []
    roles = KeptRoles(pdf, originals.elements, originals.root) if originals else Roles(pdf, elements[1:])
    tags = {
        kid: roles.tag(each) for each in reversed(elements) for kid in each.kids if isinstance(kid, Content)
    }
    # A mark named Artifact would make one of its content, which an Artifact element does not.
    tags = {content: "Span" if tag in ("Artifact", "OC") else tag for content, tag in tags.items()}
    marker = Marker(pdf, Labels(document), tags)
    for page, traced in zip(pdf.pages, trace_pages(pdf, limits), strict=True):
        marker.mark_page(page.obj, traced)
    if lost := next((content for content in tags if content not in marker.places), None):
        raise InputError(f"{name}: cannot be tagged: page {lost.page} does not paint what the tree holds")
    annotations = Annotations(pdf)
    by_uid = TreeWriter(pdf, roles, marker, annotations, originals).write(root) if root else {}
    in_tree = [kid for element in elements for kid in element.kids if isinstance(kid, Annotation)]
    annotations.update([*(each for page in document.pages for each in page.annotations), *in_tree], by_uid)


def _describe(pdf: pikepdf.Pdf, document: Document) -> None:
    set_text(pdf.Root, "/Lang", document.lang)
    if document.root is not None:
        pdf.Root["/MarkInfo"] = pikepdf.Dictionary(Marked=document.marked, Suspects=document.suspects)
    if document.title != read_title(pdf):
        set_title(pdf, document.title)
    for target, page in zip(pdf.pages, document.pages, strict=True):
        if page.tab_order:
            target.obj["/Tabs"] = name_object(page.tab_order)
        else:
            remove(target.obj, "/Tabs")
