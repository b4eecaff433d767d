"""What changed between a run and its baseline, as a run report holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from tagcorpus.corpus_tools.reports.document_report import title_of
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault, FaultChanges
from tagcorpus.corpus_tools.reports.rates import GroupChange

STORE_BASELINE = "store"
"""What `--baseline` takes to mean the store's own."""

GateName = Literal["faults", "quality", "verdicts"]
RegressionKind = Literal["failed", "missing", "unreviewed", "faults", "rate", "quality"]
Level = Literal["subjects", "assertions", "spec_changed"]
"""How finely a document could be compared. With another spec, only what no spec decides is."""


class Regression(NamedTuple):
    """A reviewed document or a type that got worse."""

    kind: RegressionKind
    id: str | None
    """None for a type."""
    type: str
    message: str
    """It begins with the document's id, and has none of its text."""
    gates: bool = True
    name: str | None = None

    @property
    def sentence(self) -> str:
        """The message, with the document's name."""
        return self.message.replace(self.id, title_of(self.id, self.name), 1) if self.id else self.message


@dataclass(frozen=True, slots=True)
class DocumentChange:
    """A document that both runs have, as a draft in both or reviewed in both."""

    id: str
    level: Level
    rescored: bool
    """Whether the baseline's output was scored again, by today's spec and tagcorpus."""
    quality_before: float | None
    output_before: str | None
    """A local copy of the baseline's output."""
    output_sha256_before: str | None
    regressions: Sequence[AssertionFault]
    fixed: Sequence[AssertionFault]

    @property
    def faults(self) -> FaultChanges:
        return FaultChanges(self.regressions, self.fixed)

    def to_json(self) -> dict[str, Any]:
        return {
            **{each.name: getattr(self, each.name) for each in fields(self)},
            "regressions": [each.to_json() for each in self.regressions],
            "fixed": [each.to_json() for each in self.fixed],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "DocumentChange":
        values = {each.name: data[each.name] for each in fields(cls)}
        for name in ("regressions", "fixed"):
            values[name] = tuple(map(AssertionFault.from_json, data[name]))
        return cls(**values)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`run-report.schema.json` describes each field."""

    baseline: str
    gate: GateName
    tolerance: float
    compared: int
    regressions: Sequence[Regression]
    fixed: Sequence[str]
    new: Sequence[str]
    by_type: Mapping[str, GroupChange]
    drafts_by_type: Mapping[str, GroupChange] = field(default_factory=dict)
    overall: GroupChange | None = None
    drafts_overall: GroupChange | None = None
    documents: Mapping[str, DocumentChange] = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def spec_changed(self) -> list[str]:
        return [doc_id for doc_id, change in self.documents.items() if change.level == "spec_changed"]

    def to_json(self) -> dict[str, Any]:
        return {
            "baseline": self.baseline,
            "gate": self.gate,
            "tolerance": self.tolerance,
            "compared": self.compared,
            "regressions": [each._asdict() for each in self.regressions],
            "fixed": list(self.fixed),
            "new": list(self.new),
            "spec_changed": self.spec_changed,
            "notes": list(self.notes),
            "overall": self.overall and self.overall.to_json(),
            "by_type": {name: each.to_json() for name, each in self.by_type.items()},
            "drafts_overall": self.drafts_overall and self.drafts_overall.to_json(),
            "drafts_by_type": {name: each.to_json() for name, each in self.drafts_by_type.items()},
            "documents": [each.to_json() for each in self.documents.values()],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Comparison":
        def groups(key: str) -> dict[str, GroupChange]:
            return {name: GroupChange.from_json(each) for name, each in data.get(key, {}).items()}

        def group(key: str) -> GroupChange | None:
            return GroupChange.from_json(data[key]) if data.get(key) else None

        return cls(
            data["baseline"],
            data.get("gate", "verdicts"),  # Version 1 had no other.
            data.get("tolerance", 0.0),
            data["compared"],
            [Regression(**each) for each in data["regressions"]],
            data["fixed"],
            data["new"],
            groups("by_type"),
            groups("drafts_by_type"),
            group("overall"),
            group("drafts_overall"),
            {each["id"]: DocumentChange.from_json(each) for each in data.get("documents", ())},
            data.get("notes", ()),
        )
