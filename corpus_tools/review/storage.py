"""Where the documents under review are kept. No write replaces what the reviewer has not seen."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from tagcorpus.corpus_tools.store import Store, Stored
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.extending import ReadBase
from tagcorpus.engine.spec.protection import REVIEW_KEYS, is_protected
from tagcorpus.engine.spec.yaml.reader import read_yaml


class Conflict(TagcorpusError):
    """The spec has changed since it was opened. Nothing was written."""


@dataclass(frozen=True, slots=True)
class QueueEntry:
    id: str
    name: str
    type: str | None = None
    pages: int | None = None
    flags: tuple[str, ...] = ()
    """Their codes."""
    reviewed_by: str | None = None
    """Set only if the review is whole."""
    newer_draft: bool = False
    problem: str | None = None

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.reviewed_by is not None, -len(self.flags), not self.newer_draft, self.name, self.id


@dataclass(frozen=True, slots=True)
class SourceFile:
    data: bytes
    name: str
    type: str | None = None
    notes: bytes | None = None
    password: str | None = None


class SpecStorage(ABC):
    has_queue: bool

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store, self.limits = store, limits

    @abstractmethod
    def queue(self) -> list[QueueEntry]:
        """Unreviewed documents first, and of those the ones with most flags."""

    @abstractmethod
    def source_file(self, doc_id: str) -> SourceFile: ...

    @abstractmethod
    def spec_key(self, doc_id: str, *, generated: bool = False) -> str: ...

    @abstractmethod
    def reject(self, doc_id: str, reason: str, version: str | None, edited: bytes | None) -> str:
        """Says what became of the document. `edited` is the spec with edits that were not saved."""

    def rejected_count(self) -> int:
        return 0

    def require_present(self, doc_id: str) -> None:
        """Raises `InputError` if the document is not, or is no longer, under review."""
        self.spec_key(doc_id)

    def base_reader(self, doc_id: str) -> ReadBase | None:
        """What reads the files that the spec extends. None if they are on the disk, beside its `place`."""
        return None

    def place(self, doc_id: str) -> str:
        return self.store.describe(self.spec_key(doc_id))

    def spec(self, doc_id: str, *, generated: bool = False) -> Stored | None:
        return self.store.get(self.spec_key(doc_id, generated=generated))

    def unchanged_spec(self, doc_id: str, version: str | None) -> Stored | None:
        """The stored spec, if it still has this version. No version means that there was none."""
        stored = self.spec(doc_id)
        if (stored.version if stored else None) != version:
            raise self.conflict(doc_id)
        return stored

    def save(self, doc_id: str, data: bytes, version: str | None) -> str:
        """The new version."""
        key = self.spec_key(doc_id)
        if not (self.store.create(key, data) if version is None else self.store.replace(key, data, version)):
            raise self.conflict(doc_id)
        stored = self.store.get(key)
        # If someone has written again already, their version is not ours to replace.
        return stored.version if stored and stored.data == data else "superseded"

    def discard_generated(self, doc_id: str, version: str) -> None:
        stored = self.spec(doc_id, generated=True)
        if stored and stored.version == version and not is_protected(stored.data):
            self.store.delete(self.spec_key(doc_id, generated=True), version)

    def conflict(self, doc_id: str) -> Conflict:
        return Conflict(f"{self.place(doc_id)}: has changed since it was opened, so nothing was written")

    def review_state(self, spec: bytes | None) -> dict[str, Any]:
        """The fields of `QueueEntry` that a spec gives, found without compiling it."""
        try:
            value = read_yaml(spec or b"", "spec", self.limits).value
        except TagcorpusError as error:
            return {"problem": str(error).partition("\n")[0]}
        if not isinstance(value, dict):
            return {"problem": "it has no spec" if value is None else "the spec is not a mapping"}
        flags, given = value.get("review_flags"), [key for key in REVIEW_KEYS if value.get(key)]
        flags = flags if isinstance(flags, list) else []
        return {
            "flags": tuple(str(each.get("code") if isinstance(each, dict) else each) for each in flags),
            "reviewed_by": str(value["reviewed_by"]) if len(given) == 2 else None,
            "problem": f"half a review: only {given[0]} is set" if len(given) == 1 else None,
        }
