"""Starting, asking and ending the process in which MuPDF works. One that is idle serves the next file."""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

MAX_PIXELS = 40_000_000
"""A page that would take more, over 160 cm square at 100 dpi, is rendered at a lower resolution."""
MAX_SIDE = 30_000


class RenderProcess:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, so that Ctrl-C reaches only its owner and is not taken for a crash.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        self.cpu_seconds = 0.0
        """Spent on all requests so far."""

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: str, *arguments: Any, seconds: float) -> Any:
        """Raises `TimeoutError`, `MemoryError`, or `RuntimeError` for what MuPDF cannot do."""
        assert self._process.stdin and self._process.stdout
        started = time.monotonic()
        try:
            pickle.dump((request, arguments, seconds), self._process.stdin)
            self._process.stdin.flush()
            value, error, spent = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.end()
            if time.monotonic() - started >= seconds:
                raise TimeoutError from None
            raise RuntimeError("the renderer crashed") from None
        except BaseException:
            self.end()
            raise
        self.cpu_seconds += spent
        if error:
            raise error
        return value

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
        self._process.wait()


_idle: list[RenderProcess] = []


@contextmanager
def borrowed_process(seconds: float) -> Iterator[RenderProcess]:
    process = None
    with suppress(IndexError):
        while process is None or not process.alive:
            process = _idle.pop()
    if process is None or not process.alive:
        process = RenderProcess()
    try:
        yield process
    finally:
        try:
            process.ask("close", seconds=seconds)
        except (TimeoutError, MemoryError, RuntimeError):
            process.end()
        else:
            _idle.append(process)


@atexit.register
def _end_idle() -> None:
    """After a fork this only closes the copied pipes: to `Popen`, another's child has ended already."""
    while _idle:
        _idle.pop().end()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_end_idle)
