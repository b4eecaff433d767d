"""The documents that a reviewer has open, and all that can be asked about them or done to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from threading import Lock
from typing import Any, TypedDict

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.corpus_tools.review import decisions, differences
from tagcorpus.corpus_tools.review.approval import approved
from tagcorpus.corpus_tools.review.assessment import SpecOrigin
from tagcorpus.corpus_tools.review.conflicts import with_own_edits
from tagcorpus.corpus_tools.review.open_document import OpenDocument
from tagcorpus.corpus_tools.review.storage import SpecStorage
from tagcorpus.corpus_tools.store import Stored
from tagcorpus.engine.decoding import decode_text, normalise_text
from tagcorpus.engine.edit.targets import Correction
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.protection import REVIEW_KEYS
from tagcorpus.engine.spec.yaml.edits import EditError, YamlEditor
from tagcorpus.engine.spec.yaml.file_form import in_form_of

OPEN_AT_ONCE = 3

_DECISIONS = {
    "keep": decisions.keep_flag,
    "advisory": decisions.make_advisory,
    "required": decisions.make_required,
    "delete": decisions.delete,
}


class Facts(TypedDict):
    name: str
    title: str | None
    pages: int
    notes: str | None


class Version(TypedDict):
    text: str
    version: str | None


class OpenSpec(Version):
    place: str
    is_new: bool
    generated: Version | None
    """A newer draft beside it."""


class ReviewService:
    """The text under review is the caller's: it comes with each request, and only saving keeps it."""

    def __init__(self, storage: SpecStorage, data: Data | None = None) -> None:
        """`data` is for a spec that is a template."""
        self.storage, self._limits, self._data = storage, storage.limits, data
        self._opening = Lock()
        self._opened = lru_cache(OPEN_AT_ONCE)(self._open)
        self._key_names: dict[str, dict[str, Sequence[Correction]]] = defaultdict(dict)

    def _open(self, doc_id: str) -> OpenDocument:
        storage = self.storage
        origin = SpecOrigin(storage.place(doc_id), storage.base_reader(doc_id), self._data, self._limits)
        return OpenDocument(storage.source_file(doc_id), origin, self._key_names[doc_id])

    def document(self, doc_id: str) -> OpenDocument:
        with self._opening:
            return self._opened(doc_id)

    def queue(self) -> list[dict[str, Any]]:
        return [asdict(each) for each in self.storage.queue()]

    def facts(self, doc_id: str) -> Facts:
        opened = self.document(doc_id)
        document, notes = opened.source, opened.file.notes
        return {
            "name": opened.file.name,
            "title": document.title,
            "pages": len(document.pages),
            "notes": notes.decode(errors="replace") if notes else None,
        }

    def spec(self, doc_id: str) -> OpenSpec:
        """With no spec yet, a draft that is kept nowhere until it is saved."""
        self.storage.require_present(doc_id)
        stored, generated = self.storage.spec(doc_id), self.storage.spec(doc_id, generated=True)
        place = self.storage.place(doc_id)
        text = decode_text(stored.data, place) if stored else ""
        return {
            "place": place,
            "text": text if text.strip() else self._draft(doc_id),
            "is_new": not text.strip(),
            "version": stored.version if stored else None,
            # It is only compared, so a byte that is not text must not keep the spec from opening.
            "generated": {"text": _readable(generated), "version": generated.version} if generated else None,
        }

    def _draft(self, doc_id: str) -> str:
        opened = self.document(doc_id)
        file = opened.file
        return draft_spec(
            opened.source, doc_type=file.type, name=file.name, source=source_in(file.notes)
        ).text

    def decide(self, text: str, decision: str, paths: Sequence[KeyPath]) -> str:
        if decision not in _DECISIONS:
            raise UsageError(f"`{decision}` is not one of {', '.join(_DECISIONS)}")
        editor = YamlEditor(text, self._limits)
        # From the last, so that a deletion moves none of the others.
        for path in sorted(
            set(paths), key=lambda path: [(isinstance(step, str), step) for step in path], reverse=True
        ):
            if not path or not editor.has(path):
                raise EditError("the spec has no such entry")
            _DECISIONS[decision](editor, path)
        return editor.text

    def add(self, text: str, statement: str) -> str:
        editor = YamlEditor(text, self._limits)
        decisions.add_entry(editor, ("assert",), statement)
        return editor.text

    def merge(self, theirs: str, mine: str, base: str) -> str:
        """Their version, with those of my edits that clash with none of theirs."""
        return with_own_edits(theirs, mine, base, self._limits)

    def compare(self, text: str, other: str, base: str | None) -> list[differences.DifferenceJson]:
        """From a newer draft; or, with the `base` that they were made to, from edits that met a conflict."""
        return [each.to_json() for each in self._differences(YamlEditor(text, self._limits), other, base)]

    def take(self, text: str, other: str, base: str | None, index: int) -> str:
        editor = YamlEditor(text, self._limits)
        found = self._differences(editor, other, base)
        if not 0 <= index < len(found):
            raise EditError("there is no such difference")
        differences.take(editor, found[index], other)
        return editor.text

    def _differences(self, editor: YamlEditor, other: str, base: str | None) -> list[differences.Difference]:
        try:
            if base is not None:
                other = with_own_edits(editor.text, other, base, self._limits, mine_wins=True)
            theirs = YamlEditor(other, self._limits)
        except EditError as error:
            raise EditError(f"the other version cannot be compared: {error}") from None
        return (differences.from_draft if base is None else differences.between)(editor, theirs)

    def save(self, doc_id: str, text: str, version: str | None) -> Version:
        """As a draft. It may have errors, but no one's name may stand under edits that they did not approve."""
        editor = YamlEditor(text, self._limits)
        if any(editor.value((key,)) for key in REVIEW_KEYS):
            raise UsageError("a reviewed spec is saved by approving it; or set both review fields to null")
        return self._write(doc_id, editor.text, version)

    def approve(
        self,
        doc_id: str,
        text: str,
        version: str | None,
        reviewer: str,
        source: str,
        overruled: Sequence[str],
    ) -> Version:
        self.storage.unchanged_spec(doc_id, version)
        signed = approved(text, self.document(doc_id), reviewer, source, overruled=frozenset(overruled))
        return self._write(doc_id, signed, version)

    def reject(self, doc_id: str, text: str | None, version: str | None, reason: str) -> str:
        """`text` has the edits that were not saved, if there are any."""
        if not reason.strip():
            raise UsageError("give the reason for rejecting it")
        edited = text.encode(errors="replace") if text else None
        return self.storage.reject(doc_id, reason.strip().encode(errors="replace").decode(), version, edited)

    def _write(self, doc_id: str, text: str, version: str | None) -> Version:
        stored = self.storage.unchanged_spec(doc_id, version)
        data = in_form_of(stored.data if stored else b"", text)
        return {"text": text, "version": self.storage.save(doc_id, data, version)}


def _readable(stored: Stored) -> str:
    try:
        return decode_text(stored.data, "spec")
    except InputError:
        return normalise_text(stored.data.decode(errors="replace"))
