"""The documents that a reviewer has open, and all that can be asked about them or done to them."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache
from threading import Lock, RLock
from typing import Any

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.corpus_tools.review import decisions, differences
from tagcorpus.corpus_tools.review.approval import approved
from tagcorpus.corpus_tools.review.assessment import Assessor
from tagcorpus.corpus_tools.review.page_outlines import page_outlines
from tagcorpus.corpus_tools.review.proposals import Proposer
from tagcorpus.corpus_tools.review.shelves import Original, Shelf
from tagcorpus.corpus_tools.review.spoken import Speech
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.corpus_tools.store import Stored
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.readers import read_loaded
from tagcorpus.engine.rendering.raster import open_renderer
from tagcorpus.engine.spec.decoding import decode_text, normalise_text
from tagcorpus.engine.spec.ir import KeyPath
from tagcorpus.engine.spec.protection import REVIEW_KEYS
from tagcorpus.engine.spec.yaml.edits import EditError, YamlEditor
from tagcorpus.engine.spec.yaml.file_form import in_form_of

Json = dict[str, Any]

OPEN_AT_ONCE = 3
WIDEST_IMAGE = 4000
"""In pixels."""

_DECISIONS = {
    "keep": decisions.keep_flag,
    "advisory": decisions.make_advisory,
    "required": decisions.make_required,
    "delete": decisions.delete,
}
_MUPDF = RLock()
"""It is not safe in threads, and the reader may call on it too."""


class OpenDocument:
    def __init__(self, original: Original, limits: Limits) -> None:
        self.original, self._limits = original, limits
        with _MUPDF, paused_collection():
            self.document = read_loaded(
                original.data, original.name, password=original.password, limits=limits
            )
            self.tree = TagTree(self.document)
        if not self.document.pages:
            raise InputError(f"{original.name}: is not a PDF")
        self._assessor, self._assessing = Assessor(self.tree, limits), Lock()

    @cached_property
    def speech(self) -> Speech:
        return Speech(self.tree)

    def assess(self, text: str) -> Json:
        with self._assessing:
            return self._assessor.assess(text)

    def proposer(self, wrappers: Sequence[str]) -> Proposer:
        return Proposer(self.tree, frozenset(wrappers), self._limits)

    def outlines(self, page: int) -> Json:
        return page_outlines(self.tree, self._page(page))

    def image(self, page: int, pixels_wide: int) -> bytes:
        points_wide = max(self.document.pages[self._page(page) - 1].width, 1)
        dpi, original = 72 * min(max(pixels_wide, 100), WIDEST_IMAGE) / points_wide, self.original
        with open_renderer(
            original.data, original.name, original.password, limits=self._limits, unread=self.document.unread
        ) as renderer:
            return renderer.png(page, dpi)

    def element(self, number: int) -> int:
        if not 0 < number < len(self.tree.elements):
            raise InputError(f"{self.original.name}: has no element {number}")
        return number

    def _page(self, number: int) -> int:
        if not 1 <= number <= len(self.document.pages):
            raise InputError(f"{self.original.name}: has no page {number}")
        return number


class Desk:
    """The text under review is the caller's: it comes with each request, and only saving keeps it."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self._limits = shelf, shelf.limits
        self._opening = Lock()
        self._opened = lru_cache(OPEN_AT_ONCE)(
            lambda doc_id: OpenDocument(shelf.original(doc_id), shelf.limits)
        )

    def document(self, doc_id: str) -> OpenDocument:
        with self._opening:
            return self._opened(doc_id)

    def queue(self) -> list[Json]:
        return [asdict(each) for each in self.shelf.queue()]

    def facts(self, doc_id: str) -> Json:
        opened = self.document(doc_id)
        document, notes = opened.document, opened.original.notes
        return {
            "name": opened.original.name,
            "title": document.title,
            "lang": document.lang,
            "pages": len(document.pages),
            "notes": notes.decode(errors="replace") if notes else None,
        }

    def spec(self, doc_id: str) -> Json:
        """With no spec yet, a draft that is kept nowhere until it is saved."""
        stored, generated = self.shelf.spec(doc_id), self.shelf.spec(doc_id, generated=True)
        place = self.shelf.store.describe(self.shelf.spec_key(doc_id))
        text = decode_text(stored.data, place) if stored else ""
        return {
            "place": place,
            "text": text if text.strip() else self._draft(doc_id),
            "is_new": not text.strip(),
            "version": stored and stored.version,
            # It is only compared, so a byte that is not text must not keep the spec from opening.
            "generated": generated and {"text": _readable(generated), "version": generated.version},
        }

    def _draft(self, doc_id: str) -> str:
        opened = self.document(doc_id)
        original = opened.original
        return draft_spec(
            opened.document, doc_type=original.type, name=original.name, source=source_in(original.notes)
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

    def compare(self, text: str, other: str, base: str | None) -> list[Json]:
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
            theirs, origin = YamlEditor(other, self._limits), base and YamlEditor(base, self._limits)
        except EditError as error:
            raise EditError(f"the other version cannot be compared: {error}") from None
        return (
            differences.own_edits(editor, theirs, origin)
            if origin
            else differences.from_draft(editor, theirs)
        )

    def save(self, doc_id: str, text: str, version: str | None) -> Json:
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
    ) -> Json:
        self.shelf.unchanged_spec(doc_id, version)
        document = self.document(doc_id).document
        signed = approved(text, document, reviewer, source, self._limits, overruled=frozenset(overruled))
        return self._write(doc_id, signed, version)

    def reject(self, doc_id: str, text: str | None, version: str | None, reason: str) -> str:
        """`text` has the edits that were not saved, if there are any."""
        if not reason.strip():
            raise UsageError("give the reason for rejecting it")
        edited = text.encode(errors="replace") if text else None
        return self.shelf.reject(doc_id, reason.strip().encode(errors="replace").decode(), version, edited)

    def _write(self, doc_id: str, text: str, version: str | None) -> Json:
        stored = self.shelf.unchanged_spec(doc_id, version)
        data = in_form_of(stored.data if stored else b"", text)
        return {"text": text, "version": self.shelf.save(doc_id, data, version)}


def _readable(stored: Stored) -> str:
    try:
        return decode_text(stored.data, "spec")
    except InputError:
        return normalise_text(stored.data.decode(errors="replace"))
