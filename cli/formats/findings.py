"""What every format is written from. A command fails exactly when one of its findings gates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, NamedTuple

from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.ir import Diagnostic
from tagcorpus.engine.spec.lint.codes import RESULTS

Level = Literal["error", "warning", "note", "none"]


class Verdict(Enum):
    """The gravest first."""

    ERROR = "error", "error"
    REGRESSION = "regression", "error"
    FAILED = "failed", "error"
    NEW = "newly reviewed", "warning"
    KNOWN = "no regression", "warning"
    WARNING = "warning", "warning"
    ADVISORY = "advisory", "warning"
    DRAFT = "draft", "note"
    EXPECTED = "expected failure", "note"
    PASSED = "passed", "none"

    def __init__(self, label: str, level: Level) -> None:
        self.label, self.level = label, level
        self.gates = level == "error"
        self.rank = len(type(self).__members__)


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    check: str
    """A check's key, a lint code, or the id of a result that no check gives: a name that `explain` knows."""
    verdict: Verdict
    reason: str = ""
    more: Sequence[str] = ()
    excuse: str | None = None
    """Why the spec expects it to fail."""
    line: int | None = None
    columns: tuple[int, int] | None = None
    """The first, and the one after the last."""
    page: int | None = None
    bbox: Box | None = None
    expected_bbox: Box | None = None
    element: str | None = None

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASSED


class Location(NamedTuple):
    path: str
    store: str | None = None
    """The bucket in which `path` is a key. None for a local file."""


@dataclass(frozen=True, slots=True)
class Scored:
    """What was scored, as far as it is still to be had."""

    document: Document | None
    pdf: bytes | None
    spec: bytes | None
    password: str | None = None
    gaps: Sequence[str] = ()
    """A sentence for each thing that is missing."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A document, a spec, or something else that a run is judged by."""

    id: str
    verdict: Verdict
    findings: Sequence[Finding]
    spec: Location
    type: str | None = None
    entry: Mapping[str, Any] | None = None
    """Its part of a run report."""
    scored: Scored | None = None

    @property
    def faults(self) -> list[Finding]:
        """All that did not simply pass, the gravest first."""
        return sorted((each for each in self.findings if not each.passed), key=lambda each: each.verdict.rank)


@dataclass(frozen=True, slots=True)
class Findings:
    command: Literal["score", "check", "run"]
    title: str
    summary: str
    """Only counts and words of our own."""
    subjects: Sequence[Subject]
    run: Mapping[str, Any] | None = None

    @property
    def passed(self) -> bool:
        return not any(each.verdict.gates for subject in self.subjects for each in subject.findings)

    @property
    def word(self) -> str:
        return "PASS" if self.passed else "FAIL"

    @property
    def warnings(self) -> Sequence[str]:
        return self.run["warnings"] if self.run else ()

    def faults(self) -> list[tuple[Subject, Finding]]:
        """The gravest first, so that a format which must stop early loses the least."""
        pairs = ((subject, each) for subject in self.subjects for each in subject.faults)
        return sorted(pairs, key=lambda pair: pair[1].verdict.rank)


def gravest(findings: Iterable[Finding]) -> Verdict:
    return min((each.verdict for each in findings), key=lambda verdict: verdict.rank, default=Verdict.PASSED)


def from_results(results: Sequence[Result], failure: Verdict) -> Iterator[Finding]:
    """`failure` is what it means here that a required assertion fails."""
    # With no tree everything else fails too, and would bury the one cause.
    untagged = any(each.id == "document.tagged" and not each.passed for each in results)
    for result in results:
        if untagged and result.id != "document.tagged" and result.kind != "output":
            continue
        if result.passed:
            verdict = Verdict.PASSED if result.expected_failure is None else Verdict.EXPECTED
        else:
            verdict = Verdict.ADVISORY if result.advisory else failure
        known = verdict is Verdict.EXPECTED
        yield Finding(
            result.id,
            result.id if result.id in RESULTS else result.kind or result.id,
            verdict,
            result.reason.removeprefix("expected failure: ") if known else result.reason,
            result.more,
            result.expected_failure if known else None,
            result.spec_line,
            page=result.page,
            bbox=result.bbox,
            expected_bbox=result.expected_bbox,
            element=result.element,
        )


def from_diagnostic(diagnostic: Diagnostic, *, strict: bool = False) -> Finding:
    line, column, length = diagnostic.place
    verdict = Verdict.FAILED if strict or diagnostic.severity == "error" else Verdict.WARNING
    reason = diagnostic.to_json()["message"]
    columns = (column, column + max(length, 1))
    return Finding(diagnostic.code, diagnostic.code, verdict, reason, line=line, columns=columns)
