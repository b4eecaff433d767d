"""What an audit finds."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from tagcorpus.engine.evaluation.results import Result

Fragment = dict[str, Any]
"""Part of a spec: one key at its top, with the value to add there."""


@dataclass(frozen=True, slots=True)
class Trial:
    """One mutant, scored."""

    kind: str
    page: int | None
    message: str
    harmless: bool
    failures: tuple[Result, ...]
    suggestion: Fragment | None = None
    """For a fault that was missed: what passes on the source and fails on the mutant."""
    file: str | None = None
    """The PDF that it was written to."""

    def to_json(self, **more: Any) -> dict[str, Any]:
        written = {} if self.file is None else {"file": self.file}
        return {"kind": self.kind, "page": self.page, "message": self.message, **more, **written}


@dataclass(frozen=True, slots=True)
class Probe:
    """One change to a random entry. Nobody knows whether it is a fault until they look."""

    entry: str
    page: int | None
    message: str
    passed: bool
    difference: str | None
    """If it passed: the first change that `diff` finds."""
    file: str | None


@dataclass(frozen=True, slots=True)
class Audit:
    trials: tuple[Trial, ...]
    seed: int
    probes: tuple[Probe, ...] = ()

    @property
    def faults(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.harmless]

    @property
    def harmless(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.harmless]

    @property
    def missed(self) -> list[Trial]:
        return [trial for trial in self.faults if not trial.failures]

    @property
    def false_alarms(self) -> list[Trial]:
        return [trial for trial in self.harmless if trial.failures]

    @property
    def passed(self) -> bool:
        """An audit that found nothing to try has shown nothing."""
        return bool(self.trials or self.probes) and not self.missed and not self.false_alarms

    def by_kind(self) -> dict[str, tuple[int, int]]:
        """For each kind of fault that had a place: how many were caught, and of how many."""
        caught = Counter(trial.kind for trial in self.faults if trial.failures)
        tried = Counter(trial.kind for trial in self.faults)
        return {kind: (caught[kind], count) for kind, count in tried.items()}

    def to_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "seed": self.seed,
            "mutants": len(self.faults),
            "caught": len(self.faults) - len(self.missed),
            "missed": [trial.to_json(suggestion=trial.suggestion) for trial in self.missed],
            "harmless": len(self.harmless),
            "false_alarms": [
                trial.to_json(failures=[failure.to_json() for failure in trial.failures])
                for trial in self.false_alarms
            ],
            "by_kind": {
                kind: {"mutants": tried, "caught": caught} for kind, (caught, tried) in self.by_kind().items()
            },
            "random_entries": [asdict(probe) for probe in self.probes],
            "written": [
                trial.to_json(harmless=trial.harmless, passed=not trial.failures)
                for trial in self.trials
                if trial.file
            ],
        }
