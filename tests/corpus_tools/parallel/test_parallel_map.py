import errno
import multiprocessing.synchronize
import os
import signal
import time

import pytest

from support.corpora import eventually
from tagcorpus.corpus_tools.parallel import Lost, parallel_map
from tagcorpus.engine.errors import InputError, OutputError


def square_or_die(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    if number == 5:
        os._exit(7)
    return number * number


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_worker_that_dies_costs_only_its_item(jobs):
    seen = []
    values = parallel_map(square_or_die, range(8), jobs=jobs, progress=lambda *counts: seen.append(counts))
    killed, exited = (
        Lost("the worker process was killed by SIGKILL"),
        Lost("the worker process exited with code 7"),
    )
    assert values == [0, 1, 4, killed, 16, exited, 36, 49]
    assert seen == [(done, 8) for done in range(9)]


def meet(mine):
    mine.touch()
    eventually(lambda: len(list(mine.parent.iterdir())) >= 2, "a second worker starts")
    return os.getpid()


def test_two_jobs_are_two_processes_at_once(tmp_path):
    pids = parallel_map(meet, [tmp_path / str(number) for number in range(6)], jobs=2)
    assert len(set(pids)) == 2 and os.getpid() not in pids


def fail_or_linger(path):
    if path.name == "fails":
        eventually(path.with_name("lingers").exists, "the other item starts")
        raise InputError("bad.pdf: is not a PDF")
    try:
        path.touch()
        time.sleep(600)
    finally:
        path.unlink()


def test_an_exception_arrives_whole_after_the_other_workers_have_tidied_up(tmp_path):
    before = set(multiprocessing.active_children())
    with pytest.raises(InputError) as raised:
        parallel_map(fail_or_linger, [tmp_path / "lingers", tmp_path / "fails", tmp_path / "unbegun"], jobs=2)
    assert str(raised.value) == "bad.pdf: is not a PDF"
    assert list(tmp_path.iterdir()) == []
    assert set(multiprocessing.active_children()) <= before


def test_no_items_need_no_worker():
    assert parallel_map(abs, []) == []


def test_a_system_without_shared_memory_is_named(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(multiprocessing.synchronize.SemLock, "__init__", refuse)
    with pytest.raises(OutputError, match="/dev/shm"):
        parallel_map(abs, [1])
