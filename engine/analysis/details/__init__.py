"""What a screen reader says, or acts on, beside the text and roles of the blocks.

Strict drafts, `diff` and the review page's screen reader view all read this one list.
"""

from tagcorpus.engine.analysis.details.detail import Detail
from tagcorpus.engine.analysis.details.of_annotations import annotation_details
from tagcorpus.engine.analysis.details.of_document import document_details
from tagcorpus.engine.analysis.details.of_elements import element_details
from tagcorpus.engine.analysis.details.of_text import text_details
from tagcorpus.engine.model import View

__all__ = ["Detail", "details_of"]


def details_of(view: View) -> list[Detail]:
    """Page by page, after those of the whole document."""
    return view.derived(_find_details)


def _find_details(view: View) -> list[Detail]:
    finders = (document_details, element_details, text_details, annotation_details)
    return sorted((each for find in finders for each in find(view)), key=lambda each: each.page or 0)
