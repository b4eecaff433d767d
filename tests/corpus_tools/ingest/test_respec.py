import json
from hashlib import sha256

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


def test_an_untouched_draft_is_replaced_at_its_own_depth(folder):
    first = files_in(folder)
    assert respec() == "unchanged" and files_in(folder) == first
    assert respec("--strict", "--id", folder.name) == "updated"
    assert respec() == "unchanged"
    assert "flow" in load_spec(folder / "spec.yaml").data and files_in(folder).keys() == first.keys()


def test_a_strict_draft_from_before_the_checksums_is_known_by_its_hash(folder):
    old = b"spec_version: 1\nflow:\n  - {P: Ferries}\nreview_flags: []\n"
    (folder / "spec.yaml").write_bytes(old)
    meta = json.loads((folder / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps({**meta, "drafts": [sha256(old).hexdigest()]}))
    assert respec() == "updated"
    assert {"flow", "document"} <= set(load_spec(folder / "spec.yaml").data)


@pytest.mark.parametrize(
    "change",
    [
        review,
        lambda spec: review(spec, at="null"),
        lambda spec: review(spec, by="null"),
        lambda spec: spec.write_bytes(spec.read_bytes() + b"# Checked page 1 so far.\n"),
        lambda spec: spec.write_bytes(b"outline: [\n"),
        lambda spec: spec.write_text("spec_version: 1\nassert: [exists H1]\n"),
    ],
    ids=["reviewed", "no date", "no reviewer", "edited", "broken", "by hand"],
)
def test_someones_work_stays_and_the_draft_goes_beside_it(folder, change):
    change(folder / "spec.yaml")
    before = files_in(folder)
    assert respec("--strict") == "protected"
    after = files_in(folder)
    assert b"flow:" in after.pop("spec.generated.yaml")
    assert after == before


@pytest.mark.parametrize("change", [review, lambda spec: spec.write_text(spec.read_text() + "# Mine.\n")])
def test_work_in_the_draft_beside_it_stays_too(folder, change):
    review(folder / "spec.yaml")
    respec()
    change(folder / "spec.generated.yaml")
    before = files_in(folder)
    for _ in range(2):
        assert respec("--strict") == "protected"
    after = files_in(folder)
    assert b"flow:" in after.pop("spec.generated-2.yaml") and after == before


def test_corrections_carry_to_a_strict_draft(folder):
    spec, correction = folder / "spec.yaml", {"text": "Bicycles go free.", "role": "H3"}
    spec.write_text(f"{spec.read_text()}corrections: [{json.dumps(correction)}]\n")
    assert respec("--strict") == "protected"
    drafted = load_spec(folder / "spec.generated.yaml").data
    assert drafted["corrections"] == [correction]
    assert {"H3": "Bicycles go free."} in drafted["flow"]


def test_a_missing_spec_is_drafted_with_the_notes_source(folder):
    (folder / "spec.yaml").unlink()
    (folder / "notes.txt").write_text("source: synthetic")
    assert respec() == "updated" and load_spec(folder / "spec.yaml").data["source"] == "synthetic"


def test_a_newer_format_and_an_unknown_id_are_clear_errors(folder):
    (folder / "meta.json").write_text('{"format_version": 2}')
    newer, unknown = tagcorpus("respec"), tagcorpus("respec", "--id", folder.name[:-1])
    assert newer.code == 1 and "needs a newer tagcorpus" in newer.out
    assert unknown.code == 2 and f"did you mean {folder.name}" in unknown.err


def test_a_strict_draft_beside_a_reviewed_spec_stays_strict(folder):
    review(folder / "spec.yaml")
    assert respec("--strict") == respec() == "protected"
    assert "flow" in load_spec(folder / "spec.generated.yaml").data
    assert tagcorpus("spec", folder / "source.pdf", "--update", folder / "spec.yaml").code == 0
    assert "flow" in load_spec(folder / "spec.generated.yaml").data


def test_a_portable_draft_stays_portable(folder):
    spec = folder / "spec.yaml"
    assert tagcorpus("spec", folder / "source.pdf", "--portable", "--force", "-o", spec).code == 0
    assert respec() == "updated"
    assert "pages" not in load_spec(spec).data["document"]
