"""What every format says of a run in the same words."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_changes import Comparison
from tagcorpus.corpus_tools.reports.run_report import Outcome, RunReport
from tagcorpus.engine.evaluation.results import has_empty_spec, is_untagged
from tagcorpus.engine.text import counted

HEADLINE_METRICS = {
    "block_f1": "blocks",
    "heading_f1": "headings",
    "teds": "tables",
    "reading_order": "order",
}
METRIC_NAMES = HEADLINE_METRICS | {
    "list_f1": "lists",
    "figure_f1": "figures",
    "artifact_f1": "artifacts",
    "table_adjacency": "cell adjacency",
    "teds_structure": "table structure",
    "fragment_recall": "text",
}
_CODES_NAMED = 6


def percent(passed: int, total: int) -> int:
    """Rounded down: only all is 100%."""
    return 100 * passed // total


def quality_text(quality: float | None) -> str:
    """Rounded down: only a pass is 1."""
    return "–" if quality is None else f"{math.floor(quality * 1000 + 1e-9) / 1000:.3f}"


def signed(change: float) -> str:
    """A change that is not nothing never shows as 0."""
    return f"{'+' if change > 0 else '−'}{max(abs(change), 0.001):.3f}" if abs(change) > 1e-9 else "0"


def calls(spender: RunReport | DocumentReport) -> str:
    cost = f"{spender.cost:.4f}" if spender.cost else "0.00"
    return f"{spender.live_calls} live, {spender.replayed_calls} replayed, ${cost}"


def fault_counts(comparison: Comparison) -> str:
    changes = comparison.documents.values()
    worse, fixed = sum(len(each.regressions) for each in changes), sum(len(each.fixed) for each in changes)
    return f"{counted(worse, 'new fault')}, {fixed} fixed"


def changed_codes(comparison: Comparison) -> Iterator[str]:
    """A line for the kinds of fault that are new, and one for those that were fixed, the commonest first."""
    changes = comparison.documents.values()
    for word, faults in (
        ("new", (each.regressions for each in changes)),
        ("fixed", (each.fixed for each in changes)),
    ):
        counts = Counter(each.fault.code for each in chain.from_iterable(faults))
        named = [f"{count} {code}" for code, count in counts.most_common(_CODES_NAMED)]
        others = [f"and {counted(len(counts) - len(named), 'other kind')}"] * (len(counts) > len(named))
        if counts:
            yield f"{word}: {', '.join(named + others)}"


def run_summary(report: RunReport) -> str:
    reviewed, comparison = report.reviewed, report.comparison
    parts = [f"{sum(doc.passed for doc in reviewed)} of {counted(len(reviewed), 'reviewed document')} passed"]
    if not reviewed:
        parts = ["no spec is reviewed, and a draft fails a run only by an error"]
    if errors := sum(doc.error is not None for doc in report.docs):
        parts.append(counted(errors, "error"))
    if comparison and (comparison.compared or comparison.regressions):
        regressions = counted(len(comparison.regressions), "regression")
        parts.append(
            f"{regressions} against the baseline's {counted(comparison.compared, 'reviewed document')}"
        )
        if comparison.documents:
            parts.append(fault_counts(comparison))
        if comparison.overall and (quality := comparison.overall.means.get("quality")):
            parts.append(f"quality {quality_text(quality.before)} to {quality_text(quality.now)}")
        if comparison.gate != "faults" and not all(each.gates for each in comparison.regressions):
            parts.append(f"the gate is {comparison.gate}")
    elif comparison and reviewed and all(has_empty_spec(doc.results) for doc in reviewed):
        parts.append("no reviewed spec requires anything")
    elif comparison and reviewed:
        is_bare = all(is_untagged(doc.results) for doc in reviewed)
        parts.append(f"the baseline has no {'tagged, ' * is_bare}reviewed document to compare them with")
    if report.live_calls or report.replayed_calls:
        parts.append(f"calls: {calls(report)}")
    return "nothing was gated: " * (report.outcome is Outcome.NOTHING_GATED) + "; ".join(parts)
