"""One budget for all the workers of a run: a small file that they lock in turn."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from tagcorpus.corpus_tools.recording.calls import Refusal
from tagcorpus.engine.errors import OutputError
from tagcorpus.engine.files import write_whole

_POLL_SECONDS = 0.02
_ROUNDING = 1e-9


class _Reserved(TypedDict):
    amount: float
    worker: int | None


class _State(TypedDict):
    spent: float
    holds: dict[str, _Reserved]
    overruns: dict[str, float]
    """By title, the most that a call has cost beyond its worst case."""
    stopped: str


def dollars(amount: float) -> str:
    whole, _, fraction = f"{amount:.6f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


class Budget:
    def __init__(self, folder: Path, limit: float) -> None:
        self._folder, self._limit = folder, limit

    def reserve(self, hold: str, title: str, amount: float, *, brief: bool, stop: threading.Event) -> None:
        """Set aside a call's worst case, or refuse it.

        A `brief` hold ends by itself, mostly for less than it reserved, so others wait for it.
        """
        while True:
            with self._state() as state:
                if state["stopped"]:
                    raise Refusal(f"{title} was not sent, since {state['stopped']}")
                needed = max(amount, state["overruns"].get(title, 0))
                holds = state["holds"].values()
                left = self._limit - state["spent"] - sum(held["amount"] for held in holds)
                if needed <= left + _ROUNDING or not needed:
                    state["holds"][hold] = {"amount": needed, "worker": os.getpid() if brief else None}
                    return
                may_return = sum(held["amount"] for held in holds if _is_running(held["worker"]))
            if needed > left + may_return + _ROUNDING or stop.wait(_POLL_SECONDS):
                raise Refusal(
                    f"budget stop: {title} could cost {dollars(needed)}, and at most "
                    f"{dollars(max(left + may_return, 0))} of the budget of {dollars(self._limit)} is left; "
                    "record again to go on, or raise --budget"
                )

    def settle(self, hold: str, title: str, cost: float) -> None:
        # If this fails the worst case stays reserved, which is safe; the journal must still be written.
        with suppress(OSError, OutputError), self._state() as state:
            held = state["holds"].pop(hold, None)
            state["spent"] += cost
            if held and cost > held["amount"] + _ROUNDING:
                state["overruns"][title] = max(cost, state["overruns"].get(title, 0))

    def stop(self, reason: str) -> None:
        """Refuse every later call of the run."""
        with suppress(OSError, OutputError), self._state() as state:
            state["stopped"] = state["stopped"] or reason

    @contextmanager
    def _state(self) -> Iterator[_State]:
        import fcntl

        file = self._folder / "budget.json"
        with (self._folder / "lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            before = file.read_text()
            state = json.loads(before)
            yield state
            if (after := json.dumps(state)) != before:
                write_whole(file, after)


def open_budget(folder: Path, stopped: str = "") -> None:
    write_whole(folder / "budget.json", json.dumps(_State(spent=0, holds={}, overruns={}, stopped=stopped)))


def _is_running(process: int | None) -> bool:
    if process is None:
        return False
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True
