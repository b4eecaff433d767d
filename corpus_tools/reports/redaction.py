"""A report with nothing of the documents' text in it. Only fields known to be safe are kept."""

from collections.abc import Sequence
from dataclasses import replace

from tagcorpus.corpus_tools.reports.document_report import ERROR_SUMMARIES, DocumentReport
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault
from tagcorpus.corpus_tools.reports.findings import REDACTED
from tagcorpus.corpus_tools.reports.run_changes import Comparison
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Fault, Place

_SAFE_IN_DOCUMENT = (
    *("id", "type", "reviewed", "error_kind", "route", "pipeline", "output", "output_sha256"),
    *("spec", "spec_sha256", "spec_digest", "scorer", "log", "seconds"),
    *("live_calls", "replayed_calls", "cost", "metrics", "metric_counts", "key_fails", "departures"),
)


def redacted(report: RunReport) -> RunReport:
    comparison = report.comparison and _comparison(report.comparison)
    return replace(report, redacted=True, docs=[_document(doc) for doc in report.docs], comparison=comparison)


def _document(doc: DocumentReport) -> DocumentReport:
    return DocumentReport(
        **{name: getattr(doc, name) for name in _SAFE_IN_DOCUMENT},
        error=None if doc.error is None else ERROR_SUMMARIES.get(doc.error_kind, REDACTED),
        pixel_baseline=doc.pixel_baseline and REDACTED,
        unused_recordings=[REDACTED] * len(doc.unused_recordings),
        warnings=[REDACTED] * len(doc.warnings),
        results=[_result(result) for result in doc.results],
    )


def _result(result: Result) -> Result:
    return Result(
        result.id,
        result.kind,
        result.passed,
        tuple(map(_fault, result.faults)),
        advisory=result.advisory,
        expected_failure=None if result.expected_failure is None else REDACTED,
        spec_line=result.spec_line,
        remark=result.remark and REDACTED,
        asks=result.asks,
        spec_file=result.spec_file,
        asks_about=result.asks_about,
    )


def _fault(fault: Fault) -> Fault:
    places = tuple(Place(each.page, each.box, expected=each.expected) for each in fault.places)
    return Fault(
        fault.code, fault.topic, fault.impact, REDACTED, fault.subject, places, fault.covers, fault.spec_line
    )


def _comparison(comparison: Comparison) -> Comparison:
    def faults(changed: Sequence[AssertionFault]) -> list[AssertionFault]:
        return [each._replace(fault=_fault(each.fault)) for each in changed]

    documents = {
        doc_id: replace(change, regressions=faults(change.regressions), fixed=faults(change.fixed))
        for doc_id, change in comparison.documents.items()
    }
    regressions = [each._replace(name=None) for each in comparison.regressions]
    return replace(comparison, regressions=regressions, documents=documents)
