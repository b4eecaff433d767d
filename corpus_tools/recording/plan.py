"""What the workers of one run share, and what each document used."""

import math
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.store import Store
from tagcorpus.engine.errors import OutputError, UsageError

DEFAULT_BUDGET = 5.0


@dataclass(frozen=True, slots=True)
class Plan:
    """Holds no credential: each worker reads its own environment."""

    settings: Mapping[str, Any]
    mode: str
    budget: float
    run_id: str
    base_dir: Path
    journal_folder: Path
    pythonpath: tuple[Path, ...] = ()
    budget_folder: Path | None = None
    """None in a replay."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Usage:
    live_calls: int = 0
    replayed_calls: int = 0
    cost: float = 0.0
    unused: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    quotations: tuple[str, ...] = field(default=(), repr=False)
    """The parts of `errors` and `warnings` that may be a document's text."""

    def redacted(self) -> "Usage":
        def hide(line: str) -> str:
            for quotation in sorted(self.quotations, key=len, reverse=True):
                line = line.replace(quotation, "[redacted]")
            return line

        errors, warnings = tuple(map(hide, self.errors)), tuple(map(hide, self.warnings))
        return replace(self, errors=errors, warnings=warnings, quotations=())


@contextmanager
def open_run(
    settings: Mapping[str, Any],
    store: Store,
    *,
    mode: str = "replay",
    budget: float | None = None,
    run_id: str,
    work_dir: Path,
    base_dir: Path,
    pythonpath: Iterable[Path] = (),
    distributed: bool = False,
) -> Iterator[Plan]:
    limit = float(settings.get("budget", DEFAULT_BUDGET) if budget is None else budget)
    if not (math.isfinite(limit) and limit >= 0):
        raise UsageError(f"the budget is {limit:g}, and must be a number of dollars, zero or more")
    if mode not in ("replay", "record"):
        raise UsageError(f"the mode is {mode!r}, and must be replay or record")
    journal = (
        base_dir / Path(settings["journal"]).expanduser() if "journal" in settings else work_dir / "journal"
    )
    plan = Plan(dict(settings), mode, limit, run_id, base_dir, journal.absolute(), tuple(pythonpath))
    if mode == "replay":
        yield plan
        return
    if distributed:
        raise UsageError(
            "--mode record cannot be used with --scheduler: one budget and one journal cannot be held "
            "across machines; record with --jobs, and replay on the cluster"
        )
    from tagcorpus.corpus_tools.recording.budget import open_budget
    from tagcorpus.corpus_tools.recording.ledgers import open_ledger, recover

    ledger = open_ledger(plan, store)
    notes = recover(plan.journal_folder, ledger)
    try:
        scratch = tempfile.TemporaryDirectory(prefix="tagcorpus-budget-", ignore_cleanup_errors=True)
    except OSError as error:
        raise OutputError(f"no temporary folder can be made for the budget: {error}") from error
    with scratch as folder:
        open_budget(Path(folder))
        yield replace(plan, budget_folder=Path(folder), notes=tuple(notes))
    # A worker of this run may have died. What fails here stays in the journal for the next run.
    recover(plan.journal_folder, ledger)
