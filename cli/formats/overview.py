"""The tables that a report opens on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault, FaultChanges
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Verdict
from tagcorpus.corpus_tools.reports.rates import GroupChange, Tally, by_type
from tagcorpus.corpus_tools.reports.run_changes import Comparison, DocumentChange, Regression
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.reports.run_wording import (
    HEADLINE_METRICS,
    METRIC_NAMES,
    percent,
    quality_text,
    signed,
)
from tagcorpus.engine.text import counted


class Change(StrEnum):
    """How something differs from the baseline, in the order in which reports list it."""

    ERROR = "error"
    """It failed already, or is a draft, and now has an error."""
    REGRESSION = "regression"
    """It is worse, and fails the command."""
    WORSE = "worse"
    FIXED = "fixed"
    """It now passes."""
    BETTER = "better"
    CHANGED = "changed"
    """Its quality moved, though no fault is new or fixed."""
    NEW_SPEC = "new spec"


class Rate(NamedTuple):
    name: str
    passed: int
    total: int
    before: tuple[int, int] | None = None
    """The baseline's `passed` and `total`."""
    metrics: Sequence[float | None] = ()
    is_sum: bool = False
    """Of several types or checks."""
    quality: float | None = None
    trend: float = 0.0
    """In percentage points, over the documents that both runs have."""

    @property
    def percent(self) -> str:
        return f"{percent(self.passed, self.total)}%" if self.total else "–"

    @property
    def change(self) -> str:
        if not self.before or not self.total:
            return "gone" if self.before else "new"
        if not self.trend:
            return "same"
        return f"{'+' if self.trend > 0 else '−'}{max(abs(self.trend), 0.1):.1f} points"


class ChangeRow(NamedTuple):
    """A document or a type that differs from the baseline."""

    label: Change
    id: str
    """That of its `JudgedFile`."""
    sentence: str
    regressions: Sequence[AssertionFault] = ()
    fixed: Sequence[AssertionFault] = ()

    @property
    def gates(self) -> bool:
        return self.label in (Change.ERROR, Change.REGRESSION)

    @property
    def is_bad(self) -> bool:
        return self.gates or self.label is Change.WORSE

    @property
    def is_good(self) -> bool:
        return self.label in (Change.FIXED, Change.BETTER)


class MeansRow(NamedTuple):
    """How a type's means moved, in words."""

    name: str
    quality: str
    change: str
    interval: str
    metrics: str
    """Those that moved."""
    trend: float
    is_sum: bool


def changes_in(findings: Findings) -> list[ChangeRow]:
    """What got worse, and then what was fixed, for any command."""
    if findings.run:
        return changes(findings.run)
    rows = (
        _row(file.id, file.id, file.changes, gates=True, passes=file.verdict is Verdict.PASSED)
        for file in findings.files
    )
    return _in_order(filter(None, rows))


def answer(findings: Findings, *, by_document: bool = True) -> str:
    """Whether a change helped, in plain lines."""
    lines = [f"{findings.word} {findings.summary}"]
    if by_document:
        lines += [f"{row.label}: {row.sentence}" for row in changes_in(findings)]
    for row in mean_changes(findings.run, reviewed=True) if findings.run else ():
        lines.append(f"{row.name}: quality {row.quality} ({row.change}); metrics: {row.metrics}")
    return "\n".join(map(one_line, lines))


def changes(run: RunReport) -> list[ChangeRow]:
    """What got worse, and then what was fixed."""
    return _in_order(_changes(run, run.comparison) if run.comparison else ())


def _in_order(rows: Iterable[ChangeRow]) -> list[ChangeRow]:
    return sorted(rows, key=lambda row: list(Change).index(row.label))


def _row(file_id: str, title: str, changes: FaultChanges, *, gates: bool, passes: bool) -> ChangeRow | None:
    """`gates` is whether a new fault in a required assertion fails the command."""
    worse, fixed = sorted(changes.regressions, key=lambda each: not each.required), changes.fixed
    if worse:
        label = Change.REGRESSION if gates and worse[0].required else Change.WORSE
        sentence = f"{title} has {counted(len(worse), 'new fault')}"
    elif passes and any(each.required for each in fixed):
        label, sentence = Change.FIXED, f"{title} now passes"
    elif fixed:
        label, sentence = Change.BETTER, f"{title} has {counted(len(fixed), 'fault')} fixed"
    else:
        return None
    return ChangeRow(label, file_id, sentence, worse, fixed)


def _changes(run: RunReport, comparison: Comparison) -> Iterator[ChangeRow]:
    regressions, fixed = {each.id: each for each in comparison.regressions}, set(comparison.fixed)
    for doc in run.docs:
        if row := _change(doc, comparison.documents.get(doc.id), regressions.get(doc.id), doc.id in fixed):
            yield row
    present = {doc.id for doc in run.docs}
    for each in (each for each in comparison.regressions if each.id not in present):
        yield ChangeRow(_label_of(each), each.id or f"type {each.type}", each.sentence)


def _label_of(regression: Regression) -> Change:
    return Change.REGRESSION if regression.gates else Change.WORSE


def _change(
    doc: DocumentReport, change: DocumentChange | None, regression: Regression | None, passes_now: bool
) -> ChangeRow | None:
    """In a run the comparison, and not the faults, says what gates."""
    title = doc.title + ", a draft," * (not doc.reviewed)
    row = _row(doc.id, title, change.faults if change else FaultChanges(), gates=False, passes=doc.passed)
    faults = (row.regressions, row.fixed) if row else ()
    before = change.quality_before if change else None
    has_moved = before is not None and doc.quality is not None and signed(doc.quality - before) != "0"
    if regression:
        row = ChangeRow(_label_of(regression), doc.id, regression.sentence, *faults)
    elif passes_now and not (row and row.is_bad):
        row = ChangeRow(Change.FIXED, doc.id, f"{title} now passes", *faults)
    elif not row and change and change.level == "spec_changed":
        row = ChangeRow(Change.NEW_SPEC, doc.id, f"{title} is not compared: its spec has changed")
    elif not row and has_moved:
        if doc.error is not None:
            row = ChangeRow(Change.ERROR, doc.id, f"{title} now has an error")
        elif before == 0:  # An untagged output would have a fault that is fixed.
            row = ChangeRow(Change.BETTER, doc.id, f"{title} no longer has an error")
        else:
            row = ChangeRow(Change.CHANGED, doc.id, f"{title} has other faults on what was wrong already")
    if row and has_moved:
        moved = f"; quality {quality_text(before)} → {quality_text(doc.quality)}"
        return row._replace(sentence=row.sentence + moved)
    return row


def _groups(run: RunReport, reviewed: bool) -> tuple[dict[str, GroupChange], GroupChange | None]:
    if not run.comparison:
        return {}, None
    if reviewed:
        return dict(run.comparison.by_type), run.comparison.overall
    return dict(run.comparison.drafts_by_type), run.comparison.drafts_overall


def mean_changes(run: RunReport, *, reviewed: bool) -> list[MeansRow]:
    types, overall = _groups(run, reviewed)
    rows = [_means(name, change, is_sum=False) for name, change in types.items() if change.means]
    return [*rows, _means("all", overall, is_sum=True)] if overall and len(rows) > 1 else rows


def _means(name: str, change: GroupChange, *, is_sum: bool) -> MeansRow:
    moved = (
        f"{METRIC_NAMES.get(metric, metric)} {signed(mean.change)}"
        for metric, mean in change.means.items()
        if metric not in ("rate", "quality") and signed(mean.change) != "0"
    )
    metrics = ", ".join(moved) or "same"
    if (quality := change.means.get("quality")) is None:
        return MeansRow(name, "–", "–", "–", metrics, 0.0, is_sum)
    interval = (
        " to ".join(map(signed, quality.interval)) if quality.interval and any(quality.interval) else "–"
    )
    values = f"{quality_text(quality.before)} → {quality_text(quality.now)}"
    return MeansRow(name, values, signed(quality.change), interval, metrics, quality.change, is_sum)


def rates_by_type(run: RunReport, *, reviewed: bool) -> list[Rate]:
    docs = run.reviewed if reviewed else run.drafts
    groups, (before, overall) = by_type(docs), _groups(run, reviewed)
    rows = [_rate(name, groups.get(name, ()), before.get(name)) for name in sorted({*groups, *before})]
    return [*rows, _rate("all", docs, overall)._replace(is_sum=True)] if len(rows) > 1 else rows


def _rate(name: str, docs: Sequence[DocumentReport], before: GroupChange | None) -> Rate:
    tally = Tally.of(docs)
    metrics = [tally.metrics.get(metric) for metric in HEADLINE_METRICS]
    row = Rate(name, tally.passed, tally.total, None, metrics, quality=tally.quality)
    if before is None:
        return row
    paired = before.means.get("rate")
    trend = paired.change if paired else (tally.rate or 0) - before.passed / before.total
    return row._replace(before=(before.passed, before.total), trend=100 * trend)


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
