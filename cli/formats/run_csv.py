"""A run as CSV: a row for each failure and, beside a baseline, first one for each fault that is new or fixed."""

from collections.abc import Iterator

from tagcorpus.cli.tabular import csv_text
from tagcorpus.corpus_tools.reports.grouping import Failure, Grouping, failure_of, failures_in
from tagcorpus.corpus_tools.reports.run_report import RunReport


def run_csv(report: RunReport, grouping: Grouping | None) -> str:
    qualities = {doc.id: doc.quality for doc in report.docs}
    changes = report.comparison.documents if report.comparison else {}
    if grouping:
        rows = [(failure, "") for group in grouping.groups for failure in group.failures]
    else:
        rows = [*_changed(report), *((failure, "") for doc in report.docs for failure in failures_in(doc))]
    before = {doc_id: change.quality_before for doc_id, change in changes.items()}
    return csv_text(
        [
            (*Failure._fields, "change", "quality", "quality_before"),
            *((*row, change, qualities[row.document], before.get(row.document)) for row, change in rows),
        ]
    )


def _changed(report: RunReport) -> Iterator[tuple[Failure, str]]:
    changes = report.comparison.documents if report.comparison else {}
    for word in ("regression", "fixed"):
        for doc in (doc for doc in report.docs if doc.id in changes):
            for each in changes[doc.id].fixed if word == "fixed" else changes[doc.id].regressions:
                yield failure_of(doc, each.check, each.assertion, [each.fault]), word
