"""A report with nothing of the documents' text in it. Only fields known to be safe are kept."""

from collections.abc import Mapping
from typing import Any

from tagcorpus.corpus_tools.reports.entry import ERROR_SUMMARIES, Entry
from tagcorpus.corpus_tools.reports.summary import Doc, RunReport

REDACTED = "[redacted]"

_SAFE_IN_DOCUMENT = (
    *("id", "type", "reviewed", "passed", "error_kind", "route", "pipeline", "output", "output_sha256"),
    *("spec", "spec_sha256", "log", "seconds", "live_calls", "replayed_calls", "cost"),
    *("metrics", "metric_counts"),
)
_SAFE_IN_RESULT = ("id", "kind", "passed", "advisory", "page", "bbox", "expected_bbox", "spec_line")


def redacted(report: RunReport) -> RunReport:
    return {**report, "redacted": True, "docs": [_document(doc) for doc in report["docs"]]}


def _document(doc: Doc) -> dict[str, Any]:
    return {
        **Entry(doc["id"], doc["type"]).to_json(),
        **{name: doc[name] for name in _SAFE_IN_DOCUMENT},
        "error": None if doc["error"] is None else ERROR_SUMMARIES.get(doc["error_kind"], REDACTED),
        "pixel_baseline": doc["pixel_baseline"] and REDACTED,
        "unused_recordings": [REDACTED] * len(doc["unused_recordings"]),
        "warnings": [REDACTED] * len(doc["warnings"]),
        "results": [_result(result) for result in doc["results"]],
    }


def _result(result: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **{name: result[name] for name in _SAFE_IN_RESULT if name in result},
        "reason": REDACTED if result["reason"] else "",
        **({"expected_failure": REDACTED} if "expected_failure" in result else {}),
    }
