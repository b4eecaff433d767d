"""Worker processes that hold one item each, so that a death costs that item alone.

The standard pools cannot say which item a dead worker held, and give up on all of them.
"""

import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from tagcorpus.corpus_tools.parallel.protocol import Lost, answer, unpack
from tagcorpus.corpus_tools.parallel.stopping import SECONDS_BETWEEN_SIGNALS, SECONDS_TO_UNWIND, serving

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        # Forking saves each worker a second of imports, but is safe only on Linux.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(function, theirs))  # type: ignore[attr-defined]
        self.process.start()
        theirs.close()
        self.index: int | None = None

    def give(self, index: int, item: Any) -> None:
        self.index = index
        with suppress(OSError):  # If it has died, `take` says so.
            self.connection.send(item)

    def take(self) -> Any:
        self.index = None
        try:
            packed = self.connection.recv_bytes() if self.connection.poll() else None
        except (EOFError, OSError):
            packed = None
        if packed is not None:
            return unpack(packed)
        self.process.join()
        return Lost.from_exit(self.process.exitcode)


def in_processes(
    function: Callable[[Any], Any], items: Sequence[Any], jobs: int
) -> Generator[tuple[int, Any], None, None]:
    workers: list[_Worker] = []
    try:
        for index, item in enumerate(items):
            if sum(each.index is not None for each in workers) >= jobs:
                yield _next_finished(workers)
            _idle_worker(workers, function).give(index, item)
        while any(each.index is not None for each in workers):
            yield _next_finished(workers)
    finally:
        _stop(workers)


def _idle_worker(workers: list[_Worker], function: Callable[[Any], Any]) -> _Worker:
    workers[:] = [each for each in workers if each.index is not None or each.process.is_alive()]
    for worker in workers:
        if worker.index is None:
            return worker
    with _signals_held():
        workers.append(_Worker(function))
    return workers[-1]


def _next_finished(workers: list[_Worker]) -> tuple[int, Any]:
    busy = {
        handle: (each.index, each)
        for each in workers
        if each.index is not None
        for handle in (each.connection, each.process.sentinel)
    }
    index, worker = busy[wait(list(busy))[0]]
    return index, worker.take()


def _stop(workers: list[_Worker]) -> None:
    deadline = time.monotonic() + SECONDS_TO_UNWIND
    try:
        while (
            alive := [each.process for each in workers if each.process.is_alive()]
        ) and time.monotonic() < deadline:
            for process in alive:
                process.terminate()
            alive[0].join(SECONDS_BETWEEN_SIGNALS)
    finally:  # Also on a second Ctrl-C.
        for worker in workers:
            worker.process.kill()
            worker.process.join()
            worker.connection.close()


@contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C waits until a new worker is on the list and has its own handlers."""
    if sys.platform != "linux":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(function: Callable[[Any], Any], connection: Connection) -> None:
    with serving():
        threading.Thread(target=_stop_when_orphaned, daemon=True).start()
        if sys.platform == "linux":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        while True:
            connection.send_bytes(answer(function, connection.recv()))


def _stop_when_orphaned() -> None:
    parent, main = multiprocessing.parent_process(), threading.main_thread().ident
    if parent and main and sys.platform != "win32":
        parent.join()
        while True:
            signal.pthread_kill(main, signal.SIGTERM)
            time.sleep(SECONDS_BETWEEN_SIGNALS)
