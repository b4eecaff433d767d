"""The levels of headings, against one another, their type and their numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tagcorpus.checks.inspections.headings import HEADING_LENGTH, SECTION_NUMBER, is_spread, placed_headings
from tagcorpus.checks.outline.levels import level_skips
from tagcorpus.engine.analysis.layout import side_by_side
from tagcorpus.engine.analysis.placed import Face, Placed, body_face
from tagcorpus.engine.analysis.typography import LARGER
from tagcorpus.engine.edit.targets import Correction, fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import quoted, squash

TITLE_TO_H1 = 1.5
POSTER_TYPE = 40
"""In points: type as large as this is sized to fit, not by level."""
FLOOD_FROM_PAGES = 4


@inspection(errors=["heading_level_skip"])
def skipped_levels(view: View) -> Iterator[Violation]:
    numbered = [node for node in view.headings if node.level is not None]
    closed_up = _closed_up(numbered)
    positions = {node: index for index, node in enumerate(numbered)}
    for skip in level_skips(numbered):
        node = skip.heading
        corrections: list[Correction] = []
        for end in range(positions[node], len(numbered)):
            if (numbered[end].level or 0) <= skip.level_above:
                break
            if closed_up[end] != numbered[end].level:
                corrections += fix(numbered[end], role=f"H{closed_up[end]}")
        message = f"the {node.role} {quoted(node.text)} {skip.clause}"
        yield Violation(message, node, code="heading_level_skip", corrections=corrections)


def _closed_up(headings: list[Node]) -> list[int]:
    """The level that each would have, with the same nesting and no level skipped."""
    open_levels: list[int] = []
    levels = []
    for node in headings:
        level = node.level or 0
        open_levels = [each for each in (*open_levels, 0) if 0 < each < level] + [level] * bool(level)
        levels.append(len(open_levels))
    return levels


def _level(placed: Placed) -> int:
    return placed.block.node.level or 0


@inspection(advisories=["heading_level_wrong", "heading_level_against_size"])
def levels_against_page(view: View) -> Iterator[Violation]:
    headings = [e for e in view.derived(placed_headings) if _level(e) and _is_worded_as_heading(e)]
    doubts = {
        **_by_size(headings, view.derived(body_face)),
        **_by_face([each for each in headings if each.face != view.derived(body_face)]),
        **_by_number(headings),
    }
    for placed, (code, role, cause) in doubts.items():
        block = placed.block
        message = f"the {block.role} {quoted(block.text)} {cause}"
        yield Violation(message, block, code=code, corrections=fix(block, role=role))


_Doubts = dict[Placed, tuple[str, str, str]]
"""For each heading, the code, the better role and the evidence."""


def _is_worded_as_heading(placed: Placed) -> bool:
    """The level of something that is no heading at all is beside the point."""
    text = placed.block.text
    if sum(map(str.isalpha, text)) < 2 or placed.is_among_fields or is_spread(placed):
        return False
    # Chinese, Japanese and Khmer have no spaces to count words by.
    is_sentence = (text.endswith(".") and text.count(" ") > 4) or (
        text.endswith(("。", "។")) and len(text) > 15
    )
    return not placed.angle and len(text) <= HEADING_LENGTH and not is_sentence


def _depth(placed: Placed) -> int | None:
    number = SECTION_NUMBER.match(placed.block.text)
    return number[1].count(".") if number else None


def _by_number(headings: list[Placed]) -> _Doubts:
    """`2.1` stands one level below `2`."""
    offsets = {each: _level(each) - depth for each in headings if (depth := _depth(each)) is not None}
    if len(offsets) < 3 or not any(map(_depth, offsets)):
        return {}
    usual, count = Counter(offsets.values()).most_common(1)[0]
    return {
        each: ("heading_level_wrong", f"H{level}", f"is numbered as the H{level}s are")
        for each, offset in offsets.items()
        if offset != usual
        and 3 * count >= 2 * len(offsets)
        and 0 < (level := _level(each) - offset + usual) < 7
    }


def _by_face(headings: list[Placed]) -> _Doubts:
    """Headings that look the same have one level, unless a level has no look of its own."""
    groups: dict[tuple[Face, bool, int | None], list[Placed]] = defaultdict(list)
    for each in headings:
        groups[each.face, each.block.text.isupper(), _depth(each) or None].append(each)
    of_level = Counter(map(_level, headings))
    doubts: _Doubts = {}
    for group in groups.values():
        levels = Counter(map(_level, group))
        usual = max(levels, key=lambda level: (levels[level], levels[level] / of_level[level]))
        for each in group:
            own = levels[_level(each)]
            is_odd = 2 * own <= of_level[_level(each)] or (own == 1 and levels[usual] > 1)
            if _level(each) != usual and is_odd and own <= 2 and each is not headings[0]:
                doubts[each] = (
                    "heading_level_wrong",
                    f"H{usual}",
                    f"is set as the H{usual}s are ({each.face})",
                )
    return doubts


def _by_size(headings: list[Placed], body: Face | None) -> _Doubts:
    code = "heading_level_against_size"
    doubts: _Doubts = {}
    tops = [each for each in headings if _level(each) == 1]
    if (
        len(tops) > 1
        and tops[0].page == 1
        and tops[0].face.size >= TITLE_TO_H1 * max(e.face.size for e in tops[1:])
    ):
        doubts[tops[0]] = code, "Title", "is far larger than the other H1s, as a title above them would be"
    sizes = Counter((_level(each), each.face.size) for each in headings)
    open_headings: list[Placed] = []
    for each in headings:
        level, size = _level(each), each.face.size
        sibling = next((other for other in open_headings if _level(other) == level), None)
        open_headings = [other for other in open_headings if _level(other) < level]
        parent = open_headings[-1] if open_headings else None
        if (
            parent
            and size >= LARGER * parent.face.size
            and parent.page == each.page
            and _is_display(parent, body)
        ):
            doubts[each] = code, parent.block.role, f"is larger than the {parent.block.role} above it"
        elif (
            sibling
            and sibling not in doubts
            and sizes[level, size] == 1
            and _is_smaller(each, sibling)
            and each.face != body
        ):
            doubts[each] = (
                code,
                f"H{min(level + 1, 6)}",
                f"is smaller than every {sibling.block.role} before it",
            )
        open_headings.append(each)
    return doubts


def _is_display(heading: Placed, body: Face | None) -> bool:
    """Running text that is tagged as a heading says nothing of the levels around it."""
    return not body or heading.face.size > body.size


def _is_smaller(heading: Placed, sibling: Placed) -> bool:
    """Not the parts of one banner, which stand side by side."""
    is_beside = heading.page == sibling.page and side_by_side(heading.box, sibling.box)
    largest = max(run.style.size for run in heading.runs)
    return (
        sibling.face.size >= LARGER * largest
        and largest < POSTER_TYPE
        and not is_beside
        and not heading.is_among_fields
    )


@inspection(advisories=["h1_flood"])
def h1_flood(view: View) -> Iterator[Violation]:
    by_text: dict[str, list[Node]] = defaultdict(list)
    for node in view.headings:
        if node.role == "H1":
            by_text[squash(node.text)].append(node)
    total = len(view.document.pages)
    for nodes in by_text.values() if total >= FLOOD_FROM_PAGES else ():
        if 2 * (pages := len({node.page for node in nodes})) > total:
            message = f"{pages} of {total} pages have the H1 {quoted(nodes[0].text)}"
            yield Violation(message, nodes[1], code="h1_flood")
