"""Finding blocks by their place or their text."""

from bisect import bisect_left, bisect_right

from tagcorpus.engine.analysis.text_search import TreeText, on_page
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import collapse, with_article

_LEADER = lazy_regex(r"(?:[.·․‥…_] ?){4,}")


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


def find_text(view: View, text: str, page: int | None = None) -> Unit | None:
    """The block in which this text begins, on this page if it is there."""
    tree = view.derived(TreeText)
    found = next(filter(None, (tree.place(text, each) for each in dict.fromkeys([page, None]))), None)
    index = unit_index(view, found[0].index) if found else -1
    return units_of(view)[index] if index >= 0 else None


def whereabouts_of(unit: Unit | None) -> str:
    """The end of a reason: what stands there instead."""
    return f"it is in {with_article(unit.role)}{on_page(unit.page)}" if unit else "the tree has no such text"
