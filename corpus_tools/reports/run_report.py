"""The report of a run, and whether the run passes."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.rates import Tally, by_type
from tagcorpus.corpus_tools.reports.run_changes import Comparison
from tagcorpus.corpus_tools.reports.selection import EVERYTHING, Selection

REPORT_VERSION = 2


class Outcome(Enum):
    """How a command that judges ends. The value is its exit code."""

    PASS = 0
    FAIL = 1
    NOTHING_GATED = 2

    @property
    def word(self) -> str:
        return self.name.replace("_", " ")


@dataclass(frozen=True, slots=True)
class Environment:
    """What a run ran with, secrets masked."""

    versions: Mapping[str, str] = field(default_factory=dict)
    platform: str = ""
    store: str = ""
    tagger: str = ""
    timeout: float | None = None
    pythonpath: Sequence[str] = field(default_factory=list)
    variables: Mapping[str, str] = field(default_factory=dict)
    removed_variables: Sequence[str] = field(default_factory=list)
    mode: str = ""
    budget: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Environment":
        return cls(**{each.name: data[each.name] for each in fields(cls) if each.name in data})


class Fingerprint(NamedTuple):
    """The documents selected before sharding, by which a merge can tell that none is missing."""

    documents: int
    sha256: str

    @classmethod
    def of(cls, ids: Iterable[str]) -> "Fingerprint":
        ordered = sorted(ids)
        return cls(
            len(ordered), hashlib.sha256("\0".join(ordered).encode(errors="surrogatepass")).hexdigest()
        )


@dataclass(frozen=True, slots=True)
class RunReport:
    """`run-report.schema.json` describes each field. Rates and the verdict follow from the documents."""

    docs: Sequence[DocumentReport]
    """In order of id."""
    id: str = ""
    started_at: str = ""
    seconds: float = 0.0
    label: str | None = None
    commit: str | None = None
    environment: Environment = field(default_factory=Environment)
    selections: Sequence[Selection] = (EVERYTHING,)
    corpus: Fingerprint | None = None
    warnings: Sequence[str] = ()
    redacted: bool = False
    comparison: Comparison | None = None

    @property
    def reviewed(self) -> list[DocumentReport]:
        return [doc for doc in self.docs if doc.reviewed]

    @property
    def drafts(self) -> list[DocumentReport]:
        return [doc for doc in self.docs if not doc.reviewed]

    @property
    def outcome(self) -> Outcome:
        if self.comparison:
            failed, gated = any(each.gates for each in self.comparison.regressions), self.comparison.compared
        else:
            failed, gated = not all(doc.passed for doc in self.reviewed), len(self.reviewed)
        if failed or any(doc.error is not None for doc in self.docs):
            return Outcome.FAIL
        return Outcome.PASS if gated else Outcome.NOTHING_GATED

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASS

    @property
    def live_calls(self) -> int:
        return sum(doc.live_calls for doc in self.docs)

    @property
    def replayed_calls(self) -> int:
        return sum(doc.replayed_calls for doc in self.docs)

    @property
    def cost(self) -> float:
        return round(sum(doc.cost for doc in self.docs), 8)

    def selects(self, doc: DocumentReport) -> bool:
        """Whether the run was about this document, of its own or of another run."""
        return any(each.holds(doc.id, doc.type) for each in self.selections)

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": REPORT_VERSION,
            "passed": self.passed,
            "quality": Tally.of(self.reviewed).quality,
            "comparison": self.comparison and self.comparison.to_json(),
            "by_type": _tallies(self.reviewed),
            "drafts_by_type": _tallies(self.drafts),
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
            "environment": self.environment.to_json(),
            "selections": [each.to_json() for each in self.selections],
            "corpus": self.corpus and self.corpus._asdict(),
            "warnings": list(self.warnings),
            "live_calls": self.live_calls,
            "replayed_calls": self.replayed_calls,
            "cost": self.cost,
            "docs": [doc.to_json() for doc in self.docs],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "RunReport":
        readers = {
            "environment": Environment.from_json,
            "selections": lambda selections: tuple(map(Selection.from_json, selections)),
            "corpus": lambda corpus: Fingerprint(corpus["documents"], corpus["sha256"]),
            "comparison": Comparison.from_json,
        }
        values = {name: data[name] for name in _PLAIN_FIELDS if name in data}
        values |= {name: read(data[name]) for name, read in readers.items() if data.get(name)}
        return cls(in_order(map(DocumentReport.from_json, data["docs"])), **values)


_PLAIN_FIELDS = ("id", "label", "commit", "started_at", "seconds", "redacted", "warnings")


def in_order(docs: Iterable[DocumentReport]) -> list[DocumentReport]:
    return sorted(docs, key=lambda doc: doc.id)


def _tallies(docs: Sequence[DocumentReport]) -> dict[str, Any]:
    return {doc_type: Tally.of(group).to_json() for doc_type, group in by_type(docs).items()}
