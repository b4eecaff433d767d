"""A store, paid services on loopback, and a tagger's view of one document's session."""

import json
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import boto3
from botocore.config import Config

from support.paid_services import CREDENTIALS, SONNET, Services
from tagcorpus.corpus_tools.recording import Usage, open_document, open_run
from tagcorpus.corpus_tools.store import open_store

DOC = "report-0123456789"


@cache
def _aws():
    return boto3.Session()


def request(prompt="Tag this page.", image=b"\x89PNG one", **changes):
    content = [{"text": prompt}, {"image": {"format": "png", "source": {"bytes": image}}}]
    return {
        "modelId": SONNET,
        "system": [{"text": "You tag PDFs."}],
        "messages": [{"role": "user", "content": content}],
        "inferenceConfig": {"maxTokens": 200, "temperature": 0},
        "toolConfig": {
            "tools": [{"toolSpec": {"name": "tags", "inputSchema": {"json": {"type": "object"}}}}]
        },
        **changes,
    }


class View:
    """Real SDK clients, made from the variables that a tagger would get."""

    def __init__(self, session, env):
        self.session, self.env = session, env

    def aws(self, service="bedrock-runtime", region="us-east-1", **config):
        return _aws().client(
            service,
            region,
            endpoint_url=self.env[f"AWS_ENDPOINT_URL_{service.upper().replace('-', '_')}"],
            aws_access_key_id=self.env["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=self.env["AWS_SECRET_ACCESS_KEY"],
            config=Config(**{"retries": {"total_max_attempts": 1, "mode": "standard"}, **config}),
        )

    def anthropic(self, **options):
        import anthropic

        address, key = self.env["ANTHROPIC_BASE_URL"], self.env["ANTHROPIC_API_KEY"]
        return anthropic.Anthropic(base_url=address, api_key=key, **options)

    def converse(self, *arguments, **changes):
        reply = self.aws().converse(**request(*arguments, **changes))
        return reply["output"]["message"]["content"][0]["text"]

    def attempt(self, *arguments, **changes):
        """As a tagger that catches everything."""
        try:
            return self.converse(*arguments, **changes)
        except Exception as error:
            return error

    @property
    def usage(self):
        return self.session.usage


class Ran(NamedTuple):
    out: str
    err: str
    usage: Usage


class Rig:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        self.services = Services()
        self.root = folder / "corpus"
        self.root.mkdir()
        self.store = open_store(self.root)
        self.recordings = self.root / "docs" / DOC / "recordings"
        self.notes = ()
        for name in list(os.environ):
            if name.startswith(("AWS_", "ANTHROPIC_", "SUPABASE_", "TAGCORPUS_STORE", "TAGCORPUS_CONFIG")):
                monkeypatch.delenv(name)
        sealed = {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
        sealed |= {"AWS_EC2_METADATA_DISABLED": "true", "AWS_DEFAULT_REGION": "us-east-1"}
        for name, value in {**sealed, **CREDENTIALS, **self.services.variables()}.items():
            monkeypatch.setenv(name, value)

    def go_offline(self):
        self.services.stop()
        for name in CREDENTIALS:
            self._monkeypatch.delenv(name)

    def run(self, mode, budget=None, **settings):
        places = {"work_dir": self.folder / ".work", "base_dir": self.folder}
        return open_run(settings, self.store, mode=mode, budget=budget, run_id="run-1", **places)

    @contextmanager
    def document(self, mode, budget=None, **settings):
        with self.run(mode, budget, **settings) as plan, open_document(plan, self.store, DOC) as session:
            self.notes = plan.notes
            yield View(session, session.environment(os.environ))

    def write(self, name, source):
        (self.folder / name).write_text(textwrap.dedent(source))

    def python(self, mode, source, budget=None, **settings):
        """Run a script as the tagger."""
        self.write("main.py", source)
        with self.document(mode, budget, **settings) as view:
            command = [sys.executable, "-B", "main.py"]
            done = subprocess.run(
                command, env=view.env, cwd=self.folder, capture_output=True, text=True, timeout=120
            )
        return Ran(done.stdout, done.stderr, view.usage)

    def ledger(self):
        entries = (json.loads(file.read_text()) for file in (self.root / "ledger").glob("*.json"))
        return sorted(entries, key=lambda entry: entry["time"])

    def calls(self):
        return sorted(self.root.glob("docs/*/recordings/calls/*.json"))
