"""A run against its baseline: what got worse, what was fixed, and which of that the gate fails on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tagcorpus.corpus_tools.reports.departures import Movement
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault, compare_results, faults_of
from tagcorpus.corpus_tools.reports.rates import GroupChange, by_type
from tagcorpus.corpus_tools.reports.redaction import redacted
from tagcorpus.corpus_tools.reports.run_changes import (
    Comparison,
    DocumentChange,
    GateName,
    Level,
    Regression,
    RegressionKind,
)
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.reports.run_wording import quality_text
from tagcorpus.engine.evaluation.results import has_empty_spec, is_untagged
from tagcorpus.engine.text import counted

_LOST: tuple[RegressionKind, ...] = ("missing", "unreviewed")
_FAILS_ON: dict[GateName, tuple[RegressionKind, ...]] = {
    "verdicts": (*_LOST, "failed", "rate"),
    "faults": (*_LOST, "failed", "rate", "faults"),
    "quality": (*_LOST, "quality"),
}
_MOST_NAMED = 3
_ROUNDING = 1e-9


class Gate(NamedTuple):
    name: GateName = "faults"
    tolerance: float = 0.0
    """How far a type's mean quality may fall."""


def with_comparison(
    report: RunReport, baseline: RunReport, name: str, gate: Gate, rescored: Collection[str] = ()
) -> RunReport:
    """The report, judged by what got worse since the baseline instead of by what fails."""
    before = {doc.id: doc for doc in baseline.docs if report.selects(doc)}
    now = {doc.id: doc for doc in report.docs}
    pairs = [(before[d.id], d) for d in report.docs if d.id in before and before[d.id].reviewed == d.reviewed]
    before |= {old.id: _without_our_changes(old, new) for old, new in pairs}
    changes = {new.id: _change(before[new.id], new, new.id in rescored) for _, new in pairs}
    comparable = {doc_id: now[doc_id] for doc_id, change in changes.items() if change.level != "spec_changed"}
    reviewed = [doc for doc in before.values() if doc.reviewed]
    drafts = [doc for doc in before.values() if not doc.reviewed]
    types = _by_type(reviewed, comparable)
    notes = list(_notes(changes))
    if again := [new.id for old, new in pairs if new.id in rescored or before[new.id] is not old]:
        notes.append(
            f"the baseline's output was scored again for {counted(len(again), 'document')}, since the spec or "
            f"tagcorpus has changed: {_first_few(again)}"
        )
    if added := [doc.id for doc in report.reviewed if doc.id not in changes]:
        notes.append(
            f"the gate leaves out {counted(len(added), 'new or newly reviewed document')} until a newer run is "
            f"accepted: {_first_few(added)}"
        )
    if unguarded := [doc.id for doc in reviewed if not doc.passed and doc.id not in changes]:
        notes.append(
            f"{counted(len(unguarded), 'failing document')} of the baseline could not be compared, being missing "
            f"or no longer reviewed: {_first_few(unguarded)}"
        )
    if gate.name == "quality" and any(
        "rate" in each.means and "quality" not in each.means for each in types.values()
    ):
        notes.append("the baseline records no quality, so the gate is `faults` until a newer run is accepted")
        gate = Gate("faults")
    regressions = [
        *filter(None, (_of_document(old, now.get(old.id), changes.get(old.id)) for old in reviewed)),
        *(each for doc_type, change in types.items() for each in _of_type(doc_type, change, gate)),
    ]
    # A document that passes a changed spec has been judged, although not against the baseline.
    judged = [new for _, new in pairs if new.reviewed and (new.id in comparable or new.passed)]
    if empty := [doc.id for doc in report.reviewed if has_empty_spec(doc.results)]:
        notes.append(
            f"{counted(len(empty), 'reviewed document')} cannot show a fault in the tags, since the spec "
            f"requires nothing: {_first_few(empty)}"
        )
    if all(
        has_empty_spec(doc.results) or (is_untagged(doc.results) and is_untagged(before[doc.id].results))
        for doc in judged
    ):
        judged = []  # No assertion was tried in either run.
    comparison = Comparison(
        name,
        gate.name,
        gate.tolerance,
        len(judged),
        [each._replace(gates=each.kind in _FAILS_ON[gate.name]) for each in regressions],
        [doc.id for doc in judged if doc.id in comparable and doc.passed and not before[doc.id].passed],
        added,
        types,
        _by_type(drafts, comparable),
        GroupChange.of(reviewed, comparable) if reviewed else None,
        GroupChange.of(drafts, comparable) if drafts else None,
        changes,
        notes,
    )
    compared = replace(report, comparison=comparison)
    # What was fixed is told in the baseline's words, and the baseline may not be redacted.
    return redacted(compared) if report.redacted else compared


def same_spec(old: DocumentReport, new: DocumentReport) -> bool:
    if old.spec_digest and new.spec_digest and old.scorer == new.scorer:
        return old.spec_digest == new.spec_digest
    return old.spec_sha256 == new.spec_sha256


def _without_our_changes(old: DocumentReport, new: DocumentReport) -> DocumentReport:
    """The same output has the same faults, whatever another spec or another tagcorpus made of it."""
    same_output = old.output_sha256 is not None and old.output_sha256 == new.output_sha256
    if not same_output or old.error or new.error or (same_spec(old, new) and old.scorer == new.scorer):
        return old
    results = [each for each in new.results if each.kind != "output"]
    results += [each for each in old.results if each.kind == "output"]
    return replace(new, results=results, output=old.output)


def _by_type(
    baseline: Sequence[DocumentReport], comparable: Mapping[str, DocumentReport]
) -> dict[str, GroupChange]:
    return {doc_type: GroupChange.of(group, comparable) for doc_type, group in by_type(baseline).items()}


def _level(old: DocumentReport, new: DocumentReport) -> Level:
    if old.error is not None or new.error is not None:
        return "subjects"
    if not same_spec(old, new):
        return "spec_changed"
    return "subjects" if old.scorer and old.scorer == new.scorer else "assertions"


def _change(old: DocumentReport, new: DocumentReport, rescored: bool) -> DocumentChange:
    level = _level(old, new)
    before, now = (() if doc.error else doc.results for doc in (old, new))
    moved = Movement.between(old.departures, new.departures) if level == "subjects" else None
    changes = compare_results(before, now, coarsely=level != "subjects", moved=moved)
    regressions, fixed = changes.regressions, changes.fixed
    if level != "subjects":
        asked = {result.id for result in now if result.asks}
        in_both = {result.id for result in before} & {result.id for result in now}
        if level == "spec_changed":
            in_both, fixed = set(), ()
        regressions = [
            each for each in regressions if each.assertion in in_both or each.assertion not in asked
        ]
    if old.error and is_untagged(
        now
    ):  # Or a tagger that stops crashing by doing nothing would turn the gate green.
        regressions = list(faults_of(now))
    quality = None if level == "spec_changed" else old.quality
    return DocumentChange(new.id, level, rescored, quality, old.output, old.output_sha256, regressions, fixed)


def _of_document(
    old: DocumentReport, new: DocumentReport | None, change: DocumentChange | None
) -> Regression | None:
    worse = [each for each in change.regressions if each.required] if change else []
    kind: RegressionKind
    if not old.passed:
        if not worse:
            return None
        kind, what = "faults", f"has {counted(len(worse), 'new fault')}, in {_named(worse)}"
    elif new is None:
        kind, what = "missing", "passed in the baseline and is now missing"
    elif new.error is not None:
        kind, what = "failed", "passed in the baseline and now has an error"
    elif change is None:
        kind, what = "unreviewed", "passed in the baseline and is no longer reviewed"
    elif worse or (change.level == "subjects" and not new.passed):
        failed = worse or [each for each in faults_of(new.results) if each.required]
        kind, what = "failed", f"passed in the baseline and now fails {_named(failed)}"
    else:
        return None
    return Regression(kind, old.id, old.type, f"{old.id} {what}", name=(new or old).name)


def _named(faults: Sequence[AssertionFault]) -> str:
    return _first_few(list(dict.fromkeys(each.assertion for each in faults)))


def _first_few(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_MOST_NAMED]) + (f" and {len(ids) - _MOST_NAMED} more" if ids[_MOST_NAMED:] else "")


def _of_type(doc_type: str, change: GroupChange, gate: Gate) -> Iterator[Regression]:
    if (rate := change.means.get("rate")) and rate.change < 0:
        before, now = (
            f"{round(share * rate.documents)}/{rate.documents}" for share in (rate.before, rate.now)
        )
        yield Regression("rate", None, doc_type, f"the rate of {doc_type} fell from {before} to {now}")
    quality = change.means.get("quality")
    if gate.name == "quality" and quality and -quality.change > gate.tolerance + _ROUNDING:
        fall = f"fell by {-quality.change:.2g}, from {quality_text(quality.before)} to {quality_text(quality.now)}"
        message = f"the quality of {doc_type} {fall}; the tolerance is {gate.tolerance:g}"
        yield Regression("quality", None, doc_type, message)


def _notes(changes: Mapping[str, DocumentChange]) -> Iterator[str]:
    levels = [change.level for change in changes.values()]
    if count := levels.count("assertions"):
        yield (
            f"{counted(count, 'document')} could be compared only by assertion: another tagcorpus scored the "
            "baseline, and its outputs are not at hand; accept a newer run"
        )
    if count := levels.count("spec_changed"):
        yield (
            f"{counted(count, 'document')} could not be compared: the spec has changed, and the baseline's "
            "output is not at hand"
        )
