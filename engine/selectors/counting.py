"""What an assertion says about a count: whether it can fail, whether it can pass, and what it rules out."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.selectors.vetting import covers, never_matches, selector_findings
from tagcorpus.grammar.syntax import (
    Absent,
    Before,
    Between,
    Comparison,
    Number,
    Selector,
    Statement,
    selectors_of,
)


class Bounds(NamedTuple):
    """How many elements may match, both included."""

    low: float = 0
    high: float = math.inf

    def meet(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.low, other.low), min(self.high, other.high))

    @property
    def possible(self) -> bool:
        return self.low <= self.high


def bounds_of(statement: Statement) -> Bounds:
    """On the matches of its subject."""
    if isinstance(statement, Absent):
        return Bounds(0, 0)
    if isinstance(statement, Between):
        return Bounds().meet(Bounds(statement.low.value, statement.high.value))
    if not isinstance(statement, Comparison):
        return Bounds(1)
    if not isinstance(statement.other, Number):
        return Bounds()
    number = statement.other.value
    return Bounds().meet(
        {
            "==": Bounds(number, number),
            "!=": Bounds(1 if number == 0 else 0),
            "<": Bounds(0, number - 1),
            "<=": Bounds(0, number),
            ">": Bounds(number + 1),
            ">=": Bounds(number),
        }[statement.operator]
    )


def statement_findings(statement: Statement, wrappers: frozenset[str]) -> Iterator[Finding]:
    for selector in selectors_of(statement):
        yield from selector_findings(selector, wrappers)
    numbers = [part for part in statement.parts() if isinstance(part, Number)]
    if fractions := [number for number in numbers if not number.value.is_integer()]:
        message = f"a count is a whole number, and {fractions[0]} is not"
        yield Finding("type-mismatch", message, span=fractions[0].span)
    elif bounds_of(statement).low == 0 and _all_dead(statement, wrappers):
        yield Finding("cannot-fail", "this assertion cannot fail, since its selector can never match")
    elif (verdict := _fixed_verdict(statement)) is True:
        hint = "to ask for at least one, write `exists …`" if numbers else "the one count includes the other"
        yield Finding("cannot-fail", "this assertion cannot fail", hint=hint)
    elif verdict is False:
        order = "put the lower bound first" if isinstance(statement, Between) else None
        yield Finding("cannot-pass", "this assertion cannot pass", hint=order)


def _all_dead(statement: Statement, wrappers: frozenset[str]) -> bool:
    return all(never_matches(selector, wrappers) for selector in selectors_of(statement))


def _fixed_verdict(statement: Statement) -> bool | None:
    """The verdict that it has on every document, where that is plain."""
    if not bounds_of(statement).possible:
        return False
    if isinstance(statement, Before):
        overlap = _within(statement.subject, statement.other) or _within(statement.other, statement.subject)
        return False if overlap else None
    if not isinstance(statement, Comparison):
        return None
    symbol, other = statement.operator, statement.other
    if isinstance(other, Number):
        always = other.value < 0 if symbol == "!=" else bounds_of(statement) == Bounds()
        return always or None
    at_most, at_least = _within(statement.subject, other), _within(other, statement.subject)
    verdicts: dict[str, bool] = {}
    if at_most:
        verdicts |= {"<=": True, ">": False}
    if at_least:
        verdicts |= {">=": True, "<": False}
    if at_most and at_least:
        verdicts |= {"==": True, "!=": False}
    return verdicts.get(symbol)


def _within(inner: Selector, outer: Selector) -> bool:
    return all(chain in outer.chains or covers(outer, chain.compounds[-1]) for chain in inner.chains)
