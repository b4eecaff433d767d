"""`tree_text_coverage`: the text is in the tree."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tagcorpus.engine.analysis.margin_text import running_contents, tagged_running_texts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Content, Marking, View
from tagcorpus.engine.text import UNDECODED, quoted, squash

DRAFT_MARGIN = 0.02
"""How far below the source's coverage a draft's minimum lies."""


@dataclass(frozen=True, slots=True)
class Coverage:
    least: float


def amount_of(content: Content) -> int:
    """Letters and digits, so that leaders, rules and bullets, which may be artifacts, do not count."""
    text = content.painted
    return len(squash(text)) + text.count(UNDECODED)


def text_by_marking(view: View) -> Counter[Marking]:
    amounts: Counter[Marking] = Counter()
    for page in view.document.pages:
        for content in page.contents:
            if content.runs:
                amounts[view.marking(content)] += amount_of(content)
    return amounts


def longest_outside(view: View, *markings: Marking) -> Content:
    contents = (content for page in view.document.pages for content in page.contents)
    # Running text is rightly outside, so it explains nothing while there is other text.
    running = view.derived(running_contents)
    outside = (content for content in contents if view.marking(content) in markings)
    return max(
        outside, key=lambda content: (content not in running and amount_of(content), amount_of(content))
    )


class CoverageCheck(Check[Coverage]):
    key = "tree_text_coverage"
    section = "invariants"
    order = 170
    schema = shapes.assertion(
        "How much of the painted text is in the tree.",
        {
            "min": {
                "type": "number",
                "minimum": 0,
                "maximum": 1,
                "description": "The least share, from 0 to 1.",
            }
        },
        required=["min"],
    )
    manual = Manual(
        "The text is in the tree.",
        "At least `min` of all painted letters and digits, artifacts included, are in the tree. Text inside a "
        "Figure counts; text in an `Artifact` element does not. It fails where no text is painted.",
        "invariants:\n  - tree_text_coverage: {min: 0.93}",
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Coverage]]:
        yield Rule(Coverage(value["min"]))

    def evaluate(self, params: Coverage, context: Context) -> Iterator[Violation]:
        context.require_pages()
        amounts = context.view.derived(text_by_marking)
        if not amounts.total():
            yield Violation("no text is painted, so there is nothing to cover")
        elif (share := amounts[Marking.TAGGED] / amounts.total()) < params.least:
            example = longest_outside(context.view, Marking.ARTIFACT, Marking.UNMARKED)
            state = "an artifact" if context.view.marking(example) is Marking.ARTIFACT else "not tagged"
            reason = f"{math.floor(share * 1000) / 10}% of the text is in the tree, expected {params.least * 100:g}%"
            cause = f"{quoted(example.painted)} on p{example.page} is {state}"
            yield Violation(f"missing text: {reason}; {cause}", page=example.page, bbox=example.box)

    def draft(self, source: Source) -> Iterator[Any]:
        if source.strict:
            return  # `flow` has all the text.
        view = source.view
        amounts = view.derived(text_by_marking)
        # A tagger that makes the source's tagged footers artifacts is right, and covers less.
        footers = (text for running in view.derived(tagged_running_texts) for text in running.places)
        running_text = sum(
            len(text.squashed) for text in footers if any(c in view.claims for c in text.contents)
        )
        share = (amounts[Marking.TAGGED] - running_text) / (amounts.total() or 1)
        if (least := math.floor((share - DRAFT_MARGIN) * 100) / 100) > 0:
            yield {"min": least}


CHECK = CoverageCheck()
