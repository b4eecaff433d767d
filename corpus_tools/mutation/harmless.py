"""Other ways to write the same tree, which no spec should notice."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any

from tagcorpus.corpus_tools.mutation import regrouping
from tagcorpus.corpus_tools.mutation.kinds import Mutant
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import editable
from tagcorpus.engine.edit.cutting import cut, lines_of
from tagcorpus.engine.model import Element, View, roles
from tagcorpus.engine.model.node import is_placeholder
from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.text import counted, squash

COMBINED = "combined"
_SHARES = (1.0, 0.5, 0.2)
"""Of the places where a change could be made: all of them in its first mutant, some in later ones."""


@dataclass(frozen=True, slots=True)
class Latitude:
    """What a spec's author has ruled out on purpose, so that failing it is no false alarm."""

    alt_words: tuple[str, ...] = ()
    """Those that alt text must mention."""
    continuation: bool = True
    rewording: bool = True
    """False if alt text must match a pattern, since no other wording is known to."""

    @classmethod
    def of(cls, *specs: Mapping[str, Any]) -> "Latitude":
        """From a spec, and those that it extends."""
        entries = [each for spec in specs for key in ("figures", "formulas") for each in spec.get(key) or ()]
        words = [word for entry in entries for word in entry.get("alt_must_mention") or ()]
        tables = (table for spec in specs for table in spec.get("tables") or ())
        forbidden = any(table.get("continuation") == "forbid" for table in tables)
        has_pattern = any(isinstance(word, Mapping) for word in words)
        return cls(tuple(dict.fromkeys(map(str, words))), not forbidden, not has_pattern)


Step = Callable[[RandomEdit, float, Latitude], None]


@dataclass(frozen=True, slots=True, eq=False)
class Harmless:
    name: str
    summary: str
    steps: tuple[Step, ...]

    def mutants(self, view: View, latitude: Latitude, *, seed: int = 0, places: int = 1) -> Iterator[Mutant]:
        """Up to `places` mutants, each changed throughout; none if the document gives no occasion."""
        random = Random(f"{seed} {self.name}")
        for round_number in range(places):
            share = _SHARES[round_number % len(_SHARES)]
            document, changes = view.document, 0
            for step in random.sample(self.steps, len(self.steps)):
                edit = RandomEdit(document.view(view.wrappers), random)
                step(edit, share, latitude)
                if len(edit):
                    document, changes = edit.finish(), changes + len(edit)
            if changes:
                message = f"{self.name.replace('_', ' ')} at {counted(changes, 'place')}"
                yield Mutant(self.name, None, message, document)


def roles_renamed(edit: RandomEdit, share: float, latitude: Latitude) -> None:
    """Elements get custom names that map to their roles."""
    for element in regrouping.some_elements(edit, share):
        if roles.is_standard(element.role):
            edit.update(element, tag=f"My{element.role}Style")


def content_cut(edit: RandomEdit, share: float, latitude: Latitude) -> None:
    """Each line of text has an MCID of its own."""
    for content in dict.fromkeys(edit.ancestry.root.contents()):
        lines = lines_of(content)
        if len(lines) > 1 and edit.random.random() < share:
            edit.repaint(content, lines)
            edit.put(content, *lines)


def alt_reworded(edit: RandomEdit, share: float, latitude: Latitude) -> None:
    """Alt text is reworded around the words that it must mention, and grows no longer."""
    for node in editable(edit.view, *sorted(roles.OPAQUE)) if latitude.rewording else ():
        field = "alt" if node.element.alt and not is_placeholder(node.element.alt) else "actual_text"
        old = getattr(node.element, field)
        if old and not is_placeholder(old) and edit.random.random() < share:
            kept = [word for word in latitude.alt_words if squash(word) in squash(old)]
            wordings = (" ".join([lead, *kept]).strip() for lead in ("Another way to put it:", "Shows", ""))
            new = next((each for each in wordings if len(each) <= len(old) and not is_placeholder(each)), old)
            if new != old:
                edit.update(node.element, **{field: new})


def table_cut_by_page(edit: RandomEdit, share: float, latitude: Latitude) -> None:
    """A table over several pages is made one Table for each."""
    for table in editable(edit.view, "Table") if latitude.continuation else ():
        rows = [row for row in grid_of(table).rows if row.node.pieces and row.node.page]
        turns = [(above, below) for above, below in pairwise(rows) if above.node.page != below.node.page]
        clean = all(
            not below.from_above and max(above.node.pages) < min(below.node.pages) for above, below in turns
        )
        if turns and clean and table.element.actual_text is None:
            starts = {below.node.element.uid for _, below in turns}
            edit.transform(table.element, _cutter(edit, starts))


def _cutter(edit: RandomEdit, uids: set[int]) -> Callable[[Element], list[Element]]:
    def cut_table(table: Element) -> list[Element]:
        attributes = {key: value for key, value in table.attributes.items() if key != "BBox"}
        starts = {element for element in table.elements() if element.uid in uids}
        return cut(edit, replace(table, attributes=attributes), starts)

    return cut_table


def _regardless(step: Callable[[RandomEdit, float], None]) -> Step:
    return lambda edit, share, _: step(edit, share)


_ALONE = [
    *(Harmless(step.__name__, step.__doc__ or "", (_regardless(step),)) for step in regrouping.STEPS),
    *(
        Harmless(step.__name__, step.__doc__ or "", (step,))
        for step in (roles_renamed, content_cut, alt_reworded, table_cut_by_page)
    ),
]
_TOGETHER = Harmless(COMBINED, "All of these, in a random order.", tuple(each.steps[0] for each in _ALONE))

HARMLESS: dict[str, Harmless] = {each.name: each for each in [*_ALONE, _TOGETHER]}
