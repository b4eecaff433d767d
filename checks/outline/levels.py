"""Skipped heading levels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagcorpus.engine.model import Node
from tagcorpus.engine.text import with_article


class Skip(NamedTuple):
    heading: Node
    previous: Node | None
    """The last heading before it that has a level."""

    @property
    def level_above(self) -> int:
        return (self.previous and self.previous.level) or 0

    @property
    def clause(self) -> str:
        return f"follows {with_article(self.previous.role)}" if self.previous else "is the first heading"


def level_skips(headings: Sequence[Node]) -> Iterator[Skip]:
    previous: Node | None = None
    for node in headings:
        if node.level is not None:
            skip, previous = Skip(node, previous), node
            if node.level > skip.level_above + 1:
                yield skip
