"""Answering one document's calls: from its recordings, or by paying once for each."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from tagcorpus.corpus_tools.recording.calls import Call, Refusal, Reply
from tagcorpus.corpus_tools.recording.credentials import Secrets
from tagcorpus.corpus_tools.recording.library import Library, MissingRecording, Recording
from tagcorpus.corpus_tools.recording.misses import explain_miss
from tagcorpus.corpus_tools.recording.plan import Plan, Usage
from tagcorpus.corpus_tools.recording.prices import Prices
from tagcorpus.corpus_tools.recording.spending import Spending
from tagcorpus.corpus_tools.store import Store, StoreError
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.text import counted

MAX_MESSAGES = 5
_OUTDATED = "the document's recordings are in another format, and it needs a new recording"


class Live(NamedTuple):
    """How a call that was sent ended."""

    reply: Reply
    fault: str = ""
    """Why it is not to be recorded."""
    paid: bool = True
    fatal: bool = False
    """Whether the fault is the document's error, unless the call is answered later."""
    covers: tuple[str, ...] = ()


Perform = Callable[[Spending], Live]


class Recorder:
    def __init__(self, plan: Plan, store: Store, doc_id: str, secrets: Secrets) -> None:
        self.prices, self.secrets = Prices(plan.settings), secrets
        self.spending = Spending(plan, plan.budget_folder, store, doc_id) if plan.budget_folder else None
        self._library: Library | StoreError
        try:
            self._library = Library(store, doc_id)
        except StoreError as error:
            self._library = error
        self._lock = threading.Lock()
        self._new: dict[str, Recording] = {}
        self._failed: dict[str, tuple[Call, Live]] = {}
        self._flights: dict[str, Future[Live]] = {}
        self._used: set[str] = set()
        self.fingerprints: dict[str, str] = {}
        """By key, to be stored with new recordings."""
        self._replayed = self._misses = 0
        self._errors: dict[str, None] = {}
        self._warnings: dict[str, None] = {}

    def fail(self, message: str) -> None:
        """Give the document an error, whatever the tagger makes of the refusal."""
        with self._lock:
            self._errors[message] = None

    def warn(self, message: str) -> None:
        with self._lock:
            self._warnings[message] = None

    def recorded(self, call: Call) -> Reply | None:
        """None if the call is to be paid for; in a replay, that is a miss."""
        if isinstance(self._library, StoreError):
            raise Refusal(str(self._library))
        try:
            recording = self._new.get(call.key) or self._library.find(call.key)
        except StoreError as error:
            if not (self.spending and isinstance(error, MissingRecording)):
                self._used.add(call.key)
                raise Refusal(str(error)) from error
            recording = None
        if recording is None:
            if self.spending is None:
                raise self._miss(call, self._library)
            return None
        self._used.add(call.key)
        self._used.update(recording.covers)
        return recording.reply

    def recognised(self, fingerprint: str) -> Recording | None:
        """Replay a request that is, byte for byte, one that was recorded. Any doubt is left to `recorded`."""
        if isinstance(self._library, Library) and (
            key := self._library.manifest.fingerprints.get(fingerprint)
        ):
            for recording in self._library.readable([key]):
                if recording.fingerprint == fingerprint:
                    self._used.add(key)
                    self.count_replay()
                    return recording
        return None

    def count_replay(self) -> None:
        with self._lock:
            self._replayed += 1

    def answer(self, call: Call, perform: Perform, *, retry: bool = False) -> Reply:
        """`retry` is an SDK's repetition of a call whose answer it did not get."""
        reply = self.recorded(call)
        if reply is None:
            return self.pay(call, perform, retry=retry).reply
        if not (retry and call.key in self._new):
            self.count_replay()
        return reply

    def pay(self, call: Call, perform: Perform, *, retry: bool = False) -> Live:
        """Whoever asks for the same while it is on its way shares its outcome."""
        assert self.spending is not None
        with self._lock:
            if recording := self._new.get(call.key):
                return Live(recording.reply)
            if retry and call.key in self._failed and self._failed[call.key][1].paid:
                return self._failed[call.key][1]
            earlier = self._flights.get(call.key)
            flight = earlier or self._flights.setdefault(call.key, Future())
        if earlier:
            live = earlier.result()
            if not (retry or live.fault):
                self.count_replay()
            return live
        try:
            live = perform(self.spending)
        except BaseException as error:
            with self._lock:
                del self._flights[call.key]
            flight.set_exception(error)
            raise
        self._land(call, live)
        flight.set_result(live)
        return live

    def _land(self, call: Call, live: Live) -> None:
        with self._lock:
            del self._flights[call.key]
            if live.fault:
                self._failed[call.key] = (call, live)
            else:
                self._failed.pop(call.key, None)
                self._new[call.key] = Recording(call, live.reply, live.covers)
                self._used.add(call.key)

    def _miss(self, call: Call, library: Library) -> Refusal:
        with self._lock:
            self._misses += 1
            explained = self._misses <= MAX_MESSAGES or len(self._errors) < MAX_MESSAGES
        if not explained:
            return Refusal(f"replay miss: {call.title} has no recording ({call.key[:12]})")
        keys = sorted(library.manifest.titles, key=lambda key: key in self._used)
        outdated = library.manifest.beside_another and not keys
        reason = _OUTDATED if outdated else "the document has no recordings"
        return explain_miss(call, (recording.call for recording in library.readable(keys)), reason)

    def wait(self, seconds: float) -> None:
        """Let answers that are on their way, and so paid for, arrive."""
        if self.spending:
            self.spending.stopping.set()
        deadline = time.monotonic() + seconds
        while self._flights and time.monotonic() < deadline:
            time.sleep(0.005)

    def close(self) -> Usage:
        with self._lock:
            arrived = [
                new._replace(fingerprint=self.fingerprints.get(key, "")) for key, new in self._new.items()
            ]
            failed = list(self._failed.values())
            cut_off = len(self._flights)
        for call, live in failed:
            (self.fail if live.fatal else self.warn)(f"{call.title} was not recorded: {live.fault}")
        if cut_off:
            self.fail(f"the tagger ended with {counted(cut_off, 'call')} unanswered, ledgered as an estimate")
        if self.spending:
            self._keep(self.spending, arrived)
        return self._usage()

    def _keep(self, spending: Spending, arrived: list[Recording]) -> None:
        try:
            spending.close()
        except TagcorpusError as error:
            self._errors = {str(error): None, **self._errors}
            return
        finally:
            for overrun in spending.overruns:
                self.warn(overrun)
        try:
            if arrived and isinstance(self._library, Library):
                self._library.upload(arrived, self.secrets.scrub_bytes)
        except StoreError as error:
            self._errors = {
                f"the spend is ledgered, but its recordings were not kept: {error}": None,
                **self._errors,
            }

    def _usage(self) -> Usage:
        unused = []
        if isinstance(self._library, Library):
            self._library.close()
            manifest = self._library.manifest
            unused = [f"{key} {title}" for key, title in manifest.titles.items() if key not in self._used]
            if manifest.beside_another and not (manifest.titles or self._new or self._errors):
                self.warn(_OUTDATED)
        elif str(self._library) not in self._errors:
            self.warn(str(self._library))
        charges = self.spending.charges if self.spending else []
        with self._lock:
            return Usage(
                live_calls=len(charges),
                replayed_calls=self._replayed,
                cost=round(float(sum(charge.cost for charge in charges)), 10),
                unused=tuple(unused),
                errors=self._listed(self._errors, "error"),
                warnings=self._listed(self._warnings, "warning"),
            )

    def _listed(self, messages: dict[str, None], noun: str) -> tuple[str, ...]:
        more = len(messages) - MAX_MESSAGES
        rest = [f"and {counted(more, f'more {noun}')}"] if more > 0 else []
        return (*map(self.secrets.scrub, list(messages)[:MAX_MESSAGES]), *rest)
