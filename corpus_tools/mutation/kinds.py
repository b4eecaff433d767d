"""What a kind of fault is, and how its mutants are drawn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Generic, NamedTuple, TypeVar

from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.model import Document, Passage, View

Site = TypeVar("Site")


@dataclass(frozen=True, slots=True, eq=False)
class Mutant:
    kind: str
    page: int | None
    message: str
    document: Document
    changed: tuple[Passage, ...] = ()
    """The parts of the source that were changed."""


class Damage(NamedTuple):
    """What a mutator says that it did."""

    message: str
    changed: tuple[Passage, ...] = ()
    page: int | None = None
    """By default, that of the first part changed."""


Sites = Callable[[View], Iterable[Site]]
Apply = Callable[[RandomEdit, Site], Damage | None]


@dataclass(frozen=True, slots=True, eq=False)
class FaultKind(Generic[Site]):
    name: str
    summary: str
    strict_only: bool
    """Whether only a strict draft promises to catch it."""
    codes: frozenset[str]
    """The fault codes that name it. Where there are several, the site or the check decides."""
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
            edit = RandomEdit(view, random)
            damage = self.apply(edit, site)
            if damage is not None:
                page = damage.page or next((part.page for part in damage.changed), None)
                yield Mutant(self.name, page, damage.message, edit.finish(), damage.changed)

    def named_by(self, faults: Iterable[Fault]) -> bool:
        return any(each.code in self.codes for each in faults)


def fault(
    sites: Callable[[View], list[Site]], *, codes: Iterable[str], diff: str, strict_only: bool = False
) -> Callable[[Apply[Site]], FaultKind[Site]]:
    """Make a kind of fault from a function, with its name and docstring. `diff` is names between `|`."""

    def define(apply: Apply[Site]) -> FaultKind[Site]:
        summary = apply.__doc__ or ""
        return FaultKind(
            apply.__name__, summary, strict_only, frozenset(codes), tuple(diff.split("|")), sites, apply
        )

    return define
