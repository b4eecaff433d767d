import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, ingested, review, warm_up
from tagcorpus.engine.spec.load import load_spec


@pytest.fixture
def folder(tmp_path, monkeypatch):
    root = enter_project(tmp_path, monkeypatch) / "corpus"
    warm_up()
    return root / "docs" / ingested(root, {"report": ["Ferries"]})["Ferries"]


def respec(*arguments):
    return tagcorpus("respec", "--format", "json", *arguments).json("respec")["docs"][0]["status"]


def test_an_untouched_draft_is_replaced_again_and_again(folder):
    first = files_in(folder)
    assert respec() == "unchanged" and files_in(folder) == first
    assert respec("--strict", "--id", folder.name) == "updated"
    assert "flow" in load_spec(folder / "spec.yaml").data
    assert respec() == "updated"
    assert files_in(folder).keys() == first.keys() and files_in(folder)["spec.yaml"] == first["spec.yaml"]


@pytest.mark.parametrize(
    "change",
    [
        review,
        lambda spec: review(spec, at="null"),
        lambda spec: review(spec, by="null"),
        lambda spec: spec.write_bytes(spec.read_bytes() + b"# Checked page 1 so far.\n"),
        lambda spec: spec.write_bytes(b"outline: [\n"),
        lambda spec: spec.with_name("meta.json").write_text('{"filename": "old.pdf", "size": 3}'),
    ],
    ids=["reviewed", "no date", "no reviewer", "edited", "broken", "made by another tool"],
)
def test_someones_work_stays_and_the_draft_goes_beside_it(folder, change):
    change(folder / "spec.yaml")
    before = files_in(folder)
    assert respec("--strict") == "protected"
    after = files_in(folder)
    assert b"flow:" in after.pop("spec.generated.yaml")
    assert after == before


def test_a_reviewed_generated_spec_is_protected_too(folder):
    review(folder / "spec.yaml")
    respec()
    review(folder / "spec.generated.yaml")
    before = files_in(folder)
    assert respec("--strict") == "error" and files_in(folder) == before


def test_a_missing_spec_is_drafted_with_the_notes_source(folder):
    (folder / "spec.yaml").unlink()
    (folder / "notes.txt").write_text("source: synthetic")
    assert respec() == "updated" and load_spec(folder / "spec.yaml").data["source"] == "synthetic"


def test_a_newer_format_and_an_unknown_id_are_clear_errors(folder):
    (folder / "meta.json").write_text('{"format_version": 2}')
    newer, unknown = tagcorpus("respec"), tagcorpus("respec", "--id", folder.name[:-1])
    assert newer.code == 1 and "needs a newer tagcorpus" in newer.out
    assert unknown.code == 2 and f"did you mean {folder.name}" in unknown.err
