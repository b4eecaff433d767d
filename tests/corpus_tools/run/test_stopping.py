"""Ctrl-C, a kill, a full disk and a closed pipe, on the real command in a process of its own."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.corpora import assert_ended, files_in, pids_in, put, scripted_tagger, tagged_pdf


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen(
        [sys.executable, "-m", "tagcorpus", *arguments], start_new_session=True, **options
    )


def hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job begins deaf to it.


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGKILL"])
def test_stopping_a_run_leaves_no_process_file_or_traceback(corpus, how):
    script = "echo half > {output}; sleep 600 & echo $PPID $$ $! > pids; wait"
    with start(
        "run", "--id", corpus.ferries, "--tagger", f"sh -c '{script}'", preexec_fn=hear_ctrl_c
    ) as process:
        try:
            pids = pids_in(Path("pids"))
        finally:
            os.killpg(process.pid, signal.SIGINT) if how == "Ctrl-C" else process.kill()
        said = process.communicate()
    assert (process.returncode, said) == ((130, ("", "interrupted\n")) if how == "Ctrl-C" else (-9, ("", "")))
    assert_ended(pids)
    assert list(files_in(Path(".work"))) == [".gitignore"]


def test_a_closed_pipe_is_quiet_and_the_report_is_whole(corpus):
    reading, writing = os.pipe()
    os.close(reading)
    arguments = (
        "run",
        "--id",
        corpus.ferries,
        "--tagger",
        scripted_tagger(corpus.root),
        "--report",
        "run.json",
    )
    with start(*arguments, stdout=writing) as process:
        os.close(writing)
        assert (process.communicate()[1], process.returncode) == ("", 141)
    assert json.loads(Path("run.json").read_bytes())["passed"]


@pytest.mark.parametrize("command", ["run", "ingest"])
def test_a_disk_that_takes_no_more_is_one_sentence_and_no_half_file(corpus, command):
    put(corpus.root / "inbox/form/next.pdf", tagged_pdf("Next"))
    before = files_in(corpus.root)
    with start(
        *(("run", "--tagger", "cp {input} {output}") if command == "run" else ("ingest",)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    ) as process:
        out, err = process.communicate()
    assert (process.returncode, out, err.count("\n")) == (
        2,
        "",
        1,
    ) and "cannot be written: File too large" in err
    assert {
        name: data for name, data in files_in(corpus.root).items() if not name.startswith("claims/")
    } == before
    assert set(files_in(Path(".work"))) <= {".gitignore"}
