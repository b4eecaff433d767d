"""Scores as CSV: a row for each fault, for each fault that was fixed, and for each document with neither."""

from collections.abc import Iterator

from tagcorpus.cli.tabular import csv_text
from tagcorpus.corpus_tools.reports.scores import DocumentScore, Scores

_COLUMNS = (
    "document",
    "passed",
    "id",
    "code",
    "topic",
    "impact",
    "required",
    "change",
    "page",
    "element",
    "reason",
)


def scores_csv(scores: Scores) -> str:
    rows = (
        {"document": doc.path, "passed": doc.report.passed, **row}
        for doc in scores.docs
        for row in _rows(doc)
    )
    return csv_text([_COLUMNS, *([row.get(name) for name in _COLUMNS] for row in rows)])


def _rows(doc: DocumentScore) -> Iterator[dict[str, object]]:
    groups = doc.changes._asdict() if doc.changes else {"": doc.faults}
    if not any(groups.values()):
        yield {"id": "error", "reason": doc.error} if doc.error else {}
    for change, faults in groups.items():
        for assertion, _, required, fault in faults:
            yield {
                **fault.to_json(),
                "id": assertion,
                "required": required,
                "change": change.removesuffix("s"),
                "page": fault.page,
                "element": fault.path,
                "reason": fault.message,
            }
