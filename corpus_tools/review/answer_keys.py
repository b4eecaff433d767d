"""A source under review, and the answer keys that a spec's corrections make of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from threading import RLock
from typing import Any

from tagcorpus.corpus_tools.drafting.updating import Depth, Settled, drafted_values
from tagcorpus.corpus_tools.review.locating import Locator
from tagcorpus.corpus_tools.review.spoken import Speech
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.edit.corrections import corrected
from tagcorpus.engine.edit.targets import CannotCorrect, Correction
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.yaml.merging import as_key

KEYS_HELD = 4
"""Enough to go back and forth with Undo. An older key is made again."""


class AnswerKey:
    """The source as some corrections leave it, with what the page shows of it."""

    def __init__(
        self,
        corrections: Sequence[Correction],
        document: Document,
        failures: Mapping[int, CannotCorrect],
        limits: Limits,
    ) -> None:
        self.corrections, self.document, self._limits = corrections, document, limits
        self.name = _name_of(corrections)
        self.failures = failures
        """Why a correction does not apply, by its index."""
        self._drafts: dict[tuple[Depth, Settled], dict[str, Any]] = {}
        self._locators: dict[frozenset[str], Locator] = {}

    @cached_property
    def tree(self) -> TagTree:
        return TagTree(self.document)

    @cached_property
    def speech(self) -> Speech:
        return Speech(self.tree)

    def locator(self, wrappers: frozenset[str]) -> Locator:
        if wrappers not in self._locators:
            self._locators[wrappers] = Locator(self.tree, self.document.view(wrappers))
        return self._locators[wrappers]

    def draft(self, depth: Depth, settled: Settled) -> dict[str, Any]:
        if (depth, settled) not in self._drafts:
            self._drafts[depth, settled] = drafted_values(self.document, depth, settled, self._limits)
        return self._drafts[depth, settled]


class AnswerKeys:
    """The keys of one source. `names` holds the corrections of each key that the page may ask for again."""

    def __init__(self, source: Document, names: dict[str, Sequence[Correction]], limits: Limits) -> None:
        self.uncorrected = AnswerKey((), source, {}, limits)
        self._names, self._limits = names, limits
        self._held: dict[str, AnswerKey] = {}
        self._making = RLock()

    def named(self, name: str | None) -> AnswerKey:
        if name and name not in self._names:
            raise InputError("that answer key is not known: load the page again")
        return self.made_by(self._names[name] if name else ())

    def made_by(self, corrections: Sequence[Correction]) -> AnswerKey:
        name = _name_of(corrections)
        self._names[name] = corrections
        if not corrections:
            return self.uncorrected
        with self._making:
            key = self._held.pop(name) if name in self._held else self._make(corrections)
            self._held[name] = key
            if len(self._held) > KEYS_HELD:
                del self._held[next(iter(self._held))]
            return key

    def _make(self, corrections: Sequence[Correction]) -> AnswerKey:
        """It goes on from the held key that has most of the same corrections."""
        earlier = (
            key for key in self._held.values() if key.name == _name_of(corrections[: len(key.corrections)])
        )
        start = max(earlier, key=lambda key: len(key.corrections), default=self.uncorrected)
        done = len(start.corrections)
        document, failures = corrected(start.document, corrections[done:])
        later = {done + index: error for index, error in failures.items()}
        return AnswerKey(corrections, document, {**start.failures, **later}, self._limits)


def _name_of(corrections: Sequence[Correction]) -> str:
    return sha256(as_key(list(corrections)).encode()).hexdigest()[:16]
