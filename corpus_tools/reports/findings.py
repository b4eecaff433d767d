"""What every format is written from. A command fails exactly when one of its judgements gates."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TYPE_CHECKING, Literal, NamedTuple

from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault, FaultChanges
from tagcorpus.engine.evaluation.results import Result, telling
from tagcorpus.engine.faults import Fault, Impact
from tagcorpus.engine.ir import Diagnostic
from tagcorpus.engine.spec.files import BUILT_IN
from tagcorpus.engine.spec.lint.codes import RESULTS

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.document_report import DocumentReport
    from tagcorpus.corpus_tools.reports.evidence import Evidence
    from tagcorpus.corpus_tools.reports.grouping import Grouping
    from tagcorpus.corpus_tools.reports.run_report import RunReport

Level = Literal["error", "warning", "note", "none"]
REDACTED = "[redacted]"


class Verdict(Enum):
    """What a judgement means for the command. The gravest stands first."""

    ERROR = "error", "error"
    REGRESSION = "regression", "error"
    FAILED = "failed", "error"
    WORSE = "worse", "warning"
    SPEC_CHANGED = "spec changed", "warning"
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
class Judgement:
    """The verdict on one assertion, on one problem of a spec, or on a file that could not be judged."""

    id: str
    check: str
    """A check's key, a lint code, or the id of a result that no check gives: a name that `explain` knows."""
    verdict: Verdict
    reason: str = ""
    faults: Sequence[Fault] = ()
    """The regressions come first. `reason` is the message of the first."""
    excuse: str | None = None
    """Why the spec expects it to fail."""
    line: int | None = None
    columns: tuple[int, int] | None = None
    """The first, and the one after the last."""
    regressions: int = 0
    """How many of `faults` the baseline did not have."""
    spec_file: str | None = None
    """The extended spec that `line` is in."""
    note: str | None = None

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASSED

    @property
    def page(self) -> int | None:
        return self.faults[0].page if self.faults else None

    @property
    def element(self) -> str | None:
        return self.faults[0].path if self.faults else None

    @property
    def impact(self) -> Impact | None:
        return max((fault.impact for fault in self.faults), key=lambda impact: impact.rank, default=None)

    def by_code(self) -> "Judgement":
        """An inspection's judgement under the name of its code, and with no line of the built-in spec."""
        code = self.faults[0].code if self.faults else self.id
        return replace(self, id=code, check=code, line=None, spec_file=None)


class Location(NamedTuple):
    path: str
    store: str | None = None
    """The bucket in which `path` is a key. None for a local file."""


@dataclass(frozen=True, slots=True)
class JudgedFile:
    """A document, a spec, or something else that a run is judged by."""

    id: str
    verdict: Verdict
    judgements: Sequence[Judgement]
    spec: Location
    type: str | None = None
    entry: "DocumentReport | None" = None
    """Its part of a run report."""
    evidence: "Callable[[], Evidence] | None" = None
    """Reads what was scored, for a format that shows it."""
    changes: FaultChanges = field(default_factory=FaultChanges)
    """Against the baseline."""
    is_untagged: bool = False

    @property
    def fixed(self) -> list[Fault]:
        """The baseline's faults that are gone."""
        return [each.fault for each in self.changes.fixed]

    @property
    def title(self) -> str:
        """Its id, and in a run its file's name too."""
        return self.entry.title if self.entry else self.id

    @property
    def got_worse(self) -> bool:
        return any(each.regressions or each.verdict is Verdict.REGRESSION for each in self.judgements)

    def place_of(self, judgement: Judgement) -> Location:
        """The file that has the judgement's line."""
        return self.spec._replace(path=judgement.spec_file or self.spec.path)

    @property
    def failures(self) -> list[Judgement]:
        """All that did not simply pass, the gravest first."""
        return sorted(
            (each for each in self.judgements if not each.passed), key=lambda each: each.verdict.rank
        )


@dataclass(frozen=True, slots=True)
class Findings:
    command: Literal["score", "inspect", "check", "run"]
    title: str
    summary: str
    """Only counts and words of our own."""
    files: Sequence[JudgedFile]
    run: "RunReport | None" = None
    grouping: "Grouping | None" = None
    baseline: str | None = None

    @property
    def is_about_several(self) -> bool:
        return self.run is not None or len(self.files) > 1

    @property
    def passed(self) -> bool:
        return not any(each.verdict.gates for file in self.files for each in file.judgements)

    @property
    def word(self) -> str:
        return "PASS" if self.passed else "FAIL"

    @property
    def warnings(self) -> Sequence[str]:
        return self.run.warnings if self.run else ()

    def faults(self) -> Iterator[tuple[str, AssertionFault]]:
        """Each with the id of its file. Those that a spec expects are left out."""
        for file in self.files:
            for each in file.failures:
                required = each.verdict is not Verdict.ADVISORY
                for fault in each.faults if each.verdict is not Verdict.EXPECTED else ():
                    yield file.id, AssertionFault(each.id, each.check, required, fault)

    def failures(self) -> list[tuple[JudgedFile, Judgement]]:
        """The gravest first, so that a format which must stop early loses the least."""
        pairs = ((file, each) for file in self.files for each in file.failures)
        return sorted(pairs, key=lambda pair: pair[1].verdict.rank)


def gravest(findings: Iterable[Judgement]) -> Verdict:
    return min((each.verdict for each in findings), key=lambda verdict: verdict.rank, default=Verdict.PASSED)


def from_results(
    results: Sequence[Result],
    failure: Verdict,
    regressions: Mapping[str, Collection[Fault]] | None = None,
) -> Iterator[Judgement]:
    """`failure` is the verdict on a required assertion that fails, unless `regressions` has faults under its id."""
    for result in telling(results):
        worse = set((regressions or {}).get(result.id, ()))
        if result.passed:
            verdict = Verdict.PASSED if result.expected_failure is None else Verdict.EXPECTED
        else:
            verdict = Verdict.ADVISORY if result.advisory else Verdict.REGRESSION if worse else failure
        faults = sorted(result.faults, key=lambda fault: fault not in worse) if worse else result.faults
        built_in = (result.spec_file or "").startswith(BUILT_IN)
        yield Judgement(
            result.id,
            result.id if result.id in RESULTS else result.kind or result.id,
            verdict,
            faults[0].message if faults else result.reason,
            faults,
            result.expected_failure if verdict is Verdict.EXPECTED else None,
            None if built_in else (faults[0].spec_line if faults else None) or result.spec_line,
            spec_file=None if built_in else result.spec_file,
            regressions=sum(fault in worse for fault in faults) if worse else 0,
        )


def from_diagnostic(diagnostic: Diagnostic, *, strict: bool = False) -> Judgement:
    file, line, column, length = diagnostic.span
    verdict = Verdict.FAILED if strict or diagnostic.severity == "error" else Verdict.WARNING
    reason = diagnostic.with_hint
    columns = (column, column + max(length, 1))
    return Judgement(
        diagnostic.code, diagnostic.code, verdict, reason, line=line, columns=columns, spec_file=file
    )
