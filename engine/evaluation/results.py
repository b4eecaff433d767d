"""What scoring gives."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from tagcorpus.engine.geometry import Box, rounded
from tagcorpus.engine.spec.ir import Diagnostic


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    kind: str
    passed: bool
    """True also for an expected failure that did fail."""
    reason: str = ""
    advisory: bool = False
    expected_failure: str | None = None
    page: int | None = None
    bbox: Box | None = None
    """What was found, on `page`."""
    expected_bbox: Box | None = None
    element: str | None = None
    """The path of the element at fault."""
    spec_line: int | None = None
    more: tuple[str, ...] = ()
    """The reasons of its further faults, up to a bound."""

    @property
    def fails_document(self) -> bool:
        return not self.passed and not self.advisory

    def to_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values.update(
            bbox=self.bbox and rounded(self.bbox),
            expected_bbox=self.expected_bbox and rounded(self.expected_bbox),
            more=list(self.more) or None,
        )
        return {name: value for name, value in values.items() if value is not None}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Result":
        known: dict[str, Any] = {each.name: data[each.name] for each in fields(cls) if each.name in data}
        known.update({name: tuple(value) for name, value in known.items() if isinstance(value, list)})
        return cls(**known)


@dataclass(frozen=True, slots=True)
class Report:
    """False in a boolean test when the document failed."""

    results: tuple[Result, ...]
    diagnostics: tuple[Diagnostic, ...] = ()
    """The errors of an invalid spec, which are also among the results as `spec.schema`."""

    @property
    def failures(self) -> list[Result]:
        """The results that fail the document, so no advisory ones."""
        return [result for result in self.results if result.fails_document]

    @property
    def passed(self) -> bool:
        return bool(self.results) and not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        return {"passed": self.passed, "results": [result.to_json() for result in self.results]}
