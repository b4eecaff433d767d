"""Record and replay for the time of a run, and for the time that one document's tagger runs."""

import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.recording.budget import open_budget
from tagcorpus.corpus_tools.recording.credentials import Secrets
from tagcorpus.corpus_tools.recording.environment import runner_region, with_proxy, with_wrapping
from tagcorpus.corpus_tools.recording.ledgers import KEY_VARIABLE, open_ledger, recover
from tagcorpus.corpus_tools.recording.plan import Plan, Usage
from tagcorpus.corpus_tools.recording.proxy import Proxy
from tagcorpus.corpus_tools.recording.recorder import Recorder
from tagcorpus.corpus_tools.recording.server import Server
from tagcorpus.corpus_tools.recording.upstream import Upstream
from tagcorpus.corpus_tools.store import Store
from tagcorpus.corpus_tools.store.layout import INPUT, document_key
from tagcorpus.engine.errors import OutputError, UsageError

DEFAULT_BUDGET = 5.0
GRACE_SECONDS = 10.0


class Session:
    def __init__(self, plan: Plan, store: Store, doc_id: str) -> None:
        self.usage = Usage()
        """This is filled in when the session closes."""
        self._settings = plan.settings
        self._token = os.urandom(16).hex().upper()
        self._secrets = Secrets()
        self._secrets.add_variables(os.environ)
        self._secrets.add(self._token)
        profile = plan.settings.get("aws_profile")
        self._region = runner_region(profile, from_files=plan.mode == "record")
        self._recorder = Recorder(plan, store, doc_id, self._secrets)
        self._proxy = Proxy(
            self._recorder,
            Upstream(profile, self._secrets),
            self._token,
            self._region,
            lambda: store.read(document_key(doc_id, INPUT)),
        )
        self._server = Server(self._proxy.serve)

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The tagger's complete environment."""
        self._secrets.add_variables(variables)
        address = f"http://127.0.0.1:{self._server.port}/{self._token}"
        made = dict(variables)
        if made.get(KEY_VARIABLE) == os.environ.get(KEY_VARIABLE):
            # The ledger's key is the runner's. A tagger that kept its own books would count spend twice.
            made.pop(KEY_VARIABLE, None)
        if self._settings.get("proxy", True):
            made = with_proxy(made, address, self._token, self._region)
        if targets := self._settings.get("wrap"):
            made = with_wrapping(made, address, targets)
        return made

    def scrub(self, text: str) -> str:
        return self._secrets.scrub(text)

    def close(self, grace: float) -> None:
        try:
            self._recorder.wait(grace)
        finally:
            self._proxy.textract.abandoned.set()
            self._server.stop()
            self._report_unwrapped()
            self.usage = self._recorder.close()

    def _report_unwrapped(self) -> None:
        functions = self._proxy.functions
        for target in self._settings.get("wrap", ()):
            if target in functions.installed:
                continue
            if functions.found:
                self._recorder.warn(f"{target} is named in wrap, and the tagger never imported it")
            else:
                self._recorder.fail(
                    f"{target} is named in wrap, and no process of the tagger could wrap it; "
                    "that needs Python, started without -I, -E or -S"
                )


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
    ledger = open_ledger(plan, store)
    notes, failure = recover(plan.journal_folder, ledger)
    try:
        scratch = tempfile.TemporaryDirectory(prefix="tagcorpus-budget-", ignore_cleanup_errors=True)
    except OSError as error:
        raise OutputError(f"no temporary folder can be made for the budget: {error}") from error
    with scratch as folder:
        open_budget(Path(folder), failure and f"the ledger has failed: {failure}")
        yield replace(plan, budget_folder=Path(folder), notes=tuple(notes))
    # A worker of this run may have died. What fails here stays in the journal for the next run.
    recover(plan.journal_folder, ledger)


@contextmanager
def open_document(plan: Plan, store: Store, doc_id: str) -> Iterator[Session]:
    """Leaving the block, by any way, ledgers what was spent and then uploads what was recorded."""
    session = Session(plan, store, doc_id)
    grace = 0.0
    try:
        yield session
        grace = GRACE_SECONDS
    finally:
        session.close(grace)
