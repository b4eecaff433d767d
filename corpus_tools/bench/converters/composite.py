"""The arithmetic of the composite score."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median, quantiles
from typing import NamedTuple

DIGITS = 6
"""Scores are rounded, so that 74.99999999 does not fall short of 75."""


class Timing(NamedTuple):
    median_ms: float
    p95_ms: float


def mean_of(values: Iterable[float | None]) -> float | None:
    """Leaves out what had nothing to measure."""
    present = [value for value in values if value is not None]
    return round(fmean(present), DIGITS) if present else None


def composite(parts: Mapping[str, float | None], weights: Mapping[str, float]) -> float | None:
    """From 0 to 100. A part that is None gives its weight to the others."""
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


def blind_spot(values: Mapping[str, float | None]) -> str | None:
    """A warning for a score that any text at all would reach."""
    content = [value for name, value in values.items() if name not in ("robustness", "performance")]
    if content and all(value is None for value in content):
        return "no part of the score looked at the content; add reading_order with --metrics"
    return None
