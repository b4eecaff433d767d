"""How a worker is asked to stop: SIGTERM unwinds it as Ctrl-C would, once."""

import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

_SECONDS_TO_UNWIND = 20
"""This is enough for an interrupted worker to write its spending to the ledger."""
SECONDS_BETWEEN_SIGNALS = 0.05
"""A signal that lands on another thread does not wake a worker that waits for its tagger, so it is repeated."""


def end_workers(pids: Iterable[int]) -> None:
    """Ask all of these children at once, and kill those that take too long. Their owner still reaps them."""
    workers = []
    for pid in pids:
        with suppress(psutil.Error):
            workers.append(psutil.Process(pid))
    deadline = time.monotonic() + _SECONDS_TO_UNWIND
    try:
        while (workers := [each for each in workers if _ask_to_stop(each)]) and time.monotonic() < deadline:
            time.sleep(SECONDS_BETWEEN_SIGNALS)
    finally:  # Also on a second Ctrl-C.
        for worker in workers:
            with suppress(psutil.Error):
                worker.kill()


def _ask_to_stop(worker: psutil.Process) -> bool:
    """False if it has ended."""
    with suppress(psutil.Error):
        worker.terminate()
        return worker.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def serving() -> Iterator[None]:
    """A worker's work ends quietly inside this, when it is stopped or its feeder has gone."""
    # Ctrl-C reaches every process of the terminal; a worker waits to hear of it from its parent.
    signal.signal(signal.SIGINT, _carry_on)
    with suppress(KeyboardInterrupt, EOFError, OSError):
        when_idle = signal.signal(signal.SIGTERM, _unwind)
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, when_idle)


def _carry_on(*_: object) -> None:
    """Not SIG_IGN, which a tagger would inherit."""


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, _carry_on)
    raise KeyboardInterrupt
