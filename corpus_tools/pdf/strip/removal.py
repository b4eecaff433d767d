"""All that stripping takes out of a PDF."""

import pikepdf
from pikepdf import Name, Stream

from tagcorpus.corpus_tools.pdf.writer import metadata
from tagcorpus.corpus_tools.pdf.writer.detach import detach_tree
from tagcorpus.corpus_tools.pdf.writer.marks import unmark_document
from tagcorpus.corpus_tools.pdf.writer.objects import MAPPINGS, containers, remove
from tagcorpus.engine.limits import Limits


def remove_tagging(pdf: pikepdf.Pdf, drop_metadata: bool, limits: Limits) -> dict[str, int]:
    """Returns how many elements, marks and references to elements there were."""
    detached = detach_tree(pdf)
    marks = unmark_document(pdf, ("/ActualText",) if drop_metadata else ("/ActualText", "/Lang"), limits)
    for item in containers([pdf.trailer]):
        if isinstance(item, Stream):
            remove(item, "/Alt")
        if isinstance(item, MAPPINGS) and "/Metadata" in item:
            metadata.drop_claims(item)
    for page in pdf.pages:
        if page.obj.get("/Tabs") == Name.S:
            del page.obj["/Tabs"]  # It means the order of the tree.
    if drop_metadata:
        metadata.drop_title(pdf)
        metadata.drop_language(pdf)
        remove(pdf.Root.get("/ViewerPreferences"), "/DisplayDocTitle")
    return {"elements": detached.elements, "marks": marks, "references": detached.references}
