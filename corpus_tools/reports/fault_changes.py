"""Two sets of results for one document, compared subject by subject."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.reports.departures import Movement
from tagcorpus.corpus_tools.reports.hiding import Found, HiddenAreas
from tagcorpus.engine.evaluation.results import Result, is_untagged, telling
from tagcorpus.engine.faults import Fault, Impact, wholes_of

_OF_NUMBER = ("_missing", "_extra", "_merged", "_split", "_level_wrong", "_nesting_wrong")
"""The endings of those codes whose mending changes how many there are of something."""


class AssertionFault(NamedTuple):
    """A fault, with the result that it belongs to."""

    assertion: str
    check: str
    required: bool
    """Whether it fails the document: its assertion is neither advisory nor expected to fail."""
    fault: Fault

    def to_json(self) -> dict[str, Any]:
        return {
            "assertion": self.assertion,
            "check": self.check,
            "required": self.required,
            **self.fault.to_json(),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "AssertionFault":
        return cls(data["assertion"], data["check"], data["required"], Fault.from_json(data))


class FaultChanges(NamedTuple):
    regressions: Sequence[AssertionFault] = ()
    """Today's faults on what was right, or was wrong with a lower impact."""
    fixed: Sequence[AssertionFault] = ()
    """The earlier faults on what is right today."""
    standing: Sequence[AssertionFault] = ()
    """The rest of today's faults."""


def compare_results(
    before: Sequence[Result], now: Sequence[Result], *, coarsely: bool = False, moved: Movement | None = None
) -> FaultChanges:
    """Takes time in step with the faults. `coarsely`, or without a subject, a fault is all of its assertion."""
    was_wrong, is_wrong = _Wrong(before, coarsely), _Wrong(now, coarsely)
    uncovered, covered = (
        HiddenAreas(was_wrong.located, is_wrong.located),
        HiddenAreas(is_wrong.located, was_wrong.located),
    )
    back = moved and moved.reversed()

    def is_worse(each: AssertionFault) -> bool:
        if each.fault.code == "expected_failure_passes":  # That asks for an edit to the spec.
            return False
        # That a fault lies under an earlier one is a guess, which the key can disprove.
        was_known = was_wrong.takes(each, uncovered) or (
            uncovered.hide(each.assertion, each.fault)
            and not (moved and moved.harms(each.assertion, each.check, each.fault))
        )
        if was_known:
            return _only_mends(back, each) and is_wrong.adds(each, was_wrong)
        return not _only_mends(moved, each)

    regressions: list[AssertionFault] = []
    standing: list[AssertionFault] = []
    for each in faults_of(now):
        (regressions if is_worse(each) else standing).append(each)
    fixed = [
        each
        for each in faults_of(before)
        if not (is_wrong.touches(each) or _only_mends(back, each) or covered.hide(each.assertion, each.fault))
    ]
    if echoes := [] if coarsely else _echoes(regressions, faults_of(before), faults_of(now)):
        regressions, standing = [each for each in regressions if each not in echoes], standing + echoes
    return FaultChanges(regressions, fixed, standing)


def _only_mends(moved: Movement | None, each: AssertionFault) -> bool:
    return moved is not None and moved.only_mends(each.assertion, each.check, each.fault)


def _echoes(
    regressions: Sequence[AssertionFault], before: Iterable[AssertionFault], now: Iterable[AssertionFault]
) -> list[AssertionFault]:
    """Counts that a fix made worse: a missing heading and an extra one add up to the right number."""
    if not any(map(_is_count, regressions)):
        return []
    left = {(each.fault.subject, each.fault.code) for each in now}
    mended: set[str] = set()
    named: Counter[str] = Counter()
    for each in before:
        if each.required and not _is_count(each):
            if (each.fault.subject, each.fault.code) in left:
                named[each.fault.topic] += 1
            elif each.fault.code.endswith(_OF_NUMBER):
                mended.add(each.fault.topic)
    return [
        each
        for each in filter(_is_count, regressions)
        if each.fault.topic in mended and named[each.fault.topic] > len(each.fault.covers)
    ]


def _is_count(each: AssertionFault) -> bool:
    return each.check == "counts" or each.assertion.endswith(("outline.max_h1", "outline.count_between"))


def faults_of(results: Sequence[Result]) -> Iterable[AssertionFault]:
    for result in telling(results):
        for fault in result.faults:
            yield AssertionFault(result.id, result.kind, result.fails_document, fault)


def by_assertion(faults: Iterable[AssertionFault]) -> dict[str, list[Fault]]:
    found: dict[str, list[Fault]] = {}
    for each in faults:
        found.setdefault(each.assertion, []).append(each.fault)
    return found


def _is_backstops(subject: str, fault: Fault) -> bool:
    """Whether this is a backstop's fault that was moved under another, whose impact is not its own."""
    return subject.partition(".")[0] != fault.subject.partition(".")[0]


class _Wrong:
    """All the subjects that some results find wrong."""

    def __init__(self, results: Sequence[Result], coarsely: bool) -> None:
        self._coarsely = coarsely
        self._has_results, self._untagged = bool(results), is_untagged(results)
        self._assertions: Counter[str] = Counter()
        self._told: set[tuple[str, str]] = set()
        self._folded: set[str] = set()
        self._without_subjects: set[str] = set()
        self._ranks: dict[str, int] = {}
        self._unmatched: Counter[str] = Counter()
        self.located: list[Found] = []
        for assertion, _, required, fault in faults_of(results):
            if fault.code == "expected_failure_passes":
                continue
            self._assertions[assertion] += 1
            self._told.add((fault.subject, fault.code))
            self._folded.update(each for each in fault.covers if _is_backstops(each, fault))
            if not fault.subject:
                self._without_subjects.add(assertion)
            elif required and not coarsely:
                self.located.append((assertion, fault))
            for subject in {fault.subject, *fault.covers}:
                rank = Impact.CRITICAL.rank if _is_backstops(subject, fault) else fault.impact.rank
                self._ranks[subject] = max(self._ranks.get(subject, 0), rank)
                self._unmatched[subject] += 1

    def takes(self, each: AssertionFault, hidden: HiddenAreas) -> bool:
        """Whether all of the fault was wrong here, at least as badly. A fault here answers for one only."""
        if (known := self._as_a_whole(each)) is not None:
            return known
        fault = each.fault

        def is_inside(subject: str) -> bool:
            return self._has_whole_of(subject) or hidden.hide_part(subject, fault)

        self._unmatched[fault.subject] -= 1
        if self._unmatched[fault.subject] < 0 and not is_inside(fault.subject):
            return False
        return all(
            self._ranks.get(subject, -1) >= (0 if _is_backstops(subject, fault) else fault.impact.rank)
            or is_inside(subject)
            for subject in (fault.subject, *fault.covers)
        )

    def adds(self, each: AssertionFault, earlier: "_Wrong") -> bool:
        """Whether the fault is one that its assertion did not have, and the assertion has more."""
        subject, code = each.fault.subject, each.fault.code
        if code == "mcid_referenced_twice" and subject in earlier._ranks:
            return False  # There is one for each marked content, which may be cut at will.
        is_new = (subject, code) not in earlier._told and subject not in earlier._folded
        return is_new and self._assertions[each.assertion] > earlier._assertions[each.assertion]

    def touches(self, each: AssertionFault) -> bool:
        """Whether any of the fault is wrong here."""
        if (known := self._as_a_whole(each)) is not None:
            return known
        subjects = (each.fault.subject, *each.fault.covers)
        return any(subject in self._ranks or self._has_whole_of(subject) for subject in subjects)

    def _as_a_whole(self, each: AssertionFault) -> bool | None:
        """The answer, where subjects cannot give it."""
        if not self._has_results or (self._untagged and each.check != "output"):
            return True
        if self._coarsely or not each.fault.subject or each.assertion in self._without_subjects:
            return each.assertion in self._assertions
        return None

    def _has_whole_of(self, subject: str) -> bool:
        return any(whole in self._ranks for whole in wholes_of(subject))
