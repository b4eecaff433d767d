"""Talking to the runner, and raising its refusals."""

from __future__ import annotations

import contextvars
import json
import os
import socket
import sys
import threading
from typing import Any, NoReturn

ADDRESS_VARIABLE = "TAGCORPUS_WRAP_ADDRESS"
TARGETS_VARIABLE = "TAGCORPUS_WRAP"
FOUND_VARIABLE = "TAGCORPUS_WRAP_FOUND"
KEY_HEADER = "x-tagcorpus-key"
REFUSED_HEADER = "x-tagcorpus-refused"

inner_calls: contextvars.ContextVar[list[str] | None] = contextvars.ContextVar("inner_calls", default=None)
"""The keys of the recorded calls that the innermost wrapped function has made."""


class ReplayMiss(BaseException):
    """Stands in for `tagcorpus.ReplayMiss` where tagcorpus is not installed."""


def _miss_type() -> type[BaseException]:
    try:
        from tagcorpus.engine import errors
    except ImportError:
        return ReplayMiss
    return errors.ReplayMiss


def __getattr__(name: str) -> Any:
    """Made on demand, here or in the process that unpickles one."""
    if name != "PoolReplayMiss":
        raise AttributeError(name)
    return globals().setdefault(name, type(name, (_miss_type(), Exception), {"__module__": __name__}))


def raise_miss(message: str) -> NoReturn:
    # A multiprocessing pool waits for ever for a worker that raises anything but an Exception.
    processes = sys.modules.get("multiprocessing.process")
    in_pool = processes is not None and "PoolWorker" in processes.current_process().name
    if in_pool or type(threading.current_thread()).__name__ == "DummyProcess":
        raise __getattr__("PoolReplayMiss")(message)
    raise _miss_type()(message)


def note_inner(key: str | None) -> None:
    calls = inner_calls.get()
    if key and calls is not None:
        calls.append(key)


class Channel:
    """One connection, for one call."""

    def __init__(self) -> None:
        host, _, self._token = os.environ[ADDRESS_VARIABLE].removeprefix("http://").partition("/")
        self.key: str | None = None
        self._socket = socket.socket()
        self._input = self._socket.makefile("rb")
        try:
            self._socket.connect(("127.0.0.1", int(host.rpartition(":")[2])))
        except OSError:
            self.close()
            raise_miss("the run that this process belongs to has ended")

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        body = json.dumps(message).encode()
        head = (
            f"POST /{self._token}/python HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(body)}\r\n\r\n"
        )
        headers = {}
        try:
            self._socket.sendall(head.encode() + body)
            while line := self._input.readline().decode("latin-1").strip():
                name, _, value = line.partition(": ")
                headers[name] = value
            answer: dict[str, Any] = json.loads(self._input.read(int(headers["content-length"])))
        except (OSError, KeyError, ValueError):
            answer = {"message": "the run that this process belongs to has ended"}
        if "message" in answer:
            self.close()
            raise_miss(answer["message"])
        self.key = headers.get(KEY_HEADER)
        return answer

    def close(self) -> None:
        self._input.close()
        self._socket.close()


def tell(**message: str) -> None:
    channel = Channel()
    channel.ask(message)
    channel.close()


def refuse(problem: str) -> NoReturn:
    """Give the document an error, and stop the tagger."""
    tell(problem=problem)
    raise_miss(problem)
