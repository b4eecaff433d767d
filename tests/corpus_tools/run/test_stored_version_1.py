"""A store, its specs and baseline, and run reports, all as the first release wrote them."""

import json
import shutil
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, put, scripted_tagger
from support.environment import ROOT

CHECKLIST, FORMULAS = "checklist-d7374de933", "formula-handout-cfd03379ce"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """The baseline has examples/wrong/checklist.pdf, which fails `list-2` and `flow`, and the formulas' source."""
    shutil.copytree(Path(__file__).with_name("stored_version_1"), tmp_path, dirs_exist_ok=True)
    enter_project(tmp_path, monkeypatch)


def run(*arguments, **actions):
    tagger = scripted_tagger(Path("corpus").absolute(), **actions)
    outcome = tagcorpus("run", "--tagger", tagger, "--jobs", 1, "--format", "json", *arguments)
    return outcome.code, outcome.json("run-report")


def wrong(name):
    """With other bytes than the baseline saw, so that only the results can be compared."""
    return f'cp "{ROOT}/examples/wrong/{name}.pdf" "$2"; echo >> "$2"'


def test_the_store_opens_and_its_specs_pass_on_their_sources():
    assert tagcorpus("status").code == 0
    code, report = run("--baseline", "store")
    assert (code, report["comparison"]["fixed"], report["quality"]) == (0, [CHECKLIST], 1)


@pytest.mark.parametrize("gate", ["faults", "quality"])
def test_its_baseline_gates_by_assertion(gate):
    arguments = ("--baseline", "store", "--gate", gate)
    code, report = run(*arguments, **{CHECKLIST: wrong("checklist")})
    assert code == 0 and "only by assertion" in report["comparison"]["notes"][0]
    code, report = run(*arguments, **{CHECKLIST: 'cp "$1" "$2"', FORMULAS: wrong("formulas")})
    kinds = {each["id"]: each["kind"] for each in report["comparison"]["regressions"]}
    assert (code, kinds) == (1, {CHECKLIST: "faults", FORMULAS: "failed", None: "rate"})


def test_an_output_that_it_left_in_the_work_folder_is_scored_again():
    put(
        Path(".work/outputs", FORMULAS, "output.pdf"),
        Path("corpus/docs", FORMULAS, "source.pdf").read_bytes(),
    )
    _, report = run("--baseline", "store", **{FORMULAS: wrong("formulas")})
    change = report["comparison"]["documents"][1]
    assert (change["id"], change["level"], change["rescored"]) == (FORMULAS, "subjects", True)


def test_accepting_a_newer_run_keeps_the_old_baseline():
    old = Path("corpus/baseline.json").read_bytes()
    run("--report", "new.json")
    assert tagcorpus("report", "new.json", "--accept").code == 0
    assert Path("corpus/baselines", json.loads(old)["id"] + ".json").read_bytes() == old


def holds(new, old):
    if isinstance(old, dict):
        return all(key == "format_version" or holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["compared.json", "redacted.json", "corpus/baseline.json"])
def test_its_reports_open_whole_in_every_format(name):
    assert holds(
        tagcorpus("report", name, "--format", "json").json("run-report"), json.loads(Path(name).read_text())
    )
    for output_format in ("text", "csv", "html", "junit", "sarif", "markdown", "github"):
        outcome = tagcorpus("report", name, "--format", output_format)
        assert (outcome.code, outcome.err) == (1, "")
        assert ("list-2" if "baseline" in name else "table-1") in outcome.out
