"""Worker processes on this machine. pebble's pool knows which item a dead worker held, and loses only that."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any

from pebble import CONSTS, ProcessExpired, ProcessPool

from tagcorpus.corpus_tools.parallel.protocol import Lost, answer, unpack
from tagcorpus.corpus_tools.parallel.stopping import SECONDS_BETWEEN_SIGNALS, end_workers, serving
from tagcorpus.engine.errors import OutputError

CONSTS.sleep_unit = 0.02  # A pool takes this long to notice that it has been stopped.

_function: Callable[[Any], Any]
"""In a worker, what it does to each item. It is handed over once, since it may be large."""


def in_processes(
    function: Callable[[Any], Any], items: Sequence[Any], jobs: int
) -> Generator[tuple[int, Any], None, None]:
    # Forking saves each worker a second of imports, but is safe only on Linux.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPool(min(jobs, len(items)), initializer=_prepare, initargs=[function], context=context)
    waiting = enumerate(items)
    begun: dict[Future[bytes], int] = {}
    # A forked worker must not finalise its parent's garbage: a Dask client would wait for a thread that is not there.
    gc.freeze()
    try:
        while True:
            # No item waits in the pool, where a worker would begin it although the work has been stopped.
            for index, item in islice(waiting, jobs - len(begun)):
                begun[_schedule(pool, item)] = index
            if not begun:
                return
            for future in wait(begun, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                lost = Lost.from_exit(error.exitcode) if isinstance(error, ProcessExpired) else None
                yield begun.pop(future), lost or unpack(future.result())
    finally:
        gc.unfreeze()
        pool.stop()  # type: ignore[no-untyped-call]
        workers = set(multiprocessing.active_children()) - others
        end_workers([each.pid for each in workers if each.pid and each.name.startswith("pebble")])
        pool.join()


def _schedule(pool: ProcessPool, item: Any) -> "Future[bytes]":
    try:
        return pool.schedule(_work, [item])
    except OSError as error:  # The first item starts the workers.
        raise OutputError(f"worker processes, which need /dev/shm, cannot be started: {error}") from error


def _prepare(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()


def _work(item: Any) -> bytes:
    with serving():
        return answer(_function, item)
    os._exit(1)  # It was asked to stop, and has unwound.


def _stop_when_orphaned() -> None:
    parent, main = multiprocessing.parent_process(), threading.main_thread().ident
    if parent and main and sys.platform != "win32":
        parent.join()
        while True:
            signal.pthread_kill(main, signal.SIGTERM)
            time.sleep(SECONDS_BETWEEN_SIGNALS)
