"""What stands under a heading or caption that a spec names. It is found by its text, however that is tagged."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from tagcorpus.checks.outline import CountBetween
from tagcorpus.checks.outline.captioned import has_own_caption, holder_of, is_numbered_caption, side_of
from tagcorpus.checks.outline.matching import Heading, Sequenced
from tagcorpus.checks.shared.expected import Matches, Text, matches, phrase_of
from tagcorpus.engine.analysis.layout import lines, whole_line
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.text_search import TreeText, UnreadText
from tagcorpus.engine.analysis.typography import CAPTION_START, TITLE_LENGTH, is_free_paragraph, look_of
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Block, Node, Passage, Piece
from tagcorpus.engine.phrases import FUZZY_FROM, Phrase
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import key_of, squash

_OPENING = 30
"""A text of this many characters may be only a title's first words, as those of drafts are."""
_NUMBERING = lazy_regex(r"(?:[^\W\d_]+\.? ?)?(?:\d[\d.–-]*[a-z]?|\b[A-Z]{1,4}(?=[.:)]))\W*")
_CLAUSE_END = lazy_regex(r"\s*[:(–—]|[.,]\s|\s-\s")


class Closeness(IntEnum):
    OUTSIDE = 0
    FURTHER = 1
    """In the section, but after a subheading or something that looks like the next title."""
    UNDER = 2
    OWN = 3
    """The title is its own Caption."""


class Section(NamedTuple):
    title: Node
    near_end: int
    end: int
    """Both are a `Node.order`."""


class Titles:
    def __init__(self, context: Context) -> None:
        self._context, self._view = context, context.view
        self._outline = _whole_outline(context)
        # A heading that the outline lacks is for `outline` to judge, so it cuts nothing off from its section.
        self._dividers = [node for node in self._view.headings if self._is_listed(node)]
        self._ends = _section_ends(self._dividers, len(self._view.nodes))
        self._sections: dict[Text, list[Section]] = {}

    def sections(self, text: Text) -> list[Section]:
        if text not in self._sections:
            self._sections[text] = [self._section(node) for node in dict.fromkeys(self._find(text))]
        return self._sections[text]

    def closeness(self, text: Text, node: Node) -> Closeness:
        found = (
            closeness and min(closeness, self._reach(each.title, node))
            for each in self.sections(text)
            for closeness in [self._closeness(each, node)]
        )
        return max(found, default=Closeness.OUTSIDE)

    def _reach(self, title: Node, node: Node) -> Closeness:
        """The closest that a node can be to a title which is a caption, and so has one owner."""
        if self._outline is not None and self._is_listed(title):
            return Closeness.OWN  # A heading, however it is tagged.
        if holder := holder_of(title):
            return Closeness.OWN if holder is node or holder.holds(node) else Closeness.OUTSIDE
        if node.role != "Table" or not is_numbered_caption(title):
            return Closeness.OWN
        side = 1 if node.order > title.order else -1
        first = _next_after(self._view.with_role("Table"), title)
        is_later = side > 0 and first < node.order and not self._view.nodes[first].holds(node)
        if is_later or has_own_caption(node):
            return Closeness.OUTSIDE
        return Closeness.FURTHER if side_of(title) == -side else Closeness.OWN

    @staticmethod
    def _closeness(section: Section, node: Node) -> Closeness:
        title = section.title
        if title.role == "Caption" and title.parent is node:
            return Closeness.OWN
        if title.order < node.order < section.end:
            return Closeness.UNDER if node.order < section.near_end else Closeness.FURTHER
        is_caption = title.role == "Caption" or is_numbered_caption(title)
        is_next = (
            is_caption
            and node.order < title.order
            and not any(
                piece.spoken.strip() for piece in _from_to(node, node.pieces.stop, title.pieces.start)
            )
        )
        return Closeness.UNDER if is_next else Closeness.OUTSIDE

    def _is_listed(self, node: Node) -> bool:
        return (
            self._outline is None
            or any(key_of(form) in self._outline for form in node.forms)
            or any(each.has_text_of(node, self._context) for each in self._inexact_headings)
        )

    @cached_property
    def _inexact_headings(self) -> list[Heading]:
        met = {key_of(form) for node in self._view.headings for form in node.forms}
        return [each for key, each in (self._outline or {}).items() if key not in met and not each.is_plain]

    @cached_property
    def _index(self) -> list[tuple[str, str, Node]]:
        """Each wording of what could be a title, by its squashed text."""
        view = self._view
        tagged: list[tuple[Passage, Node]] = [(n, n) for n in (*view.headings, *view.with_role("Caption"))]
        tagged += [(block, _title_around(block)) for block in view.blocks if _could_be_title(block)]
        forms = dict.fromkeys((form, node) for passage, node in tagged for form in passage.forms)
        return sorted(((squash(form), form, node) for form, node in forms), key=lambda each: each[0])

    @cached_property
    def _unnumbered(self) -> dict[str, list[tuple[str, Node]]]:
        index = defaultdict(list)
        for _, form, node in self._index:
            if len(form) <= TITLE_LENGTH and (label := _NUMBERING.match(form)):
                index[squash(form[label.end() :])].append((form[label.end() :], node))
        return index

    def _find(self, text: Text) -> list[Node]:
        """The closest reading that anything has: "Charges" is never "Previous charges"."""
        if isinstance(text, Matches):
            return [node for _, _, node in self._index if matches(self._context, text, node)]
        wanted, index = phrase_of(text), self._index
        first, last = (
            bisect_left(index, wanted.squashed + end, key=lambda each: each[0]) for end in ("", "\U0010ffff")
        )
        begun = index[first:last]
        is_opening = len(text) >= _OPENING or text.endswith(("…", "..."))
        fits = Phrase(text + "…").begins if is_opening else wanted.equals
        may_differ = is_opening or len(wanted.squashed) >= FUZZY_FROM
        return (
            [
                node
                for key, form, node in begun
                if (may_differ or key == wanted.squashed) and fits(Phrase(form, key))
            ]
            or [
                node
                for form, node in self._unnumbered.get(wanted.squashed, ())
                if wanted.equals(Phrase(form))
            ]
            or [node for key, form, node in begun if _begins_with_title(Phrase(form, key), wanted, node)]
            or [
                n
                for key, form, n in (index if len(text) >= FUZZY_FROM else ())
                if wanted.begins(Phrase(form, key))
            ]
            or list(self._regrouped(wanted))
        )

    def _regrouped(self, wanted: Phrase) -> Iterator[Node]:
        """The title may be cut up, merged into a block, or left out of the tree."""
        view, is_listed = self._view, wanted.squashed in (self._outline or ())
        for pieces, offset in view.derived(TreeText).occurrences(wanted, None):
            first, last = pieces[0], pieces[-1]
            is_whole = first is first.block.pieces[0] and not offset and first.block is not last.block
            if is_listed or (is_whole and _could_be_title(first.block)):
                yield _title_around(last.block)
        for contents in view.derived(UnreadText).occurrences(wanted, None):
            is_whole = squash("".join(each.painted for each in contents)) == wanted.squashed
            if is_whole and contents[0] not in view.derived(running_contents):
                painted = view.document.pages[contents[-1].page - 1].contents
                later = (
                    view.claims.get(each) for each in painted[painted.index(contents[-1]) :] if each.runs
                )
                if piece := next(filter(None, later), None):
                    # The node before it stands in for the title.
                    outermost = [piece.node, *piece.node.ancestors()]
                    begun = [node for node in outermost if node.pieces.start == piece.index] or outermost[:1]
                    yield view.nodes[max(begun[-1].order - 1, 0)]

    def _section(self, title: Node) -> Section:
        following = _next_after(self._dividers, title)
        return Section(title, self._next_lookalike(title, following), self._ends.get(title, following))

    def _next_lookalike(self, title: Node, end: int) -> int:
        """The first paragraph in the title's type that follows a table or list of its section."""
        view, look = self._view, look_of(title.runs)
        first = min(_next_after(view.with_role(role), title) for role in ("Table", "L"))
        blocks = view.blocks
        start = view.nodes[first].pieces.start if first < end else len(view.pieces)
        for place in range(view.pieces[start].block.index, len(blocks)) if start < len(view.pieces) else ():
            block = blocks[place]
            if block.node.order >= end:
                break
            if block.node.order > first and block.node.role in ("P", "Caption") and squash(block.quote):
                is_alike = is_free_paragraph(block) and look_of(block.runs) == look
                if is_alike or (title.role == "Caption" == block.role):
                    return block.node.order
        return end


def _from_to(node: Node, start: int, stop: int) -> Iterator[Piece]:
    return (node.view.pieces[place] for place in range(start, stop))


def _next_after(nodes: list[Node], node: Node) -> int:
    place = bisect_right(nodes, node.order, key=lambda each: each.order)
    return nodes[place].order if place < len(nodes) else len(node.view.nodes)


def _could_be_title(block: Block) -> bool:
    return block.node.nearest("Table", "TOC", "TOCI") is None or block.node.nearest("Caption") is not None


def _title_around(block: Block) -> Node:
    return block.node.nearest("Caption") or block.node


def _begins_with_title(found: Phrase, wanted: Phrase, node: Node) -> bool:
    """Whether it is the first line or, in a heading or caption, what stands before a colon or a dash."""
    if not wanted.begins(found):
        return False
    label = CAPTION_START.match(found.text) and _NUMBERING.match(found.text)
    is_title = label or node.level is not None or node.role == "Caption"
    ends = [each.start() for each in _CLAUSE_END.finditer(found.text)] if is_title else []
    beginnings = [found.text[:end] for end in ends] + ([label[0]] if label else [])
    beginnings += [whole_line(line).text for line in lines(node.runs)[:1]]
    return wanted.squashed in map(squash, beginnings)


def _whole_outline(context: Context) -> dict[str, Heading] | None:
    """The spec's headings by their keys, if it lists them all."""
    rules = context.peers("outline")
    most = next((rule.high for rule in rules if isinstance(rule, CountBetween)), None)
    for rule in rules:
        if isinstance(rule, Sequenced) and (not rule.gaps or len(rule.headings) == most):
            return {heading.key: heading for heading in rule.headings}
    return None


def _section_ends(headings: list[Node], last: int) -> dict[Node, int]:
    """A section runs to the next heading of its level or above."""
    ends = dict.fromkeys(headings, last)
    unfinished: list[Node] = []
    for heading in headings:
        while unfinished and (unfinished[-1].level or 0) >= (heading.level or 0):
            ends[unfinished.pop()] = heading.order
        unfinished.append(heading)
    return ends
