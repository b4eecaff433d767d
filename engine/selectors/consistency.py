"""Holding an assertion against the others, the rest of its spec, and the source document."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.engine import text
from tagcorpus.engine.analysis import layout
from tagcorpus.engine.evaluation.check import Context, Finding
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.selectors.counting import Bounds, bounds_of
from tagcorpus.engine.spec.lint.values import page_findings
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

_ENTRIES_OF = {"Table": "tables", "L": "lists", "Figure": "figures", "Formula": "formulas"}


class Ledger:
    """The tightest bounds so far on the count of each selector."""

    def __init__(self) -> None:
        self._floors: dict[Selector, Statement] = {}
        self._ceilings: dict[Selector, Statement] = {}

    def enter(self, statement: Statement) -> Statement | None:
        """Add a required assertion. Gives an earlier one that it contradicts, if any."""
        subject, bounds = statement.subject, bounds_of(statement)
        if not bounds.possible:
            return None
        floor = self._floors.setdefault(subject, statement)
        ceiling = self._ceilings.setdefault(subject, statement)
        for earlier in (floor, ceiling):
            if not bounds.meet(bounds_of(earlier)).possible:
                return earlier
        if bounds.low > bounds_of(floor).low:
            self._floors[subject] = statement
        if bounds.high < bounds_of(ceiling).high:
            self._ceilings[subject] = statement
        return None


def spec_findings(statement: Statement, spec: Mapping[str, Any]) -> Iterator[Finding]:
    for selector in selectors_of(statement):
        for test in selector.attributes():
            if (
                test.name.text == "page"
                and test.operator in ("=", ">=", ">")
                and isinstance(test.value, Number)
            ):
                yield from page_findings(int(test.value.value) + (test.operator == ">"), spec, test.span)
    bounds = bounds_of(statement)
    for key, other in _bounds_elsewhere(str(statement.subject), spec):
        if bounds.possible and not bounds.meet(other).possible:
            yield Finding("contradiction", f"this cannot hold together with `{key}`")


def _is_required(entry: object) -> bool:
    return isinstance(entry, dict) and not entry.get("advisory") and "expected_failure" not in entry


def _bounds_elsewhere(role: str, spec: Mapping[str, Any]) -> Iterator[tuple[str, Bounds]]:
    entries = spec.get(_ENTRIES_OF.get(role, ""))
    if isinstance(entries, list) and any(
        _is_required(each) and each.get("role", role) == role for each in entries
    ):
        yield _ENTRIES_OF[role], Bounds(1)
    outline: Any = spec.get("outline")
    if not is_heading(role) or not _is_required(outline):
        return
    if role == "H1" and isinstance(outline.get("max_h1"), int):
        yield "outline.max_h1", Bounds(0, outline["max_h1"])
    if outline.get("allow_missing") or outline.get("level_tolerance"):
        return
    for key in ("exact", "in_order"):
        headings = outline.get(key)
        # An optional heading may shift every level after it.
        if isinstance(headings, list) and all(
            _is_required(each) and not each.get("optional") for each in headings
        ):
            levels = Counter(name for each in headings for name in each if name.startswith("H"))
            yield f"outline.{key}", Bounds(levels[role])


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
