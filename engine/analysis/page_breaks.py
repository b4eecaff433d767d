"""Whether only a page break parts two elements."""

import re
from collections import Counter

from tagcorpus.engine.analysis.margin_text import running_texts
from tagcorpus.engine.model import Content, Node, Piece, View, roles
from tagcorpus.engine.regexes import lazy_regex

_CONTINUED = lazy_regex(
    r"\b(?:continu(?:ed|a|ação|ación|ation|es)|cont['’]?d|cont\.|fortsetzung|vervolg|продолжение)(?!\w)"
    r"|\(suite\)|[续續]表|続き",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 120


def says_continued(text: str) -> bool:
    """Whether it is a notice such as "Table 2 (continued)"."""
    return len(text) <= _LONGEST_NOTICE and _CONTINUED.search(text) is not None


def only_a_break_between(first: Node, second: Node, page: int) -> bool:
    """Whether all that is read between them comes with the turn to `page`: footnotes, running text, a notice."""
    pieces = first.view.pieces
    between = (pieces[place] for place in range(first.pieces.stop, second.pieces.start))
    return all(not piece.spoken.strip() or _comes_with_the_break(piece, page) for piece in between)


def _comes_with_the_break(piece: Piece, page: int) -> bool:
    block = piece.block
    if piece.node.nearest(*roles.NOTES) or says_continued(block.text):
        return True
    if block.role != "P" or piece.hidden:
        return False
    unchanging = piece.node.view.derived(_running).get(piece.content)
    # At the top of a page, "Berth 2" after "Berth 1" is a title, however it is tagged.
    return unchanging is not None and (unchanging or piece.content.page < page)


def _running(view: View) -> dict[Content, bool]:
    """Running text, and whether it is a bare number or the same on another page."""
    found: dict[Content, bool] = {}
    for running in view.derived(running_texts):
        times = Counter(text.squashed for text in running.places)
        for text in running.places:
            found |= dict.fromkeys(text.contents, times[text.squashed] > 1 or text.squashed.isdigit())
    return found
