import json
import os
import signal
import subprocess
import sys
import uuid

import pytest

from support.paid_services import CALL_COST, LEDGER_KEY, SONNET, Postgrest
from support.recording_rig import DOC, View
from tagcorpus.corpus_tools.recording import open_document
from tagcorpus.engine.errors import UsageError


@pytest.fixture
def postgrest(rig, monkeypatch):
    server = Postgrest()
    monkeypatch.setenv("SUPABASE_URL", server.url)
    monkeypatch.setenv("SUPABASE_SERVICE_ROLE_KEY", LEDGER_KEY)
    yield server
    server.stop()


def test_with_the_ledger_down_nothing_is_uploaded_and_the_spend_is_ledgered_later(rig, postgrest):
    postgrest.down = True
    with rig.document("record", ledger="postgrest") as view:
        view.converse()
    assert "the ledger failed, so no recording was uploaded" in view.usage.errors[0]
    assert list(rig.root.iterdir()) == []
    postgrest.down, asked = False, len(postgrest.headers)
    with rig.document("replay", ledger="postgrest") as view:
        view.attempt()
    assert "replay miss" in view.usage.errors[0]
    assert len(postgrest.headers) == asked
    for notes in [("ledgered $0.0045 for 1 call of an earlier run",), ()]:
        with rig.document("record", ledger="postgrest"):
            assert rig.notes == notes
    assert [(row["cost"], row["estimate"], row["document"]) for row in postgrest.rows] == [
        (CALL_COST, False, DOC)
    ]


def test_nothing_more_is_paid_for_once_the_ledger_has_failed(rig, postgrest):
    postgrest.down, errors = True, []
    for _ in range(2):
        with rig.run("record", ledger="postgrest") as plan:
            for number in range(3):
                with open_document(plan, rig.store, f"report-{number:010}") as session:
                    View(session, session.environment(os.environ)).attempt()
                errors.append(session.usage.errors[0])
    assert len(rig.services.seen) == 1
    assert ["was not sent, since the ledger has failed" in each for each in errors] == [False] + [True] * 5


def test_a_refusal_names_the_missing_grant(rig, postgrest):
    postgrest.handle = lambda asked: asked.reply(403, {"code": "42501", "message": "permission denied"})
    with rig.document("record", ledger="postgrest") as view:
        view.converse()
    assert "GRANT" in view.usage.errors[0]


def test_a_row_whose_reply_was_lost_is_not_inserted_twice(rig, postgrest):
    postgrest.lose_next_reply = True
    with rig.document("record", ledger="supabase") as view:
        view.converse()
    assert (view.usage.errors, len(postgrest.headers), len(postgrest.rows)) == ((), 2, 1)
    assert (postgrest.headers[0]["apikey"], postgrest.headers[0]["authorization"]) == (LEDGER_KEY, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_columns_are_mapped_and_an_env_file_is_read(rig, encoding):
    server = Postgrest("spend", "key", {"key", "model", "usd", "tokens_in", "backend"})
    lines = f"export SUPABASE_URL='{server.url}/'\r\n# the key\r\nSUPABASE_SERVICE_ROLE_KEY = a.b.c # JWT\r\n"
    (rig.folder / ".env").write_bytes(lines.encode(encoding))
    columns = {"id": "key", "cost": "usd", "input_tokens": "tokens_in"}
    columns |= dict.fromkeys(["time", "run", "document", "units", "estimate"], "")
    settings = {"table": "spend", "env_file": ".env", "columns": columns}
    with rig.document("record", postgrest=settings, backend="ci") as view:
        view.converse()
    server.stop()
    (row,) = server.rows
    assert uuid.UUID(row.pop("key"))
    assert row == {"model": SONNET, "usd": CALL_COST, "tokens_in": 1000, "backend": "ci"}
    assert server.headers[0]["authorization"] == "Bearer a.b.c"


def test_a_callable_gets_the_entry_before_anything_is_uploaded_and_despite_a_crash(rig, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    rig.write(
        "books.py",
        f"import os\nseen = []\ndef add(e): seen.append((e['cost'], os.listdir({str(rig.root)!r})))",
    )
    with pytest.raises(KeyboardInterrupt), rig.document("record", ledger="python:books:add") as view:
        view.converse()
        raise KeyboardInterrupt
    assert sys.modules.pop("books").seen == [(CALL_COST, [])]
    assert len(rig.calls()) == 1


@pytest.mark.parametrize(
    ("ledger", "said"), [("postgrest", "SUPABASE_URL"), ("python:absent:add", "cannot be loaded")]
)
def test_a_ledger_that_cannot_work_stops_a_recording_before_it_starts(rig, monkeypatch, ledger, said):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(UsageError, match=said), rig.run("record", ledger=ledger):
        pass


def test_a_journal_that_cannot_be_written_stops_the_call(rig):
    (rig.folder / "file").touch()
    with rig.document("record", journal="file/journal") as view:
        view.attempt()
    assert "the journal cannot be written" in view.usage.errors[0]
    assert rig.services.seen == []


def test_a_live_runs_journal_is_left_to_it_and_a_cut_line_is_ignored(rig):
    with rig.document("record") as view:
        view.converse()
        (journal,) = (rig.folder / ".work/journal").iterdir()
        copy = journal.read_bytes()
        with rig.document("record"):
            assert (rig.notes, rig.ledger()) == ((), [])
    journal.write_bytes(copy + b'{"id": "cut')
    with rig.document("record"):
        assert ([entry["cost"] for entry in rig.ledger()], journal.exists()) == ([CALL_COST], False)


# Forks a recording for each step, and kills it just before or just after that step.
KILLER = f"""
import json, os, signal, sys, urllib.request
from pathlib import Path
import botocore.auth, botocore.httpsession, botocore.session, botocore.utils
from tagcorpus.corpus_tools.recording import budget, journal, open_document, open_run, upstream
from tagcorpus.corpus_tools.store import Store, open_store

def record(folder, step):
    def tick():
        nonlocal step
        step -= 1
        if step < 0:
            os.kill(os.getpid(), signal.SIGKILL)
    def watch(owner, name):
        real = getattr(owner, name)
        setattr(owner, name, lambda *a, **k: (tick(), real(*a, **k), tick())[1])
    watch(journal.Journal, "_append"), watch(upstream.Upstream, "send"), watch(budget.Budget, "settle")
    watch(Store, "create"), watch(Store, "put")
    store = open_store(folder / "corpus")
    with open_run({{}}, store, mode="record", run_id="r", work_dir=folder, base_dir=folder) as plan:
        with open_document(plan, store, "{DOC}") as session:
            url = session.environment({{}})["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] + "/model/{SONNET}/converse"
            body = {{"system": [{{"text": f"<{{folder}}>"}}], "inferenceConfig": {{"maxTokens": 200}}}}
            opener.open(url, json.dumps(body).encode()).read()

opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
for step in range(100):
    folder = Path(f"killed{{step}}")
    codes = []
    for steps in (step, 10**6):
        if not (child := os.fork()):
            record(folder, steps)
            os._exit(0)
        codes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    print(json.dumps(codes), flush=True)
    if codes[0] == 0:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_killed_between_any_two_steps_spend_is_never_lost_and_never_counted_twice(rig):
    done = subprocess.run([sys.executable, "-c", KILLER], cwd=rig.folder, capture_output=True, text=True)
    *killed, whole = map(json.loads, done.stdout.splitlines())
    assert (done.stderr, whole) == ("", [0, 0])
    assert killed == [[-signal.SIGKILL, 0]] * 18
    outcomes = []
    for step in range(len(killed)):
        folder = rig.folder / f"killed{step}"
        sent = sum(f"<killed{step}>".encode() in seen.body for seen in rig.services.seen)
        entries = [json.loads(file.read_text()) for file in folder.glob("corpus/ledger/*.json")]
        assert all(entry["cost"] >= CALL_COST for entry in entries)
        assert len(list(folder.glob("corpus/docs/*/recordings/calls/*.json"))) == 1
        assert list(folder.glob("journal/*.jsonl")) == []
        outcomes.append((sent, len(entries), sum(entry["estimate"] for entry in entries)))
    before_the_journal, journalled_but_not_sent = [(1, 1, 0)] * 3, [(1, 2, 1)] * 2
    sent_but_not_settled, settled_but_not_uploaded = [(2, 2, 1)] * 4, [(2, 2, 0)] * 8
    assert outcomes == [
        *before_the_journal,
        *journalled_but_not_sent,
        *sent_but_not_settled,
        *settled_but_not_uploaded,
        (1, 1, 0),
    ]
