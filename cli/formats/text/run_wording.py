"""What every format says of a run in the same words."""

from collections.abc import Mapping
from typing import Any

from tagcorpus.engine.text import counted

HEADLINE_METRICS = {
    "block_f1": "blocks",
    "heading_f1": "headings",
    "teds": "tables",
    "reading_order": "order",
}


def percent(passed: int, total: int) -> int:
    """Rounded down: only all is 100%."""
    return 100 * passed // total


def calls(spender: Mapping[str, Any]) -> str:
    cost = f"{spender['cost']:.4f}" if spender["cost"] else "0.00"
    return f"{spender['live_calls']} live, {spender['replayed_calls']} replayed, ${cost}"


def run_summary(report: Mapping[str, Any]) -> str:
    docs, comparison = report["docs"], report["comparison"]
    reviewed = [doc for doc in docs if doc["reviewed"]]
    parts = [
        f"{sum(doc['passed'] for doc in reviewed)} of {counted(len(reviewed), 'reviewed document')} passed"
    ]
    if not reviewed:
        parts = ["no spec is reviewed yet, and a draft fails a run only by an error"]
    if errors := sum(doc["error"] is not None for doc in docs):
        parts.append(counted(errors, "error"))
    if comparison:
        regressions = counted(len(comparison["regressions"]), "regression")
        parts.append(
            f"{regressions} against the baseline's {counted(comparison['compared'], 'reviewed document')}"
        )
    if report["live_calls"] or report["replayed_calls"]:
        parts.append(f"calls: {calls(report)}")
    return "; ".join(parts)
