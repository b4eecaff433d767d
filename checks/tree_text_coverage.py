"""`tree_text_coverage`: the text is in the tree."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import ALLOWANCE, Allowance, drafted_allowance, lines_asked
from tagcorpus.engine.analysis.lost_text import OutsideLine, lines_outside, lost_lines
from tagcorpus.engine.analysis.margin_text import tagged_running_texts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Impact, painted_subject
from tagcorpus.engine.model import Content, Marking, View
from tagcorpus.engine.text import UNDECODED, quoted, squash

PORTABLE_SHARE = 0.7
DRAFT_MARGIN = 0.02
"""How far below the source's coverage a draft's minimum lies."""


class Coverage(NamedTuple):
    least: float
    lines: Allowance | None
    """None unless every line must be in the tree."""


def text_by_marking(view: View) -> Counter[Marking]:
    """Letters and digits, so that leaders, rules and bullets, which may be artifacts, do not count."""
    amounts: Counter[Marking] = Counter()
    for page in view.document.pages:
        amounts[Marking.TAGGED] += _amount(filter(view.claims.__contains__, page.contents))
        for marking, contents in groupby(view.unclaimed_on(page), view.marking):
            amounts[marking] += _amount(contents)
    return amounts


def _amount(contents: Iterable[Content]) -> int:
    text = " ".join([content.painted for content in contents])
    return len(squash(text)) + text.count(UNDECODED)


def _lost_lines(view: View) -> Iterator[Violation]:
    return (_violation(line) for line in lost_lines(view))


def _violation(line: OutsideLine) -> Violation:
    segment = line.segment
    state, code = (
        ("an artifact", "text_made_artifact") if line.is_artifact else ("not tagged", "text_missing")
    )
    reason = f"{quoted(segment.text)} on p{segment.page} is {state}"
    subject = painted_subject(Content(segment.page, tuple(segment.runs)))
    return Violation(
        reason, None, segment.page, segment.box, code=code, subject=subject, impact=Impact.CRITICAL
    )


class CoverageCheck(Check[Coverage]):
    key = "tree_text_coverage"
    section = "invariants"
    order = 170
    topics = ("text",)
    backstop_to = "flow"
    schema = shapes.assertion(
        "How much of the painted text is in the tree.",
        {
            "min": {
                "type": "number",
                "minimum": 0,
                "maximum": 1,
                "description": "The least share, from 0 to 1.",
            },
            "lines": shapes.boolean("Besides, every line of the body is in the tree."),
            **ALLOWANCE,
        },
        required=["min"],
    )
    manual = Manual(
        "The text is in the tree.",
        "At least `min` of all painted letters and digits, artifacts included, are in the tree. Text inside a "
        "Figure counts; text in an `Artifact` element does not. It fails where no text is painted.\n\n"
        "With `lines`, each line outside the tree is a fault too, unless it is running text, stands at the edge of the "
        "page or on a figure, or only repeats a tagged copy or a table's header. `allow` gives the number of known "
        "faults by page.",
        "invariants:\n  - tree_text_coverage: {min: 0.93}",
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Coverage]]:
        if not value["min"]:
            raise CannotEvaluate("`min: 0` cannot fail: give a share above 0")
        if not value.get("lines") and value.keys() & ALLOWANCE:
            raise CannotEvaluate("`allow` counts lines, and needs `lines: true`")
        yield Rule(Coverage(value["min"], Allowance.of(value) if value.get("lines") else None))

    def evaluate(self, params: Coverage, context: Context) -> Iterator[Violation]:
        context.require_pages()
        view = context.view
        amounts = view.derived(text_by_marking)
        if not amounts.total():
            yield Violation("no text is painted, so there is nothing to cover", code="text_missing")
            return
        lost = (
            list(params.lines.exceeded_by(_lost_lines(view), context, one_a_line=True))
            if params.lines
            else []
        )
        if (share := amounts[Marking.TAGGED] / amounts.total()) < params.least:
            # Running text is rightly outside, so it explains nothing while there is other text.
            lost = lost or list(_lost_lines(view)) or [_violation(each) for each in lines_outside(view)]
            reason = f"{math.floor(share * 1000) / 10}% of the text is in the tree, expected {params.least * 100:g}%"
            lost.sort(key=lambda each: each.bbox[0] - each.bbox[2] if each.bbox else 0)
            lost[:1] = [replace(each, reason=f"{reason}; {each.reason}") for each in lost[:1]] or [
                Violation(reason, code="text_missing")
            ]
        yield from (replace(each, reason=f"missing text: {each.reason}") for each in lost)

    def asks(self, params: Coverage, context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        amounts = view.derived(text_by_marking)
        # A tagger that makes the source's tagged footers artifacts is right, and covers less.
        footers = (text for running in view.derived(tagged_running_texts) for text in running.places)
        running_text = sum(
            len(text.squashed) for text in footers if any(c in view.claims for c in text.contents)
        )
        share = (amounts[Marking.TAGGED] - running_text) / (amounts.total() or 1)
        # On smaller paper, running headers and footers are a larger share of what is painted.
        share *= PORTABLE_SHARE if source.portable else 1
        if (least := math.floor((share - DRAFT_MARGIN) * 100) / 100) > 0:
            yield {"min": least, "lines": True, **drafted_allowance(_lost_lines(view))}


CHECK = CoverageCheck()
