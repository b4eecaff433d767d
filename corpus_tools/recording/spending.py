"""One document's live spend: reserved, journalled, settled and at last ledgered, in that order."""

import threading
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from tagcorpus.corpus_tools.recording.budget import Budget, dollars
from tagcorpus.corpus_tools.recording.calls import Refusal
from tagcorpus.corpus_tools.recording.charges import Charge
from tagcorpus.corpus_tools.recording.journal import Entry, Journal
from tagcorpus.corpus_tools.recording.ledgers import LedgerError, open_ledger
from tagcorpus.corpus_tools.recording.plan import Plan
from tagcorpus.corpus_tools.store import Store
from tagcorpus.engine.errors import TagcorpusError

DEFAULT_BACKEND = "bedrock-dev"


class Hold(NamedTuple):
    id: str
    time: str
    title: str
    worst: Charge


class Spending:
    def __init__(self, plan: Plan, budget_folder: Path, store: Store, doc_id: str) -> None:
        self._plan, self._store, self._doc_id = plan, store, doc_id
        self._budget = Budget(budget_folder, plan.budget)
        self._journal: Journal | None = None
        self._open: dict[str, Hold] = {}
        self._lock = threading.Lock()
        self.stopping = threading.Event()
        self.charges: list[Charge] = []
        self.overruns: list[str] = []

    def reserve(self, title: str, worst: Charge, *, brief: bool = True) -> Hold:
        """Once this returns, the call may be sent."""
        hold = Hold(str(uuid.uuid4()), datetime.now(UTC).isoformat(timespec="milliseconds"), title, worst)
        self._budget.reserve(hold.id, title, worst.cost, brief=brief, stop=self.stopping)
        try:
            with self._lock:
                if self.stopping.is_set():
                    raise Refusal(f"{title} was not sent: the tagger had ended")
                self._journal = self._journal or Journal.create(
                    self._plan.journal_folder, self._store.location
                )
                self._journal.note(self._entry(hold, worst._replace(estimate=True)))
                self._open[hold.id] = hold
        except (OSError, Refusal) as error:
            self._budget.settle(hold.id, title, 0)
            if isinstance(error, Refusal):
                raise
            folder = self._plan.journal_folder
            raise Refusal(f"{folder}: the journal cannot be written, so nothing was sent: {error}") from error
        return hold

    def settle(self, hold: Hold, charge: Charge | None) -> None:
        """`None` is for a call that the service refused or never got. Only the first settlement counts."""
        with self._lock:
            if self._journal is None or self._open.pop(hold.id, None) is None:
                return
            self._budget.settle(hold.id, hold.title, charge.cost if charge else 0)
            if charge is None:
                self._journal.clear(hold.id)
                return
            self.charges.append(charge)
            if charge.cost > hold.worst.cost:
                self.overruns.append(
                    f"{hold.title} cost {dollars(charge.cost)}, more than the {dollars(hold.worst.cost)} "
                    "that was taken for its worst case"
                )
            self._journal.note(self._entry(hold, charge))

    def give_up(self, hold: Hold) -> None:
        """The call may have been paid for, and nothing says how much."""
        self.settle(hold, hold.worst._replace(estimate=True))

    def close(self) -> None:
        """Write the ledger. What fails stays in the journal."""
        self.stopping.set()
        with self._lock:
            unsettled, journal = list(self._open.values()), self._journal
        if journal is None:
            return
        try:
            for hold in unsettled:
                self.give_up(hold)
            with self._lock:
                open_ledger(self._plan, self._store).settle(journal)
        except (TagcorpusError, OSError) as error:
            self._budget.stop(f"the ledger has failed: {error}")
            raise LedgerError(
                f"the ledger failed, so no recording was uploaded: {error}; "
                f"the spend is kept in {journal.path}, and the next record run ledgers it"
            ) from error
        finally:
            journal.close()

    def _entry(self, hold: Hold, charge: Charge) -> Entry:
        return {
            "id": hold.id,
            "time": hold.time,
            "run": self._plan.run_id,
            "document": self._doc_id,
            "backend": self._plan.settings.get("backend", DEFAULT_BACKEND),
            "model": charge.model,
            "units": dict(charge.units),
            "cost": charge.cost,
            "estimate": charge.estimate,
        }
