"""Documents under review, and a server for them."""

import threading
from contextlib import contextmanager

from support.commands import tagcorpus
from support.corpora import id_of, put, tagged_pdf
from support.environment import ROOT
from tagcorpus.cli.review.server import ReviewServer
from tagcorpus.corpus_tools.config import load_config
from tagcorpus.corpus_tools.review.corpus_storage import CorpusStorage
from tagcorpus.corpus_tools.review.file_storage import FileStorage
from tagcorpus.corpus_tools.review.service import ReviewService
from tagcorpus.corpus_tools.store.corpus import open_corpus
from tagcorpus.engine.limits import DEFAULT_LIMITS

FARES = """\
# Kept by the ticket office.
spec_version: 1
doc: fares.pdf
type: newsletter
source: synthetic
reviewed_by: null
reviewed_at: null
outline:
  exact:
    - {H1: "Ferry"}  # the title
    - {H2: "Fares"}
assert:
  # Bicycles matter.
  - exists P[text="Bicycles go free."]
  - count(H2) == 1
invariants:
  - no_duplicate_text: true
review_flags:
  - {code: paragraph_looks_like_heading, page: 1, message: "a P is bold", corrections: [{text: Bicycles, role: H3}]}
"""
"""A draft of `tagged_pdf("Ferry")`."""


def file_service(folder, pdf=None, spec=FARES, name="fares"):
    """The spec is `<name>.yaml` in the folder."""
    put(folder / f"{name}.pdf", pdf or tagged_pdf("Ferry"))
    if spec is not None:
        put(folder / f"{name}.yaml", spec if isinstance(spec, bytes) else spec.encode())
    return ReviewService(FileStorage(folder / f"{name}.pdf", None, DEFAULT_LIMITS))


def corpus_service(store):
    return ReviewService(CorpusStorage(open_corpus(str(store), None, config=load_config(None))))


def ingest_three(root):
    """Two clean documents, and one that drafts with flags. Gives the ids by name."""
    files = {
        "alpha": tagged_pdf("Alpha"),
        "beta": tagged_pdf("Beta"),
        "newsletter": (ROOT / "examples/wrong/newsletter.pdf").read_bytes(),
    }
    for name, data in files.items():
        put(root / "inbox/newsletter" / f"{name}.pdf", data)
    outcome = tagcorpus("ingest", "--store", root, "--jobs", 1)
    assert outcome.code == 0, outcome
    return {name: id_of("newsletter", data) for name, data in files.items()}


@contextmanager
def serving(service):
    with ReviewServer(service) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
