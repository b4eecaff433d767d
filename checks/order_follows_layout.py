"""`order_follows_layout`: the reading order never goes back over the page."""

from collections.abc import Iterator
from typing import Any

from tagcorpus.checks.shared.allowances import (
    ALLOWANCE,
    Allowance,
    drafted_allowance,
    lines_asked,
    run_subject,
)
from tagcorpus.checks.shared.values import options_of
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import painted_subject, places_of
from tagcorpus.engine.model import View
from tagcorpus.engine.text import quoted, with_article


def _violations(view: View) -> Iterator[Violation]:
    from tagcorpus.engine.analysis.backward_steps import backward_steps

    for first, second, relation, runs in backward_steps(view):
        block, page = second.block, second.page
        if runs:
            texts = f"{quoted(runs[0].text, 30)} is read before {quoted(runs[1].text, 30)}"
            name = f"{with_article(first.role)} on p{runs[1].page}"
            reason = f"{name} is out of order inside: {texts}, which stands {relation}"
            subject = (*run_subject(runs[1]), "inside")
            yield Violation(
                reason, block, runs[1].page, runs[1].box, code="order_inside_block", subject=subject
            )
        elif block and first.block:
            reason = (
                f"out of order on p{page}: {first.name} is read before {second.name}, which stands {relation}"
            )
            subject, places = (*painted_subject(block), "before"), places_of(first.block)
            yield Violation(
                reason, block, page, block.bbox, code="order_changed", subject=subject, places=places
            )


class OrderFollowsLayoutCheck(Check[Allowance]):
    key = "order_follows_layout"
    section = "invariants"
    order = 165
    topics = ("order",)
    backstop_to = "flow"
    schema = shapes.switch("The reading order never goes back over the page.", ALLOWANCE)
    manual = Manual(
        "The reading order never goes back over the page.",
        "No block is read right after one that stands below it in its column, or on a later page. A table's rows "
        "are read downward and its cells along their row, and the pieces of a block along their lines.\n\n"
        "It leaves open what correct taggers differ on: the order of columns and sidebars, notes, running text, a "
        "caption before its figure or after it, and a figure that floats. `allow` gives the number of known faults "
        "by page.",
        "invariants:\n  - order_follows_layout: true",
    )

    def compile(self, value: Any) -> Iterator[Rule[Allowance]]:
        if value is not False:
            yield Rule(Allowance.of(options_of(value)))

    def evaluate(self, params: Allowance, context: Context) -> Iterator[Violation]:
        context.require_pages()
        return params.exceeded_by(_violations(context.view), context)

    def asks(self, params: Allowance, context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        if source.view.paged:
            yield drafted_allowance(_violations(source.view)) or True


CHECK = OrderFollowsLayoutCheck()
