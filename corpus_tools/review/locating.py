"""Where in a document an entry of its spec points. It goes by the entry's keys, so it serves plugins too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeGuard

from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.analysis.text_search import TreeText
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.geometry import NO_BOX, Box, centre, contains, grown, iou, rounded
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.patterns import Pattern
from tagcorpus.engine.selectors import select
from tagcorpus.engine.text import squash
from tagcorpus.grammar.errors import ParseError
from tagcorpus.grammar.parser import parse_assertion
from tagcorpus.grammar.syntax import selectors_of

MOST_PLACES = 5000

_ROLES = {
    "figures": ("Figure",),
    "formulas": ("Formula",),
    "tables": ("Table",),
    "lists": ("L",),
    "links": ("Link",),
    "captions": ("Caption",),
    "notes": tuple(roles.NOTES),
    "forms": ("Form",),
    "toc": ("TOC",),
}
_ANCHORS = ("first_item", "last_item", "must_contain_row", "last_row_contains", "text", "before", "after")
_NEARBY = ("label", "near_text", "caption_or_heading", "after_heading")
_QUOTED = re.compile(r'"([^"]+)"')


@dataclass
class Places:
    elements: list[int] = field(default_factory=list)
    regions: list[list[float]] = field(default_factory=list)
    """Each a page and a box: what the spec gives as an area, or text that is in no element."""
    pages: list[int] = field(default_factory=list)


class Locator:
    def __init__(self, tree: TagTree, view: View, limits: Limits) -> None:
        self._tree, self._view, self._limits = tree, view, limits
        self._text = TreeText(view)
        self._role_indexes: dict[str, dict[int, list[Node]]] = {}

    def of_assertion(self, kind: str, value: Any) -> Places:
        """`value` is the assertion's own part of the spec, and may be malformed."""
        entry = value if isinstance(value, dict) else {}
        pages = self._pages(entry.get("pages", entry.get("page")))
        regions = list(islice(self._regions(entry, pages), MOST_PLACES))
        nodes: list[Node] = []
        with suppress(TagcorpusError, ParseError):  # The lint says what is wrong with it.
            nodes = list(islice(self._nodes(kind, value, pages, regions), MOST_PLACES))
            if not nodes:
                regions += islice(self._painted(entry.get("text_matches")), MOST_PLACES)
        return self._places(nodes, regions, pages)

    def of_flag(self, flag: Any) -> Places:
        """A flag has only its page, and the text that its message quotes."""
        entry = flag if isinstance(flag, dict) else {}
        pages, code = self._pages(entry.get("page")), str(entry.get("code"))
        quotes = _QUOTED.findall(str(entry.get("message")))
        nodes = [node for quote in quotes if (node := self._holder(quote, pages))]
        for prefix, role in (("list", "L"), ("table", "Table"), ("single_row", "Table")):
            if code.startswith(prefix):
                nodes = [node.nearest(role) or node for node in nodes] or self._on(pages, (role,))
        if code in ("figure_without_alt", "formula_without_alt"):
            nodes = [node for node in self._on(pages, (code.partition("_")[0].title(),)) if not node.alt]
        loose = [
            (content.page, content.box)
            for number in (pages if not nodes else ())
            for content in self._view.document.pages[number - 1].contents
            if content.box
            and any(squash(quote) and squash(quote) in squash(content.painted) for quote in quotes)
        ]
        return self._places(nodes, loose, pages)

    def of_fault(self, result: Result) -> Places:
        pages = self._pages(result.page)
        boxes = [box for box in (result.bbox, result.expected_bbox) if box and pages]
        nodes = [node for node in [self._view.at_path(result.element or "")] if node is not None]
        return self._places(nodes, [(pages[0], box) for box in boxes], pages)

    def _places(self, nodes: list[Node], regions: list[tuple[int, Box]], pages: list[int]) -> Places:
        elements = [number for number in dict.fromkeys(map(self._tree.number_of, nodes)) if number]
        return Places(elements, [[page, *rounded(box, 1)] for page, box in regions], pages)

    def _pages(self, given: Any) -> list[int]:
        count = len(self._view.document.pages)
        listed = given if isinstance(given, list) else [given]
        return [each for each in listed if type(each) is int and 1 <= each <= count]

    def _regions(self, entry: dict[str, Any], pages: list[int]) -> Iterator[tuple[int, Box]]:
        for key, value in entry.items():
            if key.startswith("bbox") and pages and _is_numbers(value, 4):
                yield pages[0], _box(value)
            for name, areas in value.items() if isinstance(value, dict) else ():
                for page in self._pages(int(name) if name.isdecimal() and len(name) < 9 else None):
                    for area in areas if isinstance(areas, list) else ():
                        if _is_numbers(area, 2):  # A gutter runs down the whole page.
                            area = [area[0], 0, area[1], self._view.document.pages[page - 1].height]
                        if _is_numbers(area, 4):
                            yield page, _box(area)

    def _nodes(
        self, kind: str, value: Any, pages: list[int], regions: list[tuple[int, Box]]
    ) -> Iterator[Node]:
        if kind == "assert" and isinstance(value, str):
            for selector in selectors_of(parse_assertion(value))[:1]:
                yield from select(self._view, selector, limits=self._limits)
        elif kind == "outline":
            yield from (
                self._named(value, self._view.headings) if isinstance(value, list) else self._view.headings
            )
        elif kind == "flow":
            yield from (block.node for block in self._view.blocks)
        elif kind == "toc":
            yield from self._view.with_role("TOC")
        elif isinstance(value, dict):
            yield from self._of_entry(value, _ROLES.get(kind, ()), pages, regions)

    def _of_entry(
        self, entry: dict[str, Any], wanted: tuple[str, ...], pages: list[int], regions: list[tuple[int, Box]]
    ) -> Iterator[Node]:
        candidates = self._on(pages[:1], wanted)
        if "field" in entry:
            yield from (
                each for each in candidates if entry["field"] in [a.field_name for a in each.annotations]
            )
            return
        if "text" in entry and (named := self._reading(entry["text"], candidates)):
            yield from named
            return
        if regions and candidates:
            page, box = regions[0]
            best = max(candidates, key=lambda node: iou(node.box_on(page) or NO_BOX, box))
            if iou(best.box_on(page) or NO_BOX, box):
                yield best
                return
        found = [node for key in _ANCHORS if (node := self._holder(entry.get(key), pages, wanted))]
        found = found or [node for key in _NEARBY if (node := self._holder(entry.get(key), pages))]
        yield from found[:1] if wanted else found
        for page, box in regions if not wanted else ():
            inside = (each for each in self._view.pieces_on(page) if each.content.box and box[1] > 0)
            yield from dict.fromkeys(
                each.block.node for each in inside if contains(grown(box, 1), centre(each.content.box or box))
            )

    def _on(self, pages: list[int], wanted: tuple[str, ...]) -> list[Node]:
        if not pages:
            return [node for role in wanted for node in self._view.with_role(role)]
        return [node for role in wanted for page in pages for node in self._by_page(role).get(page, ())]

    def _by_page(self, role: str) -> dict[int, list[Node]]:
        if role not in self._role_indexes:
            index: dict[int, list[Node]] = {}
            for node in self._view.with_role(role):
                for page in node.pages:
                    index.setdefault(page, []).append(node)
            self._role_indexes[role] = index
        return self._role_indexes[role]

    def _reading(self, text: Any, candidates: list[Node]) -> list[Node]:
        key = squash(str(text))
        return [node for node in candidates if key in node.squashed_forms]

    def _named(self, lines: list[Any], headings: list[Node]) -> Iterator[Node]:
        texts = {squash(str(each)) for line in lines if isinstance(line, dict) for each in line.values()}
        return (node for node in headings if texts.intersection(node.squashed_forms))

    def _holder(self, text: Any, pages: list[int], wanted: tuple[str, ...] = ()) -> Node | None:
        """The element with one of the wanted roles, else the block, in which a text begins."""
        joined = "".join(map(str, text)) if isinstance(text, list) else text
        needle = squash(joined) if isinstance(joined, str) else ""
        if not needle:
            return None
        for candidate in self._on(pages[:1], wanted) if pages else ():
            if any(needle in form for form in candidate.squashed_forms):
                return candidate
        searched: list[int | None] = [*pages] or [None]
        for page in searched:
            if place := self._text.place(needle, page):
                return place[0].node.nearest(*wanted) or place[0].block.node
        return None

    def _painted(self, pattern: Any) -> Iterator[tuple[int, Box]]:
        if isinstance(pattern, str) and pattern:
            search = Pattern(pattern, self._limits.pattern_seconds).search
            yield from ((page, box) for page, box, text in self._outside_tree if search(text))

    @cached_property
    def _outside_tree(self) -> list[tuple[int, Box, str]]:
        """Squashed text that no element claims, which is where running heads belong."""
        contents = (each for page in self._view.document.pages for each in page.contents)
        outside = (each for each in contents if each.runs and each not in self._view.claims)
        return [(each.page, each.box, squash(each.painted)) for each in outside if each.box]


def _is_numbers(value: Any, length: int) -> TypeGuard[list[float]]:
    return isinstance(value, list) and len(value) == length and all(type(n) in (int, float) for n in value)


def _box(sides: list[float]) -> Box:
    return sides[0], sides[1], sides[2], sides[3]
