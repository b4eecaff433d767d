"""Drafting specs again, without ever overwriting someone's work."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.drafting.replacing import depth_beside, is_replaceable, name_beside
from tagcorpus.corpus_tools.drafting.updating import CORRECTIONS, FLAGS, Depth, corrections_of, depth_of
from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.store import Store, Stored, StoreError, layout
from tagcorpus.corpus_tools.store.base import DamagedError, sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.edit.corrections import answer_key
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.spec.load import load_spec_text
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
    store, key = corpus.store, layout.document_key(doc_id, layout.SPEC)
    try:
        meta = layout.read_meta(store, doc_id)
        name = layout.original_name(meta) or f"{doc_id}.pdf"
        source = read_pdf(corpus.read_pdf(doc_id, layout.SOURCE, meta), name, limits=corpus.config.limits)
        while True:  # Until no one else writes between our look and our write.
            current = store.get(key)
            old = current.data if current else b""
            # Drafts from before the checksums are known by their hash in meta.json.
            is_ours = is_replaceable(old) or sha256(old) in (meta.get("drafts") or ())
            least = Depth(strict)
            if not is_ours:
                least = depth_beside(layout.SPEC, partial(_read, store, doc_id), least)
            spec = _draft(corpus, doc_id, source, old, least)
            if spec == old:
                return Redraft(doc_id, "unchanged")
            if not is_ours:
                why = "is reviewed, or does not parse" if is_protected(old) else "has been edited"
                return _store_beside(store, doc_id, spec, why)
            if _swap(store, key, current, spec):
                return Redraft(doc_id, "updated")
    except TagcorpusError as error:
        if isinstance(error, StoreError) and not isinstance(error, DamagedError):
            raise
        return Redraft(doc_id, "error", str(error))


def _draft(corpus: Corpus, doc_id: str, source: Document, old: bytes, least: Depth) -> bytes:
    """At the depth of the spec that is there, and from the source as that one corrects it."""
    store, limits = corpus.store, corpus.config.limits
    try:
        name = store.describe(layout.document_key(doc_id, layout.SPEC))
        spec = load_spec_text(old, name, read=partial(layout.read_extended, store, doc_id), limits=limits)
    except SpecError:
        spec = Spec(())
    depth = depth_of(spec.text, spec.data)
    draft = draft_spec(
        answer_key(source, spec),
        strict=least.strict or depth.strict,
        portable=least.portable or depth.portable,
        doc_type=layout.type_of(doc_id),
        name=source.name,
        source=source_in(store.read(layout.document_key(doc_id, layout.NOTES))),
    )
    if corrections := corrections_of(spec.data):
        data = {key: value for key, value in draft.data.items() if key != FLAGS}
        draft = replace(draft, data={**data, CORRECTIONS: corrections, FLAGS: draft.data[FLAGS]})
    return draft.text.encode()


def _store_beside(store: Store, doc_id: str, spec: bytes, why: str) -> Redraft:
    while True:
        name = name_beside(layout.SPEC, partial(_read, store, doc_id))
        current = store.get(key := layout.document_key(doc_id, name))
        if current and not is_replaceable(current.data, beside=True):
            continue
        if (current and current.data == spec) or _swap(store, key, current, spec):
            return Redraft(doc_id, "protected", f"{layout.SPEC} {why}; the draft is in {name}")


def _read(store: Store, doc_id: str, name: str) -> bytes | None:
    return store.read(layout.document_key(doc_id, name))


def _swap(store: Store, key: str, current: Stored | None, data: bytes) -> bool:
    return store.replace(key, data, current.version) if current else store.create(key, data)
