"""The findings of a run report."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath, PureWindowsPath

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.evidence import evidence_of_run
from tagcorpus.corpus_tools.reports.fault_changes import FaultChanges, by_assertion
from tagcorpus.corpus_tools.reports.findings import (
    Findings,
    JudgedFile,
    Judgement,
    Location,
    Verdict,
    from_results,
    gravest,
)
from tagcorpus.corpus_tools.reports.grouping import Grouping
from tagcorpus.corpus_tools.reports.run_changes import STORE_BASELINE, Regression
from tagcorpus.corpus_tools.reports.run_report import Outcome, RunReport
from tagcorpus.corpus_tools.reports.run_wording import run_summary
from tagcorpus.corpus_tools.store import layout
from tagcorpus.engine.evaluation.results import is_untagged
from tagcorpus.engine.limits import Limits

_KEY_FAILS = "The answer key fails this too."


def run_findings(
    report: RunReport, grouping: Grouping | None, password: str | None, limits: Limits
) -> Findings:
    regressions = {each.id: each for each in report.comparison.regressions} if report.comparison else {}
    files = [_document(report, doc, regressions.get(doc.id), password, limits) for doc in report.docs]
    files += _other_regressions(report)
    summary = run_summary(report)
    if report.outcome is Outcome.NOTHING_GATED:
        failure = Judgement("error", "error", Verdict.ERROR, summary)
        files.append(JudgedFile("the run", Verdict.ERROR, [failure], _in_store(report, layout.BASELINE)))
    return Findings(
        "run",
        report.environment.tagger or "the corpus",
        summary,
        files,
        report,
        grouping,
        report.comparison.baseline if report.comparison else None,
    )


def _document(
    report: RunReport,
    doc: DocumentReport,
    regression: Regression | None,
    password: str | None,
    limits: Limits,
) -> JudgedFile:
    change = report.comparison.documents.get(doc.id) if report.comparison else None
    failure = _verdict_of_failures(report, doc, regression)
    worse = _verdict_of(regression) if regression else Verdict.WORSE if doc.reviewed else Verdict.DRAFT
    judgements = [
        replace(each, verdict=worse) if each.verdict is Verdict.REGRESSION else each
        for each in from_results(doc.results, failure, by_assertion(change.regressions) if change else None)
    ]
    judgements = [replace(each, note=_KEY_FAILS) if each.id in doc.key_fails else each for each in judgements]
    verdict = Verdict.PASSED if doc.passed else failure
    if doc.error is not None:
        line = None
        if doc.error_kind == "spec":
            judgements, line = [], doc.results[0].spec_line if doc.results else None
        verdict = Verdict.ERROR
        judgements.insert(0, Judgement("error", "error", verdict, doc.error, line=line))
    elif any(each.verdict is worse for each in judgements):
        verdict = worse
    elif regression:
        verdict = worse
        judgements.insert(0, _judgement(regression))
    spec = _spec_of(report, doc.id)
    evidence = partial(evidence_of_run, doc, None if spec.store else spec.path, change, password, limits)
    return JudgedFile(
        doc.id,
        verdict,
        judgements,
        spec,
        doc.type,
        doc,
        None if report.redacted else evidence,
        change.faults if change else FaultChanges(),
        is_untagged(doc.results),
    )


def _verdict_of_failures(report: RunReport, doc: DocumentReport, regression: Regression | None) -> Verdict:
    """The verdict on a failed assertion in which the comparison found no new fault."""
    if not doc.reviewed:
        return Verdict.DRAFT
    if not report.comparison:
        return Verdict.FAILED
    change = report.comparison.documents.get(doc.id)
    if change is None:  # A comparison of version 1 went by documents only.
        return (
            Verdict.REGRESSION
            if regression
            else Verdict.NEW
            if doc.id in report.comparison.new
            else Verdict.KNOWN
        )
    return Verdict.SPEC_CHANGED if change.level == "spec_changed" else Verdict.KNOWN


def _other_regressions(report: RunReport) -> Iterator[JudgedFile]:
    """Those of types, and of documents that the run lacks."""
    if not report.comparison:
        return
    present, baseline = {doc.id for doc in report.docs}, report.comparison.baseline
    of_types: dict[str, list[Judgement]] = {}
    for each in report.comparison.regressions:
        if each.id is None:
            of_types.setdefault(each.type, []).append(_judgement(each))
        elif each.id not in present:
            yield JudgedFile(
                each.id, _verdict_of(each), [_judgement(each)], _spec_of(report, each.id), each.type
            )
    where = _in_store(report, layout.BASELINE) if baseline == STORE_BASELINE else Location(baseline)
    for doc_type, judgements in of_types.items():
        yield JudgedFile(f"type {doc_type}", gravest(judgements), judgements, where, doc_type)


def _verdict_of(regression: Regression) -> Verdict:
    return Verdict.REGRESSION if regression.gates else Verdict.WORSE


def _judgement(regression: Regression) -> Judgement:
    return Judgement(f"baseline.{regression.kind}", "baseline", _verdict_of(regression), regression.sentence)


def _spec_of(report: RunReport, doc_id: str) -> Location:
    """The spec that people edit, not the run's copy of it."""
    return _in_store(report, layout.document_key(doc_id, layout.SPEC))


def _in_store(report: RunReport, key: str) -> Location:
    store = report.environment.store
    # A run records a folder by its absolute path.
    if PurePosixPath(store).is_absolute() or PureWindowsPath(store).is_absolute():
        return Location(f"{store}/{key}")
    return Location(key, store)
