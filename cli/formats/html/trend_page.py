"""A trend as one HTML page, with charts in SVG and their figures in tables."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from tagcorpus.cli.formats.html.templates import load_template
from tagcorpus.cli.formats.trend import headline, sheets
from tagcorpus.corpus_tools.reports.run_wording import quality_text
from tagcorpus.corpus_tools.reports.trend import Point, Trend

_MOST_TICKS = 8


class Dot(NamedTuple):
    """In percent of the chart, from its top left."""

    x: float
    y: float
    title: str
    same_corpus: bool


class Chart(NamedTuple):
    title: str
    lines: Sequence[Sequence[Dot]]
    """A run without a value breaks the line."""
    scale: Sequence[str]
    """The top, the middle and the bottom."""
    latest: str
    description: str


def trend_page(trend: Trend) -> str:
    points = trend.points
    leading = [
        _chart("Quality", points, [each.tally.quality for each in points], quality_text, shares=True),
        _chart("Pass rate", points, [each.tally.rate for each in points], _percent, shares=True),
    ]
    topics = [
        _chart(topic, points, [each.faults_in(topic) for each in points], "{:,.0f}".format, shares=False)
        for topic in trend.topics
    ]
    types = [
        _chart(
            name,
            points,
            [each.by_type[name].quality if name in each.by_type else None for each in points],
            quality_text,
            shares=True,
        )
        for name in trend.types
    ]
    step = math.ceil(len(points) / _MOST_TICKS)
    return load_template("trend.html").render(
        headline=headline(trend),
        leading=leading,
        groups={"Faults by topic": topics, "Quality by type": types if len(types) > 1 else []},
        ticks=[(_x(index, len(points)), index + 1) for index in range(len(points) - 1, -1, -step)],
        sheets=sheets(trend),
        corpus_changed=not all(each.same_corpus for each in points),
    )


def _percent(share: float) -> str:
    return f"{math.floor(100 * share + 1e-9)}%"


def _x(index: int, count: int) -> float:
    return round(100 * (index + 0.5) / count, 2)


def _chart(
    title: str,
    points: Sequence[Point],
    values: Sequence[float | None],
    shown: Callable[[float], str],
    *,
    shares: bool,
) -> Chart:
    known = [value for value in values if value is not None]
    low, high = _range(known, shares=shares)
    dots = [
        None
        if value is None
        else Dot(
            _x(index, len(points)),
            round(100 * (high - value) / (high - low), 2),
            f"{index + 1}. {point.name}: {shown(value)}",
            point.same_corpus,
        )
        for index, (point, value) in enumerate(zip(points, values, strict=True))
    ]
    lines = [list(filter(None, line)) for has_values, line in groupby(dots, bool) if has_values]
    course = f"from {shown(known[0])} to {shown(known[-1])}" if known else "not recorded"
    scale = [shown(each) for each in (high, (high + low) / 2, low)]
    return Chart(title, lines, scale, "–" if values[-1] is None else shown(values[-1]), f"{title}: {course}")


def _range(values: Sequence[float], *, shares: bool) -> tuple[float, float]:
    """Counts start at 0. Shares span whole tenths, since a tagger's progress is a few hundredths."""
    least, most = min(values, default=0), max(values, default=1)
    if shares:
        low = min(math.floor(least * 10), 9)
        return low / 10, max(math.ceil(most * 10), low + 1) / 10
    unit = 2 * 10 ** max(len(str(int(most))) - 2, 0)
    return 0, max(math.ceil(most / unit), 1) * unit
