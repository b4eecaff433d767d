"""`no_extra`: no structure is invented over plain paragraphs or a scan's background."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import LINES_OF_A_PAGE, line_subjects
from tagcorpus.checks.shared.values import boxes_by_page, drafted_box, present
from tagcorpus.engine.analysis.layout import inked
from tagcorpus.engine.analysis.lookalikes import items_and_captions_by_look
from tagcorpus.engine.analysis.typography import is_free_paragraph
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.pages import require_on_page
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import Box, area, centre, contains, grown, intersection, union
from tagcorpus.engine.model import Block, Content, Node, Page, Piece, Run, View
from tagcorpus.engine.text import quoted

BACKGROUND_SHARE = 0.7
"""An image over this much of a page with invisible text is a scan's background."""

_INVENTED = {
    "Table": ("a Table", "table_extra"),
    "L": ("a list (L)", "list_extra"),
    "LI": ("a list item (LI)", "list_item_extra"),
    "Caption": ("a Caption", "role_changed"),
    "Figure": ("a Figure", "figure_extra"),
}
"""Each role's name and fault code."""


class NothingInvented(NamedTuple):
    paragraphs: Mapping[int, Sequence[Box]]
    backgrounds: Mapping[int, Sequence[Box]]


def _structures(view: View) -> list[Node | None]:
    """For each node, the outermost Table, list, Caption or Figure that it is or is in."""
    around: list[Node | None] = []
    for node in view.nodes:
        outer = around[node.parent.order] if node.parent else None
        around.append(outer or (node if node.role in _INVENTED else None))
    return around


def _structured(view: View, page: int) -> Iterator[tuple[Piece, Node]]:
    around = view.derived(_structures)
    return ((piece, node) for piece in view.pieces_on(page) if (node := around[piece.node.order]))


def _over_paragraphs(view: View, page: int, boxes: Sequence[Box]) -> Iterator[Violation]:
    """One fault for each structure, whose subjects are the lines that it takes in."""
    everything = union(boxes)
    taken: dict[Node, list[tuple[Piece, Run]]] = defaultdict(list)
    for piece, node in _structured(view, page):
        box = piece.content.box
        if box and everything and intersection(box, everything):
            near = [each for each in boxes if intersection(each, box)]
            for run in inked(piece.content.runs) if near else ():
                if any(contains(each, centre(run.box)) for each in near):
                    # Where only its Caption is at fault, the table or figure itself may be right.
                    taken[piece.node.nearest("Caption") or node].append((piece, run))
    for node, found in taken.items():
        (piece, run), (name, code) = found[0], _INVENTED[node.role]
        text = quoted(piece.content.painted if piece.hidden else piece.block.quote)
        subject, *covers = line_subjects(run for _, run in found)
        yield Violation(
            f"{name} on p{page} is invented over plain paragraphs: {text}",
            node,
            page,
            expected_bbox=next(box for box in boxes if contains(box, centre(run.box))),
            code="text_hidden" if piece.hidden else code,
            subject=subject,
            covers=covers,
        )


def _over_background(view: View, page: int, box: Box) -> Iterator[Violation]:
    for piece, node in _structured(view, page):
        covered = (
            intersection(box, graphic.visible) for graphic in piece.content.graphics if graphic.visible
        )
        if any(area(part) >= BACKGROUND_SHARE * area(box) > 0 for part in covered):
            name, code = _INVENTED[node.role]
            reason = f"{name} on p{page} is invented over the scan's background"
            yield Violation(reason, node, page, code=code, subject=painted_subject(piece.content))


class NoExtraCheck(Check[NothingInvented]):
    key = "no_extra"
    section = "invariants"
    order = 130
    topics = ("tables", "lists", "figures")
    schema = shapes.assertion(
        "No structure is invented.",
        {
            "paragraphs": shapes.by_page(
                "Where there are only plain paragraphs.", shapes.array("Boxes.", shapes.box("An area."))
            ),
            "backgrounds": shapes.by_page(
                "Where a scan's image is.", shapes.array("Boxes.", shapes.box("An image."))
            ),
        },
    )
    manual = Manual(
        "No Table, list, Caption or Figure is invented.",
        "No text whose middle lies in one of the `paragraphs` boxes is in a Table, list, Caption or Figure, and none "
        "of those holds a graphic that covers 70% of one of the `backgrounds`. Drafts leave out paragraphs that a "
        "tagger is right to take for what they look like: those that begin with a bullet, count on (1., 2.), "
        'begin like a caption ("Figure 2:"), or stand in small type right below a picture.',
        "invariants:\n  - no_extra: {paragraphs: {1: [[60, 400, 530, 700]]}}",
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[NothingInvented]]:
        yield Rule(
            NothingInvented(*(boxes_by_page(value.get(key, {})) for key in ("paragraphs", "backgrounds")))
        )

    def evaluate(self, params: NothingInvented, context: Context) -> Iterator[Violation]:
        view = context.view
        for page, boxes in (*params.paragraphs.items(), *params.backgrounds.items()):
            for box in boxes:
                require_on_page(context, page, box)
        for page, boxes in params.paragraphs.items():
            yield from _over_paragraphs(view, page, boxes)
        for page, boxes in params.backgrounds.items():
            for box in boxes:
                yield from _over_background(view, page, box)

    def asks(self, params: NothingInvented, context: Context) -> int:
        return LINES_OF_A_PAGE * len(params.paragraphs) + len(params.backgrounds)

    def locate(self, params: NothingInvented, context: Context) -> Iterator[Block]:
        for page, boxes in params.paragraphs.items():
            for block in context.view.blocks_on(page):
                if (own := block.box_on(page)) and any(contains(box, centre(own)) for box in boxes):
                    yield block

    def vet(self, params: NothingInvented, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not any([*params.paragraphs.values(), *params.backgrounds.values()]):
            yield Finding("cannot-fail", "`no_extra` needs a box under `paragraphs` or `backgrounds`")
        for key, pages in (("paragraphs", params.paragraphs), ("backgrounds", params.backgrounds)):
            for page, boxes in pages.items():
                for index, (x0, y0, x1, y1) in enumerate(boxes):
                    if x0 == x1 or y0 == y1:
                        message = "the box has no area, so nothing can be invented in it"
                        hint = "a box is [x0, y0, x1, y1]: two opposite corners"
                        yield Finding("cannot-fail", message, (key, str(page), index), hint)

    def draft(self, source: Source) -> Iterator[Any]:
        if source.portable:
            return
        view = source.view
        # In a strict draft `flow` gives every paragraph its role.
        plain = (
            {} if source.strict else {page.number: _plain_areas(view, page) for page in view.document.pages}
        )
        scans = {page.number: _backgrounds(view, page) for page in view.document.pages}
        drafted = present(
            paragraphs={page: boxes for page, boxes in plain.items() if boxes},
            backgrounds={page: boxes for page, boxes in scans.items() if boxes},
        )
        if drafted:
            yield drafted


class _Obstacles:
    """The middles of the text on a page that may rightly be in a table, list, caption or figure."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._points = sorted(centre(run.box)[::-1] for run in runs)

    def clear(self, box: Box) -> bool:
        x0, y0, x1, y1 = grown(box, 1.1)  # A drafted box is rounded outward.
        start, stop = bisect_left(self._points, (y0,)), bisect_right(self._points, (y1, x1))
        return not any(x0 <= x <= x1 for _, x in self._points[start:stop])


def _plain_areas(view: View, page: Page) -> list[list[float]]:
    """As few boxes as hold the page's paragraphs and nothing that is or looks like more."""
    plain: list[list[Run]] = []
    harmless: set[Content] = set()
    for block in view.blocks_on(page.number):
        pieces = [piece for piece in block.pieces if piece.content.page == page.number and not piece.hidden]
        if is_free_paragraph(block) and block not in view.derived(items_and_captions_by_look):
            pieces = [piece for piece in pieces if not view.derived(_structures)[piece.node.order]]
            plain.append(list(inked(run for piece in pieces for run in piece.content.runs)))
            harmless.update(piece.content for piece in pieces)
        elif block.node.level is not None and not view.derived(_structures)[block.node.order]:
            harmless.update(piece.content for piece in pieces)
    harmless -= {piece.content for piece, _ in _structured(view, page.number)}
    obstacles = _Obstacles(
        [run for each in page.contents if each not in harmless for run in inked(each.runs)]
    )
    areas: list[Box] = []
    for runs in plain:
        whole = union(run.box for run in runs)
        for box in [whole] if whole and obstacles.clear(whole) else [run.box for run in runs]:
            joined = union([*areas[-1:], box]) or box
            if obstacles.clear(joined):
                areas[-1:] = [joined]
            elif obstacles.clear(box):
                areas.append(box)
    return [box for box in map(drafted_box, areas) if box[0] < box[2] and box[1] < box[3]]


def _backgrounds(view: View, page: Page) -> list[list[float]]:
    if not any(run.style.invisible for content in page.contents for run in content.runs):
        return []
    images = (
        g.visible for content in page.contents for g in content.graphics if g.kind == "image" and g.visible
    )
    large = [box for box in dict.fromkeys(images) if area(box) >= BACKGROUND_SHARE * page.width * page.height]
    return [drafted_box(box) for box in large if not any(_over_background(view, page.number, box))]


CHECK = NoExtraCheck()
