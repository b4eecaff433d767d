from pathlib import Path

import pytest

from support.corpora import assert_ended, pids_in
from tagcorpus.corpus_tools.taggers.process import fill_command, last_words, run_process, split_command
from tagcorpus.engine.errors import TagcorpusError


def test_a_path_stays_one_word_and_no_shell_sees_it(tmp_path):
    odd = Path("a b; touch made $(touch made) {output}")
    words = fill_command(
        split_command("printf '[%s]' --in={input} {output} {} > x"), input=odd, output=Path("o")
    )
    assert run_process(words, timeout=60, cwd=tmp_path).log == f"[--in={odd}][o][{{}}][>][x]"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["", "tool 'unclosed"])
def test_a_command_that_is_not_words_is_refused(command):
    with pytest.raises(TagcorpusError, match="the command"):
        split_command(command)


@pytest.mark.parametrize(
    ("words", "failure"),
    [
        (["true"], None),
        (["cat"], None),
        (["sh", "-c", "exit 3"], "exited with code 3"),
        (["sh", "-c", "kill -s KILL $$"], "was killed by SIGKILL"),
        (["./absent"], "could not be started: ./absent: No such file or directory"),
    ],
)
def test_how_a_program_ended_is_said_plainly(words, failure):
    assert run_process(words, timeout=60).failure == failure


@pytest.mark.parametrize(
    ("ending", "timeout", "failure"), [("wait", 1.5, "timed out after 1.5 s"), ("exit", 60, None)]
)
def test_no_child_outlives_the_program(tmp_path, ending, timeout, failure):
    script = f"trap '' TERM; sleep 600 & echo $$ $! > pids; {ending}"
    assert run_process(["sh", "-c", script], timeout=timeout, cwd=tmp_path).failure == failure
    assert_ended(pids_in(tmp_path / "pids"))


@pytest.mark.parametrize("ending", ["sleep 600", "exit"])
def test_no_descendant_escapes_by_a_group_or_session_of_its_own(tmp_path, ending):
    (tmp_path / "stay.sh").write_text("echo $$ > $1; exec sleep 600")
    script = (
        "timeout 600 sh stay.sh grouped & (setsid sh stay.sh orphaned &); "
        "sh -c 'env -i setsid sh stay.sh unmarked; :' & "
        f"until [ -s grouped -a -s orphaned -a -s unmarked ]; do sleep 0.05; done; {ending}"
    )
    run_process(["sh", "-c", script], timeout=2, cwd=tmp_path)
    assert_ended([pid for name in ("grouped", "orphaned", "unmarked") for pid in pids_in(tmp_path / name)])


def test_endless_output_goes_to_no_file():
    finished = run_process(["sh", "-c", "[ -f /dev/stdout ] && exit 9; yes"], timeout=0.5)
    assert finished.timed_out and set(finished.log.split()) == {"y"} and len(finished.log) < 300_000


def test_only_the_end_of_a_long_log_is_kept():
    log = run_process(["sh", "-c", r"head -c 3000000 /dev/zero; printf '\n\377 end' >&2"], timeout=60).log
    assert len(log) < 300_000 and log.endswith("\ufffd end")


def test_the_last_words_skip_a_stack_trace():
    assert (
        last_words("starting\njava.io.IOException: no font\n\tat A.b(A.java:1)\n\n")
        == "java.io.IOException: no font"
    )
