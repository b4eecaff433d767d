"""Metrics of text, which need no alignment of the two documents."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.metrics.score import Score, multiset_f1
from tagcorpus.engine.model import Passage, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.text import collapse


def heading_f1(expected: View, actual: View) -> Score:
    """A heading matches on its text and exact level."""
    return multiset_f1(_headings(expected), _headings(actual))


def _headings(view: View) -> list[tuple[str, str]]:
    return [(heading.role, exact_text(heading.quote)) for heading in view.headings]


def _folded(text: str) -> str:
    return collapse(unicodedata.normalize("NFC", text).casefold())


def fragments_found(fragments: Iterable[str], text: str) -> Score:
    """The share of fragments that stand in the text. One that is expected twice must stand there twice."""
    wanted = Counter(filter(None, map(_folded, fragments)))
    haystack = _folded(text)
    matched = cursor = 0
    for fragment, times in wanted.items():
        # Fragments mostly come in order, so the search starts where the last one was.
        if times == 1 and (place := haystack.find(fragment, cursor)) >= 0:
            matched, cursor = matched + 1, place
            continue
        place = 0
        for _ in range(times):
            if (place := haystack.find(fragment, place)) < 0:
                break
            matched, place = matched + 1, place + len(fragment)
    return Score(matched / wanted.total() if wanted else None, wanted.total(), matched, matched)


def fragments_of(view: View) -> list[str]:
    """Paragraphs, items and cells. An item's label is left out, since each format has its own."""
    fragments = []
    for block in view.blocks:
        if not is_heading(block.role):
            pieces, start = block.pieces, 0
            while start < len(pieces) and pieces[start].node.role == "Lbl":
                start += 1
            fragments.append(Passage(pieces[start:]).quote if start else block.quote)
    return fragments


def fragment_recall(expected: View, actual: View) -> Score:
    return fragments_found(fragments_of(expected), " ".join(block.quote for block in actual.blocks))
