"""Which content of one PDF paints the same glyphs as which content of another."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from itertools import product

from tagcorpus.engine.model import Content, Document, Page, Run

SAME_GLYPHS = 0.9
"""The share of a page's characters that must be at the same place for it to be the same page."""

_Placed = tuple[Run, Content]
_NUDGES = sorted(product((0, -1, 1), repeat=2), key=lambda nudge: abs(nudge[0]) + abs(nudge[1]))


class GlyphMap:
    """Pages are mapped on first use: whole runs where they agree, and the rest glyph by glyph."""

    def __init__(self, expected: Document, actual: Document) -> None:
        self._pages = list(zip(expected.pages, actual.pages, strict=True))
        self._shares: dict[int, float] = {}
        self._forward: dict[Content, Counter[Content]] = defaultdict(Counter)
        self._backward: dict[Content, Counter[Content]] = defaultdict(Counter)

    @classmethod
    def of(cls, expected: Document, actual: Document) -> "GlyphMap | None":
        """None unless the two have the same pages."""
        if not expected.pages or len(expected.pages) != len(actual.pages):
            return None
        glyphs = cls(expected, actual)
        same = (
            _outline(first) == _outline(second) or glyphs._map(number) >= SAME_GLYPHS
            for number, (first, second) in enumerate(glyphs._pages, 1)
        )
        return glyphs if all(same) else None

    def forward(self, content: Content) -> Counter[Content]:
        """The actual contents that paint what this expected one does, by characters and graphics shared."""
        self._map(content.page)
        return self._forward.get(content) or Counter()

    def backward(self, content: Content) -> Counter[Content]:
        self._map(content.page)
        return self._backward.get(content) or Counter()

    def _map(self, number: int) -> float:
        if number not in self._shares and 0 < number <= len(self._pages):
            first, second = self._pages[number - 1]
            self._map_graphics(first, second)
            wanted, given = list(_runs(first)), list(_runs(second))
            total = max(sum(ink(run.text) for run, _ in side) for side in (wanted, given))
            lost = self._map_glyphs(*self._map_runs(wanted, given))
            self._shares[number] = 1 - lost / total if total else 1.0
        return self._shares.get(number, 0.0)

    def _join(self, first: Content, second: Content, weight: int) -> None:
        self._forward[first][second] += weight
        self._backward[second][first] += weight

    def _map_graphics(self, first: Page, second: Page) -> None:
        waiting: dict[Hashable, deque[Content]] = defaultdict(deque)
        for key, content in _graphics(second):
            waiting[key].append(content)
        for key, content in _graphics(first):
            if twins := waiting.get(key):
                self._join(content, twins.popleft(), 1)

    def _map_runs(self, wanted: list[_Placed], given: list[_Placed]) -> tuple[list[_Placed], list[_Placed]]:
        waiting: dict[Hashable, deque[_Placed]] = defaultdict(deque)
        for run, content in given:
            waiting[run.text, run.box].append((run, content))
        left = []
        for run, content in wanted:
            if twins := waiting.get((run.text, run.box)):
                self._join(content, twins.popleft()[1], ink(run.text))
            else:
                left.append((run, content))
        return left, [placed for twins in waiting.values() for placed in twins]

    def _map_glyphs(self, wanted: list[_Placed], given: list[_Placed]) -> int:
        """Returns how many characters have no counterpart, on the side with more."""
        waiting: dict[Hashable, deque[Content]] = defaultdict(deque)
        for text, x, y, content in _glyphs(given):
            waiting[text, x, y].append(content)
        lost = 0
        for text, x, y, content in _glyphs(wanted):
            for dx, dy in _NUDGES:
                if twins := waiting.get((text, x + dx, y + dy)):
                    self._join(content, twins.popleft(), ink(text))
                    break
            else:
                lost += ink(text)
        return max(lost, sum(map(len, waiting.values())))


def ink(text: str) -> int:
    """How many of its characters are not blanks."""
    return len("".join(text.split()))


def _outline(page: Page) -> set[Hashable]:
    return {(run.text, run.box) for content in page.contents for run in content.runs}


def _runs(page: Page) -> Iterator[_Placed]:
    placed = ((run, content) for content in page.contents for run in content.runs if run.text.strip())
    # Overprinted copies pair up in painting order.
    return iter(sorted(placed, key=lambda each: each[0].serial))


def _glyphs(runs: list[_Placed]) -> Iterator[tuple[str, int, int, Content]]:
    """Positions are in half points."""
    for run, content in runs:
        for glyph in run.glyphs():
            if glyph.text.strip():
                yield glyph.text, round(2 * glyph.box[0]), round(2 * glyph.box[1]), content


def _graphics(page: Page) -> list[tuple[Hashable, Content]]:
    found = [(each, content) for content in page.contents for each in content.graphics if each.visible]
    found.sort(key=lambda pair: pair[0].serial)
    return [((each.kind, *(round(side) for side in each.visible or ())), content) for each, content in found]
