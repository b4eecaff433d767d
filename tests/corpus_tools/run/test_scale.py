"""However the work is spread, the results are the same."""

import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import assert_ended, pids_in, scripted_tagger
from tagcorpus.corpus_tools.parallel import parallel_map
from tagcorpus.corpus_tools.reports.selection import Shard
from tagcorpus.corpus_tools.taggers.process import run_process


def essence(report):
    docs = [{name: value for name, value in doc.items() if name != "seconds"} for doc in report["docs"]]
    return docs, *(report[name] for name in ("passed", "by_type", "drafts_by_type", "selections", "corpus"))


def run(tagger, *arguments):
    return tagcorpus("run", "--tagger", tagger, "--format", "json", *arguments)


@pytest.fixture
def mixed(corpus):
    """A pass, a failure, and a document that kills the process that works on it."""
    return scripted_tagger(corpus.root, **{corpus.buses: 'cp "$1" "$2"', corpus.trams: "kill -s KILL $PPID"})


def test_jobs_and_merged_shards_give_the_same_results(mixed):
    alone = run(mixed, "--jobs", 1).json()
    assert Counter((doc["passed"], doc["error_kind"]) for doc in alone["docs"]) == {
        (True, None): 1,
        (False, None): 1,
        (False, "worker"): 1,
    }
    assert essence(run(mixed, "--jobs", 3).json()) == essence(alone)
    files = [f"{number}.json" for number in range(1, 5)]
    for number, file in enumerate(files, 1):
        outcome = run(mixed, "--shard", f"{number}/4", "--report", file)
        assert (outcome.code == 2) == (not json.loads(Path(file).read_bytes())["docs"])
    merged = tagcorpus("report", *reversed(files), "--format", "json")
    assert merged.code == 1 and essence(merged.json("run-report")) == essence(alone)


@pytest.fixture
def scheduler():
    from distributed import LocalCluster

    options = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_port": 0,
    }
    options |= {"scheduler_kwargs": {"dashboard": False}, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **options) as cluster:
        yield cluster.scheduler_address


def test_stopping_work_on_dask_ends_the_programs_that_had_begun(scheduler, tmp_path):
    def interrupt(done, total):
        if done:
            pids_in(tmp_path / "pids")
            raise KeyboardInterrupt

    commands = [["sh", "-c", "echo $PPID $$ > pids; exec sleep 600"], ["true"]]
    with pytest.raises(KeyboardInterrupt):
        parallel_map(
            partial(run_process, timeout=600, cwd=tmp_path), commands, scheduler=scheduler, progress=interrupt
        )
    assert_ended(pids_in(tmp_path / "pids"))


def test_dask_gives_the_same_results(mixed, scheduler):
    remote = run(mixed, "--scheduler", scheduler)
    assert remote.code == 1, remote.err
    assert essence(remote.json("run-report")) == essence(run(mixed, "--jobs", 1).json())


def test_a_scheduler_that_cannot_be_used_is_one_sentence(corpus, monkeypatch):
    outcome = run("true", "--scheduler", "nonsense://127.0.0.1:1")
    assert outcome.code == 2 and "no Dask scheduler answers" in outcome.err
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "install tagcorpus[dask]" in run("true", "--scheduler", "tcp://127.0.0.1:1").err


def test_shards_are_even_and_fixed_for_ever():
    ids = [f"report-{number:010x}" for number in range(1000)]
    homes = [[number for number in range(1, 5) if Shard(number, 4).holds(each)] for each in ids]
    assert all(len(home) == 1 for home in homes)
    assert all(200 < size < 300 for size in Counter(home[0] for home in homes).values())
    # The SHA-256 of "abc", FIPS 180's example, ends in 0xad, which is 13 modulo 16.
    assert Shard(14, 16).holds("abc")
