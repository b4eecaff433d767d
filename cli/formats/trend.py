"""A trend in words and tables, for the terminal, CSV and the HTML page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tagcorpus.cli.formats.sheets import Cell, Sheet, print_sheets
from tagcorpus.cli.tabular import csv_text
from tagcorpus.corpus_tools.reports.run_wording import percent, quality_text, signed
from tagcorpus.corpus_tools.reports.trend import Point, Trend
from tagcorpus.engine.faults.catalogue import TOPICS
from tagcorpus.engine.text import counted

if TYPE_CHECKING:
    from rich.console import Console


def headline(trend: Trend) -> str:
    runs, change = counted(len(trend.points), "run"), trend.change
    if change is None:
        last = trend.points[-1].tally
        quality = "" if last.quality is None else f", with a quality of {quality_text(last.quality)}"
        return f"{runs}; the last passed {last.passed} of {counted(last.total, 'document')}{quality}"
    values = f"from {quality_text(change.before)} to {quality_text(change.now)}"
    if signed(change.change) == "0":
        moved = f"stayed at {quality_text(change.now)}"
    else:
        moved = f"{'rose' if change.change > 0 else 'fell'} {values}"
    return f"Over {runs}, quality {moved} on the {counted(change.documents, 'document')} in common"


def remarks(point: Point) -> Iterator[str]:
    if point.is_baseline:
        yield "the baseline"
    if point.of_drafts:
        yield "drafts only"
    if not point.same_corpus:
        yield "other documents or specs" + (f": change over {point.change.documents}" if point.change else "")
    if point.tally.errors:
        yield counted(point.tally.errors, "error")


def sheets(trend: Trend) -> list[Sheet]:
    """Each has a row for each run."""
    numbered = list(enumerate(trend.points, 1))
    columns = [
        "#",
        "started (UTC)",
        "label",
        "commit",
        "quality",
        "change",
        "passed",
        "rate",
        "faults",
        "notes",
    ]
    runs = Sheet("Runs", columns, [_row(number, point) for number, point in numbered])
    topics, types = trend.topics, trend.types
    faults: list[list[Cell]] = [[n, point.name, *map(point.faults_in, topics)] for n, point in numbered]
    qualities: list[list[Cell]] = [
        [n, p.name, *(quality_text(p.by_type[each].quality if each in p.by_type else None) for each in types)]
        for n, p in numbered
    ]
    return [
        runs,
        *([Sheet("Faults by topic", ["#", "run", *topics], faults)] if topics else []),
        *([Sheet("Quality by type", ["#", "run", *types], qualities)] if len(types) > 1 else []),
    ]


def _row(number: int, point: Point) -> list[Cell]:
    tally = point.tally
    return [
        number,
        point.started_at[:19].replace("T", " "),
        point.label or "",
        (point.commit or "")[:7],
        quality_text(tally.quality),
        signed(point.change.change) if point.change else "–",
        f"{tally.passed}/{tally.total}",
        f"{percent(tally.passed, tally.total)}%",
        point.faults,
        "; ".join(remarks(point)),
    ]


def print_trend(console: "Console", trend: Trend) -> None:
    console.print(headline(trend) + "\n", style="bold")
    print_sheets(console, sheets(trend))


def trend_csv(trend: Trend) -> str:
    """Every topic has its column, so that the header is always the same."""
    plain = ("id", "label", "commit", "started_at", "tagger", "is_baseline", "of_drafts", "same_corpus")
    figures = ("quality", "rate", "passed", "total", "errors")
    rows = (
        [
            *(getattr(point, name) for name in plain),
            *(getattr(point.tally, name) for name in figures),
            point.change and point.change.change,
            point.faults,
            *map(point.faults_in, TOPICS),
        ]
        for point in trend.points
    )
    return csv_text([[*plain, *figures, "change", "faults", *(f"faults_{topic}" for topic in TOPICS)], *rows])
