"""A claim on a source's hash, held from the first write of a document until its last.

Whoever finds a claim finishes the document as the claim describes it. So two ingests of the same bytes,
even under two types, write the same files to the same folder, and neither has to wait for the other.
"""

import base64
from dataclasses import asdict

from tagcorpus.corpus_tools.ingest.preparing import Recipe, Submission
from tagcorpus.corpus_tools.store import Store, StoreError, layout


def claim(store: Store, digest: str, submission: Submission) -> Submission | None:
    """The submission that holds the claim, ours or another's. None if the other has just finished."""
    key = _key(digest)
    if store.create(key, _encoded(submission)):
        return submission
    held = store.read(key)
    return None if held is None else _decoded(held, store.describe(key))


def release(store: Store, digest: str) -> None:
    if store.read(_key(digest)) is not None:
        store.delete(_key(digest))


def _key(digest: str) -> str:
    return f"{layout.CLAIMS}{digest}.json"


def _encoded(submission: Submission) -> bytes:
    notes = None if submission.notes is None else base64.b64encode(submission.notes).decode()
    return layout.json_bytes({"format_version": layout.FORMAT_VERSION, **asdict(submission), "notes": notes})


def _decoded(data: bytes, name: str) -> Submission:
    value = layout.parse_versioned(data, name)
    try:
        notes = None if value["notes"] is None else base64.b64decode(value["notes"])
        return Submission(value["name"], value["type"], notes, Recipe(**value["recipe"]))
    except (KeyError, TypeError, ValueError) as error:
        raise StoreError(f"{name}: is not a claim; delete it and ingest again") from error
