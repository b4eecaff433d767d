"""Running someone else's program: never through a shell, within a time limit, leaving no process behind."""

import io
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tagcorpus.corpus_tools.parallel.protocol import describe_exit
from tagcorpus.engine.errors import UsageError

_LOG_BYTES_KEPT = 256 * 1024
_QUOTED_CHARACTERS = 300
_SECONDS_FOR_LAST_WORDS = 5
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
    with _process_group() as group:
        family = _Family(group)
        started = time.perf_counter()
        try:
            process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**(os.environ if env is None else env), family.mark: "1"},
                cwd=cwd,
                process_group=group,
            )
        except (OSError, ValueError) as error:
            return Finished(f"could not be started: {words[0]}: {getattr(error, 'strerror', error)}", 0.0)
        tail = bytearray()
        listener = threading.Thread(target=_keep_tail, args=(process.stdout, tail), daemon=True)
        timer = threading.Timer(timeout, family.kill, [process])  # `wait(timeout)` polls, and blurs the time.
        timer.daemon = True
        try:
            listener.start()
            timer.start()
            process.wait()
            seconds = time.perf_counter() - started
        finally:
            timer.cancel()
            family.kill(process)
            process.wait()
    listener.join(_SECONDS_FOR_LAST_WORDS)
    log = bytes(tail).decode("utf-8", "replace")
    if seconds >= timeout:
        return Finished(f"timed out after {timeout:g} s", seconds, log, timed_out=True)
    return Finished(describe_exit(process.returncode) if process.returncode else None, seconds, log)


def _keep_tail(output: io.BufferedReader, tail: bytearray) -> None:
    with output:
        while piece := output.read1():
            tail += piece
            del tail[:-_LOG_BYTES_KEPT]


class _Family:
    """A program's processes: its group, its descendants, and the orphans that inherited its mark."""

    def __init__(self, group: int | None) -> None:
        self.mark = f"TAGCORPUS_PROCESS_{os.urandom(8).hex().upper()}"
        """The name of a variable."""
        self._group, self._began = group, psutil.Process(group).create_time()

    def kill(self, program: "subprocess.Popen[bytes]") -> None:
        # All are stopped first, so that none starts another or loses its parent meanwhile.
        found: set[psutil.Process] = set()
        while more := self._members(program, found) - found:
            found |= more
            for member in more:
                with suppress(psutil.Error):
                    member.suspend()
        for member in found:
            with suppress(psutil.Error):
                member.kill()

    def _members(self, program: "subprocess.Popen[bytes]", found: set[psutil.Process]) -> set[psutil.Process]:
        parents = {each.pid for each in found}
        members = set()
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                each = psutil.Process(pid)
                if each.create_time() >= self._began and (
                    (pid == program.pid and program.returncode is None)
                    or each.ppid() in parents
                    or (self._group not in (None, pid) and os.getpgid(pid) == self._group)
                    or self.mark in each.environ()
                ):
                    members.add(each)
        return members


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
