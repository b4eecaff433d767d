"""Pass rates and means of documents, and how they moved between two runs."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.reports.document_report import DocumentReport

_RESAMPLES = 1000
_TAIL = 25
"""Resamples beyond each end of a 95% interval."""


class Tally(NamedTuple):
    """The pass rate and the means of some documents."""

    passed: int
    total: int
    errors: int
    quality: float | None
    metrics: Mapping[str, float | None]
    measured: Mapping[str, int]
    """How many documents each metric's mean covers."""

    @classmethod
    def of(cls, docs: Sequence[DocumentReport]) -> "Tally":
        measured: dict[str, list[float]] = {}
        for doc in docs:
            for name, value in (doc.metrics or {}).items():
                measured.setdefault(name, []).extend([] if value is None else [value])
        qualities = [quality for doc in docs if (quality := doc.quality) is not None]
        return cls(
            sum(doc.passed for doc in docs),
            len(docs),
            sum(doc.error is not None for doc in docs),
            fmean(qualities) if docs and len(qualities) == len(docs) else None,
            {name: round(fmean(values), 4) if values else None for name, values in measured.items()},
            {name: len(values) for name, values in measured.items()},
        )

    @property
    def rate(self) -> float | None:
        return self.passed / self.total if self.total else None

    def to_json(self) -> dict[str, Any]:
        return {"passed": self.passed, "total": self.total, "rate": self.rate} | self._asdict()


def by_type(docs: Iterable[DocumentReport]) -> dict[str, list[DocumentReport]]:
    groups = defaultdict(list)
    for doc in docs:
        groups[doc.type].append(doc)
    return dict(sorted(groups.items()))


class MeanChange(NamedTuple):
    """A mean in two runs, over the documents that have a value in both."""

    before: float
    now: float
    documents: int
    interval: tuple[float, float] | None
    """Of the change, at 95%, by a paired bootstrap. One document gives none."""

    @classmethod
    def of(cls, values: Iterable[tuple[float | None, float | None]]) -> "MeanChange | None":
        pairs = [(before, now) for before, now in values if before is not None and now is not None]
        if not pairs:
            return None
        before, now = map(fmean, zip(*pairs, strict=True))
        return cls(before, now, len(pairs), _interval([now - before for before, now in pairs]))

    @property
    def change(self) -> float:
        return self.now - self.before

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "interval": self.interval and list(self.interval), "change": self.change}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "MeanChange":
        return cls(
            data["before"], data["now"], data["documents"], data["interval"] and tuple(data["interval"])
        )


def _interval(changes: Sequence[float]) -> tuple[float, float] | None:
    count = len(changes)
    if count < 2:
        return None
    if len(set(changes)) == 1:
        return changes[0], changes[0]
    draw = random.Random(0).choices  # The same two runs always give the same report.
    sums = sorted(sum(draw(changes, k=count)) for _ in range(_RESAMPLES))
    return sums[_TAIL] / count, sums[-1 - _TAIL] / count


class GroupChange(NamedTuple):
    """A type, or all types, against the baseline."""

    passed: int
    total: int
    """With `passed`, of all the baseline's documents in the group."""
    means: Mapping[str, MeanChange]
    """`rate`, `quality` and each metric, as far as both runs have them."""

    @classmethod
    def of(
        cls, baseline: Sequence[DocumentReport], comparable: Mapping[str, DocumentReport]
    ) -> "GroupChange":
        """`comparable` has today's documents by id, but for those that were held to another spec."""
        pairs = [(doc, comparable[doc.id]) for doc in baseline if doc.id in comparable]
        means = {
            "rate": MeanChange.of((old.passed, new.passed) for old, new in pairs),
            "quality": MeanChange.of((old.quality, new.quality) for old, new in pairs),
        }
        if any(old.quality is None for old, _ in pairs):
            del means["quality"]  # Only the errors would be left to compare.
        metrics = [(old.metrics or {}, new.metrics or {}) for old, new in pairs]
        for name in dict.fromkeys(name for _, new in metrics for name in new):
            means[name] = MeanChange.of((old.get(name), new.get(name)) for old, new in metrics)
        known = {name: mean for name, mean in means.items() if mean}
        return cls(sum(doc.passed for doc in baseline), len(baseline), known)

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "means": {name: mean.to_json() for name, mean in self.means.items()}}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "GroupChange":
        means = {name: MeanChange.from_json(mean) for name, mean in data.get("means", {}).items()}
        return cls(data["passed"], data["total"], means)
