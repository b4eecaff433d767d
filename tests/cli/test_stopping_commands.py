"""Ctrl-C, a full disk and a closed pipe, for every command. tests/corpus_tools/run has more on `run`."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import click
import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, put, review, scripted_tagger, tagged_pdf, warm_up
from support.environment import ROOT
from tagcorpus.cli import group, main

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")

PRINTING = [
    "walk a.pdf",
    "query a.pdf H1",
    "score a.pdf a.yaml",
    "score a.pdf a.yaml --format html",
    "inspect a.pdf",
    "diff a.pdf a.pdf",
    "diff gold out",
    "spec a.pdf",
    "check a.yaml --format sarif",
    "audit a.pdf --kind heading_demoted",
    "explain",
    "schema",
    "ingest",
    "respec",
    "status",
    "run",
    "report run.json",
    "trend",
    "bench conform cases.json",
]
WRITING = [
    *(f"{each} -o result" for each in PRINTING),
    "strip a.pdf -o result",
    "correct a.pdf a.yaml -o result",
]
ELSEWHERE = {"review", "lsp", "demo"}
"""Two serve until they are stopped; the third is `ingest` and `run`."""


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = enter_project(tmp_path_factory.mktemp("stopping"), patch)
        warm_up()
        put(folder / "a.pdf", tagged_pdf("Ferries"))
        for name in ("gold/a.gold.md", "out/a.md"):
            put(folder / name, b"# Ferries\n")
        for name in ("cases.json", "fixtures"):
            (folder / name).symlink_to(ROOT / "tests/conformance" / name)
        Path("tagcorpus.toml").write_text(f"tagger = '''{scripted_tagger(folder / 'corpus')}'''")
        for command in ("spec a.pdf -o a.yaml", "ingest a.pdf --type flyer"):
            assert tagcorpus(*command.split()).code == 0
        review(next(folder.glob("corpus/docs/*/spec.yaml")))
        for command in ("run --report run.json", "report run.json --accept"):
            assert tagcorpus(*command.split()).code == 0
    return folder


@pytest.fixture
def folder(prepared, tmp_path, monkeypatch):
    copy = enter_project(shutil.copytree(prepared, tmp_path / "project", symlinks=True), monkeypatch)
    (copy / "tmp").mkdir()
    return copy


def forked(command, *, stdout=None, stderr=None, prepare=lambda: None):
    """The entry point in a process of its own, spared the imports. Gives its exit code and its messages.

    It returns only when no process holds the pipe of the messages any more, so no worker is left behind.
    """
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        code = 99
        try:
            os.dup2(stdout or os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(stderr or writing, 2)
            sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
            sys.argv, tempfile.tempdir = ["tagcorpus", *shlex.split(command)], str(Path("tmp").absolute())
            signal.signal(signal.SIGINT, signal.default_int_handler)
            prepare()
            main.main()
        except SystemExit as stop:
            sys.stdout.flush()
            sys.stderr.flush()
            code = stop.code
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(code)
    os.close(writing)
    with os.fdopen(reading) as messages:
        said = messages.read()
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), said


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def litter(folder):
    return [*folder.rglob("*.partial"), *folder.glob("tmp/*"), *folder.glob(".work/scratch/*")]


def test_no_command_is_left_out():
    names = group.tagcorpus.list_commands(click.Context(group.tagcorpus))
    assert {each.split()[0] for each in WRITING} | ELSEWHERE == set(names)


@pytest.mark.parametrize("command", [*PRINTING, "strip a.pdf -o result", "--help"])
def test_output_that_nothing_takes(folder, command, closed_pipe):
    code, said = forked(command, stdout=closed_pipe)
    assert code == 141 and "rror" not in said
    with Path("/dev/full").open("w") as full:
        code, said = forked(command, stdout=full.fileno())
    assert (code, said.splitlines()[-1]) == (2, "error: No space left on device") and not litter(folder)


@pytest.mark.parametrize("command", WRITING)
def test_a_full_disk_leaves_the_earlier_file(folder, command):
    Path("result").write_text("\n")
    before = {name: data for name, data in files_in(folder).items() if "claims/" not in name}
    # A pool's semaphore is a file of 32 bytes, though not on the disk. Two results are shorter than that.
    room = (8, 8) if command.startswith(("query", "inspect")) else (32, 32)
    code, said = forked(command, prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room))
    assert (code, said.count("\n")) == (2, 1) and ": cannot be written: File too large" in said
    assert all(
        files_in(folder)[name] == data for name, data in before.items() if not name.startswith(".work")
    )
    assert not litter(folder)


@pytest.mark.parametrize("command", WRITING)
def test_ctrl_c_just_before_the_result_is_in_place(folder, command):
    def interrupt(event, arguments):
        if event == "os.rename" and Path(arguments[1]).name == "result":
            signal.raise_signal(signal.SIGINT)

    assert forked(command, prepare=lambda: sys.addaudithook(interrupt)) == (130, "interrupted\n")
    assert not Path("result").exists() and not litter(folder)


@pytest.mark.parametrize("wrapped", [False, True])
def test_ctrl_c_during_the_first_imports(folder, wrapped):
    class Interrupting:
        def find_spec(self, *_):
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise (ImportError("initialization failed") if wrapped else error)  # noqa: B904

    def prepare():
        del sys.modules[group.__name__]
        sys.meta_path.insert(0, Interrupting())

    assert forked("walk a.pdf", prepare=prepare) == (130, "interrupted\n")


def test_messages_that_nothing_takes_do_not_change_the_exit_code(folder, closed_pipe):
    assert forked("walk absent.pdf", stderr=closed_pipe) == (2, "")
    assert forked("query a.pdf H1", stdout=closed_pipe, stderr=closed_pipe) == (141, "")


def test_with_no_standard_error_the_output_is_still_the_result_alone(folder):
    with Path("result").open("w") as result:
        forked("query a.pdf H1", stdout=result.fileno(), prepare=lambda: setattr(sys, "stderr", None))
    assert Path("result").read_text() == 'p1  H1  "Ferries"\n'


def test_a_run_whose_report_cannot_be_written_says_where_it_is_kept(folder):
    outcome = tagcorpus("run", "--format", "html", "-o", "gold")
    kept = outcome.err.partition("; the run is kept in ")[2].strip()
    assert outcome.code == 2 and tagcorpus("report", kept).code == 0


def test_too_little_memory_to_tell_an_error_is_no_traceback():
    script = "from tagcorpus.cli import main; main.run = lambda _: bytes(2**62); main.main()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "error: out of memory\n")
