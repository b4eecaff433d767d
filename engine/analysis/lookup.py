"""Finding blocks by their place or their text."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import collapse, with_article

_LEADER = re.compile(r"(?:[.·․‥…_] ?){4,}")


def without_leaders(text: str) -> str:
    """Less the dots that lead to a page number, which one producer tags and another makes an artifact."""
    return collapse(_LEADER.sub(" ", text))


def _starts(view: View) -> list[int]:
    return [unit.pieces[0].index for unit in units_of(view)]


def units_in(node: Node) -> list[Unit]:
    """Those that begin inside an element."""
    starts = node.view.derived(_starts)
    return units_of(node.view)[bisect_left(starts, node.pieces.start) : bisect_left(starts, node.pieces.stop)]


def unit_index(view: View, piece_index: int) -> int:
    """Of the last block that begins at or before a piece; -1 if there is none."""
    return bisect_right(view.derived(_starts), piece_index) - 1


def unit_at(node: Node) -> Unit | None:
    """The block that an element begins in, or the one before it if it is in none."""
    index = unit_index(node.view, node.pieces.start)
    return units_of(node.view)[index] if index >= 0 else None


def _running_text(view: View) -> tuple[str, list[int]]:
    keys = [unit.key.replace("-", "") if unit.is_text else "" for unit in units_of(view)]
    return "".join(keys), list(accumulate(map(len, keys)))


def find_text(view: View, text: str, page: int | None = None) -> Unit | None:
    """The block in which this text begins, on this page if it is there."""
    haystack, ends = view.derived(_running_text)
    needle, units = exact_text(text).replace("-", ""), units_of(view)
    on_page = view.pieces_on(page or 0)
    first = unit_index(view, on_page[0].index) if page and on_page else 0
    for start in dict.fromkeys([ends[first - 1] if first > 0 else 0, 0]):
        if needle and (place := haystack.find(needle, start)) >= 0:
            return units[bisect_right(ends, place)]
    return None


def whereabouts_of(unit: Unit | None) -> str:
    """The end of a reason: what stands there instead."""
    return f"it is in {with_article(unit.role)}{on_page(unit.page)}" if unit else "the tree has no such text"
