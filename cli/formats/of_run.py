"""The findings of a run report."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from tagcorpus.cli.formats.text.run_wording import run_summary
from tagcorpus.corpus_tools.reports.findings import (
    Findings,
    JudgedFile,
    Judgement,
    Location,
    Verdict,
    from_results,
)
from tagcorpus.corpus_tools.reports.loading import STORE_BASELINE
from tagcorpus.corpus_tools.reports.summary import Doc, RunReport
from tagcorpus.corpus_tools.store import layout
from tagcorpus.engine.evaluation.results import Result


def run_findings(report: RunReport) -> Findings:
    comparison = report["comparison"] or {}
    regressions = {each["id"]: each for each in comparison.get("regressions", ()) if each["id"] is not None}
    new = set(comparison.get("new", ()))
    subjects = [
        _document(report, doc, regressions.get(doc["id"]), doc["id"] in new) for doc in report["docs"]
    ]
    subjects += _other_regressions(report)
    title = report["environment"].get("tagger") or "the corpus"
    findings = Findings("run", title, run_summary(report), subjects, report)
    if findings.passed and not report["passed"]:
        reason = "the report says that the run failed" if subjects else "nothing was scored"
        failure = Judgement("error", "error", Verdict.ERROR, reason)
        subjects.append(JudgedFile("the run", Verdict.ERROR, [failure], _in_store(report, layout.BASELINE)))
    return findings


def _document(report: RunReport, doc: Doc, regression: Mapping[str, Any] | None, new: bool) -> JudgedFile:
    if not doc["reviewed"]:
        failure = Verdict.DRAFT
    elif regression:
        failure = Verdict.REGRESSION
    elif doc["passed"] or report["comparison"]:
        failure = Verdict.NEW if new else Verdict.KNOWN
    else:
        failure = Verdict.FAILED
    verdict = Verdict.PASSED if doc["passed"] else failure
    results = [Result.from_json(each) for each in doc["results"]]
    invalid = doc["error_kind"] == "spec"
    found = [] if invalid else list(from_results(results, failure))
    if doc["error"] is not None:
        verdict, line = Verdict.ERROR, results[0].spec_line if invalid and results else None
        found.insert(0, Judgement("error", "error", verdict, doc["error"], line=line))
    elif regression and not any(each.verdict.gates for each in found):
        verdict = Verdict.REGRESSION
        found.insert(0, _regression(regression))
    elif not any(each.verdict is verdict for each in found):
        found.insert(0, Judgement("result", "result", verdict, "the report gives no results that say why"))
    return JudgedFile(doc["id"], verdict, found, _spec_of(report, doc["id"]), doc["type"], doc)


def _other_regressions(report: RunReport) -> Iterator[JudgedFile]:
    """Those of types, and of documents that the run lacks."""
    comparison, present = report["comparison"], {doc["id"] for doc in report["docs"]}
    for each in comparison["regressions"] if comparison else ():
        if each["id"] is None:
            name, baseline = f"type {each['type']}", comparison["baseline"]
            where = _in_store(report, layout.BASELINE) if baseline == STORE_BASELINE else Location(baseline)
        elif each["id"] not in present:
            name, where = each["id"], _spec_of(report, each["id"])
        else:
            continue
        yield JudgedFile(name, Verdict.REGRESSION, [_regression(each)], where, each["type"])


def _regression(regression: Mapping[str, Any]) -> Judgement:
    return Judgement(f"baseline.{regression['kind']}", "baseline", Verdict.REGRESSION, regression["message"])


def _spec_of(report: RunReport, doc_id: str) -> Location:
    """The spec that people edit, not the run's copy of it."""
    return _in_store(report, layout.document_key(doc_id, layout.SPEC))


def _in_store(report: RunReport, key: str) -> Location:
    store = report["environment"].get("store", "")
    # A run records a folder by its absolute path.
    if PurePosixPath(store).is_absolute() or PureWindowsPath(store).is_absolute():
        return Location(f"{store}/{key}")
    return Location(key, store)
