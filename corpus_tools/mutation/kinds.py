"""What a kind of fault is, and how its mutants are drawn."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Generic, NamedTuple, TypeVar

from tagcorpus.engine.edit.editing import Edit
from tagcorpus.engine.model import Document, Passage, View

Site = TypeVar("Site")

_QUOTED = re.compile(r'"[^"]*"')


@dataclass(frozen=True, slots=True, eq=False)
class Mutant:
    kind: str
    page: int | None
    message: str
    document: Document
    subjects: tuple[Passage, ...] = ()
    """The parts of the source that were changed."""


class Change(NamedTuple):
    """What a mutator says that it did."""

    message: str
    subjects: tuple[Passage, ...] = ()
    page: int | None = None
    """By default, that of the first subject."""


Sites = Callable[[View], Iterable[Site]]
Apply = Callable[[Edit, Site], Change | None]


@dataclass(frozen=True, slots=True, eq=False)
class Fault(Generic[Site]):
    name: str
    summary: str
    strict_only: bool
    """Whether only a strict draft promises to catch it."""
    words: str
    """A pattern for the words that a reason naming it would use."""
    diff_kinds: tuple[str, ...]
    """What `diff` may call it."""
    sites: Sites[Site]
    apply: Apply[Site]
    """Returns None if a reader could not tell the result from the source."""

    def mutants(self, view: View, *, seed: int = 0, places: int | None = None) -> Iterator[Mutant]:
        """One mutant at each of up to `places` sites. More places only add to those of fewer."""
        return islice(self._draw(view, Random(f"{seed} {self.name}")), places)

    def _draw(self, view: View, random: Random) -> Iterator[Mutant]:
        sites = list(view.derived(self.sites))
        random.shuffle(sites)
        for site in sites:
            edit = Edit(view, random)
            change = self.apply(edit, site)
            if change is not None:
                page = change.page or next((subject.page for subject in change.subjects), None)
                yield Mutant(self.name, page, change.message, edit.finish(), change.subjects)

    def named_by(self, reason: str) -> bool:
        """Whether a reason names this fault in its own words, those quoted from the document aside."""
        return re.search(self.words, _QUOTED.sub('""', reason), re.IGNORECASE) is not None


def fault(
    sites: Callable[[View], list[Site]], *, words: str, diff: str, strict_only: bool = False
) -> Callable[[Apply[Site]], Fault[Site]]:
    """Make a kind of fault from a function, with its name and docstring. `diff` is names between `|`."""

    def define(apply: Apply[Site]) -> Fault[Site]:
        summary = apply.__doc__ or ""
        return Fault(apply.__name__, summary, strict_only, words, tuple(diff.split("|")), sites, apply)

    return define
