"""What the aligner finds to differ between two sides, and the names that it can have."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY
from enum import StrEnum

from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Place, Subject
from tagcorpus.engine.records import record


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
    DETAIL = "detail changed"
    DOCUMENT = "document changed"
    UNREADABLE = "unreadable"


@record
class Difference:
    """A fault in the making. Differences are joined and reworded, and `as_faults.py` then makes faults of them."""

    kind: Kind
    message: str
    page: int | None = None
    """In the actual document where it has a place there, else in the expected one."""
    expected: Sequence[Unit] = ()
    actual: Sequence[Unit] = ()
    _: KW_ONLY
    code: str | None = None
    """By default `codes.py` tells it from the kind and the blocks."""
    subjects: Sequence[Subject] = ()
    """For what is no block. By default they are the blocks'."""
    places: Sequence[Place] = ()
    """Those that come before its blocks' own."""


def difference(
    kind: Kind,
    message: str,
    expected: Sequence[Unit] = (),
    actual: Sequence[Unit] = (),
    page: int | None = None,
    *,
    code: str | None = None,
    places: Sequence[Place] = (),
) -> Difference:
    """A difference of blocks, which is on the page of the first unless told otherwise."""
    pages = (unit.page for side in (actual, expected) for unit in side[:1])
    page = page or next(filter(None, pages), None)
    return Difference(kind, message, page, expected, actual, code=code, places=places)


def units_named(differences: Iterable[Difference]) -> set[Unit]:
    return {unit for each in differences for unit in (*each.expected, *each.actual)}
