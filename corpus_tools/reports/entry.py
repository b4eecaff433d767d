"""One document's part of a run report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from tagcorpus.engine.evaluation.results import Result

ErrorKind = Literal["store", "spec", "recording", "crash", "timeout", "output", "worker", "internal"]

ERROR_SUMMARIES: dict[str, str] = {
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
class Entry:
    """Filled in as the work goes on. `run-report.schema.json` describes each field."""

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
    log: str | None = None
    seconds: float | None = None
    live_calls: int = 0
    replayed_calls: int = 0
    cost: float = 0.0
    unused_recordings: Sequence[str] = ()
    warnings: list[str] = field(default_factory=list)
    metrics: dict[str, float | None] | None = None
    metric_counts: dict[str, dict[str, int]] | None = None
    results: Sequence[Result] = ()

    def fail(self, kind: ErrorKind, message: str) -> None:
        """The first error is the cause; any other follows from it."""
        self.error = f"{self.error}; {message}" if self.error else message
        self.error_kind = self.error_kind or kind

    def to_json(self) -> dict[str, Any]:
        passed = (
            not self.error and bool(self.results) and not any(each.fails_document for each in self.results)
        )
        return {
            "id": self.id,
            "passed": passed,
            **{each.name: getattr(self, each.name) for each in fields(self)},
            "unused_recordings": list(self.unused_recordings),
            "results": [result.to_json() for result in self.results],
        }
