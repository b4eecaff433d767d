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

_local = threading.local()


def call_in_helper(task: bytes) -> Any:
    """`task` is a pickled function and its item."""
    helper: subprocess.Popen[bytes] | None = getattr(_local, "helper", None)
    if helper is None or helper.poll() is not None:
        command = [sys.executable, "-P", "-m", __name__]
        helper = _local.helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert helper.stdin and helper.stdout
    try:
        pickle.dump(task, helper.stdin)
        helper.stdin.flush()
        packed = pickle.load(helper.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        return Lost.from_exit(helper.wait())
    return unpack(packed)


def _call(task: bytes) -> Any:
    function, item = pickle.loads(task)
    return function(item)


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library that prints must not garble an answer.
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            pickle.dump(answer(_call, pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
