"""A run against the last accepted one."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tagcorpus.corpus_tools.reports.selection import selections_of
from tagcorpus.corpus_tools.reports.summary import Doc, RunReport, by_type, failures, has_errors


def compared(report: RunReport, baseline: RunReport, name: str) -> RunReport:
    """The report, judged by what got worse since the baseline instead of by what fails."""
    selections = selections_of(report)
    now = {doc["id"]: doc for doc in report["docs"]}
    before = {
        doc["id"]: doc
        for doc in baseline["docs"]
        if doc["reviewed"] and any(each.holds(doc["id"], doc["type"]) for each in selections)
    }
    regressions = [*_documents(before, now), *_types(before, report["docs"])]
    fixed = [
        doc_id
        for doc_id, doc in now.items()
        if doc["reviewed"] and doc["passed"] and doc_id in before and not before[doc_id]["passed"]
    ]
    return {
        **report,
        "passed": bool(now) and not regressions and not has_errors(report["docs"]),
        "comparison": {
            "baseline": name,
            "compared": len(before),
            "regressions": regressions,
            "fixed": fixed,
            "new": [doc_id for doc_id, doc in now.items() if doc["reviewed"] and doc_id not in before],
            "by_type": {
                doc_type: {"passed": sum(doc["passed"] for doc in group), "total": len(group)}
                for doc_type, group in by_type(before.values()).items()
            },
        },
    }


def _documents(before: Mapping[str, Doc], now: Mapping[str, Doc]) -> Iterator[dict[str, Any]]:
    for doc_id in sorted(each for each in before if before[each]["passed"]):
        doc = now.get(doc_id)
        if doc is None:
            kind, change = "missing", "is now missing"
        elif not doc["reviewed"] and doc["error"] is None:
            kind, change = "unreviewed", "is no longer reviewed"
        elif not doc["passed"]:
            failed = [result["id"] for result in failures(doc)]
            named = ", ".join(failed[:3]) + (f" and {len(failed) - 3} more" if len(failed) > 3 else "")
            kind, change = "failed", f"now fails {named}" if doc["error"] is None else "now has an error"
        else:
            continue
        message = f"{doc_id} passed in the baseline and {change}"
        yield {"kind": kind, "id": doc_id, "type": before[doc_id]["type"], "message": message}


def _types(before: Mapping[str, Doc], docs: Sequence[Doc]) -> Iterator[dict[str, Any]]:
    earlier = by_type(before.values())
    for doc_type, group in by_type(doc for doc in docs if doc["reviewed"]).items():
        old = earlier.get(doc_type)
        if not old or _rate(group) >= _rate(old):
            continue
        message = f"the rate of {doc_type} fell from {_shown(old)} to {_shown(group)}"
        known = [doc for doc in group if doc["id"] in before]
        if new := [doc["id"] for doc in group if doc["id"] not in before and not doc["passed"]]:
            partly = "partly " if known and _rate(known) < _rate(old) else ""
            message += f", {partly}because newly reviewed documents fail: {', '.join(new)}"
        yield {"kind": "rate", "id": None, "type": doc_type, "message": message}


def _rate(docs: Sequence[Doc]) -> Fraction:
    return Fraction(sum(doc["passed"] for doc in docs), len(docs))


def _shown(docs: Sequence[Doc]) -> str:
    return f"{sum(doc['passed'] for doc in docs)}/{len(docs)}"
