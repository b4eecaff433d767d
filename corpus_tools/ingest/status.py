"""What in a corpus still needs someone."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from tagcorpus.corpus_tools.ingest.candidates import inbox_candidates, stem
from tagcorpus.corpus_tools.ingest.rejection import REASON_SUFFIX
from tagcorpus.corpus_tools.recording import recording_state
from tagcorpus.corpus_tools.store import Store, layout
from tagcorpus.corpus_tools.store.base import DamagedError, is_safe_key
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.reviews import review_of

# The time goes in waiting for the store; boto3 keeps ten connections.
_READERS = 8


def corpus_status(corpus: Corpus) -> dict[str, Any]:
    """As in `status.schema.json`."""
    store = corpus.store
    folders = layout.list_folders(store)
    pool = ThreadPoolExecutor(_READERS)
    try:
        docs = list(pool.map(partial(_document, corpus), [each for each in folders if each.complete]))
    finally:
        pool.shutdown(cancel_futures=True)
    return {
        "store": store.location,
        "waiting": [
            {"key": each.place, "problem": each.problem} for each in inbox_candidates(store, corpus.config)
        ],
        "rejected": _rejected(store),
        "unfinished": [each.id for each in folders if not each.complete],
        "unreviewed": [each["id"] for each in docs if not each["reviewed"]],
        "unrecorded": [each["id"] for each in docs if each["recording"] != "recorded"],
        "docs": docs,
    }


def _rejected(store: Store) -> list[dict[str, Any]]:
    keys = [each.key for each in store.entries(layout.REJECTED) if is_safe_key(each.key)]
    return [
        {
            "key": key,
            "reason": (store.read(stem(key) + REASON_SUFFIX) or b"").decode(errors="replace").strip(),
        }
        for key in keys
        if key.lower().endswith(".pdf")
    ]


def _document(corpus: Corpus, listed: layout.Listed) -> dict[str, Any]:
    store = corpus.store
    problems = [
        f"{name} is missing"
        for name in (layout.SOURCE, layout.INPUT, layout.SPEC)
        if name not in listed.files
    ]
    try:
        name = layout.original_name(layout.read_meta(store, listed.id))
    except DamagedError as error:
        name = None
        problems.append(str(error))
    spec = store.read(layout.document_key(listed.id, layout.SPEC))
    review = review_of(spec or b"", corpus.config.limits)
    if spec is not None and review.problem:
        problems.append(review.problem)
    return {
        "id": listed.id,
        "type": listed.type,
        "name": name,
        "reviewed": review.reviewed,
        "newer_draft": layout.GENERATED_SPEC in listed.files,
        "recording": recording_state(store, listed.id) if layout.RECORDINGS in listed.files else "unrecorded",
        "problems": problems,
    }
