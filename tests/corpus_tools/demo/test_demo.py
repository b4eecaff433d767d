import tempfile

import pytest
from jsonschema import validate

from support.commands import tagcorpus
from support.environment import ROOT
from support.rewriting import facts
from tagcorpus.corpus_tools.demo import tour
from tagcorpus.corpus_tools.demo.examples import EXAMPLES
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.rendering import describe_difference
from tagcorpus.schemas import load_schema

FAULTS = {
    "newsletter": ["Winter timetable", "Island Ferry News, page 1"],
    "fares": ["TH"],
    "checklist": ["after-arriving"],
    "formulas": ["crossing-time", "speed-over-ground", "alt"],
    "form": ["five-fields"],
}


def test_the_demo_names_each_fault_and_touches_nothing_of_the_users(tmp_path, monkeypatch):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    home.mkdir()
    scratch.mkdir()
    (home / "tagcorpus.toml").write_text("not even TOML")
    monkeypatch.chdir(home)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for name in ("TAGCORPUS_STORE", "TAGCORPUS_WORK_DIR", "TAGCORPUS_TAGGER"):
        monkeypatch.setenv(name, str(home / "theirs"))
    outcome = tagcorpus("demo", "--format", "json")
    report = outcome.json("demo")
    assert (outcome.code, outcome.err) == (0, "")
    assert [each.name for each in (*home.iterdir(), *scratch.iterdir())] == ["tagcorpus.toml"]
    for example in report["examples"]:
        assert (example["right"]["passed"], example["wrong"]["passed"]) == (True, False)
        validate(example["wrong"], load_schema("score"))
        said = " ".join(
            f"{each['id']} {each['reason']}" for each in example["wrong"]["results"] if not each["passed"]
        )
        assert [words for words in FAULTS[example["name"]] if words not in said] == []
    validate(report["run"], load_schema("run-report"))
    assert set(report["run"]["drafts_by_type"]) == {example.doc_type for example in EXAMPLES}
    assert {doc["passed"] for doc in report["run"]["docs"]} == {True, False}


def test_what_the_demo_suggests_works_in_the_kept_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tour, "EXAMPLES", EXAMPLES[1:2])
    outcome = tagcorpus("demo", "--keep", tmp_path / "kept")
    assert outcome.code == 0
    monkeypatch.chdir(tmp_path / "kept")
    suggested = [line.split()[1:] for line in outcome.out.splitlines() if line.startswith("  tagcorpus ")]
    assert [tagcorpus(*words).code for words in suggested] == [0, 1, 1, 2]


def test_the_demo_fails_if_a_wrong_version_passes(monkeypatch):
    unchanged = EXAMPLES[2]._replace(change=lambda element, document: [element])
    monkeypatch.setattr(tour, "EXAMPLES", [unchanged])
    assert tagcorpus("demo").code == 1


def test_keep_overwrites_nothing(tmp_path):
    (tmp_path / "fares.yaml").write_text("mine")
    for place in (tmp_path, tmp_path / "fares.yaml"):
        outcome = tagcorpus("demo", "--keep", place)
        assert (outcome.code, "already exists" in outcome.err) == (2, True)
    assert (tmp_path / "fares.yaml").read_text() == "mine"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_the_committed_wrong_version_is_current_and_looks_right(example):
    committed = (ROOT / "examples" / "wrong" / f"{example.name}.pdf").read_bytes()
    assert facts(read_document(committed)) == facts(read_document(example.wrong_version()))
    assert describe_difference(example.read(".pdf"), committed) is None


def test_the_typed_specs_are_clean():
    assert tagcorpus("check", ROOT / "examples" / "documents", "--strict").code == 0
