"""A change between two trees, and the names that it can have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tagcorpus.engine.analysis.units import Unit


class Kind(StrEnum):
    RETAGGED = "retagged"
    SPLIT = "split"
    MERGED = "merged"
    MOVED = "moved"
    MISSING = "missing"
    EXTRA = "extra"
    ARTIFACT = "made an artifact"
    UNMARKED = "left unmarked"
    HIDDEN = "hidden"
    CELL_FUSED = "cell fused"
    ALT = "alt changed"
    REORDERED = "reordered inside"
    TEXT = "text changed"
    SPACING = "spacing changed"
    SPAN = "span changed"
    HEADERS = "headers changed"
    GRID = "grid changed"
    NESTING = "nesting changed"
    LABEL = "label changed"
    LINK = "link changed"
    NOTE = "note changed"
    CAPTION = "caption changed"
    FIELD = "field changed"
    LANGUAGE = "language changed"
    DOCUMENT = "document changed"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    kind: Kind
    message: str
    page: int | None = None
    """In the actual document where the change has a place there, else in the expected one."""
    expected: Sequence[Unit] = ()
    actual: Sequence[Unit] = ()

    def to_json(self) -> dict[str, object]:
        return {"kind": self.kind.value, "page": self.page, "message": self.message}


def change(
    kind: Kind,
    message: str,
    expected: Sequence[Unit] = (),
    actual: Sequence[Unit] = (),
    page: int | None = None,
) -> Change:
    """One that is on the page of its first block, unless told otherwise."""
    pages = (unit.page for side in (actual, expected) for unit in side[:1])
    return Change(kind, message, page or next(filter(None, pages), None), expected, actual)


def units_named(changes: Iterable[Change]) -> set[Unit]:
    return {unit for each in changes for unit in (*each.expected, *each.actual)}
