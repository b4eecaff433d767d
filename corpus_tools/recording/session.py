"""Record and replay for the time that one document's tagger runs."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tagcorpus.corpus_tools.recording.credentials import Secrets
from tagcorpus.corpus_tools.recording.environment import runner_region, with_proxy, with_wrapping
from tagcorpus.corpus_tools.recording.ledgers import KEY_VARIABLE
from tagcorpus.corpus_tools.recording.plan import Plan, Usage
from tagcorpus.corpus_tools.recording.proxy import Proxy
from tagcorpus.corpus_tools.recording.recorder import Recorder
from tagcorpus.corpus_tools.recording.server import Server
from tagcorpus.corpus_tools.recording.upstream import Upstream
from tagcorpus.corpus_tools.store import Store
from tagcorpus.corpus_tools.store.layout import INPUT, document_key

GRACE_SECONDS = 10.0


class Session:
    def __init__(self, plan: Plan, store: Store, doc_id: str) -> None:
        self.usage = Usage()
        """Filled in when the session closes."""
        self._settings = plan.settings
        self._token = os.urandom(16).hex().upper()
        self._secrets = Secrets()
        self._secrets.add_variables(os.environ)
        self._secrets.add(self._token)
        profile = plan.settings.get("aws_profile")
        self._region = runner_region(profile, from_files=plan.mode == "record")
        self._recorder = Recorder(plan, store, doc_id, self._secrets)
        self._proxy = Proxy(
            self._recorder,
            Upstream(profile, self._secrets),
            self._token,
            self._region,
            lambda: store.read(document_key(doc_id, INPUT)),
        )
        self._server = Server(self._proxy.serve)

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The tagger's complete environment."""
        self._secrets.add_variables(variables)
        address = f"http://127.0.0.1:{self._server.port}/{self._token}"
        made = dict(variables)
        if made.get(KEY_VARIABLE) == os.environ.get(KEY_VARIABLE):
            # The ledger's key is the runner's. A tagger that kept its own books would count spend twice.
            made.pop(KEY_VARIABLE, None)
        if self._settings.get("proxy", True):
            made = with_proxy(made, address, self._token, self._region)
        if targets := self._settings.get("wrap"):
            made = with_wrapping(made, address, targets)
        return made

    def scrub(self, text: str) -> str:
        return self._secrets.scrub(text)

    def close(self, grace: float) -> None:
        try:
            self._recorder.wait(grace)
        finally:
            self._proxy.textract.abandoned.set()
            self._server.stop()
            for target in self._settings.get("wrap", ()):
                if target not in self._proxy.functions.installed:
                    self._recorder.warn(
                        f"{target} is named in wrap, and the tagger never imported it; if misspelt, it ran live"
                    )
            self.usage = self._recorder.close()


@contextmanager
def open_document(plan: Plan, store: Store, doc_id: str) -> Iterator[Session]:
    """Leaving the block, by any way, ledgers what was spent and then uploads what was recorded."""
    session = Session(plan, store, doc_id)
    grace = 0.0
    try:
        yield session
        grace = GRACE_SECONDS
    finally:
        session.close(grace)
