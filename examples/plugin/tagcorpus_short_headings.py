"""A tagcorpus plugin with one check: no heading is longer than so many words."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from tagcorpus.plugin import Check, Context, Finding, Manual, Rule, Source, Violation, shapes

USUAL_WORDS = 12
PARAGRAPH_WORDS = 100


class ShortHeadings(Check[int]):
    key = "short_headings"
    section = "invariants"
    schema: ClassVar = shapes.assertion(
        "No heading is as long as a paragraph.",
        {"max_words": shapes.count("The most words that a heading may have.", minimum=1)},
        required=["max_words"],
    )
    manual = Manual(
        summary="Headings stay short.",
        text="Passes when no heading has more than `max_words` words.",
        example="invariants:\n  - short_headings: {max_words: 12}",
    )
    lint_codes: ClassVar = {"lax-heading-limit": "`max_words` is so high that a paragraph would pass."}

    def compile(self, value: dict[str, Any]) -> Iterator[Rule[int]]:
        yield Rule(value["max_words"])

    def evaluate(self, params: int, context: Context) -> Iterator[Violation]:
        for heading in context.view.headings:
            words = len(heading.text.split())
            if words > params:
                reason = f'{heading.role} "{heading.text[:40]}" has {words} words, at most {params} allowed'
                yield Violation(reason, at=heading)

    def lint(self, params: int, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params >= PARAGRAPH_WORDS:
            message = f"a paragraph of {params} words would pass as a heading"
            yield Finding("lax-heading-limit", message, ("max_words",), severity="warning")

    def draft(self, source: Source) -> Iterator[dict[str, int]]:
        if lengths := [len(heading.text.split()) for heading in source.view.headings]:
            yield {"max_words": max(USUAL_WORDS, *lengths)}
