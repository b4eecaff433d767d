"""What an assertion says about counts: how many elements it allows, and whether any document could fail it."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.selectors.attributes import ATTRIBUTES
from tagcorpus.engine.selectors.comparing import COMPARISONS
from tagcorpus.engine.selectors.reasoning import covers, never_matches, possible_roles, within
from tagcorpus.grammar.syntax import (
    Absent,
    And,
    Attribute,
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
    Simple,
    Statement,
    This,
    Unique,
    selectors_of,
    simple_parts,
)

_MOST_CASES = 2000
"""An assertion with more combinations of counts than this is judged only part by part."""
_MOST_SELECTORS = 11


class Bounds(NamedTuple):
    """How many elements may match, both included."""

    low: float = 0
    high: float = math.inf

    def meet(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.low, other.low), min(self.high, other.high))

    @property
    def possible(self) -> bool:
        return self.low <= self.high


@lru_cache(1024)
def bounds_of(statement: Simple) -> Bounds:
    """On the matches of its subject."""
    if isinstance(statement, Absent):
        return Bounds(0, 0)
    if isinstance(statement, Between):
        return Bounds().meet(Bounds(statement.low.value, statement.high.value))
    if not isinstance(statement, Comparison):
        return Bounds() if isinstance(statement, Each | Unique) else Bounds(1)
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


def count_holds(
    statement: Exists | Absent | Between | Comparison, count: float, other: float | None = None
) -> bool:
    """`other` is what a comparison has on its right, where that is no plain number."""
    if isinstance(statement, Comparison):
        return COMPARISONS[statement.operator](
            count, statement.other.value if isinstance(statement.other, Number) else other
        )
    low, high = bounds_of(statement)
    return low <= count <= high


def required_parts(statement: Statement) -> Iterator[Simple]:
    """The parts that hold wherever the whole does."""
    if isinstance(statement, And):
        yield from (part for operand in statement.operands for part in required_parts(operand))
    elif isinstance(statement, Not) and isinstance(statement.operand, Exists):
        yield Absent(statement.operand.subject)
    elif not isinstance(statement, Not | Or):
        yield statement


def fixed_verdict(
    statement: Statement, wrappers: frozenset[str], scope: Selector | None = None
) -> bool | None:
    """The verdict that it has on every document, where that is plain. `scope` is the subject of an `each` around it.

    It is tried on every combination of telling counts that its selectors could have together.
    """
    selectors = list(dict.fromkeys(selectors_of(statement)))
    parts = list(dict.fromkeys(simple_parts(statement)))
    numbers = [each.value for part in parts for each in part.parts() if isinstance(each, Number)]
    counts = sorted({max(math.floor(number) + step, 0) for number in (1, *numbers) for step in (-1, 0, 1)})
    if len(selectors) > _MOST_SELECTORS:
        return None
    ranges = [
        [each for each in counts if low <= each <= high]
        for low, high in (_possible(one, wrappers, scope) for one in selectors)
    ]
    rests = [_beyond_counts(part, wrappers) for part in parts]
    if math.prod(map(len, [*ranges, *rests])) > _MOST_CASES:
        return None
    subsets = [(inner, outer) for inner, outer in permutations(selectors, 2) if within(inner, outer)]
    verdicts = set()
    for case in product(*ranges):
        count = dict(zip(selectors, case, strict=True))
        if all(count[inner] <= count[outer] for inner, outer in subsets):
            verdicts |= {
                _holds(statement, count, dict(zip(parts, rest, strict=True))) for rest in product(*rests)
            }
        if len(verdicts) > 1:
            return None
    return verdicts.pop() if verdicts else None


def _possible(selector: Selector, wrappers: frozenset[str], scope: Selector | None) -> Bounds:
    if never_matches(selector, wrappers):
        return Bounds(0, 0)
    lasts = [chain.compounds[-1] for chain in selector.chains]
    is_one = all(each.has("scope") for each in lasts) or all(
        possible_roles(each) == {ROOT_ROLE} for each in lasts
    )
    alone = [chain.compounds[0] for chain in selector.chains if len(chain.compounds) == 1]
    is_there = any(
        str(each) in (":root", ":scope") or (scope and _is_the_scope(each, scope)) for each in alone
    )
    return Bounds(int(bool(is_there)), 1 if is_one else math.inf)


def _is_the_scope(compound: Compound, scope: Selector) -> bool:
    """Whether the element that `each` is at matches, as an H2 does `H2[text=${this.text}]`."""

    def is_own(test: object) -> bool:
        if isinstance(test, Attribute) and isinstance(test.value, This):
            return (
                test.value.pieces == (test.name,)
                and test.operator not in ("!=", "<", ">")
                and test.name.text == "text"
            )
        return str(test) == ":scope"

    rest = Compound("", compound.role, tuple(each for each in compound.filters if not is_own(each)))
    return all(
        covers(Selector((Chain((rest,)),)), chain.compounds[-1]) for chain in scope.chains
    ) and not any(isinstance(each, Attribute) and isinstance(each.value, This) for each in rest.filters)


def _beyond_counts(part: Simple, wrappers: frozenset[str]) -> tuple[bool, ...]:
    """The answers that there can be to what a part asks apart from counts."""
    verdict: bool | None = True
    if isinstance(part, Every):
        lasts = [
            [possible_roles(chain.compounds[-1]) for chain in each.chains]
            for each in (part.subject, part.other)
        ]
        are_apart = not any(one & other or "H7" in one | other for one, other in product(*lasts))
        verdict = within(part.subject, part.other) or (False if are_apart else None)
    elif isinstance(part, Before):
        verdict = False if within(part.subject, part.other) or within(part.other, part.subject) else None
    elif isinstance(part, Unique):
        owners = (role for chain in part.subject.chains for role in possible_roles(chain.compounds[-1]))
        verdict = None if any(map(ATTRIBUTES[part.name.text].has_role, owners)) else True
    elif isinstance(part, Each):
        verdict = fixed_verdict(part.body, wrappers, part.subject)
    elif isinstance(part, Comparison) and isinstance(part.other, This):
        verdict = None
    return (True, False) if verdict is None else (verdict,)


def _holds(statement: Statement, count: Mapping[Selector, int], rest: Mapping[Simple, bool]) -> bool:
    if isinstance(statement, Not):
        return not _holds(statement.operand, count, rest)
    if isinstance(statement, And | Or):
        return (all if isinstance(statement, And) else any)(
            _holds(each, count, rest) for each in statement.operands
        )
    found = count[statement.subject]
    if isinstance(statement, Every | Before):
        return bool(found and count[statement.other] and rest[statement])
    if isinstance(statement, Each | Unique):
        return found <= isinstance(statement, Unique) or rest[statement]
    other = statement.other if isinstance(statement, Comparison) else None
    if isinstance(other, This):
        return rest[statement]
    return count_holds(statement, found, count[other] if isinstance(other, Selector) else None)
