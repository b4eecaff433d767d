"""The tables that a report opens on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.cli.formats.text.run_wording import HEADLINE_METRICS, percent
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Verdict
from tagcorpus.corpus_tools.reports.summary import Doc, by_type, rate


class Rate(NamedTuple):
    name: str
    passed: int
    total: int
    before: tuple[int, int] | None = None
    """The baseline's `passed` and `total`."""
    metrics: Sequence[float | None] = ()
    is_sum: bool = False
    """Of several types or checks."""

    @property
    def percent(self) -> str:
        return f"{percent(self.passed, self.total)}%" if self.total else "–"

    @property
    def trend(self) -> float:
        """In percentage points."""
        if not self.before or not self.total:
            return 0.0
        passed, total = self.before
        return 100 * (self.passed * total - passed * self.total) / (self.total * total)

    @property
    def change(self) -> str:
        if not self.before or not self.total:
            return "gone" if self.before else "new"
        if not self.trend:
            return "same"
        return f"{'+' if self.trend > 0 else '−'}{max(abs(self.trend), 0.1):.1f} points"


class CommonFault(NamedTuple):
    check: str
    documents: int
    failures: int


def rates_by_type(run: Mapping[str, Any], *, reviewed: bool) -> list[Rate]:
    docs = [doc for doc in run["docs"] if doc["reviewed"] == reviewed]
    earlier = (run["comparison"] or {}).get("by_type", {}) if reviewed else {}
    before = {name: (each["passed"], each["total"]) for name, each in earlier.items()}
    groups = by_type(docs)
    rows = [_rate(name, groups.get(name, ()), before.get(name)) for name in sorted({*groups, *before})]
    if len(rows) > 1:
        passed, total = (sum(each[side] for each in before.values()) for side in (0, 1))
        rows.append(_rate("all", docs, (passed, total) if total else None)._replace(is_sum=True))
    return rows


def _rate(name: str, docs: Sequence[Doc], before: tuple[int, int] | None) -> Rate:
    means = rate(docs)["metrics"] if docs else {}
    metrics = [means.get(metric) for metric in HEADLINE_METRICS]
    return Rate(name, sum(doc["passed"] for doc in docs), len(docs), before, metrics)


def rates_by_check(file: JudgedFile) -> list[Rate]:
    """The worst first. Many checks that pass share one row, so that the failures are on the first screen."""
    groups = defaultdict(list)
    for judgement in file.judgements:
        groups[judgement.check].append(judgement.passed)
    rows = [Rate(check, sum(passes), len(passes)) for check, passes in groups.items()]
    rows.sort(key=lambda row: row.passed / row.total)
    failing = [row for row in rows if row.passed < row.total]
    if not failing or len(rows) - len(failing) < 2:
        return rows
    others = sum(row.total for row in rows[len(failing) :])
    return [*failing, Rate(f"{len(rows) - len(failing)} other checks", others, others, is_sum=True)]


def common_faults(findings: Findings) -> list[CommonFault]:
    """By check, those that touch the most documents first. A failure that a spec expects is no fault."""
    groups = defaultdict(list)
    for file, judgement in findings.failures():
        if judgement.verdict is not Verdict.EXPECTED and judgement.check != "baseline":
            groups[judgement.check].append(file.id)
    rows = (CommonFault(check, len(set(subjects)), len(subjects)) for check, subjects in groups.items())
    return sorted(rows, key=lambda row: (-row.documents, -row.failures, row.check))
