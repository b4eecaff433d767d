"""A run's failures by check, type or document."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tagcorpus.corpus_tools.reports.summary import RunReport, failures

GROUPINGS = ("check", "type", "document")


def failure_rows(report: RunReport) -> Iterator[dict[str, Any]]:
    """One for each failed result, and one under the check `error` for each error."""
    for doc in report["docs"]:
        where = {"document": doc["id"], "type": doc["type"], "reviewed": doc["reviewed"]}
        if doc["error"] is not None:
            yield {**where, "check": "error", "id": "error", "page": None, "reason": doc["error"]}
        for result in failures(doc) if doc["error_kind"] != "spec" else ():
            found = {"id": result["id"], "page": result.get("page"), "reason": result["reason"]}
            yield {**where, "check": result["kind"], **found}


def grouped(report: RunReport, by: str) -> RunReport:
    """The report with `groups`, those that touch the most documents first."""
    rows = defaultdict(list)
    for row in failure_rows(report):
        rows[row[by]].append(row)
    groups: list[dict[str, Any]] = [
        {"name": name, "documents": len({row["document"] for row in group}), "failures": group}
        for name, group in rows.items()
    ]
    groups.sort(key=lambda group: (-group["documents"], -len(group["failures"]), group["name"]))
    return {**report, "group_by": by, "groups": groups}
