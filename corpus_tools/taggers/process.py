"""Running someone else's program: never through a shell, within a time limit, leaving no process behind."""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tagcorpus.corpus_tools.parallel.protocol import describe_exit
from tagcorpus.engine.errors import UsageError

_LOG_BYTES_KEPT = 256 * 1024
_QUOTED_CHARACTERS = 300
# Leads the program's process group, and ends the group when its input closes: even if we are killed outright.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")


@dataclass(frozen=True, slots=True)
class Finished:
    failure: str | None
    """None after exit code 0; else what to say after its name, as in "exited with code 3"."""
    seconds: float
    log: str = ""
    """The end of its standard output and error."""
    timed_out: bool = False


def last_words(log: str) -> str:
    """The line of a log most likely to say what went wrong: the last that is not part of a stack trace."""
    lines = [line for line in log.splitlines() if line.strip()]
    unindented = [line for line in lines if not line[0].isspace()]
    return (unindented or lines or [""])[-1].strip()[:_QUOTED_CHARACTERS]


def split_command(command: str) -> tuple[str, ...]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise UsageError(f"the command cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise UsageError("the command is empty")
    return tuple(words)


def fill_command(words: Sequence[str], **paths: Path) -> list[str]:
    """Replace each `{name}`, in one pass and after splitting, so a path stays one word whatever is in it."""
    return [re.sub(r"\{(\w+)\}", lambda match: str(paths.get(match[1], match[0])), word) for word in words]


def run_process(
    words: Sequence[str], *, timeout: float, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Finished:
    with tempfile.TemporaryFile() as log, _process_group() as group:
        started = time.perf_counter()
        try:
            process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=env, cwd=cwd, process_group=group
            )
        except (OSError, ValueError) as error:
            return Finished(f"could not be started: {words[0]}: {getattr(error, 'strerror', error)}", 0.0)
        timed_out = _wait(process, timeout, lambda: _kill(process, group))
        seconds = time.perf_counter() - started
        if timed_out:
            return Finished(f"timed out after {timeout:g} s", seconds, _tail(log), timed_out=True)
        return Finished(
            describe_exit(process.returncode) if process.returncode else None, seconds, _tail(log)
        )


def _wait(process: "subprocess.Popen[bytes]", timeout: float, kill: Callable[[], None]) -> bool:
    """Whether time ran out. A timer, since `wait(timeout)` polls and would blur the time taken."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        kill()

    timer = threading.Timer(timeout, expire)
    timer.daemon = True
    try:
        timer.start()
        process.wait()
    finally:
        timer.cancel()
        kill()
        process.wait()
    return expired.is_set()


def _kill(process: "subprocess.Popen[bytes]", group: int | None) -> None:
    if group is not None:
        if process.returncode is None:
            _kill_group(process.pid)  # It may have made a group of its own, as `timeout` and `setsid` do.
        _kill_group(group)
    process.kill()


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


@contextmanager
def _process_group() -> Iterator[int | None]:
    if sys.platform == "win32":
        yield None
        return
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        _GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
    ) as guard:
        yield guard.pid


def _tail(log: IO[bytes]) -> str:
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES_KEPT))
    return log.read(_LOG_BYTES_KEPT).decode("utf-8", "replace")
