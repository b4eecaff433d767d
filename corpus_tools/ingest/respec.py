"""Drafting specs again, without ever overwriting someone's work."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Literal

from tagcorpus.corpus_tools.ingest.preparing import Recipe, Submission, draft
from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.store import Store, Stored, StoreError, layout
from tagcorpus.corpus_tools.store.base import DamagedError, sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.spec.protection import is_protected


@dataclass(frozen=True, slots=True)
class Redraft:
    id: str
    status: Literal["updated", "unchanged", "protected", "error"]
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def respec(
    corpus: Corpus,
    ids: Sequence[str] = (),
    types: Sequence[str] = (),
    *,
    strict: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Redraft]:
    chosen = [each.id for each in corpus.documents(ids, types)]
    done = parallel_map(partial(redraft, corpus, strict), chosen, jobs=corpus.jobs(jobs), progress=progress)
    return [
        Redraft(doc_id, "error", each.reason) if isinstance(each, Lost) else each
        for doc_id, each in zip(chosen, done, strict=True)
    ]


def redraft(corpus: Corpus, strict: bool, doc_id: str) -> Redraft:
    store = corpus.store
    try:
        meta = layout.read_meta(store, doc_id)
        notes = store.read(layout.document_key(doc_id, layout.NOTES))
        name = layout.original_name(meta) or f"{doc_id}.pdf"
        submission = Submission(name, layout.type_of(doc_id), notes, Recipe(strict))
        spec = draft(corpus.read_pdf(doc_id, layout.SOURCE, meta), submission, corpus.config.limits).spec
    except TagcorpusError as error:
        if isinstance(error, StoreError) and not isinstance(error, DamagedError):
            raise
        return Redraft(doc_id, "error", str(error))
    return _store_draft(store, doc_id, spec)


def _store_draft(store: Store, doc_id: str, spec: bytes) -> Redraft:
    key = layout.document_key(doc_id, layout.SPEC)
    while True:  # Until no one else writes between our look and our write.
        current = store.get(key)
        if current and current.data == spec:
            return Redraft(doc_id, "unchanged")
        if current and (why := _protection(store, doc_id, current.data)):
            return _store_beside(store, doc_id, spec, why)
        if _record(store, doc_id, current, spec) and _swap(store, key, current, spec):
            return Redraft(doc_id, "updated")


def _protection(store: Store, doc_id: str, current: bytes) -> str | None:
    if is_protected(current):
        return "is reviewed, or does not parse"
    drafts = layout.read_meta(store, doc_id).get("drafts")
    if not isinstance(drafts, list):
        return "may have been edited, for all that meta.json says"
    return None if sha256(current) in drafts else "has been edited"


def _record(store: Store, doc_id: str, current: Stored | None, spec: bytes) -> bool:
    """Note both drafts as ours before the swap, so that a kill leaves neither looking edited."""
    key = layout.document_key(doc_id, layout.META)
    stored = store.get(key)
    if stored is None:
        raise StoreError(f"{store.describe(key)}: is missing")
    meta = layout.parse_versioned(stored.data, store.describe(key))
    meta["drafts"] = [*([sha256(current.data)] if current else []), sha256(spec)]
    return store.replace(key, layout.json_bytes(meta), stored.version)


def _store_beside(store: Store, doc_id: str, spec: bytes, why: str) -> Redraft:
    key = layout.document_key(doc_id, layout.GENERATED_SPEC)
    while True:
        current = store.get(key)
        if current and is_protected(current.data):
            return Redraft(doc_id, "error", f"{layout.SPEC} and {layout.GENERATED_SPEC} are both protected")
        if (current and current.data == spec) or _swap(store, key, current, spec):
            return Redraft(
                doc_id, "protected", f"{layout.SPEC} {why}; the draft is in {layout.GENERATED_SPEC}"
            )


def _swap(store: Store, key: str, current: Stored | None, data: bytes) -> bool:
    return store.replace(key, data, current.version) if current else store.create(key, data)
