"""Reading order that contradicts the layout."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from tagcorpus.checks.inspections.notes import untagged_notes
from tagcorpus.engine.analysis.captions import captions_across_pages
from tagcorpus.engine.analysis.drawings import DIAGRAM_SHAPES, graphics_in, is_diagram
from tagcorpus.engine.analysis.layout import in_one_column, is_right_to_left, side_by_side
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import Face, Placed, body_face, leftward_pages, outside_tables, settings
from tagcorpus.engine.analysis.typography import CAPTION_START
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.edit.targets import fix, node_of, target_of
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact, places_of
from tagcorpus.engine.geometry import NO_BOX, Box, grown, union
from tagcorpus.engine.model import Block, Node, View, roles
from tagcorpus.engine.text import quoted

NEAR = 2.5
"""In ems: blocks this close, one under the other, are read one after the other."""
COLUMN_WIDTH = 11.0
"""In ems: narrower text is a label, not a column."""
PICTURE = 30.0
"""In points: a smaller figure is an icon, which may be read before or after its text."""


class _Stop(NamedTuple):
    """A place that reading passes: a block's text in one column, or a whole table or figure on one page."""

    part: Block | Node
    start: int
    page: int
    angle: int
    box: Box
    size: float
    placed: Placed | None

    @property
    def name(self) -> str:
        return (
            quoted(self.part.text, 40)
            if self.placed
            else f"the {self.part.role}" + f" {quoted(self.part.text, 30)}" * bool(self.part.text)
        )

    @property
    def is_prose(self) -> bool:
        text = self.placed
        return bool(
            text and text.has_several_lines and text.width >= COLUMN_WIDTH and text.setting != "Caption"
        )

    @property
    def is_exhibit(self) -> bool:
        """A figure, a table or a caption."""
        if self.placed is None:
            return self.part.role != "Formula"
        return self.placed.setting == "Caption" or CAPTION_START.match(self.part.text) is not None

    @property
    def is_running(self) -> bool:
        return self.part.pieces[0].content in node_of(self.part).view.derived(running_contents)

    def is_above(self, other: "_Stop", within: float = float("inf")) -> bool:
        size = max(self.size, other.size)
        shared = min(self.box[2], other.box[2]) - max(self.box[0], other.box[0])
        narrower = min(self.box[2] - self.box[0], other.box[2] - other.box[0])
        return (
            (self.page, self.angle) == (other.page, other.angle)
            and -0.4 * size <= self.box[1] - other.box[3] <= within * size
            and shared > 0.6 * narrower
        )


def _stops(view: View) -> list[_Stop]:
    """In reading order. Notes are left out: one may be read where it is cited."""
    body, around = view.derived(body_face), view.derived(settings)
    size = body.size if body else 10.0
    # A caption may be read on either side of its table, however many pages that has.
    afar = {piece for caption in view.derived(captions_across_pages) for piece in caption.pieces}
    stops = [
        _Stop(each.block, each.block.pieces[0].index, each.page, each.angle, each.box, each.face.size, each)
        for each in view.derived(outside_tables)
        if each.block not in view.derived(untagged_notes)
        and each.setting != "Figure"
        and each.block.pieces[0] not in afar
        and not is_diagram(each.block)
        and (each.setting is None or not each.block.node.nearest(*roles.NOTES))
    ]
    for node in (node for role in ("Table", *roles.OPAQUE) for node in view.with_role(role)):
        if around[node.parent.order if node.parent else 0] is None and not (
            node.role != "Table" and (_is_inline(node) or _is_frame(node))
        ):
            own = [
                piece for piece in node.pieces if (piece.hidden or node.role == "Table") and piece not in afar
            ]
            for page, pieces in groupby(own, key=lambda piece: piece.content.page):
                box = union(piece.content.box for piece in pieces)
                if box and (node.role != "Figure" or min(box[2] - box[0], box[3] - box[1]) >= PICTURE):
                    stops.append(_Stop(node, node.pieces.start, page, 0, box, size, None))
    return sorted(stops, key=lambda stop: stop.start)


def _is_frame(figure: Node) -> bool:
    graphics = [graphic for piece in figure.pieces for graphic in piece.content.graphics]
    return (
        figure.role == "Figure"
        and not figure.alt
        and len(graphics) < DIAGRAM_SHAPES
        and all(e.kind != "image" for e in graphics)
    )


def _is_inline(figure: Node) -> bool:
    return (
        bool(figure.pieces)
        and figure.pieces[0].block.node is not figure
        and bool(figure.pieces[0].block.runs)
    )


def _misread(early: _Stop, late: _Stop, message: str, moved: list[_Stop] | None = None) -> Violation:
    """`late` is read after `early`, but should come before it."""
    parts = [stop.part for stop in moved or [late]]
    corrections = fix(parts, move_before=target_of(early.part)) if early.part is not late.part else ()
    is_float = not (early.placed and late.placed)
    return Violation(
        message,
        late.part,
        late.page,
        code="order_against_layout",
        places=places_of(early.part, early.page),
        impact=Impact.MODERATE if is_float or not (early.is_prose or late.is_prose) else None,
        corrections=corrections,
    )


@inspection(advisories=["order_against_layout"])
def order_on_page(view: View) -> Iterator[Violation]:
    by_page: dict[int, list[_Stop]] = defaultdict(list)
    for stop in view.derived(_stops):
        by_page[stop.page].append(stop)
    for stops in by_page.values():
        above = _nearest_above(stops)
        found = [
            *_upward(stops, above),
            *_backward_columns(stops),
            *_interleaved(stops, above),
            *_backward_on_line(stops),
        ]
        yield from {fault.at: fault for fault in reversed(found)}.values()


def _nearest_above(stops: list[_Stop]) -> dict[int, int]:
    """For each stop, by number, the one right above it in its column."""
    index = BoxIndex((stop.box, number) for number, stop in enumerate(stops))
    bottoms = [round(stop.box[1]) for stop in stops]
    nearest = {}
    for number, stop in enumerate(stops):
        x0, _, x1, top = stop.box
        near = [(bottoms[n], abs(n - number), n) for n in index.touching((x0, top, x1, top + 40 * stop.size))]
        for _, distance, other in sorted(near):
            if distance and stops[other].is_above(stop):
                nearest[number] = other
                break
    return nearest


def _upward(stops: list[_Stop], above: dict[int, int]) -> Iterator[Violation]:
    """Something is read after what stands right under it."""
    for number, upper in above.items():
        lower, stop = stops[number], stops[upper]
        if upper < number or stop.part is lower.part or _may_follow(stop, lower):
            continue
        if _is_float_at_edge(stops, above, upper, number):
            continue
        if upper == number + 1 or (stop.is_above(lower, NEAR) and _are_one_text(stop, lower)):
            yield _misread(lower, stop, f"{lower.name} is read before {stop.name}, which stands above it")


def _are_one_text(upper: _Stop, lower: _Stop) -> bool:
    """A sidebar, which has a type of its own, may be read after the text under it."""
    if not (upper.placed and lower.placed):
        return False
    body = upper.placed.block.node.view.derived(body_face)
    return upper.placed.face in (body, lower.placed.face) or roles.is_heading(upper.part.role)


def _is_float_at_edge(stops: list[_Stop], above: dict[int, int], upper: int, lower: int) -> bool:
    """A captioned figure or table floats to the top or foot of a column, and is read where the text allows."""
    for number, is_upper in ((upper, True), (lower, False)):
        near = stops[max(number - 1, 0) : number + 2]
        if stops[number].is_exhibit and any(map(_is_captioned, near)):
            beyond = (stops[n] for n in _beyond(above, number, upward=is_upper))
            if all(each.is_exhibit or each.is_running for each in beyond):
                return True
    return False


def _beyond(above: dict[int, int], number: int, *, upward: bool) -> Iterator[int]:
    """The next few stops from one to the end of its column."""
    for _ in range(3):
        found = (
            above.get(number) if upward else next((n for n, over in above.items() if over == number), None)
        )
        if found is None:
            return
        yield (number := found)


def _is_captioned(stop: _Stop) -> bool:
    if isinstance(stop.part, Node):
        return any(child.role == "Caption" for child in stop.part.children)
    return stop.is_exhibit


def _may_follow(upper: _Stop, lower: _Stop) -> bool:
    """A caption may be read on either side of its figure, and a heading before the kicker or picture over it."""
    if (
        upper.part.role == "Figure"
        and lower.placed
        and (roles.is_heading(lower.part.role) or lower.size > 1.5 * upper.size)
    ):
        return True
    if upper.size == lower.size and _is_label_of_drawing(upper) and _is_label_of_drawing(lower):
        return True
    if (upper.placed is None) != (lower.placed is None):
        text = upper.placed or lower.placed
        return text is not None and text.setting == "Caption"
    is_kicker = upper.size < lower.size and not upper.is_prose and len(upper.part.text) < 60
    return roles.is_heading(lower.part.role) and is_kicker and not roles.is_heading(upper.part.role)


def _is_label_of_drawing(stop: _Stop) -> bool:
    """The labels of a chart or diagram have no one order."""
    text = stop.placed
    if text is None or text.setting is not None or len(text.block.text) > 15 or text.is_among_fields:
        return False
    near = graphics_in(text.block.node.view, stop.page, grown(text.page_box, 2 * stop.size))
    return (
        sum(min(c - a, d - b) > stop.size / 2 for each, _ in near for a, b, c, d in [each.visible or NO_BOX])
        > 1
    )


def _backward_columns(stops: list[_Stop]) -> Iterator[Violation]:
    """Of two columns of one width and type, the later is read first."""
    prose = [(number, stop) for number, stop in enumerate(stops) if stop.is_prose]
    for (_, first), (number, second) in pairwise(prose):
        narrow, wide = sorted(each.box[2] - each.box[0] for each in (first, second))
        if narrow < 0.75 * wide or first.size != second.size or first.angle != second.angle:
            continue
        leftward = is_right_to_left(first.part.text[:100] + second.part.text[:100])
        if not leftward and first.page in node_of(first.part).view.derived(leftward_pages):
            continue  # Code and addresses hide the direction of a column.
        is_behind = second.box[0] >= first.box[2] if leftward else second.box[2] <= first.box[0]
        if is_behind and second.box[3] >= first.box[3] - first.size:
            column = [second]
            for stop in stops[number + 1 :]:
                if not column[-1].is_above(stop) or in_one_column(stop.box, first.box):
                    break
                column.append(stop)
            early = next(
                s for s in stops if s is first or (s.is_above(first) and side_by_side(s.box, second.box))
            )
            message = f"{early.name} is read before {second.name}, in the column before it"
            yield _misread(early, second, message, column)


def _backward_on_line(stops: list[_Stop]) -> Iterator[Violation]:
    for first, second in pairwise(stops):
        a, b = first.placed, second.placed
        if a and b and a.block is not b.block and a.face.size == b.face.size and a.shares_plane(b):
            is_one_line = not (a.has_several_lines or b.has_several_lines) and abs(a.box[1] - b.box[1]) < 1
            if (
                is_one_line
                and 0 <= a.box[0] - b.box[2] < NEAR * a.face.size
                and a.page not in a.block.node.view.derived(leftward_pages)
            ):
                yield _misread(
                    first, second, f"{first.name} is read before {second.name}, which begins their line"
                )


def _interleaved(stops: list[_Stop], above: dict[int, int]) -> Iterator[Violation]:
    """Text beside a column is read between two of its blocks, though they stand close and alike."""
    for number, upper in above.items():
        first, resumed = stops[upper], stops[number]
        if (
            not 1 < number - upper <= 6
            or not (first.placed and resumed.placed)
            or not first.is_above(resumed, NEAR)
        ):
            continue
        between = stops[upper + 1 : number]
        if any(
            in_one_column(each.box, first.box) or in_one_column(each.box, resumed.box) for each in between
        ):
            continue
        aside = next(
            (each for each in between if each.placed and each.placed.width >= COLUMN_WIDTH / 2), None
        )
        if (
            aside is None
            or aside.part is first.part
            or any(each.is_exhibit for each in (first, resumed, aside, between[0]))
            or min(first.placed.width, resumed.placed.width) < COLUMN_WIDTH
        ):
            continue
        is_cut = (
            resumed.part.text[:1].islower() and first.part.text[-1:].isalpha() and first.is_above(resumed, 1)
        )
        # Text that begins level with a block may be its gloss, or the next cell of a grid.
        is_level = abs(aside.box[3] - first.box[3]) < first.size
        is_flowing = first.placed.face == resumed.placed.face and (first.is_prose or resumed.is_prose)
        is_side_head = abs(aside.box[3] - resumed.box[3]) < 2 * first.size
        is_text = aside.placed is not None and aside.placed.has_several_lines
        is_text = is_text or (roles.is_heading(aside.part.role) and not is_side_head)
        if is_cut or (is_flowing and not is_level and is_text):
            message = f"the column of {first.name} is interrupted by {aside.name} beside it"
            yield _misread(between[0], resumed, message)


@inspection(advisories=["order_against_layout"])
def order_of_pages(view: View) -> Iterator[Violation]:
    """A sidebar or float may be read a page early or late, before or after the text that runs past it."""
    body = view.derived(body_face)
    first_on: dict[int, _Stop] = {}
    began: dict[Block | Node, int] = {}
    last_body = 0
    for before, stop in pairwise(view.derived(_stops)):
        first_on.setdefault(before.page, before)
        page = began.setdefault(before.part, before.page)
        last_body = page if _is_body(before, body) else last_body
        if page - stop.page > 1 or (page > stop.page < last_body and _is_body(stop, body)):
            early = first_on.get(stop.page + 1, before)
            yield _misread(
                early, stop, f"{stop.name} of p{stop.page} is read after the text of p{before.page}"
            )


def _is_body(stop: _Stop, body: Face | None) -> bool:
    text = stop.placed
    return bool(
        text and body and text.setting in (None, "LI") and stop.size >= body.size and not stop.is_exhibit
    )
