"""Where an assertion or a fault is, in the terms of the page: elements by number, and boxes."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypedDict, TypeGuard

from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.geometry import Box, rounded
from tagcorpus.engine.model import Block, Node, Passage, View

MOST_PLACES = 5000
MOST_FAULTS = 200


class Places(TypedDict):
    elements: list[int]
    regions: list[list[float]]
    """Each a page and a box: what the spec gives as an area, or where a fault is."""
    pages: list[int]


class Locator:
    def __init__(self, tree: TagTree, view: View) -> None:
        self._tree, self._view = tree, view

    def of_assertion(self, located: Iterable[Passage], value: Any) -> Places:
        """`located` is what its check finds. `value` is its own part of the spec, and may be malformed."""
        entry = value if isinstance(value, dict) else {}
        pages = self.pages(entry.get("pages", entry.get("page")))
        nodes = (each.node if isinstance(each, Block) else each for each in islice(located, MOST_PLACES))
        return self._places(nodes, islice(self._regions(entry, pages), MOST_PLACES), pages)

    def of_faults(self, faults: Iterable[Fault], view: View | None = None) -> Places:
        """`view` is the one that their paths are in, if it is not the spec's."""
        every = (place for fault in faults for place in fault.places)
        places = list(islice(every, MOST_FAULTS))
        nodes = ((view or self._view).at_path(place.path) for place in places if place.path)
        boxes = ((place.page, place.box) for place in places if place.page and place.box)
        return self._places(nodes, boxes, self.pages([place.page for place in places]))

    def _places(
        self, nodes: Iterable[object], regions: Iterable[tuple[int, Box]], pages: list[int]
    ) -> Places:
        numbers = dict.fromkeys(self._tree.number_of(node) for node in nodes if isinstance(node, Node))
        boxes = [[page, *rounded(box, 1)] for page, box in regions]
        return Places(elements=[number for number in numbers if number], regions=boxes, pages=pages)

    def pages(self, given: Any) -> list[int]:
        """Those of the given pages that the document has."""
        count = len(self._view.document.pages)
        listed = given if isinstance(given, list) else [given]
        return list(dict.fromkeys(each for each in listed if type(each) is int and 1 <= each <= count))

    def _regions(self, entry: dict[str, Any], pages: list[int]) -> Iterator[tuple[int, Box]]:
        """It goes by the shapes of the values, so it serves plugins too: a `bbox`, or areas by page."""
        for key, value in entry.items():
            if key.startswith("bbox") and pages and _is_numbers(value, 4):
                yield pages[0], _box(value)
            for name, areas in value.items() if isinstance(value, dict) else ():
                for page in self.pages(int(name) if name.isdecimal() and len(name) < 9 else None):
                    for area in areas if isinstance(areas, list) else ():
                        if _is_numbers(area, 2):  # A gutter runs down the whole page.
                            area = [area[0], 0, area[1], self._view.document.pages[page - 1].height]
                        if _is_numbers(area, 4):
                            yield page, _box(area)


def _is_numbers(value: Any, length: int) -> TypeGuard[list[float]]:
    return isinstance(value, list) and len(value) == length and all(type(n) in (int, float) for n in value)


def _box(sides: list[float]) -> Box:
    return sides[0], sides[1], sides[2], sides[3]
