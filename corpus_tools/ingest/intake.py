"""Taking in one file, in an order that may be cut off at any point and begun again."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from tagcorpus.corpus_tools.ingest import claims
from tagcorpus.corpus_tools.ingest.candidates import Candidate
from tagcorpus.corpus_tools.ingest.notes import source_problem
from tagcorpus.corpus_tools.ingest.preparing import Prepared, Recipe, Submission, prepare
from tagcorpus.corpus_tools.ingest.rejection import reject
from tagcorpus.corpus_tools.store import Store, StoreError, layout
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import InputError, TagcorpusError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits

Status = Literal["ingested", "duplicate", "rejected", "left", "ignored"]


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    """`left`: a PDF that stays where it was. `ignored`: not a PDF, or taken by someone else meanwhile."""
    name: str
    """Where the file was."""
    id: str | None = None
    reason: str | None = None
    kept_at: str | None = None
    """The key of a rejected file."""
    review_flags: int | None = None

    def remarking(self, *remarks: str | None) -> "Outcome":
        return replace(self, reason="; ".join(filter(None, [self.reason, *remarks])) or None)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Intake:
    store: Store
    recipe: Recipe
    limits: Limits
    types: tuple[str, ...]
    listed: Mapping[str, layout.Listed]
    """The folders under `docs/` at the start, by the hash in their id."""
    password: str | None = field(default=None, repr=False)

    @classmethod
    def begin(cls, corpus: Corpus, recipe: Recipe) -> "Intake":
        folders = sorted(layout.list_folders(corpus.store), key=lambda each: each.complete)
        listed = {each.id.rpartition("-")[2]: each for each in folders}
        return cls(corpus.store, recipe, corpus.config.limits, corpus.config.types, listed, corpus.password)

    def __call__(self, candidate: Candidate) -> Outcome:
        if candidate.problem:
            is_pdf = candidate.name.lower().endswith(".pdf")
            return Outcome("left" if is_pdf else "ignored", candidate.place, reason=candidate.problem)
        try:
            return self._take_local(candidate) if candidate.local else self._take_from_inbox(candidate)
        except StoreError:
            raise
        except InputError as error:
            return Outcome("left", candidate.place, reason=str(error).removeprefix(f"{candidate.place}: "))
        except Exception as error:  # Our own fault is no ground for rejecting a file, or for stopping.
            return Outcome("left", candidate.place, reason=f"unexpected {type(error).__name__}: {error}")

    def _take_local(self, candidate: Candidate) -> Outcome:
        source = read_bytes(candidate.place, self.limits.file_bytes)
        return self._admit(candidate, source, read_bytes(candidate.notes) if candidate.notes else None)

    def _take_from_inbox(self, candidate: Candidate) -> Outcome:
        source = self.store.get(candidate.place)
        if source is None:
            return Outcome("ignored", candidate.place, reason="it left the inbox meanwhile")
        notes = self.store.get(candidate.notes) if candidate.notes else None
        outcome = self._admit(candidate, source.data, notes.data if notes else None)
        # The notes go first: left alone in the inbox, they would vouch for the next file of that name.
        if notes and candidate.notes:
            self.store.delete(candidate.notes, notes.version)
        if self.store.delete(candidate.place, source.version):
            return outcome
        if notes and candidate.notes:
            self.store.create(candidate.notes, notes.data)
        return outcome.remarking("a new file of this name came meanwhile, and waits in the inbox")

    def _admit(self, candidate: Candidate, source: bytes, notes: bytes | None) -> Outcome:
        name = candidate.name.encode(errors="replace").decode()
        ours = Submission(name, candidate.type, notes, self.recipe)
        outcome = self._admit_as(candidate, source, ours)
        return outcome.remarking(source_problem(notes)) if outcome.status == "ingested" else outcome

    def _reject(
        self, candidate: Candidate, source: bytes, ours: Submission, error: TagcorpusError
    ) -> Outcome:
        reason = str(error).removeprefix(f"{ours.name}: ")
        kept_at = reject(self.store, source, ours, reason)
        return Outcome("rejected", candidate.place, reason=reason, kept_at=kept_at)

    def _admit_as(self, candidate: Candidate, source: bytes, ours: Submission) -> Outcome:
        digest, notes = sha256(source), ours.notes
        listed = self.listed.get(digest[: layout.ID_HASH_DIGITS])
        if listed and listed.complete:
            return self._duplicate(candidate, listed.id, digest, notes)
        ours = replace(ours, type=listed.type) if listed else ours
        try:
            prepared = prepare(source, ours, self.limits, self.password)
        except TagcorpusError as error:
            return self._reject(candidate, source, ours, error)
        while True:
            held = claims.claim(self.store, digest, ours)
            # A claim is released when its document is finished, so only now is looking conclusive.
            if doc_id := self._finished(digest, (*self.types, (held or ours).type)):
                return self._duplicate(candidate, doc_id, digest, notes)
            if held:
                break
        prepared = prepared if held == ours else prepare(source, held, self.limits, self.password)
        doc_id = layout.document_id(held.type, digest)
        is_new = self._write(doc_id, source, held, prepared)
        claims.release(self.store, digest)
        return Outcome(
            "ingested" if is_new else "duplicate", candidate.place, doc_id, review_flags=prepared.flags
        )

    def _finished(self, digest: str, types: Iterable[str]) -> str | None:
        ids = (layout.document_id(each, digest) for each in dict.fromkeys(types))
        return next((each for each in ids if self.store.read(layout.document_key(each, layout.META))), None)

    def _duplicate(self, candidate: Candidate, doc_id: str, digest: str, notes: bytes | None) -> Outcome:
        claims.release(self.store, digest)
        self._require_source(doc_id, digest)
        if not notes or notes == self.store.read(layout.document_key(doc_id, layout.NOTES)):
            return Outcome("duplicate", candidate.place, doc_id)
        name = f"notes-{sha256(notes)[: layout.ID_HASH_DIGITS]}.txt"
        self.store.create(layout.document_key(doc_id, name), notes)
        return Outcome("duplicate", candidate.place, doc_id, f"its notes are new, and are kept as {name}")

    def _require_source(self, doc_id: str, digest: str) -> None:
        """Before the inbox copy goes, the corpus must really hold these bytes."""
        stored = self.store.read(layout.document_key(doc_id, layout.SOURCE))
        if stored is None or sha256(stored) != digest:
            raise InputError(f"{doc_id} has this file's id, but its {layout.SOURCE} is missing or different")

    def _write(self, doc_id: str, source: bytes, submission: Submission, prepared: Prepared) -> bool:
        def create(name: str, data: bytes) -> bool:
            return self.store.create(layout.document_key(doc_id, name), data)

        digest, stripped = sha256(source), prepared.input
        if not create(layout.SOURCE, source):
            self._require_source(doc_id, digest)
        if not create(layout.INPUT, stripped):  # Another version may have stripped it to other bytes.
            stripped = layout.read_required(self.store, layout.document_key(doc_id, layout.INPUT))
        if submission.notes is not None:
            create(layout.NOTES, submission.notes)
        create(layout.SPEC, prepared.spec)
        meta = {
            "format_version": layout.FORMAT_VERSION,
            "id": doc_id,
            "type": submission.type,
            "original_name": submission.name,
            "sha256": digest,
            "input_sha256": sha256(stripped),
            "needs_password": prepared.strip_report["needs_password"],
            "pages": prepared.pages,
            "ingested_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "strip": prepared.strip_report,
            "drafts": [sha256(prepared.spec)],
        }
        return create(layout.META, layout.json_bytes(meta))
