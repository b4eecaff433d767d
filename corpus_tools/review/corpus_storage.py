"""The documents of a corpus."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

from tagcorpus.corpus_tools.ingest.preparing import Recipe, Submission
from tagcorpus.corpus_tools.ingest.rejection import REASON_SUFFIX, reject
from tagcorpus.corpus_tools.review.storage import QueueEntry, SourceFile, SpecStorage
from tagcorpus.corpus_tools.store import Stored, layout
from tagcorpus.corpus_tools.store.base import DamagedError
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.spec.extending import ReadBase

EDITED_SPEC = "spec.edited.yaml"

# The time goes in waiting for the store; boto3 keeps ten connections.
_READERS = 8


class CorpusStorage(SpecStorage):
    has_queue = True

    def __init__(self, corpus: Corpus, ids: Collection[str] = (), types: Collection[str] = ()) -> None:
        super().__init__(corpus.store, corpus.config.limits)
        self._corpus, self._ids, self._types = corpus, ids, types
        self._known = {each.id for each in corpus.documents(ids, types)}
        if not self._known:
            raise InputError(
                f"{corpus.store.location}: has no documents; ingest some, or name a PDF to review"
            )

    def queue(self) -> list[QueueEntry]:
        listed = [
            each
            for each in layout.list_documents(self.store)
            if (not self._ids or each.id in self._ids) and (not self._types or each.type in self._types)
        ]
        self._known |= {each.id for each in listed}
        with ThreadPoolExecutor(_READERS) as pool:
            return sorted(pool.map(self._entry, listed), key=lambda each: each.rank)

    def _entry(self, listed: layout.Listed) -> QueueEntry:
        fields = self.review_state(self.store.read(self.spec_key(listed.id)))
        try:
            meta = layout.read_meta(self.store, listed.id)
        except DamagedError as error:
            meta, fields["problem"] = {}, str(error)
        pages = meta.get("pages")
        return QueueEntry(
            listed.id,
            layout.original_name(meta) or listed.id,
            listed.type,
            pages if isinstance(pages, int) else None,
            newer_draft=layout.GENERATED_SPEC in listed.files,
            **fields,
        )

    def _key(self, doc_id: str, name: str) -> str:
        if doc_id not in self._known:
            raise InputError(f"{doc_id}: is not under review")
        return layout.document_key(doc_id, name)

    def spec_key(self, doc_id: str, *, generated: bool = False) -> str:
        return self._key(doc_id, layout.GENERATED_SPEC if generated else layout.SPEC)

    def source_file(self, doc_id: str) -> SourceFile:
        self.require_present(doc_id)
        notes = self.store.read(self._key(doc_id, layout.NOTES))
        meta = layout.read_meta(self.store, doc_id)
        data, name = self._corpus.stored_pdf(doc_id, layout.SOURCE, meta), layout.original_name(meta)
        return SourceFile(data, name or f"{doc_id}.pdf", layout.type_of(doc_id), notes, self._corpus.password)

    def base_reader(self, doc_id: str) -> ReadBase:
        return partial(layout.read_extended, self.store, doc_id)

    def rejected_count(self) -> int:
        folders = [f"{layout.REJECTED}{each}/" for each in self._types] or [layout.REJECTED]
        keys = (each.key for folder in folders for each in self.store.entries(folder))
        return 0 if self._ids else sum(key.endswith(REASON_SUFFIX) for key in keys)

    def require_present(self, doc_id: str) -> None:
        if self.store.read(self._key(doc_id, layout.META)) is None:
            raise InputError(f"{doc_id}: is no longer in the corpus; it was rejected or removed")

    def save(self, doc_id: str, data: bytes, version: str | None) -> str:
        self.require_present(doc_id)
        return super().save(doc_id, data, version)

    def reject(self, doc_id: str, reason: str, version: str | None, edited: bytes | None) -> str:
        """Everything is copied to `rejected/` first. The document then ends in one step, with its `meta.json`."""
        self.unchanged_spec(doc_id, version)
        original, folder = self.source_file(doc_id), self._key(doc_id, "")
        files = {
            each.key.removeprefix(folder): stored
            for each in self.store.entries(folder)
            if not each.key.endswith((f"/{layout.SOURCE}", f"/{layout.INPUT}"))
            and (stored := self.store.get(each.key))
        }
        copies = {name: stored.data for name, stored in files.items() if name != layout.NOTES}
        doc_type = layout.type_of(doc_id)
        before = set(self.store.entries(f"{layout.REJECTED}{doc_type}/"))
        submission = Submission(original.name, doc_type, original.notes, Recipe())
        kept_at = reject(self.store, original.data, submission, reason)
        base = kept_at.removesuffix(".pdf")
        self._keep(base, {**copies, EDITED_SPEC: edited} if edited else copies)
        if not self._withdraw(folder, files, version):
            for each in set(self.store.entries(f"{layout.REJECTED}{doc_type}/")) - before:
                if each.key.startswith(f"{base}."):
                    self.store.delete(each.key)
            raise self.conflict(doc_id)
        return f"It is now {self.store.describe(kept_at)}, with the reason beside it."

    def _keep(self, base: str, files: dict[str, bytes]) -> None:
        """In a folder of their own, unless an earlier rejection left other files there."""
        for number in count(1):
            folder = f"{base}.files{f'-{number}' * (number > 1)}/"
            if all(self.store.read(folder + name) in (None, data) for name, data in files.items()):
                for name, data in files.items():
                    self.store.create(folder + name, data)
                return

    def _withdraw(self, folder: str, files: dict[str, Stored], version: str | None) -> bool:
        """False, with the document as it was, if someone has saved its spec meanwhile."""
        meta = files.get(layout.META)
        if meta is None or not self.store.delete(folder + layout.META, meta.version):
            return False
        spec = folder + layout.SPEC
        if not (self.store.delete(spec, version) if version else self.store.get(spec) is None):
            self.store.create(folder + layout.META, meta.data)
            return False
        for name, stored in files.items():
            if name not in (layout.META, layout.SPEC):
                self.store.delete(folder + name, stored.version)
        for name in (layout.INPUT, layout.SOURCE):
            self.store.delete(folder + name)
        return True
