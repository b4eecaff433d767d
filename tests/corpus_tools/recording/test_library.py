import hashlib
import json
import shutil
import subprocess
import sys

import pytest
from jsonschema import validate

from support.recording_rig import DOC
from tagcorpus.corpus_tools.recording import library, recording_state
from tagcorpus.schemas import load_schema


@pytest.fixture
def recorded(rig):
    with rig.document("record") as view:
        view.converse()
    return rig.calls()[0]


def test_what_is_stored_has_its_schema(rig, recorded):
    validate(json.loads(recorded.read_text()), load_schema("recording-call"))
    validate(json.loads((rig.recordings / "manifest.json").read_text()), load_schema("recording-manifest"))
    validate(rig.ledger()[0], load_schema("ledger-entry"))
    assert recording_state(rig.store, DOC) == "recorded"


def test_a_key_never_changes(recorded):
    """Every store would need a new recording if it did."""
    image = hashlib.sha256(b"iVBORyBvbmU=").hexdigest()
    canonical = (
        '{"model":"global.anthropic.claude-sonnet-4-5-20250929-v1:0","operation":"Converse","request":'
        '{"inferenceConfig":{"maxTokens":200,"temperature":0},"messages":[{"content":[{"text":"Tag this page."},'
        '{"image":{"format":"png","source":{"bytes":{"$sha256":"image:' + image + '"}}}}],"role":"user"}],'
        '"system":[{"text":"You tag PDFs."}],"toolConfig":{"tools":[{"toolSpec":{"inputSchema":{"json":'
        '{"type":"object"}},"name":"tags"}}]}},"service":"bedrock"}'
    )
    assert recorded.stem == hashlib.sha256(canonical.encode()).hexdigest()


@pytest.mark.parametrize("mode", ["replay", "record"])
@pytest.mark.parametrize(
    "damage", [lambda data: data.replace(b"answer 1", b"answer 7"), lambda data: data[:-40], lambda data: b""]
)
def test_a_corrupt_recording_is_an_error_and_is_not_paid_for_again(rig, recorded, damage, mode):
    recorded.write_bytes(damage(recorded.read_bytes()))
    with rig.document(mode) as view:
        assert isinstance(view.attempt(), Exception)
    assert view.usage.errors == (f"{recorded}: the recording is corrupt; delete it and record again",)
    assert len(rig.services.seen) == 1


def test_another_calls_recording_is_not_an_answer(rig, recorded):
    with rig.document("record") as view:
        view.converse("another")
    shutil.copy(next(file for file in rig.calls() if file != recorded), recorded)
    with rig.document("replay") as view:
        view.attempt()
    assert "is corrupt" in view.usage.errors[0]


def test_a_manifest_whose_fingerprints_are_mixed_up_gives_no_wrong_answer(rig, recorded):
    with rig.document("record") as view:
        view.converse("another")
    file = rig.recordings / "manifest.json"
    manifest = json.loads(file.read_text())
    (one, its_key), (other, others_key) = manifest["fingerprints"].items()
    file.write_text(json.dumps(manifest | {"fingerprints": {one: others_key, other: its_key}}))
    with rig.document("replay") as view:
        assert [view.converse(), view.converse("another")] == ["answer 1", "answer 2"]


def test_a_deleted_recording_is_an_error_until_it_is_recorded_again(rig, recorded):
    recorded.unlink()
    with rig.document("replay") as view:
        view.attempt()
    assert "it is missing" in view.usage.errors[0]
    with rig.document("record") as view:
        assert view.converse() == "answer 2"
    assert recorded.exists()


def test_deleting_the_folder_forces_a_new_recording(rig, recorded):
    shutil.rmtree(rig.recordings)
    assert recording_state(rig.store, DOC) == "unrecorded"
    with rig.document("record") as view:
        assert view.converse() == "answer 2"


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ('{"format": "tagcorpus-recordings", "calls"', "the manifest is corrupt"),
        (
            '{"format": "tagcorpus-recordings", "calls": {"../spec": ""}, "fingerprints": {}}',
            "the manifest is corrupt",
        ),
        ('{"format": "tagcorpus-recordings", "format_version": 2}', "needs a newer tagcorpus"),
    ],
)
def test_a_manifest_that_cannot_be_read_is_an_error_and_is_left_alone(rig, recorded, manifest, said):
    (rig.recordings / "manifest.json").write_text(manifest)
    with rig.document("record") as view:
        view.attempt()
    assert said in view.usage.errors[0]
    assert (recording_state(rig.store, DOC), len(rig.services.seen)) == ("corrupt", 1)
    assert (rig.recordings / "manifest.json").read_text() == manifest


def test_recordings_in_another_format_are_left_alone(rig):
    theirs = b'{"version": 3, "entries": []}'
    rig.store.put(f"docs/{DOC}/recordings/manifest.json", theirs)
    with rig.document("replay") as view:
        view.attempt()
    assert "in another format, and it needs a new recording" in view.usage.errors[0]
    assert recording_state(rig.store, DOC) == "outdated"
    for mode in ("record", "replay"):
        with rig.document(mode) as view:
            assert view.converse() == "answer 1"
    assert (rig.recordings / "manifest.json").read_bytes() == theirs
    assert recording_state(rig.store, DOC) == "recorded"


def test_a_buckets_recordings_are_fetched_ahead_and_give_the_same_answers(rig, recorded, monkeypatch):
    monkeypatch.setattr(library, "FolderStore", type("NotThisStore", (), {}))
    with rig.document("replay") as view:
        assert view.converse() == "answer 1"
    assert (view.usage.replayed_calls, view.usage.unused) == (1, ())


def test_two_runs_that_record_one_document_keep_each_others_calls(rig):
    with rig.document("record") as one, rig.document("record") as other:
        one.converse("one"), other.converse("other")
    with rig.document("replay") as view:
        assert [view.converse("one"), view.converse("other")] == ["answer 1", "answer 2"]
    assert len(rig.ledger()) == 2


def test_a_tagger_that_makes_no_call_writes_nothing_and_loads_no_sdk(rig):
    script = f"""
import sys
from pathlib import Path
from tagcorpus.corpus_tools.recording import open_document, open_run
from tagcorpus.corpus_tools.store import open_store
store, here = open_store("corpus"), Path()
with open_run({{}}, store, mode="record", run_id="r", work_dir=here / "work", base_dir=here) as plan:
    with open_document(plan, store, "{DOC}") as session:
        session.environment({{}})
print(sorted({{"boto3", "botocore", "urllib3", "pikepdf"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=rig.folder, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")
    assert list(rig.folder.rglob("*")) == [rig.root]
