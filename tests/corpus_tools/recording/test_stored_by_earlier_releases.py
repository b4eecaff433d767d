"""`written_by_0_1` holds what version 0.1 stored for `CALLS`, and the journal of a run whose ledger was down."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from support.environment import ROOT
from support.paid_services import CALL_COST

WRITTEN = Path(__file__).with_name("written_by_0_1")
CALLS = """
import anthropic, boto3, llm
messages = [{"role": "user", "content": [{"text": "Tag this page."}]}]
model = {"modelId": "us.anthropic.claude-sonnet-4-6", "inferenceConfig": {"maxTokens": 200}}
bedrock = boto3.client("bedrock-runtime")
print(bedrock.converse(messages=messages, **model)["output"]["message"]["content"][0]["text"])
print(list(bedrock.converse_stream(messages=messages, **model)["stream"])[1]["contentBlockDelta"]["delta"]["text"])
print(boto3.client("textract").detect_document_text(Document={"Bytes": b"\\x89PNG"})["Blocks"][0]["Text"])
asked = [{"role": "user", "content": "Tag this page."}]
print(anthropic.Anthropic().messages.create(model="claude-sonnet-4-6", max_tokens=200, messages=asked).content[0].text)
print(llm.ask("Tag this page."))
"""


@pytest.fixture
def stored(rig):
    shutil.copytree(WRITTEN, rig.folder, dirs_exist_ok=True)
    (journal,) = (rig.folder / "journal").iterdir()
    journal.write_text(journal.read_text().replace('"STORE"', json.dumps(rig.store.location)))


def test_recordings_replay(rig, stored):
    rig.go_offline()
    rig.write("llm.py", "def ask(prompt): raise SystemExit('called')")
    ran = rig.python("replay", CALLS, wrap=["llm:ask"])
    assert ran.out.splitlines() == ["answer 1", "answer 2", "answer 3", "answer 4", "('wrapped', b'5')"]
    assert (ran.err, ran.usage.errors, ran.usage.warnings, ran.usage.unused) == ("", (), (), ())


def test_a_ledger_stays_valid_and_a_journal_is_added_to_it(rig, stored):
    before = rig.ledger()
    with rig.document("record", journal="journal"):
        assert rig.notes == ("ledgered $0.0045 for 1 call of an earlier run",)
    assert (rig.ledger()[:-1], rig.ledger()[-1]["cost"]) == (before, CALL_COST)
    for entry in rig.ledger():
        jsonschema.validate(entry, json.loads((ROOT / "schemas/ledger-entry.schema.json").read_text()))
