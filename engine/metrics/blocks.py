"""The metrics that need two documents aligned."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tagcorpus.engine.align.changes import members
from tagcorpus.engine.align.comparison import Comparison
from tagcorpus.engine.align.glyphs import ink
from tagcorpus.engine.align.naming import same_role
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.geometry import grown, iou
from tagcorpus.engine.metrics.order import order_similarity
from tagcorpus.engine.metrics.score import NOTHING, Score, multiset_f1
from tagcorpus.engine.model import Content, Marking, Node, View

SAME_EXTENT = 0.5
"""The least intersection over union of a figure's two boxes."""


def reading_order(comparison: Comparison) -> Score:
    # A block that both sides have is the same text, whatever its line breaks and bullet.
    twins = {second: first for first, second in comparison.pairs}
    alignment = comparison.alignment
    return order_similarity(
        _texts(alignment.expected), _texts([twins.get(unit, unit) for unit in alignment.actual])
    )


def _texts(units: Sequence[Unit]) -> list[str]:
    return [text for unit in units if unit.is_text and unit.block and (text := unit.block.quote)]


def block_f1(comparison: Comparison) -> Score:
    alignment = comparison.alignment
    matched = sum(same_role(*pair) for pair in comparison.pairs)
    return Score.f1(len(alignment.expected), len(alignment.actual), matched)


def list_f1(comparison: Comparison) -> Score:
    """A list matches if it has the same items at the same depth."""
    return multiset_f1(_lists(comparison.alignment.expected), _lists(comparison.alignment.actual))


def _lists(units: Sequence[Unit]) -> Iterator[object]:
    for group, blocks in members(units).items():
        if group.role == "L":
            items: dict[object, str] = {}
            for unit in blocks:
                items[unit.slot] = items.get(unit.slot, "") + unit.key
            yield blocks[0].slot and blocks[0].slot.depth, tuple(items.values())


def figure_f1(comparison: Comparison) -> Score:
    """Of figures and formulas. Extent counts only where both documents have the same pages."""
    alignment = comparison.alignment
    expected, found = (
        sum(len(unit.figures) for unit in side) for side in (alignment.expected, alignment.actual)
    )
    matched = sum(
        first.role == second.role and (comparison.glyphs is None or _same_extent(first, second))
        for first, second, _, _ in comparison.figures
    )
    return Score.f1(expected, found, matched)


def _same_extent(first: Node, second: Node) -> bool:
    a, b = first.bbox, second.bbox
    return iou(grown(a, 1.0), grown(b, 1.0)) >= SAME_EXTENT if a and b else a == b


def artifact_f1(comparison: Comparison) -> Score:
    """Over the characters that are artifacts. A format without pages has none to compare."""
    expected, actual, glyphs = comparison.expected, comparison.actual, comparison.glyphs
    if not expected.paged or (not actual.paged and actual.document.root is not None):
        return NOTHING
    wanted, given = _artifacts(expected), _artifacts(actual)
    sizes = [sum(ink(run.text) for content in side for run in content.runs) for side in (wanted, given)]
    if _placed(wanted) == _placed(given):
        matched = min(sizes)
    elif glyphs is None:
        matched = sum(len(word) * times for word, times in (_words(wanted) & _words(given)).items())
    else:
        found = set(given)
        matched = sum(
            min(
                sum(n for other, n in glyphs.forward(content).items() if other in found), ink(content.painted)
            )
            for content in wanted
        )
    return Score.f1(sizes[0], sizes[1], min(matched, *sizes))


def _artifacts(view: View) -> list[Content]:
    contents = (content for page in view.document.pages for content in page.contents if content.runs)
    return [content for content in contents if view.marking(content) is Marking.ARTIFACT]


def _placed(contents: list[Content]) -> set[object]:
    return {(run.text, run.page, run.box) for content in contents for run in content.runs}


def _words(contents: list[Content]) -> Counter[str]:
    return Counter(word for content in contents for word in content.painted.split())
