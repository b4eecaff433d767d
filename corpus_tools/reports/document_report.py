"""One document's part of a run report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from tagcorpus.corpus_tools.reports.departures import Departures
from tagcorpus.engine.evaluation.results import Report, Result, telling

ErrorKind = Literal["store", "spec", "recording", "crash", "timeout", "output", "worker", "internal"]

ERROR_SUMMARIES: dict[ErrorKind | None, str] = {
    "store": "its files could not be read from the store",
    "spec": "its spec is invalid",
    "recording": "a model call could not be replayed or recorded",
    "crash": "the tagger crashed",
    "timeout": "the tagger timed out",
    "output": "the tagger's output or result is missing or unreadable",
    "worker": "its worker process died",
    "internal": "tagcorpus itself failed",
}


@dataclass(slots=True)
class DocumentReport:
    """A run fills this in as its work goes on. `run-report.schema.json` describes each field."""

    id: str
    type: str
    name: str | None = None
    reviewed: bool = False
    error: str | None = None
    error_kind: ErrorKind | None = None
    route: str | None = None
    pipeline: str | None = None
    pixel_baseline: str | None = None
    output: str | None = None
    output_sha256: str | None = None
    spec: str | None = None
    spec_sha256: str | None = None
    spec_digest: str | None = None
    scorer: str | None = None
    log: str | None = None
    seconds: float | None = None
    live_calls: int = 0
    replayed_calls: int = 0
    cost: float = 0.0
    unused_recordings: Sequence[str] = ()
    warnings: list[str] = field(default_factory=list)
    metrics: dict[str, float | None] | None = None
    metric_counts: dict[str, dict[str, int]] | None = None
    key_fails: Sequence[str] = ()
    departures: Departures | None = None
    results: Sequence[Result] = ()

    def fail(self, kind: ErrorKind, message: str) -> None:
        """The first error is the cause; any other follows from it."""
        self.error = f"{self.error}; {message}" if self.error else message
        self.error_kind = self.error_kind or kind

    @property
    def title(self) -> str:
        return title_of(self.id, self.name)

    @property
    def passed(self) -> bool:
        return self.error is None and Report(tuple(self.results)).passed

    @property
    def quality(self) -> float | None:
        """None in a report of version 1, which does not say how much was asked."""
        if self.error is not None:
            return 0.0
        return Report(tuple(self.results)).quality if any(each.asks for each in self.results) else None

    @property
    def failures(self) -> list[Result]:
        return [result for result in telling(self.results) if result.fails_document]

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "passed": self.passed,
            "quality": self.quality,
            **{name: getattr(self, name) for name in _FIELDS},
            "unused_recordings": list(self.unused_recordings),
            "key_fails": list(self.key_fails),
            "departures": self.departures and self.departures.to_json(),
            "results": [result.to_json() for result in self.results],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "DocumentReport":
        values = {name: data[name] for name in _FIELDS if name in data}
        values["results"] = tuple(map(Result.from_json, data["results"]))
        values["departures"] = data.get("departures") and Departures.from_json(data["departures"])
        return cls(**values)


_FIELDS = tuple(each.name for each in fields(DocumentReport))


def title_of(doc_id: str, name: str | None) -> str:
    """What to call a document: an id alone says nothing, and two files may have one name."""
    return f"{name} ({doc_id})" if name else doc_id
