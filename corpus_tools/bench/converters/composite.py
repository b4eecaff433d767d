"""The arithmetic of the composite score."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median, quantiles
from typing import NamedTuple

DIGITS = 6
"""Scores are rounded, so that 74.99999999 does not fall short of 75."""
_OF_THE_PROCESS = frozenset(["robustness", "performance"])


class Timing(NamedTuple):
    median_ms: float
    p95_ms: float


def mean_of(values: Iterable[float | None]) -> float | None:
    """Leaves out what had nothing to measure."""
    present = [value for value in values if value is not None]
    return round(fmean(present), DIGITS) if present else None


def composite(
    parts: Mapping[str, float | None], weights: Mapping[str, float], tree_score: float | None = None
) -> float | None:
    """From 0 to 100. A part that is None gives its weight to the others.

    Where no part has any content to measure, any text at all would score 100. `diff`'s own score stands for them.
    """
    of_content = [name for name in weights if name not in _OF_THE_PROCESS]
    measured = {name for name in weights if parts.get(name) is not None}
    if tree_score is not None and measured and measured <= _OF_THE_PROCESS:
        parts = {**parts, **dict.fromkeys(of_content, tree_score / 100)}
    present = [(value, weight) for name, weight in weights.items() if (value := parts.get(name)) is not None]
    total = sum(weight for _, weight in present)
    return round(100 * sum(value * weight for value, weight in present) / total, DIGITS) if total else None


def timing_of(seconds: Sequence[float]) -> Timing | None:
    if not seconds:
        return None
    slow = quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
    return Timing(round(1000 * median(seconds), 3), round(1000 * slow, 3))


def performance(timing: Timing, baseline: Timing) -> float:
    ratios = (1.0 if now <= before else before / now for now, before in zip(timing, baseline, strict=True))
    return round(fmean(ratios), DIGITS)
