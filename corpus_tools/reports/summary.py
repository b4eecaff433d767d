"""From documents' entries to a run report with its rates."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from tagcorpus.corpus_tools.store.layout import FORMAT_VERSION

RunReport = dict[str, Any]
"""As in `run-report.schema.json`."""
Doc = Mapping[str, Any]


def assemble(header: Mapping[str, Any], docs: Iterable[Doc]) -> RunReport:
    """`header` has all that does not follow from the documents."""
    ordered = sorted(docs, key=lambda doc: doc["id"])
    reviewed = [doc for doc in ordered if doc["reviewed"]]
    return {
        "format_version": FORMAT_VERSION,
        "redacted": False,
        **header,
        "passed": bool(ordered) and not has_errors(ordered) and all(doc["passed"] for doc in reviewed),
        "by_type": rates(reviewed),
        "drafts_by_type": rates([doc for doc in ordered if not doc["reviewed"]]),
        "live_calls": sum(doc["live_calls"] for doc in ordered),
        "replayed_calls": sum(doc["replayed_calls"] for doc in ordered),
        "cost": round(sum(doc["cost"] for doc in ordered), 8),
        "comparison": None,
        "docs": ordered,
    }


def has_errors(docs: Iterable[Doc]) -> bool:
    return any(doc["error"] is not None for doc in docs)


def by_type(docs: Iterable[Doc]) -> dict[str, list[Doc]]:
    groups = defaultdict(list)
    for doc in docs:
        groups[doc["type"]].append(doc)
    return dict(sorted(groups.items()))


def rates(docs: Iterable[Doc]) -> dict[str, dict[str, Any]]:
    return {doc_type: rate(group) for doc_type, group in by_type(docs).items()}


def rate(docs: Sequence[Doc]) -> dict[str, Any]:
    passed = sum(doc["passed"] for doc in docs)
    measured: dict[str, list[float]] = {}
    for doc in docs:
        for name, value in (doc["metrics"] or {}).items():
            measured.setdefault(name, []).extend([] if value is None else [value])
    return {
        "passed": passed,
        "total": len(docs),
        "rate": passed / len(docs),
        "errors": sum(doc["error"] is not None for doc in docs),
        "metrics": {name: round(fmean(values), 4) if values else None for name, values in measured.items()},
        "measured": {name: len(values) for name, values in measured.items()},
    }


def fingerprint(ids: Iterable[str]) -> dict[str, Any]:
    """Of the documents selected before sharding, so that a merge can tell that none is missing."""
    ordered = sorted(ids)
    digest = hashlib.sha256("\0".join(ordered).encode(errors="surrogatepass")).hexdigest()
    return {"documents": len(ordered), "sha256": digest}


def failures(doc: Doc) -> list[Mapping[str, Any]]:
    """The results that fail a document. With no tree everything else fails too, and would bury the cause."""
    failed = [result for result in doc["results"] if not result["passed"] and not result["advisory"]]
    if any(result["id"] == "document.tagged" for result in failed):
        return [
            result for result in failed if result["id"] == "document.tagged" or result["kind"] == "output"
        ]
    return failed
