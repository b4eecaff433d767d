"""Sharing the work on one document among the cores, for a command that has no other document to give them.

Helpers are forked, so they start at once with the open file. A pool would take longer to import than a short file
takes to read.
"""

import os
import pickle
import signal
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

MAX_PARTS = 2000
"""The tickets and notices for this many fit in a pipe, so nobody waits to write one."""
_TICKET = struct.Struct("H")
_NOTICE = struct.Struct("HiQQ")
"""A part that is done: its number, the file that has its value, and the offset and size there."""


class _Grant(NamedTuple):
    process: int = 0
    cores: int = 1
    meanwhile: Callable[[], object] | None = None


_grant: ContextVar[_Grant] = ContextVar("grant", default=_Grant())  # noqa: B039 (it is immutable)


class CannotShare(Exception):
    """The work must be done again on one core, where it gives the exact result or error."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def using_cores(cores: int | None = None, meanwhile: Callable[[], object] | None = None) -> Iterator[None]:
    """Let this process use helpers. It may call `meanwhile`, which is other work of its own, once they have begun."""
    token = _grant.set(_Grant(os.getpid(), cores or available_cores(), meanwhile))
    try:
        yield
    finally:
        _grant.reset(token)


def spare_cores() -> int:
    """There are none in a pool's worker, and none where forking is not safe."""
    grant = _grant.get()
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return grant.cores - 1 if can_fork and grant.process == os.getpid() else 0


def do_other_work() -> None:
    """Call this when helpers have begun, and there is nothing to do with their results yet."""
    grant = _grant.get()
    if grant.meanwhile:
        # An error is met again in its turn, as on one core.
        with using_cores(grant.cores), suppress(Exception):
            grant.meanwhile()


def beside_other_work(work: Callable[[], Value]) -> Value:
    """If this process has other work and a core to spare, a helper does `work` meanwhile."""
    grant = _grant.get()
    if grant.meanwhile and spare_cores():

        def with_all_cores(part: int) -> Value:
            with using_cores(grant.cores):
                return work()

        with SharedWork(with_all_cores, 1) as helper, suppress(CannotShare):
            helper.start(1)
            do_other_work()
            return next(iter(helper))
    return work()


class SharedWork(ExitStack, Generic[Value]):
    """The values of `work(0)`, `work(1)` and so on, in order. Whichever process is free takes the next part."""

    def __init__(self, work: Callable[[int], Value], parts: int) -> None:
        super().__init__()
        self._work, self._parts = work, parts
        self._done_here: dict[int, Value] = {}
        self._noticed: dict[int, list[int]] = {}

    def start(self, helpers: int, prepare: Callable[[], object] = tuple) -> None:
        """Each helper calls `prepare` first."""
        try:
            self._tickets, dispenser = os.pipe()
            self.callback(os.close, self._tickets)
            with os.fdopen(dispenser, "wb") as tickets:
                tickets.write(b"".join(map(_TICKET.pack, range(self._parts))))
            self._notices, board = os.pipe()
            self.callback(os.close, self._notices)
            with os.fdopen(board, "wb"):
                for _ in range(helpers):
                    self._fork(board, prepare)
        except OSError as error:
            raise CannotShare from error

    def _fork(self, board: int, prepare: Callable[[], object]) -> None:
        values = os.memfd_create("values")  # In memory, since the document may be confidential.
        self.callback(os.close, values)
        # Ctrl-C waits: Python's hooks around a fork would print it and go on, and the helper must not outlive it.
        mask, helper = signal.pthread_sigmask(signal.SIG_BLOCK, ()), None
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            if helper := os.fork():
                self.callback(_end, helper)
                return
        finally:
            if helper != 0:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            os.close(self._notices)  # So that writing a notice fails once nobody can read it.
            prepare()
            with os.fdopen(values, "wb") as file:
                while (part := self._take_ticket()) is not None:
                    start = file.tell()
                    pickle.dump(self._work(part), file, pickle.HIGHEST_PROTOCOL)
                    file.flush()
                    os.write(board, _NOTICE.pack(part, values, start, file.tell() - start))
        finally:
            os._exit(0)  # Whatever went wrong, a part is then missing.

    def _take_ticket(self) -> int | None:
        ticket = os.read(self._tickets, _TICKET.size)
        return _TICKET.unpack(ticket)[0] if ticket else None

    def _take_notices(self, *, wait: bool) -> None:
        os.set_blocking(self._notices, wait)
        with suppress(BlockingIOError):
            notices = os.read(self._notices, _NOTICE.size * MAX_PARTS)
            if wait and not notices:
                raise CannotShare
            self._noticed |= {part: place for part, *place in _NOTICE.iter_unpack(notices)}

    def __iter__(self) -> Iterator[Value]:
        for part in range(self._parts):
            self._take_notices(wait=False)
            while part not in self._noticed and part not in self._done_here:
                if (taken := self._take_ticket()) is not None:
                    self._done_here[taken] = self._work(taken)
                self._take_notices(wait=taken is None)
            if part in self._done_here:
                yield self._done_here.pop(part)
            else:
                file, offset, size = self._noticed.pop(part)
                yield pickle.loads(os.pread(file, size, offset))


def _end(helper: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(helper, signal.SIGKILL)
        os.waitpid(helper, 0)
