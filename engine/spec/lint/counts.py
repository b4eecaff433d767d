"""Required assertions that cannot hold together, since they need different counts of the same elements."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tagcorpus.engine.evaluation.check import Count, Finding
from tagcorpus.engine.evaluation.doubts import CODES_OF_READING, doubts_of
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.ir import Assertion, Diagnostic
from tagcorpus.engine.spec.analysis import Analysis
from tagcorpus.engine.spec.findings import is_guesswork, placed
from tagcorpus.engine.text import squash
from tagcorpus.grammar.errors import ParseError
from tagcorpus.grammar.parser import parse_selector
from tagcorpus.grammar.syntax import Attribute, String

_MOST_TEXTS = 1000

_Claim = tuple[Count, Assertion[Any]]


def contradictions(analysis: Analysis, registry: Registry) -> Iterator[Diagnostic]:
    """Each is reported at the later of the two, where a spec comes after those that it extends."""
    floors: dict[str, _Claim] = {}
    ceilings: dict[str, _Claim] = {}
    reported: set[Assertion[Any]] = set()
    for claim in _with_implied(_claims(analysis, registry)):
        count, assertion = claim
        floor, ceiling = floors.setdefault(count.selector, claim), ceilings.setdefault(count.selector, claim)
        rival = floor if floor[0].least > count.most else ceiling if ceiling[0].most < count.least else None
        if rival is None:
            floors[count.selector] = max(floor, claim, key=lambda each: each[0].least)
            ceilings[count.selector] = min(ceiling, claim, key=lambda each: each[0].most)
            continue
        part, other = analysis.part_with(assertion), rival[1]
        where = f" in {(other.base or analysis.spec).file}" if other.base is not assertion.base else ""
        finding = Finding("contradiction", f"this cannot hold together with `{rival[0].said_by}`{where}")
        # The keys of one mapping are held against each other by their own check, which knows more.
        is_sibling = not where and other.path[:-1] == assertion.path[:-1] and isinstance(other.path[-1], str)
        sources = part.source, analysis.part_with(other).source
        is_new = assertion not in reported and other is not assertion
        reported.add(assertion)
        if is_new and not is_sibling and not any(is_guesswork(finding, (), source) for source in sources):
            yield placed(finding, assertion.path, part.spec.data, part.source)


def _with_implied(claims: list[_Claim]) -> Iterator[_Claim]:
    """What is needed of `H2[text="Fares"]` is needed of `H2`, and different texts need different elements."""
    texts: dict[str, dict[str, float]] = defaultdict(dict)
    for count, assertion in claims:
        yield count, assertion
        role, text = _role_and_text(count.selector) if count.least else (None, "")
        if role is None or role == count.selector:
            continue
        needed = texts[role]
        # One element may have two texts, as with and without its label.
        is_distinct = (
            text and len(needed) < _MOST_TEXTS and not any(text in each or each in text for each in needed)
        )
        if is_distinct:
            needed[text] = count.least
        yield Count(role, count.said_by, sum(needed.values()) if is_distinct else count.least), assertion


def _role_and_text(selector: str) -> tuple[str | None, str]:
    """The one role that its matches have, and their whole text, squashed, if it gives that."""
    try:
        first, *others = parse_selector(selector).chains
    except ParseError:
        return None, ""
    last = first.compounds[-1]
    tests = (each for each in last.filters if isinstance(each, Attribute) and each.name.text == "text")
    whole = (each.value for each in tests if each.operator in ("=", "=="))
    text = next((squash(each.text) for each in whole if isinstance(each, String)), "")
    return None if others or last.role is None else last.role.text, text


def _claims(analysis: Analysis, registry: Registry) -> list[_Claim]:
    usable = [each for each in analysis.spec.assertions if each.required and each.error is None]
    # While a flag accepts a second reading, the checks of its topic allow more than they say.
    doubted = {
        builtin_codes()[code].topic
        for reading in {doubt.reading for doubt in doubts_of({} if analysis.fatal else analysis.spec.data)}
        for code in CODES_OF_READING[reading]
    }
    usable = [each for each in usable if doubted.isdisjoint(registry.checks[each.kind].topics)]
    claims: list[_Claim] = []
    for each in sorted(usable, key=lambda each: (each.base is None, registry.checks[each.kind].order)):
        with suppress(Exception):  # A check that raises here does so when it is evaluated, which is reported.
            counts = registry.checks[each.kind].counts(each.params)
            claims += [(count, each) for count in counts if count.least <= count.most]
    return claims
