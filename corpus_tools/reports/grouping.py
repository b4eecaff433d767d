"""A run's failures by check, type, document or code, and which kind of fault to mend first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.engine.evaluation.results import Report, is_untagged
from tagcorpus.engine.faults import Fault

GroupBy = Literal["check", "type", "document", "code"]


class Failure(NamedTuple):
    """An assertion that fails a document, or one of its faults, or an error."""

    document: str
    type: str
    reviewed: bool
    check: str
    id: str
    page: int | None
    reason: str
    name: str | None
    code: str
    faults: int
    """How many faults it stands for."""


class Group(NamedTuple):
    name: str
    failures: Sequence[Failure]
    gain: float | None = None
    """For a code: how far the mean quality of all the run's documents would rise without it, at most."""
    one_away: Sequence[str] = ()
    """For a code: the documents that have no other kind of fault."""

    @property
    def documents(self) -> int:
        return len({each.document for each in self.failures})

    @property
    def faults(self) -> int:
        return sum(each.faults for each in self.failures)

    @property
    def example(self) -> Failure:
        return self.failures[0]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "documents": self.documents,
            "faults": self.faults,
            "gain": self.gain,
            "one_away": list(self.one_away),
            "example": self.example._asdict(),
            "failures": [each._asdict() for each in self.failures],
        }


class Grouping(NamedTuple):
    by: GroupBy
    groups: Sequence[Group]
    """By code, the greatest gain first; else those that touch the most documents."""

    def to_json(self) -> dict[str, Any]:
        return {"group_by": self.by, "groups": [each.to_json() for each in self.groups]}


def failure_of(doc: DocumentReport, check: str, assertion: str, faults: Sequence[Fault]) -> Failure:
    first = faults[0]
    where = doc.id, doc.type, doc.reviewed
    return Failure(*where, check, assertion, first.page, first.message, doc.name, first.code, len(faults))


def failures_in(doc: DocumentReport, *, each_fault: bool = False) -> Iterator[Failure]:
    """An error stands under the check and the code `error`."""
    if doc.error is not None:
        yield Failure(doc.id, doc.type, doc.reviewed, "error", "error", None, doc.error, doc.name, "error", 1)
    for result in doc.failures if doc.error_kind != "spec" else ():
        for faults in ([fault] for fault in result.faults) if each_fault else [result.faults]:
            yield failure_of(doc, result.kind, result.id, faults)


def grouped(report: RunReport, by: GroupBy) -> Grouping:
    failures = defaultdict(list)
    for doc in report.docs:
        for failure in failures_in(doc, each_fault=by == "code"):
            failures[getattr(failure, by)].append(failure)
    groups = [Group(name, members) for name, members in failures.items()]
    if by == "code":
        groups = _with_gains(report, groups)
    groups.sort(key=lambda group: (-(group.gain or 0), -group.documents, -group.faults, group.name))
    return Grouping(by, groups)


def _with_gains(report: RunReport, groups: Sequence[Group]) -> list[Group]:
    gains: dict[str, float] = defaultdict(float)
    one_away = defaultdict(list)
    for doc in report.docs:
        codes = {fault.code for result in doc.failures for fault in result.faults}
        if doc.error is not None or is_untagged(doc.results):  # Nobody knows what lies behind these.
            gains["error" if doc.error else "document_untagged"] += 1
            continue
        quality = doc.quality or 0
        for code in codes:
            gains[code] += _quality_without(doc, code) - quality
            if len(codes) == 1:
                one_away[code].append(doc.id)
    graded = all(doc.quality is not None for doc in report.docs)
    return [
        each._replace(
            gain=gains[each.name] / len(report.docs) if graded else None, one_away=one_away[each.name]
        )
        for each in groups
    ]


def _quality_without(doc: DocumentReport, code: str) -> float:
    results = []
    for result in doc.results:
        left = tuple(fault for fault in result.faults if fault.code != code)
        mended = len(left) < len(result.faults)
        results.append(replace(result, faults=left, passed=result.passed or not left) if mended else result)
    return Report(tuple(results)).quality
