"""Evaluating an assertion, with reasons that show the elements at fault."""

from collections.abc import Iterator

from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors.attributes import COMPARISONS
from tagcorpus.engine.selectors.counting import bounds_of
from tagcorpus.engine.selectors.matcher import Matcher, Nodes, without
from tagcorpus.engine.text import quoted, shorten
from tagcorpus.grammar.syntax import (
    Before,
    Between,
    Chain,
    Comparison,
    Compound,
    Every,
    Number,
    Selector,
    Statement,
)

_SELECTOR_LENGTH = 100
_LOOSENINGS = 8
_WORDS = {
    "==": "exactly",
    "!=": "not",
    "<": "fewer than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}


def describe(node: Node) -> str:
    """Its role path, text, alt text and page."""
    words = [node.path, quoted(node.text) if node.text else "(no text)"]
    if alt := node.alt or (node.raw_alt or "").strip():
        shown = f"with the {'alt text' if node.alt else 'placeholder alt text'} {quoted(alt)}"
        words = [*words, shown] if node.text and node.text != node.alt else [node.path, shown]
    return " ".join([*words, f"on p{node.page}"] if node.page else words)


def violations(statement: Statement, matcher: Matcher) -> Iterator[Violation]:
    found = matcher.select(statement.subject)
    if not found and bounds_of(statement).low > 0:
        yield _nothing_matches(statement.subject, matcher, _expected(statement))
    elif isinstance(statement, Every):
        failing = without(found, matcher.select(statement.other, found))
        verb = "is" if len(failing) == 1 else "are"
        yield from _offenders(
            f"{len(failing)} of {len(found)} {_name(statement.subject)} {verb} not {_name(statement.other)}",
            failing,
        )
    elif isinstance(statement, Before):
        yield from _out_of_order(statement, found, matcher)
    elif isinstance(statement, Comparison) and isinstance(statement.other, Selector):
        yield from _unequal_counts(statement, found, statement.other, matcher)
    elif not _count_holds(statement, len(found)):
        high = bounds_of(statement).high
        surplus = found[int(high) :] if len(found) > high else found
        yield from _offenders(
            f"{_matching(found, statement.subject)}, expected {_expected(statement) or 'none'}", surplus
        )


def _count_holds(statement: Statement, count: int) -> bool:
    if isinstance(statement, Comparison) and isinstance(statement.other, Number):
        return COMPARISONS[statement.operator](count, statement.other.value)
    low, high = bounds_of(statement)
    return low <= count <= high


def _expected(statement: Statement) -> str:
    if isinstance(statement, Between):
        return f"{statement.low} to {statement.high}"
    return f"{_WORDS[statement.operator]} {statement.other}" if isinstance(statement, Comparison) else ""


def _name(selector: Selector) -> str:
    return f"`{shorten(str(selector), _SELECTOR_LENGTH)}`"


def _matching(found: Nodes, selector: Selector) -> str:
    return f"{len(found)} {'matches' if len(found) == 1 else 'match'} {_name(selector)}"


def _offenders(summary: str, nodes: Nodes) -> Iterator[Violation]:
    for index, node in enumerate(nodes):
        yield Violation(f"also {describe(node)}" if index else f"{summary}: {describe(node)}", node)


def _out_of_order(statement: Before, found: Nodes, matcher: Matcher) -> Iterator[Violation]:
    later = matcher.select(statement.other)
    if not later:
        yield _nothing_matches(statement.other, matcher)
        return
    for node in found:
        if node.order >= later[0].order:
            yield Violation(f"{describe(node)} does not start before {describe(later[0])}", node)


def _unequal_counts(
    statement: Comparison, found: Nodes, other: Selector, matcher: Matcher
) -> Iterator[Violation]:
    others = matcher.select(other)
    if not COMPARISONS[statement.operator](len(found), len(others)):
        counts = f"{_matching(found, statement.subject)} and {_matching(others, other)}"
        summary = f"{counts}, and {len(found)} {statement.operator} {len(others)} is false"
        odd = without(found, others) if len(found) > len(others) else without(others, found)
        yield from _offenders(summary, odd) if odd else [Violation(summary)]


def _nothing_matches(selector: Selector, matcher: Matcher, expected: str = "") -> Violation:
    """Says what stands there instead: the matches of the nearest looser selector."""
    reason = f"nothing matches {_name(selector)}" + (f", expected {expected}" if expected else "")
    for _, chain in zip(range(_LOOSENINGS), _loosened(selector.chains[0]), strict=False):
        looser = Selector((chain,))
        if near := matcher.select(looser):
            first = ": " if len(near) == 1 else ", first "
            return Violation(f"{reason}; {_matching(near, looser)}{first}{describe(near[0])}", near[0])
    return Violation(reason)


def _loosened(chain: Chain) -> Iterator[Chain]:
    """First the same text under any role, then the chain with ever less of its end."""
    *before, last = chain.compounds
    texts = tuple(each for each in last.filters if each.name.text == "text" and "!=" not in str(each))
    if texts and (last.role or before or texts != last.filters):
        yield Chain((Compound("", None, texts),))
    while True:
        if len(last.filters) > (0 if last.role else 1):
            last = Compound(last.combinator, last.role, last.filters[:-1])
        elif before:
            last = before.pop()
        else:
            return
        yield Chain((*before, last))
