"""What `score` and `inspect` found in their documents, and whether that passes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tagcorpus.corpus_tools.reports.fault_changes import (
    AssertionFault,
    FaultChanges,
    compare_results,
    faults_of,
)
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.evaluation.report_text import summary_of
from tagcorpus.engine.evaluation.results import FORMAT_VERSION, Report, Result
from tagcorpus.engine.faults import Impact
from tagcorpus.engine.text import counted


@dataclass(frozen=True, slots=True)
class DocumentScore:
    path: str
    report: Report
    """It has no results if there is an `error`."""
    sha256: str | None = None
    error: str | None = None
    """Why the document could not be read."""
    changes: FaultChanges | None = None
    """Against the baseline. All the faults of a document that it lacks are regressions."""

    @property
    def faults(self) -> list[AssertionFault]:
        return list(faults_of(self.report.results))

    @property
    def regressions(self) -> list[AssertionFault]:
        """The new faults that fail it."""
        return [each for each in self.changes.regressions if each.required] if self.changes else []

    @property
    def checked(self) -> bool:
        return not self.error and all(each.kind != "spec" and each.evaluated for each in self.report.results)

    @property
    def gates(self) -> bool:
        """Whether it fails the command. What could not be checked does so even if the baseline knew of it."""
        return not self.checked or (bool(self.regressions) if self.changes else not self.report.passed)

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "sha256": self.sha256,
            "error": self.error,
            "passed": self.report.passed,
            "quality": 0.0 if self.error else self.report.quality,
            "results": [result.to_json() for result in self.report.results],
        }


class CodeCount(NamedTuple):
    """One row of the table of codes by documents."""

    code: str
    required: bool
    impact: Impact
    by_document: Counter[str]


@dataclass(frozen=True, slots=True)
class Scores:
    """False in a boolean test when the command would fail."""

    command: Literal["score", "inspect"]
    docs: Sequence[DocumentScore]
    spec: str
    baseline: str | None = None

    @property
    def passed(self) -> bool:
        return bool(self.docs) and not any(doc.gates for doc in self.docs)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def exit_code(self) -> int:
        return InputError.exit_code if all(doc.error for doc in self.docs) else int(not self.passed)

    @property
    def title(self) -> str:
        return self.docs[0].path if len(self.docs) == 1 else counted(len(self.docs), "document")

    @property
    def summary(self) -> str:
        """Only counts and words of our own. It leads with the change against a baseline."""
        changes = [doc.changes for doc in self.docs if doc.changes]
        new, fixed = sum(len(doc.regressions) for doc in self.docs), sum(len(each.fixed) for each in changes)
        parts = [f"{counted(new, 'new fault')}, {fixed} fixed"] if self.baseline else []
        if len(self.docs) > 1:
            unread = sum(doc.error is not None for doc in self.docs)
            passed = f"{sum(doc.report.passed for doc in self.docs)} of {len(self.docs)} passed"
            parts.append(passed + f", {unread} could not be read" * bool(unread))
        elif self.docs[0].error:
            return "it could not be read"
        elif errors := self.docs[0].report.diagnostics:
            return f"spec.schema: the spec has {counted(len(errors), 'error')}"
        elif self.command == "score":
            parts.append(summary_of(self.docs[0].report))
        if self.command == "inspect":
            parts.append(tally([each for doc in self.docs for each in doc.faults]))
        return "; ".join(parts)

    def compared_with(self, baseline: "Baseline | None") -> "Scores":
        if baseline is None:
            return self
        docs = [replace(doc, changes=baseline.changes_of(doc)) for doc in self.docs]
        return replace(self, docs=docs, baseline=str(baseline.path))

    def one_to_json(self) -> dict[str, Any]:
        """The shape of `score` on one document."""
        compared = {"passed": self.passed, "comparison": self._comparison()} if self.baseline else {}
        return self.docs[0].report.to_json() | compared

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "command": self.command,
            "passed": self.passed,
            "docs": [doc.to_json() for doc in self.docs],
            "comparison": self._comparison(),
        }

    def _comparison(self) -> dict[str, Any] | None:
        def listed(doc: DocumentScore, faults: Sequence[AssertionFault]) -> list[dict[str, Any]]:
            return [{"id": doc.path, "faults": [each.to_json() for each in faults]}] if faults else []

        if self.baseline is None:
            return None
        return {
            "baseline": self.baseline,
            "regressions": [each for doc in self.docs for each in listed(doc, doc.regressions)],
            "fixed": [each for doc in self.docs if doc.changes for each in listed(doc, doc.changes.fixed)],
        }


def tally(faults: Sequence[AssertionFault]) -> str:
    errors = sum(each.required for each in faults)
    counts = (errors, "error", None), (len(faults) - errors, "advisory", "advisories")
    return ", ".join(counted(*each) for each in counts if each[0]) or "no faults"


def code_counts(faults: Iterable[AssertionFault], most: int = 3) -> str:
    """The commonest codes with their numbers, on one line."""
    counts = Counter(each.fault.code for each in faults).most_common()
    named = ", ".join(code + f" ×{number}" * (number > 1) for code, number in counts[:most])
    return named + f" and {counted(len(counts) - most, 'more code')}" * (len(counts) > most)


def count_codes(faults: Iterable[tuple[str, AssertionFault]]) -> list[CodeCount]:
    """Of faults with their documents: errors first, then by impact, then by the documents that have them."""
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    impacts: dict[str, Impact] = {}
    for document, (_, _, required, fault) in faults:
        counts[fault.code, required][document] += 1
        impacts[fault.code] = max(
            impacts.get(fault.code, fault.impact), fault.impact, key=lambda each: each.rank
        )
    rows = (CodeCount(code, required, impacts[code], each) for (code, required), each in counts.items())
    return sorted(rows, key=lambda row: (not row.required, -row.impact.rank, -len(row.by_document), row.code))


class Baseline:
    """An earlier JSON report. A document is found in it by its path, or else its bytes, or else its name."""

    def __init__(self, path: Path, command: str, files: Sequence[Path]) -> None:
        from tagcorpus.corpus_tools.json_files import read_json

        try:
            self.path, data = path, read_json(path, "score", FORMAT_VERSION)
        except InputError:
            if isinstance(other := read_json(path), dict) and "by_type" in other:
                raise InputError(f"{path}: is a report of `run`, not of `{command}`") from None
            raise
        if (written_by := data.get("command", "score")) != command:
            raise InputError(f"{path}: is a report of `{written_by}`, not of `{command}`")
        if "docs" not in data and len(files) > 1:
            raise InputError(f"{path}: is the score of one document, and {len(files)} were given")
        entries = data["docs"] if "docs" in data else [{**data, "path": files[0]}]
        self._by_path = {Path(each["path"]).resolve(): each for each in entries}
        present = {file.resolve() for file in files}
        moved = [each for key, each in self._by_path.items() if key not in present]
        self._by_bytes = {each.get("sha256"): each for each in moved}
        names = Counter(Path(each["path"]).name for each in entries)
        self._by_name = {name: each for each in moved if names[name := Path(each["path"]).name] == 1}

    def changes_of(self, doc: DocumentScore) -> FaultChanges:
        entry = (
            self._by_path.get(Path(doc.path).resolve())
            or (doc.sha256 and self._by_bytes.get(doc.sha256))
            or self._by_name.get(Path(doc.path).name)
        )
        if not entry or not entry["results"]:
            return FaultChanges(doc.faults)
        return compare_results([Result.from_json(each) for each in entry["results"]], doc.report.results)
