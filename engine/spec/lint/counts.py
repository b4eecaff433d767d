"""Required assertions that cannot hold together, since they need different counts of the same elements."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tagcorpus.engine.evaluation.check import Count, Finding
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.ir import Assertion, Diagnostic
from tagcorpus.engine.spec.analysis import Analysis
from tagcorpus.engine.spec.findings import is_guesswork, placed

_Claim = tuple[Count, Assertion[Any]]


def contradictions(analysis: Analysis, registry: Registry) -> Iterator[Diagnostic]:
    """Each is reported at the later of the two, where a spec comes after those that it extends."""
    floors: dict[str, _Claim] = {}
    ceilings: dict[str, _Claim] = {}
    for claim in _claims(analysis, registry):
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
        if not is_sibling and not any(is_guesswork(finding, (), source) for source in sources):
            yield placed(finding, assertion.path, part.spec.data, part.source)


def _claims(analysis: Analysis, registry: Registry) -> list[_Claim]:
    usable = [each for each in analysis.spec.assertions if each.required and each.error is None]
    claims: list[_Claim] = []
    for each in sorted(usable, key=lambda each: (each.base is None, registry.checks[each.kind].order)):
        with suppress(Exception):  # A check that raises here does so when it is evaluated, which is reported.
            counts = registry.checks[each.kind].counts(each.params)
            claims += [(count, each) for count in counts if count.least <= count.most]
    return claims
