import shutil
import subprocess
import sys
import textwrap

import pytest

from support.environment import ROOT
from support.inner_pytest import run_pytest
from support.manual import examples
from tagcorpus.engine.spec.load import load_spec

RIGHT, WRONG = ROOT / "examples/documents/newsletter.pdf", ROOT / "examples/wrong/newsletter.pdf"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for folder in ("examples/documents", "examples/wrong"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(RIGHT, tmp_path / "out.pdf")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(call, *flags, **outcomes):
    return run_pytest(f"def test_tags(assert_tags):\n    {call}\n", *flags, **outcomes)


def test_the_example_in_the_manual():
    code = examples("python", page="docs/pytest.md")[0].code
    missing = (
        "specs/test_it/test_against_its_own_spec.yaml: no such spec; draft it with pytest --tagcorpus-update"
    )
    assert missing in run_pytest(code, passed=3, failed=1)
    run_pytest(code, "--tagcorpus-update", passed=4)
    run_pytest(code, passed=4)


def test_a_failure_reads_as_the_manual_shows():
    output = run(
        'assert_tags("examples/wrong/newsletter.pdf", "examples/documents/newsletter.yaml")', failed=1
    )
    for line in examples("text", page="docs/pytest.md")[0].code.splitlines():
        assert line[1:].strip() in output
    assert "_assert_tags.py" not in output


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('assert_tags(open("out.pdf", "rb").read(), "exists H1", "no L")', "✗ no L: 2 match `L`"),
        ('assert_tags("out.pdf", "no Tabel")', "did you mean `Table`?"),
        ('assert_tags("out.pdf", {"spec_version": 1, "outlin": {}})', "did you mean `outline`?"),
        ('assert_tags(b"words", "exists H1")', "is not a PDF"),
        ('assert_tags("out.pdf", "a.yaml", "exists H1")', "a.yaml: no such spec"),
        ('assert_tags("out.pdf", ["exists H1"])', "takes specs and assertions, not list"),
        ('assert_tags("out.pdf", "tagcorpus:recomended")', "did you mean `tagcorpus:recommended`?"),
        ('assert_tags("examples/wrong/form.pdf", "tagcorpus:recommended")', "inspect.field_missing"),
        ('assert_tags("out.pdf", "exists H2[text==${name}]", data={"name": "No ] such"})', '"No ] such"'),
    ],
)
def test_failures(call, words):
    assert words in run(call, failed=1)


def test_several_specs_and_assertions_with_data(project):
    (project / "house.yaml").write_text("spec_version: 1\nassert: [{that: no L, advisory: true}]\n")
    (project / "own.yaml").write_text("spec_version: 1\nvars: {n: null}\nassert:\n  - count(L) == ${n}\n")
    call = 'assert_tags("out.pdf", "tagcorpus:recommended", "house.yaml", "own.yaml", "exists H1", data={"n": %d})'
    run(call % 2, passed=1)
    output = run(call % 3, "--tagcorpus-update", failed=1)
    assert "own.yaml:4" in output
    assert "expected exactly 3" in output


def test_update_drafts_refreshes_and_spares_a_review(project):
    call, path = 'assert_tags("out.pdf", "news.yaml")', project / "news.yaml"
    assert "drafted news.yaml" in run(call, "--tagcorpus-update", passed=1)
    assert "no spec changed" in run(call, "--tagcorpus-update", passed=1)
    path.write_text(path.read_text().replace("source: null", "source: synthetic") + "assert: [exists H1]\n")

    shutil.copy(WRONG, project / "out.pdf")
    run(call, failed=1)
    assert "refreshed news.yaml" in run(call, "--tagcorpus-update", passed=1)
    refreshed = load_spec(path).data
    assert {"H2": "Winter timetable"} not in refreshed["outline"]["exact"]
    assert (refreshed["source"], refreshed["assert"]) == ("synthetic", ["exists H1"])

    reviewed = path.read_text().replace("by: null", "by: qa").replace("at: null", "at: 2024-03-01")
    path.write_text(reviewed)
    shutil.copy(RIGHT, project / "out.pdf")
    assert "kept news.yaml" in run(call, "--tagcorpus-update", failed=1)
    assert path.read_text() == reviewed


def test_update_never_replaces_what_a_person_wrote(project):
    call, path = 'assert_tags("out.pdf", "news.yaml")', project / "news.yaml"
    path.write_text(by_hand := "# House rules.\nspec_version: 1\noutline: {max_h1: 0}\n")
    assert "kept news.yaml" in run(call, "--tagcorpus-update", failed=1)
    assert path.read_text() == by_hand


def test_one_spec_is_drafted_once_a_run():
    calls = 'assert_tags("out.pdf", "news.yaml"); assert_tags("examples/wrong/newsletter.pdf", "news.yaml")'
    assert "Winter timetable" in run(calls, "--tagcorpus-update", failed=1)


def test_each_parameter_and_call_has_its_own_spec(project):
    code = """
        import pytest

        @pytest.mark.parametrize("name", ["a", "../a", "./../a"])
        def test_tags(assert_tags, name):
            assert_tags("out.pdf")
            assert_tags("out.pdf", strict=True)
        """
    run_pytest(textwrap.dedent(code), "--tagcorpus-update", passed=3)
    folder = project / "specs/test_it"
    assert len(list(folder.iterdir())) == 6
    assert "flow" not in load_spec(folder / "test_tags.a.yaml").data
    assert "flow" in load_spec(folder / "test_tags.a+2.yaml").data


def test_a_run_that_does_not_use_it_imports_nothing_else():
    program = "import sys, pytest; a = {*sys.modules}\nimport tagcorpus.pytest_plugin\n"
    program += "print(sorted({*sys.modules} - a))"
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.strip() == "['tagcorpus', 'tagcorpus.pytest_plugin']"
