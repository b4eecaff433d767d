"""Pages and areas that a spec names and that are not there, so that nothing could be found in them."""

from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Context, Finding
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.ir import value_at
from tagcorpus.engine.model import Document, Page
from tagcorpus.engine.text import counted


def lies_outside(box: Box, page: Page) -> bool:
    return box[2] < 0 or box[3] < 0 or box[0] > page.width or box[1] > page.height


def require_on_page(context: Context, number: int, box: Box | None = None) -> None:
    """For a check that would pass on finding nothing there: raise unless the document has this page and area."""
    context.require_pages()
    pages = context.view.document.pages
    if number > len(pages):
        raise CannotEvaluate(f"there is no page {number}: the document has {counted(len(pages), 'page')}")
    if box is not None and lies_outside(box, page := pages[number - 1]):
        raise CannotEvaluate(
            f"an area lies outside page {number}, which is {page.width:g} by {page.height:g} points"
        )


def page_findings(
    page: int, spec: Mapping[str, Any], against: Document | None = None, span: tuple[int, int] | None = None
) -> Iterator[Finding]:
    """The error for a page past `document.pages`, or past the end of the source document."""
    stated = value_at(spec, ("document", "pages"))
    if type(stated) is int and page > stated > 0:
        cause = f"`document.pages` is {stated}"
    elif against is not None and page > len(against.pages) > 0:
        cause = f"{against.name} has {counted(len(against.pages), 'page')}"
    else:
        return
    yield Finding(
        "page-out-of-range", f"page {page} is past the end: {cause}", hint="pages count from 1", span=span
    )
