"""How a worker is asked to stop: SIGTERM unwinds it as Ctrl-C would, once."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SECONDS_TO_UNWIND = 20
"""Enough for an interrupted worker to write its spending to the ledger."""
SECONDS_BETWEEN_SIGNALS = 0.2
"""A signal that lands on another thread does not wake a worker that waits for its tagger, so it is repeated."""


@contextmanager
def serving() -> Iterator[None]:
    """Around a worker's loop, which ends quietly when it is stopped or its feeder has gone."""
    # Ctrl-C reaches every process of the terminal; a worker waits to hear of it from its parent.
    signal.signal(signal.SIGINT, _carry_on)
    with suppress(KeyboardInterrupt, EOFError, OSError):
        signal.signal(signal.SIGTERM, _unwind)
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, _carry_on)


def _carry_on(*_: object) -> None:
    """Not SIG_IGN, which a tagger would inherit."""


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, _carry_on)
    raise KeyboardInterrupt
