"""A process of its own for each thread of a Dask worker.

The PDF libraries are not safe in threads, and a document that crashes one must not take the cluster's
workers with it, one after another, as Dask tries it again.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from tagcorpus.corpus_tools.parallel.protocol import Lost, answer, unpack
from tagcorpus.corpus_tools.parallel.stopping import end_workers, serving

_helpers: "dict[str, dict[int, subprocess.Popen[bytes]]]" = {}
"""The helpers by job, then by thread."""
_ended: set[str] = set()
_lock = threading.Lock()


def call_in_helper(task: bytes, job: str) -> Any:
    """`task` is a pickled function and its item."""
    with _lock:
        if job in _ended:
            return Lost("the work was stopped")
        helpers = _helpers.setdefault(job, {})
        helper = helpers.get(threading.get_ident())
        if helper is None or helper.poll() is not None:
            command = [sys.executable, "-P", "-m", __name__]
            helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            helpers[threading.get_ident()] = helper
    assert helper.stdin and helper.stdout
    try:
        pickle.dump(task, helper.stdin)
        helper.stdin.flush()
        packed = pickle.load(helper.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        return Lost.from_exit(helper.wait())
    return unpack(packed)


def end_helpers(job: str) -> None:
    """Dask cannot stop a task that has begun, so its helper is stopped. This must not block the worker."""
    with _lock:
        _ended.add(job)
        for helper in _helpers.pop(job, {}).values():
            threading.Thread(target=_end, args=(helper,), daemon=True).start()


def _end(helper: "subprocess.Popen[bytes]") -> None:
    end_workers([helper.pid] if helper.poll() is None else [])
    helper.wait()


def _call(task: bytes) -> Any:
    function, item = pickle.loads(task)
    return function(item)


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library that prints must not garble an answer.
    with suppress(BrokenPipeError), answers, serving():
        while True:
            pickle.dump(answer(_call, pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
