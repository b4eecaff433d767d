"""One document under review: its pictures, its answer keys, and the edits that need them."""

from collections.abc import Sequence
from contextlib import suppress
from threading import RLock
from typing import Any

from tagcorpus.corpus_tools.drafting.updating import (
    CORRECTIONS,
    FLAGS,
    Depth,
    Settled,
    corrections_of,
    updated,
)
from tagcorpus.corpus_tools.review import decisions
from tagcorpus.corpus_tools.review.answer_keys import AnswerKey, AnswerKeys
from tagcorpus.corpus_tools.review.assessment import Assessment, SpecOrigin, assess
from tagcorpus.corpus_tools.review.cards import faults_flagged, fixes_of
from tagcorpus.corpus_tools.review.correcting import Command, corrections_for
from tagcorpus.corpus_tools.review.storage import SourceFile
from tagcorpus.engine.edit.targets import CannotCorrect, Correction
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.readers import read_loaded
from tagcorpus.engine.rendering.raster import open_renderer
from tagcorpus.engine.spec.load import load_spec
from tagcorpus.engine.spec.yaml.edits import EditError, YamlEditor

WIDEST_IMAGE = 4000
"""In pixels."""

_MUPDF = RLock()
"""It is not safe in threads, and the reader may call on it too."""


class OpenDocument:
    def __init__(
        self, file: SourceFile, origin: SpecOrigin, key_names: dict[str, Sequence[Correction]]
    ) -> None:
        self.file, self.origin, self._limits = file, origin, origin.limits
        with _MUPDF, paused_collection():
            self.source = read_loaded(file.data, file.name, password=file.password, limits=self._limits)
        if not self.source.pages:
            raise InputError(f"{file.name}: is not a PDF")
        self.keys, self._working = AnswerKeys(self.source, key_names, self._limits), RLock()

    def page(self, number: int) -> int:
        if not 1 <= number <= len(self.source.pages):
            raise InputError(f"{self.file.name}: has no page {number}")
        return number

    def image(self, page: int, pixels_wide: int) -> bytes:
        points_wide = max(self.source.pages[self.page(page) - 1].width, 1)
        dpi, file = 72 * min(max(pixels_wide, 100), WIDEST_IMAGE) / points_wide, self.file
        with open_renderer(
            file.data, file.name, file.password, limits=self._limits, unread=self.source.unread
        ) as renderer:
            return renderer.png(page, dpi)

    def assess(self, text: str) -> Assessment:
        with self._working:
            return assess(text, self.origin, self.keys)

    def correct(self, text: str, command: Command) -> str:
        """The spec with one more correction, and its drafted entries made to follow."""
        tree = self._key_of(text).tree
        corrected = self._with_fixes(text, [corrections_for(tree, command)])
        if self._key_of(corrected).tree.reads_as(tree):
            raise CannotCorrect("it is so already")
        return corrected

    def fix(self, text: str, flag_index: int, *, every: bool = False) -> str:
        """The spec with a flag's first fault mended, or with every one that can be."""
        flag = YamlEditor(text, self._limits).value((FLAGS, flag_index))
        fixes = fixes_of(flag, faults_flagged(self._key_of(text), flag))
        if not fixes:
            raise EditError("this flag has no correction to offer")
        return self._with_fixes(text, fixes if every else fixes[:1])

    def redraft(self, text: str, before: str | None = None) -> str:
        """The spec with its drafted entries made from its corrections. `before` is the text before they changed."""
        with self._working, paused_collection():
            failures, failed_before = self._key_of(text).failures, 0
            try:
                failed_before = len(self._key_of(before).failures) if before else 0
            except (EditError, SpecError):  # An invalid spec was never drafted from.
                before = None
            if len(failures) > failed_before:
                index, error = next(iter(failures.items()))
                raise CannotCorrect(f"correction {index + 1} would not apply: {error}")
            return updated(text, self._draft, self._corrections_in, self._limits, before=before)

    def _draft(self, corrections: Sequence[Correction], depth: Depth, settled: Settled) -> dict[str, Any]:
        return self.keys.made_by(corrections).draft(depth, settled)

    def _corrections_in(self, text: str) -> list[Correction]:
        return corrections_of(self.origin.analyse(YamlEditor(text, self._limits).source).spec.data)

    def _key_of(self, text: str) -> AnswerKey:
        with self._working:
            analysis = self.origin.analyse(YamlEditor(text, self._limits).source)
            if analysis.fatal:
                first = analysis.fatal[0]
                raise EditError(f"mend line {first.span.line} of the spec first: {first.message}")
            return self.keys.made_by(corrections_of(analysis.spec.data))

    def _with_fixes(self, text: str, fixes: Sequence[Sequence[Correction]]) -> str:
        """Each fix is made whole or not at all. Any but the first may have been overtaken by one before it."""
        editor = YamlEditor(text, self._limits)
        made = self._corrections_in(text)
        count = len(made)
        for number, fix in enumerate(fixes):
            with suppress(*[CannotCorrect] * bool(number)):
                self._require_sound(fix)
                for index, error in self.keys.made_by([*made, *fix]).failures.items():
                    if index >= len(made):
                        raise error
                made = [*made, *fix]
        for correction in made[count:]:
            decisions.add_entry(editor, (CORRECTIONS,), dict(correction))
        return self.redraft(editor.text, text)

    def _require_sound(self, corrections: Sequence[Correction]) -> None:
        try:
            load_spec({"spec_version": 1, CORRECTIONS: list(corrections)}, limits=self._limits)
        except SpecError as error:
            raise CannotCorrect(error.diagnostics[0].with_hint) from None
