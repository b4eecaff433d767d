"""Skipped heading levels."""

from collections.abc import Iterator, Sequence

from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.text import quoted, with_article


def skipped_levels(headings: Sequence[Node]) -> Iterator[Violation]:
    previous: Node | None = None
    for node in headings:
        if node.level is None:
            continue
        if node.level > ((previous and previous.level) or 0) + 1:
            place = f"follows {with_article(previous.role)}" if previous else "is the first heading"
            yield Violation(
                f"heading level skipped: {node.role} {quoted(node.text)}{on_page(node.page)} {place}",
                node,
                node.page,
                code="heading_level_skip",
            )
        previous = node
