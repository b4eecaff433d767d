"""Holding an assertion against the others, the rest of its spec, and the source document."""

from collections.abc import Iterator

from tagcorpus.engine import text
from tagcorpus.engine.analysis import layout
from tagcorpus.engine.evaluation.check import Context, Finding
from tagcorpus.engine.model import View
from tagcorpus.engine.selectors.counting import bounds_of
from tagcorpus.grammar.syntax import (
    Attribute,
    Number,
    Pseudo,
    Regex,
    Selector,
    Statement,
    String,
    selectors_of,
)


def named_pages(statement: Statement) -> Iterator[tuple[int, Attribute]]:
    """Each test that only an element on or after some page can meet, with that page."""
    for selector in selectors_of(statement):
        for test in selector.attributes():
            if (
                test.name.text == "page"
                and test.operator in ("=", ">=", ">")
                and isinstance(test.value, Number)
            ):
                yield int(test.value.value) + (test.operator == ">"), test


def unpainted_findings(statement: Statement, context: Context) -> Iterator[Finding]:
    """A `no` assertion with a misspelt text passes on every document."""
    if bounds_of(statement).high != 0:
        return
    for test in _wanted_texts(statement.subject):
        lines = context.view.derived(_painted_lines)
        if isinstance(test.value, String):
            painted = text.find(text.squash(test.value.text), context.view.derived(_all_squashed)) >= 0
        else:
            assert isinstance(test.value, Regex)
            painted = any(
                map(context.pattern(test.value.source, ignore_case="i" in test.value.flags).search, lines)
            )
        if not painted:
            message = (
                f"{text.shorten(str(test.value))} is painted nowhere in the source, so this may never fail"
            )
            yield Finding("text-not-painted", message, (), "check its spelling", "warning", test.value.span)


def _wanted_texts(selector: Selector) -> Iterator[Attribute]:
    """The text tests that a match has to meet: none under a negation."""
    for test in (each for chain in selector.chains for part in chain.compounds for each in part.filters):
        if isinstance(test, Pseudo):
            if test.name.text != "not" and isinstance(test.argument, Selector):
                yield from _wanted_texts(test.argument)
        elif test.name.text == "text" and test.operator not in ("", "!="):
            yield test


def _painted_lines(view: View) -> list[str]:
    """All the text, artifacts included, in each grouping that a tagger might make an element of."""
    found = [form for block in view.blocks for form in block.forms]
    for page in view.document.pages:
        found += [content.painted for content in page.contents]
        for line in layout.lines(run for content in page.contents for run in content.runs):
            found += [part.text for part in (layout.whole_line(line), *line)]
    return list(dict.fromkeys(filter(None, found)))


def _all_squashed(view: View) -> str:
    return "".join(map(text.squash, [view.root.painted, *view.derived(_painted_lines)]))
