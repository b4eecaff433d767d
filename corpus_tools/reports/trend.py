"""Quality, pass rate and faults by topic over a series of runs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.reports.rates import MeanChange, Tally, by_type
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.faults.catalogue import TOPICS

TREND_VERSION = 1


class Point(NamedTuple):
    """One run, over its reviewed documents or, if it has none, its drafts."""

    id: str
    label: str | None
    commit: str | None
    started_at: str
    tagger: str
    is_baseline: bool
    of_drafts: bool
    tally: Tally
    by_type: Mapping[str, Tally]
    faults_by_topic: Mapping[str, int] | None
    """Those that fail a document. None for a report of version 1, whose faults have no topic."""
    qualities: Mapping[tuple[str, str | None], float | None]
    """By document and spec."""
    change: MeanChange | None = None
    """In quality since the run before, over the documents that both held to the same spec."""
    same_corpus: bool = True
    """Whether the run before had the same documents and specs."""

    @property
    def name(self) -> str:
        return self.label or (self.commit or "")[:7] or self.started_at[:16].replace("T", " ")

    @property
    def faults(self) -> int | None:
        return None if self.faults_by_topic is None else sum(self.faults_by_topic.values())

    def faults_in(self, topic: str) -> int | None:
        return None if self.faults_by_topic is None else self.faults_by_topic.get(topic, 0)

    def to_json(self) -> dict[str, Any]:
        plain = ("id", "label", "commit", "started_at", "tagger", "is_baseline", "of_drafts", "same_corpus")
        return {
            **{name: getattr(self, name) for name in plain},
            **self.tally.to_json(),
            "change": self.change and self.change.to_json(),
            "faults": self.faults,
            "faults_by_topic": self.faults_by_topic,
            "by_type": {name: tally.to_json() for name, tally in self.by_type.items()},
        }


class Trend(NamedTuple):
    points: Sequence[Point]
    """The oldest first."""

    @property
    def topics(self) -> list[str]:
        """Those in which any run has a fault."""
        return [topic for topic in TOPICS if any(point.faults_in(topic) for point in self.points)]

    @property
    def types(self) -> list[str]:
        return sorted({name for point in self.points for name in point.by_type})

    @property
    def change(self) -> MeanChange | None:
        """From the first run that records quality to the last."""
        graded = [point for point in self.points if point.tally.quality is not None]
        return _change(graded[0], graded[-1]) if len(graded) > 1 else None

    def to_json(self) -> dict[str, Any]:
        change = self.change
        runs = [point.to_json() for point in self.points]
        return {"format_version": TREND_VERSION, "change": change and change.to_json(), "runs": runs}


def trend_of(runs: Iterable[RunReport], baseline_id: str | None = None) -> Trend:
    """Holds one report at a time. A run that is given twice counts once."""
    by_id = {run.id: _point(run, run.id == baseline_id) for run in runs}
    points = sorted(by_id.values(), key=lambda point: (point.started_at, point.id))
    later = (
        now._replace(change=_change(before, now), same_corpus=before.qualities.keys() == now.qualities.keys())
        for before, now in pairwise(points)
    )
    return Trend([*points[:1], *later])


def _point(run: RunReport, is_baseline: bool) -> Point:
    if shards := [str(each.shard) for each in run.selections if each.shard]:
        raise UsageError(f"{run.id}: is only shard {', '.join(shards)} of a run; `report` merges the shards")
    docs = run.reviewed or run.drafts
    faults = [fault for doc in docs if not doc.error for each in doc.failures for fault in each.faults]
    tally = Tally.of(docs)
    return Point(
        run.id,
        run.label,
        run.commit,
        run.started_at,
        run.environment.tagger,
        is_baseline,
        not run.reviewed,
        tally,
        {name: Tally.of(group) for name, group in by_type(docs).items()},
        None if tally.quality is None else dict(Counter(fault.topic for fault in faults).most_common()),
        {(doc.id, doc.spec_digest or doc.spec_sha256): doc.quality for doc in docs},
    )


def _change(before: Point, now: Point) -> MeanChange | None:
    if before.tally.quality is None or now.tally.quality is None:
        return None
    return MeanChange.of((before.qualities.get(key), quality) for key, quality in now.qualities.items())
