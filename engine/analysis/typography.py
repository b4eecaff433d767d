"""What text looks like on the page, whatever it is tagged as."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tagcorpus.engine.model import Block, Passage, Run, Style, View
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import squash

LARGER = 1.15
"""How many times the size of the body text a title or a heading has, at least."""
TITLE_LENGTH = 200
TITLE_LINES = 4

BULLETS = "•◦▪▫■●○‣⁃∙·➢➤►▶❖◆"
BULLET_START = lazy_regex(rf"[{BULLETS}\uf000-\uf0ff]\s*\w")
CAPTION_START = lazy_regex(
    r"(?:fig(?:ure|ura|uur)?|table(?:au)?|tab(?:el|elle|la)?|abb(?:ildung)?|chart|exhibit|listing|photo|图|表|図)"
    r"\.?\s*[A-Z]?(?>[\d.–-]*\d)[a-z]?\s*+(?:[.:–—-]|(?-i:[A-Z])|$)",
    re.IGNORECASE,
)
_SENTENCE_END = lazy_regex(r"[.!?。！？؟।][\"'”’»)\]]*$")


class Look(NamedTuple):
    size: float
    bold: bool


def look_of(runs: Iterable[Run]) -> Look | None:
    """The size and weight of most of the characters."""
    styles: dict[Style, int] = defaultdict(int)
    for run in runs:
        styles[run.style] += len(run.text.strip())
    looks: dict[Look, int] = defaultdict(int)
    for style, count in styles.items():
        looks[Look(round(style.size * 2) / 2, style.bold)] += count
    return max(looks, key=looks.__getitem__) if any(looks.values()) else None


def body_look(view: View) -> Look | None:
    return look_of(run for piece in view.pieces if not piece.hidden for run in piece.content.runs)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text.rstrip()) is not None


def is_free_paragraph(block: Block) -> bool:
    """A paragraph that is no part of a table, list, caption, figure or table of contents."""
    return block.role == "P" and block.node.nearest("Table", "L", "LI", "Caption", "Figure", "TOC") is None


def visible_title(view: View) -> Passage | None:
    """A paragraph on page 1, before any heading, in the largest type of that page, with its further lines."""
    body = view.derived(body_look)
    looks = {
        block: look
        for block in view.blocks_on(1)
        if len(squash(block.quote)) > 2 and (look := look_of(block.runs))
    }
    if body is None or not looks:
        return None
    title = max(looks, key=lambda block: looks[block].size)
    stands_out = looks[title].size >= LARGER * body.size
    comes_first = not view.headings or title.pieces[0].index < view.headings[0].pieces.start
    is_title = stands_out and comes_first and is_free_paragraph(title) and len(title.quote) <= TITLE_LENGTH
    if not is_title:
        return None
    parts = [title]
    for block in view.blocks[title.index + 1 : title.index + TITLE_LINES]:
        if looks.get(block) != looks[title] or not _is_next_line(block, parts[-1], looks[title].size):
            break
        parts.append(block)
    return Passage([piece for part in parts for piece in part.pieces])


def _is_next_line(block: Block, above: Block, size: float) -> bool:
    """Authors break a title with the return key, which makes a paragraph of each line."""
    lower, upper = block.bbox, above.bbox
    return bool(lower and upper and is_free_paragraph(block) and abs(upper[1] - lower[3]) < size / 2)
