"""Through the real `tagcorpus run`."""

import json
import shlex
import sys
import time

import pikepdf
import pytest

from support.commands import tagcorpus
from support.environment import ROOT
from support.paid_services import CALL_COST, CREDENTIALS, SONNET
from support.pdfs import paragraphs_pdf

# Speaks plain HTTP, as a tagger in any language might, and carries on whatever the answer is.
TAGGER = f"""
import json, os, shutil, sys, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
for page in range(3):
    message = {{"role": "user", "content": [{{"text": f"Confidential page {{page}}"}}]}}
    body = json.dumps({{"messages": [message], "inferenceConfig": {{"maxTokens": 200}}}}).encode()
    try:
        opener.open(os.environ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] + "/model/{SONNET}/converse", body)
    except BaseException:
        pass
print(os.environ)
shutil.copy(sys.argv[1], sys.argv[2])
"""
UNGATED = 2
"""The exit code of a run without an error, whose specs are all drafts."""


@pytest.fixture
def run(rig, monkeypatch):
    monkeypatch.chdir(rig.folder)
    rig.write("tagger.py", TAGGER)
    command = f"{shlex.quote(sys.executable)} -S tagger.py {{input}} {{output}}"
    rig.write("tagcorpus.toml", f"tagger = {json.dumps(command)}")

    def running(*arguments):
        outcome = tagcorpus("run", "--store", rig.root, "--work-dir", ".work", "--format", "json", *arguments)
        return outcome.code, outcome.json("run-report")["docs"]

    return running


def ingest(rig, count):
    files = [rig.folder / f"{number}.pdf" for number in range(count)]
    for file in files:
        file.write_bytes(paragraphs_pdf(f"Document {file.stem}"))
    assert tagcorpus("ingest", *files, "--type", "report", "--jobs", 1).code == 0


def test_the_example_tagger_replays_to_the_same_output_and_leaves_no_credential(rig, run):
    config = ("--config", ROOT / "examples/recording/tagcorpus.toml")
    assert tagcorpus("ingest", ROOT / "examples/documents/newsletter.pdf", "--type", "newsletter").code == 0
    code, (live,) = run(*config, "--mode", "record")
    assert (code, live["error"], live["live_calls"]) == (UNGATED, None, 4)
    assert live["cost"] == pytest.approx(2 * (CALL_COST * 1.1 + 0.0015))
    written = b"".join(file.read_bytes() for file in rig.folder.rglob("*") if file.is_file())
    assert [name for name, value in CREDENTIALS.items() if value.encode() in written] == []
    rig.go_offline()
    code, (replay,) = run(*config)
    assert (code, replay["live_calls"], replay["replayed_calls"], replay["cost"]) == (UNGATED, 0, 4, 0)
    assert replay["output_sha256"] == live["output_sha256"]
    with pikepdf.open(replay["output"]) as pdf:
        alts = [
            str(each.Alt) for each in pdf.objects if isinstance(each, pikepdf.Dictionary) and "/Alt" in each
        ]
        assert (pdf.Root.Lang, alts[0][:6]) == ("en-GB", "answer")


def test_a_swallowed_miss_fails_the_document_and_a_redacted_report_has_no_prompt(rig, run):
    ingest(rig, 1)
    code, (missed,) = run()
    assert (code, missed["error_kind"]) == (1, "recording")
    assert '"Confidential page 0": the document has no recordings' in missed["error"]
    assert "Confidential" not in json.dumps(run("--redact"))
    assert rig.services.seen == []


def test_four_workers_keep_to_one_budget_and_keep_what_they_paid_for(rig, run):
    ingest(rig, 4)
    rig.services.before = lambda _: time.sleep(0.1)
    code, docs = run("--mode", "record", "--budget", 0.03, "--jobs", 4)
    # Each call reserves $0.0063 and costs $0.0045, so after six there is too little left.
    assert (code, len(rig.services.seen), len(rig.ledger()), len(rig.calls())) == (1, 6, 6, 6)
    assert sum(doc["cost"] for doc in docs) == pytest.approx(6 * CALL_COST)
    assert all("budget stop" in doc["error"] for doc in docs if doc["live_calls"] < 3)
    code, docs = run("--mode", "record", "--jobs", 1)
    assert (code, len(rig.services.seen), sum(doc["replayed_calls"] for doc in docs)) == (UNGATED, 12, 6)
    written = b"".join(file.read_bytes() for file in rig.folder.rglob("*") if file.is_file())
    assert b"AWS_SECRET_ACCESS_KEY" in written
    assert [name for name, value in CREDENTIALS.items() if value.encode() in written] == []


def test_a_python_tagger_is_wrapped_by_the_config_alone(rig, run):
    ingest(rig, 1)
    source = """
    import os, shutil
    def look(path): return os.urandom(4).hex()
    def tag(given, output):
        shutil.copy(given, output)
        return {"route": look(given)}
    """
    rig.write("mine.py", source)
    rig.write("tagcorpus.toml", 'tagger = "python:mine:tag"\nwrap = ["mine:look"]\npythonpath = ["."]')
    (_, (missed,)), (_, (live,)), (code, (replay,)) = run(), run("--mode", "record"), run()
    assert "replay miss: mine:look" in missed["error"]
    assert (code, replay["route"], replay["replayed_calls"]) == (UNGATED, live["route"], 1)


def test_recording_on_a_cluster_is_refused(rig, run):
    ingest(rig, 1)
    outcome = tagcorpus("run", "--mode", "record", "--scheduler", rig.services.url.replace("http", "tcp"))
    assert (outcome.code, "cannot be used with --scheduler" in outcome.err) == (2, True)
