"""Evaluating an assertion, with reasons that show the elements at fault."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.evaluation.pages import require_on_page
from tagcorpus.engine.faults import Subject, painted_subject, places_of
from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors import fault_kinds
from tagcorpus.engine.selectors.combinators import Nodes, without
from tagcorpus.engine.selectors.comparing import OPPOSITES, equality_key
from tagcorpus.engine.selectors.consistency import pages_searched
from tagcorpus.engine.selectors.counting import bounds_of, count_holds
from tagcorpus.engine.selectors.matcher import Matcher, varies
from tagcorpus.engine.text import quoted, shorten
from tagcorpus.grammar.syntax import (
    Absent,
    And,
    Before,
    Between,
    Chain,
    Comparison,
    Compound,
    Each,
    Every,
    Exists,
    Not,
    Number,
    Or,
    Selector,
    Statement,
    This,
    Unique,
    attribute_names,
    selectors_of,
)

_SELECTOR_LENGTH = 100
_LOOSENINGS = 8
_MOST_MISSING = 1000
"""So many missing elements are told apart, so that losing one more is a regression."""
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
    if node.parent is None:
        return "the document"
    words = [node.path, quoted(node.text) if node.text else "(no text)"]
    if alt := node.alt or (node.raw_alt or "").strip():
        shown = f"with the {'alt text' if node.alt else 'placeholder alt text'} {quoted(alt)}"
        words = [*words, shown] if node.text and node.text != node.alt else [node.path, shown]
    return " ".join([*words, f"on p{node.page}"] if node.page else words)


def violations(statement: Statement, context: Context) -> Iterator[Violation]:
    """What could not be evaluated is found first, so that no `or`, `not` or empty `each` can hide it."""
    matcher = context.shared(Matcher)
    matcher.visits = 0
    matcher.attributes.require(attribute_names(statement))
    for page in pages_searched(statement):
        try:
            require_on_page(context, page)
        except CannotEvaluate as error:
            guard = f"`if exists :root[pages>{page - 1}] then`"
            raise CannotEvaluate(f"{error}; if it may be shorter, begin with {guard}") from None
    return _Judge(matcher, None, {}).violations(statement)


def subjects(statement: Statement, context: Context) -> list[Node]:
    """The elements that an assertion is about."""
    matcher = context.shared(Matcher)
    selectors = dict.fromkeys(
        selectors_of(statement)[:1] if isinstance(statement, Every) else selectors_of(statement)
    )
    found = dict.fromkeys(node for each in selectors for node in matcher.select(each) if node.parent)
    return [part for node in found for part in matcher.tree.parts(node)]


class _Judge:
    """Evaluates statements at one match of an `each`, or outside any."""

    def __init__(self, matcher: Matcher, this: Node | None, firsts: dict[object, Violation | None]) -> None:
        self._matcher, self._this, self._firsts = matcher, this, firsts

    def _select(self, selector: Selector) -> Nodes:
        return self._matcher.select(selector, self._this)

    def first(self, statement: Statement) -> Violation | None:
        key = statement, self._this if varies(statement) else None
        if key not in self._firsts:
            self._firsts[key] = next(self.violations(statement), None)
        return self._firsts[key]

    def violations(self, statement: Statement) -> Iterator[Violation]:
        if isinstance(statement, And):
            for operand in statement.operands:
                self.first(
                    operand
                )  # A later operand that cannot be evaluated counts, though an earlier one fails.
            for index, operand in enumerate(statement.operands):
                yield from (_in_part(index, each) for each in self.violations(operand))
        elif isinstance(statement, Or):
            yield from self._none_holds(statement)
        elif isinstance(statement, Not):
            yield from self._negated(statement.operand)
        elif isinstance(statement, Each):
            yield from self._each(statement)
        elif isinstance(statement, Unique):
            yield from self._repeats(statement)
        elif isinstance(statement, Every):
            yield from self._every(statement)
        elif isinstance(statement, Before):
            yield from self._out_of_order(statement)
        else:
            yield from self._count(statement)

    def _none_holds(self, statement: Or) -> Iterator[Violation]:
        failures = [self.first(operand) for operand in statement.operands]
        if not all(failures):
            return
        premise = statement.operands[0]
        if statement.is_condition and isinstance(premise, Not):
            for index, each in enumerate(self.violations(statement.operands[1])):
                yield (
                    each
                    if index
                    else replace(each, reason=f"{_name(premise.operand)} holds, but {each.reason}")
                )
        else:
            found = list(filter(None, failures))
            placed = next((each for each in found if each.at or each.places), found[0])
            reason = f"no alternative holds: {'; and '.join(each.reason for each in found)}"
            yield Violation(reason, placed.at, places=placed.places, code=fault_kinds.ANY_FAILURE, subject=())

    def _negated(self, statement: Statement) -> Iterator[Violation]:
        if opposite := _opposite(statement):
            yield from self.violations(opposite)
        elif self.first(statement) is None:
            about = next(
                (found[0] for each in selectors_of(statement) if (found := self._select(each))), None
            )
            reason = f"{_name(statement)} holds, and should not" + (f": {describe(about)}" if about else "")
            yield replace(self._fault(reason, about), subject=())

    def _each(self, statement: Each) -> Iterator[Violation]:
        found = self._select(statement.subject)
        self._matcher.visit(len(found))
        failing = [
            (node, cause)
            for node in found
            if (cause := _Judge(self._matcher, node, self._firsts).first(statement.body))
        ]
        verb = "fails" if len(failing) == 1 else "fail"
        summary = f"{len(failing)} of {len(found)} {_name(statement.subject)} {verb}: "
        for index, (node, cause) in enumerate(failing):
            fault = self._fault(
                f"{'also ' if index else summary}{describe(node)}: {cause.reason}", node, cause.code
            )
            inner = places_of(cause.at) if isinstance(cause.at, Node) and cause.at is not node else ()
            yield replace(fault, places=(*fault.places, *inner))

    def _repeats(self, statement: Unique) -> Iterator[Violation]:
        name, found = statement.name.text, self._select(statement.subject)
        self._matcher.visit(len(found))
        firsts: dict[object, Node] = {}
        for node in found:
            holders = [
                firsts.setdefault(equality_key(name, each), node)
                for each in self._matcher.attributes.of(node, name)
            ]
            if earlier := next((each for each in holders if each is not node), None):
                yield self._fault(f"{describe(node)} has the same {name} as {describe(earlier)}", node)

    def _every(self, statement: Every) -> Iterator[Violation]:
        found = self._select(statement.subject)
        if not found:
            yield self._too_few(statement.subject, 1)
            return
        failing = without(found, self._matcher.matching(found, statement.other, self._this))
        verb = "is" if len(failing) == 1 else "are"
        summary = (
            f"{len(failing)} of {len(found)} {_name(statement.subject)} {verb} not {_name(statement.other)}"
        )
        if failing:
            yield from self._offenders(
                summary, failing, fault_kinds.code_of_lack(statement.subject, statement.other)
            )

    def _out_of_order(self, statement: Before) -> Iterator[Violation]:
        found, later = self._select(statement.subject), self._select(statement.other)
        if not (found and later):
            yield self._too_few(statement.other if found else statement.subject, 1)
            return
        order = self._matcher.tree.order.__getitem__
        for index in range(bisect_left(found, order(later[0]), key=order), len(found)):
            yield self._fault(
                f"{describe(found[index])} does not start before {describe(later[0])}", found[index]
            )

    def _count(self, statement: Exists | Absent | Between | Comparison) -> Iterator[Violation]:
        if isinstance(statement, Comparison) and isinstance(statement.other, This):
            number = next(self._matcher.values_of(statement.other, self._this), None)
            if not isinstance(number, Number):
                raise CannotEvaluate(
                    f"{describe(self._this or self._matcher.tree.nodes[0])} has no {statement.other.names[0]}"
                )
            statement = Comparison(statement.subject, statement.operator, number)
        if isinstance(statement, Comparison) and isinstance(statement.other, Selector):
            yield from self._unequal_counts(statement, statement.other)
            return
        found, (low, high) = self._select(statement.subject), bounds_of(statement)
        if count_holds(statement, len(found)):
            return
        if len(found) < low:
            yield self._too_few(statement.subject, low, _expected(statement))
            return
        summary = f"{_matching(found, statement.subject)}, expected {_expected(statement) or 'none'}"
        if len(found) > high >= 0:
            yield from self._offenders(
                summary, found[int(high) :], fault_kinds.code_of_too_many(statement.subject)
            )
        else:
            yield self._fault(summary, None)

    def _unequal_counts(self, statement: Comparison, other: Selector) -> Iterator[Violation]:
        found, others = self._select(statement.subject), self._select(other)
        if not count_holds(statement, len(found), len(others)):
            counts = f"{_matching(found, statement.subject)} and {_matching(others, other)}"
            summary = f"{counts}, and {len(found)} {statement.operator} {len(others)} is false"
            more, fewer = (found, others) if len(found) > len(others) else (others, found)
            odd = without(more, fewer) if self._this is None else []
            yield from self._offenders(summary, odd) if odd else [self._fault(summary, None)]

    def _too_few(self, selector: Selector, least: float, expected: str = "") -> Violation:
        """It stands where the missing ones should be, if that can be told, and never on those that are there."""
        count = len(self._select(selector))
        reason = (
            _matching(self._select(selector), selector) if count else f"nothing matches {_name(selector)}"
        )
        reason += f", expected {expected}" if expected else ""
        instead, at = ("", None) if count else self._instead(selector)
        missing: list[Subject] = [
            (("missing", n),) for n in range(count + 1, int(min(least, count + _MOST_MISSING)) + 1)
        ] or [()]
        places = [] if at or self._this else fault_kinds.untagged_places(selector, self._matcher.tree.view)
        code = fault_kinds.code_of_too_few(selector)
        return Violation(
            reason + instead, at, code=code, subject=missing[-1], covers=missing[:-1], places=places
        )

    def _instead(self, selector: Selector) -> tuple[str, Node | None]:
        """The matches of the nearest looser selector; and the element, if there is no doubt which was meant."""
        for chain in islice(_loosened(selector.chains[0]), _LOOSENINGS):
            looser = Selector((chain,))
            if (near := self._select(looser)) and near[0] is not self._this and near[0].parent:
                first = ": " if len(near) == 1 else ", first "
                return f"; {_matching(near, looser)}{first}{describe(near[0])}", near[0] if len(
                    near
                ) == 1 else None
        return "", None

    def _offenders(self, summary: str, nodes: Nodes, code: str | None = None) -> Iterator[Violation]:
        for index, node in enumerate(nodes):
            yield self._fault(
                f"also {describe(node)}" if index else f"{summary}: {describe(node)}", node, code
            )

    def _fault(self, reason: str, node: Node | None, code: str | None = None) -> Violation:
        if node is None or node.parent is None:
            return Violation(reason, code=code or fault_kinds.ANY_FAILURE)
        rest = [place for part in self._matcher.tree.rests.get(node, ()) for place in places_of(part)]
        return Violation(reason, node, places=rest, code=code or fault_kinds.ANY_FAILURE)


def _in_part(index: int, violation: Violation) -> Violation:
    own = (
        violation.subject
        if violation.subject is not None
        else painted_subject(violation.at)
        if violation.at
        else ()
    )
    covers = [(("part", index), *each) for each in violation.covers]
    return replace(violation, subject=(("part", index), *own), covers=covers)


def _opposite(statement: Statement) -> Statement | None:
    """The statement that holds exactly when this one does not, where it gives a better reason than `not` can."""
    if isinstance(statement, Exists | Absent):
        return Absent(statement.subject) if isinstance(statement, Exists) else Exists(statement.subject)
    if isinstance(statement, Comparison):
        return Comparison(statement.subject, OPPOSITES[statement.operator], statement.other)
    if isinstance(statement, Or):
        return And(tuple(map(Not, statement.operands)))
    return statement.operand if isinstance(statement, Not) else None


def _expected(statement: Statement) -> str:
    if isinstance(statement, Between):
        return f"{statement.low} to {statement.high}"
    return f"{_WORDS[statement.operator]} {statement.other}" if isinstance(statement, Comparison) else ""


def _name(part: Selector | Statement) -> str:
    return f"`{shorten(str(part), _SELECTOR_LENGTH)}`"


def _matching(found: Nodes, selector: Selector) -> str:
    return f"{len(found)} {'matches' if len(found) == 1 else 'match'} {_name(selector)}"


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
