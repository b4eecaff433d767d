"""What scoring gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tagcorpus.engine.evaluation.quality import quality_of
from tagcorpus.engine.faults import Fault, Impact, Place, fault_of
from tagcorpus.engine.geometry import Box, rounded
from tagcorpus.engine.ir import Diagnostic

FORMAT_VERSION = 1
"""Of the JSON of `score` and `inspect`, which people keep as a baseline."""
_EXPECTED = "expected failure: "


@dataclass(frozen=True, slots=True)
class Result:
    """One assertion's verdict. Its reason and its place are those of its first fault."""

    id: str
    kind: str
    passed: bool
    """True also for an expected failure that did fail."""
    faults: tuple[Fault, ...] = ()
    advisory: bool = False
    expected_failure: str | None = None
    spec_line: int | None = None
    remark: str = ""
    """What there is to say of a pass."""
    asks: int = 0
    """How many subjects its assertion asks about. 0 for a result that no assertion of the spec gave."""
    spec_file: str | None = None
    """The extended spec that `spec_line` is in; None for the spec that was scored."""
    asks_about: Mapping[str, int] | None = field(default=None, hash=False)
    """How many of those are of each kind; None if all are of the one that `kind` names."""

    @classmethod
    def failure(cls, id: str, kind: str, code: str, message: str, *places: Place) -> "Result":
        """A result whose one fault is about all of it."""
        return cls(id, kind, False, (fault_of(code, message, (id,), places),))

    @classmethod
    def unevaluated(cls, id: str, kind: str, cause: str) -> "Result":
        return cls.failure(id, kind, "could_not_evaluate", f"could not evaluate: {cause}")

    @property
    def evaluated(self) -> bool:
        return not any(fault.code == "could_not_evaluate" for fault in self.faults[:1])

    @property
    def required(self) -> bool:
        return not self.advisory and self.expected_failure is None

    @property
    def fails_document(self) -> bool:
        return not self.passed and not self.advisory

    @property
    def reason(self) -> str:
        return _EXPECTED * self.passed + self.faults[0].message if self.faults else self.remark

    @property
    def more(self) -> tuple[str, ...]:
        """The messages of its further faults."""
        return tuple(fault.message for fault in self.faults[1:])

    @property
    def page(self) -> int | None:
        return self.faults[0].page if self.faults else None

    @property
    def bbox(self) -> Box | None:
        """What was found, on `page`."""
        return self._first_place(expected=False).box

    @property
    def expected_bbox(self) -> Box | None:
        return self._first_place(expected=True).box

    @property
    def element(self) -> str | None:
        """The path of the element at fault."""
        return self._first_place(expected=False).path

    def _first_place(self, *, expected: bool) -> Place:
        places = self.faults[0].places if self.faults else ()
        return next((place for place in places if place.expected == expected), Place())

    def to_json(self) -> dict[str, Any]:
        values = {
            "id": self.id,
            "kind": self.kind,
            "passed": self.passed,
            "reason": self.reason,
            "advisory": self.advisory,
            "expected_failure": self.expected_failure,
            "page": self.page,
            "bbox": self.bbox and rounded(self.bbox),
            "expected_bbox": self.expected_bbox and rounded(self.expected_bbox),
            "element": self.element,
            "spec_line": self.spec_line,
            "spec_file": self.spec_file,
            "more": list(self.more) or None,
            "asks": self.asks or None,
            "asks_about": self.asks_about,
            "faults": [fault.to_json() for fault in self.faults],
        }
        return {name: value for name, value in values.items() if value is not None}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Result":
        faults = tuple(map(Fault.from_json, data["faults"])) if "faults" in data else _faults_of_reasons(data)
        return cls(
            data["id"],
            data.get("kind", ""),
            data["passed"],
            faults,
            data.get("advisory", False),
            data.get("expected_failure"),
            data.get("spec_line"),
            "" if faults else data["reason"],
            data.get("asks", 0),
            data.get("spec_file"),
            data.get("asks_about"),
        )


def _faults_of_reasons(data: Mapping[str, Any]) -> tuple[Fault, ...]:
    """A stored report of version 1 has reasons only. Its faults have no subject, and the first has a place."""
    if data["passed"] and "expected_failure" not in data:
        return ()
    page = data.get("page")
    places = [Place.from_json({"page": page, "box": data.get("bbox"), "path": data.get("element")})]
    if "expected_bbox" in data:
        places.append(Place(page, tuple(data["expected_bbox"]), expected=True))
    code, first = data.get("kind") or data["id"], data["reason"].removeprefix(_EXPECTED)
    return (
        Fault(code, "document", Impact.SERIOUS, first, "", tuple(filter(any, places))),
        *(Fault(code, "document", Impact.SERIOUS, reason, "") for reason in data.get("more", ())),
    )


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
    def faults(self) -> list[Fault]:
        """Those of all results, advisory ones too."""
        return [fault for result in telling(self.results) for fault in result.faults]

    @property
    def passed(self) -> bool:
        return bool(self.results) and not self.failures

    @property
    def quality(self) -> float:
        """The share of what the spec asks that is right, weighted by impact: 1 only for a pass, 0 if untagged."""
        if self.passed or is_untagged(self.results):
            return float(self.passed)
        required = (each for each in self.results if each.required or each.fails_document)
        return quality_of((each.asks_about or {each.kind: each.asks}, each.faults) for each in required)

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        results = [result.to_json() for result in self.results]
        return {
            "format_version": FORMAT_VERSION,
            "passed": self.passed,
            "quality": self.quality,
            "results": results,
        }


def is_untagged(results: Iterable[Result]) -> bool:
    return any(result.id == "document.tagged" and not result.passed for result in results)


def has_empty_spec(results: Iterable[Result]) -> bool:
    return any(result.id == "spec.empty" for result in results)


def telling(results: Sequence[Result]) -> Sequence[Result]:
    """The results worth showing. With no tree every assertion fails too, and would bury the one cause."""
    if not is_untagged(results):
        return results
    return [result for result in results if result.id == "document.tagged" or result.kind == "output"]
