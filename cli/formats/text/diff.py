"""A diff in the terminal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagcorpus.cli.output import one_line
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.diff import Diff
from tagcorpus.engine.text import counted

if TYPE_CHECKING:
    from rich.console import Console


@dataclass(frozen=True, slots=True)
class Outcome:
    diff: Diff
    expected: str
    actual: str
    score: float | None
    fail_below: float | None

    @property
    def passed(self) -> bool:
        if self.fail_below is None:
            return self.diff.same
        unread = any(each.kind is Kind.UNREADABLE for each in self.diff.changes)
        return not unread and self.score is not None and self.score >= self.fail_below

    @property
    def verdict(self) -> str:
        if self.fail_below is None:
            return "SAME" if self.passed else "DIFFERENT"
        return "PASS" if self.passed else "FAIL"

    @property
    def summary(self) -> str:
        changes = "no change" if self.diff.same else counted(len(self.diff.changes), "change")
        parts = [f"{changes}, aligned by {self.diff.aligned_by}"]
        bar = "" if self.fail_below is None else f" (at least {self.fail_below:g} needed)"
        if self.score is not None:
            parts.append(f"score {rounded_down(self.score, 1)}{bar}")
        elif bar:
            parts.append(f"no score{bar}: no table, heading or style to measure; see --metrics")
        return "; ".join(parts)


def rounded_down(value: float, digits: int) -> str:
    """So that only a perfect score looks perfect, and only one that clears a bar looks as if it did."""
    return f"{math.floor(value * 10**digits + 1e-9) / 10**digits:.{digits}f}"


def print_diff(console: "Console", outcome: Outcome) -> None:
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = (Segment(text, Style.parse(style) if style else None) for text, style in _lines(outcome))
    console.print(Segments(segments), end="")


def _lines(outcome: Outcome) -> Iterator[tuple[str, str]]:
    changes = outcome.diff.changes
    pages = [f"p{each.page} " if each.page else "" for each in changes]
    page_width = max(map(len, pages), default=0)
    kind_width = max((len(each.kind) for each in changes), default=0)
    for page, each in zip(pages, changes, strict=True):
        yield page.ljust(page_width), "dim"
        yield each.kind.ljust(kind_width), "red bold"
        yield f"  {one_line(each.message)}\n", ""
    yield (
        "\n" * bool(changes) + f"{'metric':16}{'value':>6}{'expected':>10}{'found':>9}{'matched':>9}\n",
        "bold",
    )
    for name, score in outcome.diff.scores.items():
        if score.value is None:
            yield f"{name:16}{'-':>6}  nothing to measure\n", "dim"
        else:
            counts = f"{score.expected:10}{score.found:9}{score.matched:9}"
            yield (
                f"{name:16}{rounded_down(score.value, 3):>6}{counts}\n",
                "" if score.value == 1 else "yellow",
            )
    yield f"\n{outcome.verdict}", "green bold" if outcome.passed else "red bold"
    yield one_line(f" {outcome.expected} and {outcome.actual}: {outcome.summary}") + "\n", ""
