"""Finding the lists that an entry could mean."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from tagcorpus.checks.lists.entry import ListEntry
from tagcorpus.checks.outline import CountBetween
from tagcorpus.checks.outline.matching import Heading, Sequenced, keys_of
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node
from tagcorpus.engine.text import FUZZY_FROM, find, squash

Section = tuple[int, int]
"""A range of `Node.order`."""


class ListIndex:
    def __init__(self, context: Context) -> None:
        self._view = view = context.view
        self._outline = _whole_outline(context)
        # A heading that the outline lacks is for `outline` to judge, so it cuts no list off from its section.
        self._dividers = [node for node in view.headings if self._outline is None or self._is_listed(node)]
        self._candidates: dict[tuple[tuple[int, ...], str | None], list[Node]] = {}
        self._on_page: dict[int, list[Node]] = defaultdict(list)
        for node in view.with_role("L"):
            for page in node.pages:
                self._on_page[page].append(node)
        self._ends = {node: self._next_heading(node) for node in view.headings}
        self._ends |= _section_ends(self._dividers, len(view.nodes))
        self._by_text: dict[str, list[Node]] = defaultdict(list)
        for heading in view.headings:
            for form in set(heading.squashed_forms):
                self._by_text[form].append(heading)

    def _is_listed(self, node: Node) -> bool:
        outline = self._outline or {}
        return any(key in outline for key in keys_of(node)) or (
            len(node.quote) >= FUZZY_FROM and any(each.has_text_of(node) for each in outline.values())
        )

    def on_pages(self, entry: ListEntry) -> list[Node]:
        if not entry.pages:
            return self._view.with_role("L")
        if len(entry.pages) == 1:
            return self._on_page.get(entry.pages[0], [])
        return list(dict.fromkeys(node for page in entry.pages for node in self._on_page.get(page, ())))

    def candidates(self, entry: ListEntry) -> list[Node]:
        place = entry.pages, entry.after_heading
        if place not in self._candidates:
            self._candidates[place] = self._find(entry)
        return self._candidates[place]

    def _find(self, entry: ListEntry) -> list[Node]:
        nodes = self.on_pages(entry)
        if entry.after_heading is None or not nodes:
            return nodes
        needle = squash(entry.after_heading)
        sections = [(heading.order, self._ends[heading]) for heading in self._by_text.get(needle, ())]
        if found := _within(nodes, sections):
            return found
        # Whether the text is a heading is for `outline` to say, so a block that begins with it will do.
        return _within(nodes, self.sections_after(needle))

    def sections_after(self, needle: str) -> list[Section]:
        nodes = [node for node, forms in self._titles if any(self._is_title(node, needle, f) for f in forms)]
        return [(node.order, self._ends.get(node) or self._next_heading(node)) for node in nodes]

    def _is_title(self, node: Node, needle: str, form: str) -> bool:
        merged_away = needle in (self._outline or ()) and needle not in self._by_text
        return find(needle, form) >= 0 if node in self._ends or merged_away else form.startswith(needle)

    @cached_property
    def _titles(self) -> list[tuple[Node, list[str]]]:
        blocks = [(block.node, block.squashed_forms) for block in self._view.blocks]
        return blocks + [(heading, heading.squashed_forms) for heading in self._view.headings]

    def _next_heading(self, node: Node) -> int:
        headings = self._dividers
        place = bisect_right(headings, node.order, key=lambda heading: heading.order)
        return headings[place].order if place < len(headings) else len(self._view.nodes)


def _within(nodes: list[Node], sections: list[Section]) -> list[Node]:
    return [node for node in nodes if any(start < node.order < end for start, end in sections)]


def _whole_outline(context: Context) -> dict[str, Heading] | None:
    """The spec's headings by their keys, if it lists them all."""
    rules = context.peers("outline")
    most = next((rule.high for rule in rules if isinstance(rule, CountBetween)), None)
    for rule in rules:
        if isinstance(rule, Sequenced) and (not rule.among_others or len(rule.headings) == most):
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
