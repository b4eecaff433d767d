"""`figures`: each figure is a Figure, with alt text."""

from typing import Any

from tagcorpus.checks.shared.opaque_entries import OpaqueCheck, entry_schema, mentions
from tagcorpus.engine.analysis.prose import STOP_WORDS
from tagcorpus.engine.analysis.typography import CAPTION_START
from tagcorpus.engine.evaluation.check import Manual
from tagcorpus.engine.model import Node
from tagcorpus.engine.regexes import lazy_regex

MOST_WORDS = 2
_WORD = lazy_regex(r"\b[^\W\d_]{4,}\b")
_SAYS_NOTHING = STOP_WORDS | {"figure", "image", "picture", "photo", "shows", "showing", "example"}


class FiguresCheck(OpaqueCheck):
    key = "figures"
    order = 30
    topics = ("figures",)
    role = "Figure"
    schema = entry_schema("Figure", ["Artifact"])
    manual = Manual(
        "Each figure is a Figure, with alt text.",
        "A Figure on `page` overlaps `bbox`, and their areas are within 4× of each other. "
        "`near_text`, however it is tagged, is within 200 points or 3 blocks of it. Beside a `bbox` it fails only "
        "if it is not on the page, or is that near to another Figure by both measures and not to this one. "
        "One Figure serves one entry, the "
        "best fit first. Where several fit alike, entries "
        "take them in order, and any that is left over must pass too.\n\n"
        "It has alt text (unless `alt_required: false`) with at most `alt_max_chars` characters, in which a word "
        "begins with each of `alt_must_mention`. It holds no heading, list or table. `role: Artifact` turns the "
        "entry round: no Figure may be there. `source_alt` is for the reviewer, and asks nothing.",
        "figures:\n  - {page: 1, bbox: [60, 140, 300, 290], alt_must_mention: [routes], alt_max_chars: 250}",
    )

    def draft_alt(self, node: Node, described: bool) -> dict[str, Any]:
        if node.alt is None:
            return {"alt_required": False}
        # Only words that any tagger can see: those in the figure or its caption.
        seen = {word.casefold() for word in _WORD.findall(f"{node.painted} {_caption_beside(node)}")}
        words = [
            word for word in dict.fromkeys(_WORD.findall(node.alt.lower())) if word in seen - _SAYS_NOTHING
        ]
        chosen = sorted((word for word in words if mentions(node.alt, word)), key=len, reverse=True)[
            :MOST_WORDS
        ]
        return {"alt_must_mention": chosen} if chosen else {}


def _caption_beside(node: Node) -> str:
    blocks, index = node.view.blocks, node.pieces[-1].block.index
    beside = [*blocks[index + 1 : index + 2], *blocks[max(index - 1, 0) : index]]
    return next((b.quote for b in beside if b.node.nearest("Caption") or CAPTION_START.match(b.quote)), "")


CHECK = FiguresCheck()
