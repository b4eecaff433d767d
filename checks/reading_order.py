"""`reading_order`: one passage is read before another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from tagcorpus.checks.shared.margin_text import running_texts
from tagcorpus.checks.shared.whereabouts import TreeText, anchor_of, on_page, whereabouts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.geometry import Box, union, upright
from tagcorpus.engine.layout import in_one_column, is_right_to_left
from tagcorpus.engine.model import Content, Passage, Piece, View
from tagcorpus.engine.text import quoted, squash

MOST_PER_PAGE = 4
ANCHOR_LENGTHS = (30, 60, 100)
SHORTEST_ANCHOR = 4


@dataclass(frozen=True, slots=True)
class Order:
    before: str
    after: str
    page: int | None


class ReadingOrderCheck(Check[Order]):
    key = "reading_order"
    section = "invariants"
    order = 160
    schema = shapes.assertion(
        "One passage is read before another.",
        {
            "before": shapes.anchor("Text that is read first."),
            "after": shapes.anchor("Text that is read later."),
            "page": shapes.page("The page that both are on. The whole document by default."),
        },
        required=["before", "after"],
    )
    manual = Manual(
        "One passage is read before another.",
        "On `page`, the first occurrence of `before` is read earlier than the first of `after`. It fails if either "
        "is not in the tree, or is hidden in a figure.",
        'invariants:\n  - reading_order: {before: "…and the late boat.", after: "In winter the…", page: 1}',
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Order]]:
        yield Rule(Order(value["before"], value["after"], value.get("page")))

    def evaluate(self, params: Order, context: Context) -> Iterator[Violation]:
        view, page = context.view, params.page
        if page is not None:
            context.require_pages()
        needles = anchor_of(params.before, "before"), anchor_of(params.after, "after")
        first, second = (view.derived(TreeText).place(needle, page) for needle in needles)
        if first is None or second is None:
            key, text = ("before", params.before) if first is None else ("after", params.after)
            cause, piece = whereabouts(view, text, [page] if page else ())
            yield Violation(
                f"the reading order cannot be followed: {cause}", piece and piece.block, page, path=(key,)
            )
        elif (first[0].index, first[1]) >= (second[0].index, second[1]):
            reason = f"{quoted(params.after)} is read before {quoted(params.before)}"
            at = second[0]
            yield Violation(
                f"wrong reading order{on_page(at.content.page)}: {reason}", at.block, at.content.page or None
            )

    def lint(self, params: Order, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if squash(params.before) and squash(params.before) == squash(params.after):
            yield Finding("contradiction", "before and after are the same text", ("after",))
            return
        for each in spec["invariants"]:
            other = each.get(self.key) if isinstance(each, Mapping) else None
            if isinstance(other, Mapping) and other.get("page") == params.page:
                opposite = squash(str(other.get("after"))), squash(str(other.get("before")))
                if opposite == (squash(params.before), squash(params.after)):
                    yield Finding("contradiction", "another entry gives the opposite order")

    def draft(self, source: Source) -> Iterator[Any]:
        if source.strict:
            return  # `flow` holds the whole order.
        view = source.view
        margins = {
            c for running in view.derived(running_texts) for text in running.places for c in text.contents
        }
        for page in view.document.pages:
            jumps = sorted(_jumps(view, page.number, margins), key=lambda jump: -jump[0])
            pairs = (_anchored(view, page.number, before, after) for _, before, after in jumps)
            passing = (pair for pair in pairs if pair and not any(self.evaluate(pair, Context(view))))
            for _, pair in zip(range(MOST_PER_PAGE), passing, strict=False):
                yield {"before": pair.before, "after": pair.after, "page": pair.page}


def _jumps(view: View, page: int, margins: set[Content]) -> Iterator[tuple[float, list[Piece], list[Piece]]]:
    """Where reading goes up into the next column: how far, and the text on either side."""
    pieces = [
        piece
        for piece in view.pieces_on(page)
        if not piece.hidden
        and piece.content not in margins
        and squash(piece.content.painted)
        and piece.content.box
    ]
    backwards = is_right_to_left("".join(piece.content.painted for piece in pieces))
    for index in range(1, len(pieces)):
        left, entered = pieces[index - 1], pieces[index]
        last, first = _line_box(left, -1), _line_box(entered, 0)
        rise = first[1] - last[1]
        forward = first[2] <= last[0] if backwards else first[0] >= last[2]
        if rise < (last[3] - last[1]) / 2 or not forward or in_one_column(last, first):
            continue
        group = left.node.nearest("Table", "Figure")
        if (
            (group is None or not group.holds(entered.node))
            and not entered.node.nearest("Figure")
            and not left.node.nearest("Figure")
        ):
            before = next(
                list(same) for _, same in groupby(pieces[index - 1 :: -1], key=lambda piece: piece.block)
            )
            after = next(list(same) for _, same in groupby(pieces[index:], key=lambda piece: piece.block))
            yield rise, before[::-1], after


def _line_box(piece: Piece, end: int) -> Box:
    """The first or last line of a piece, turned upright."""
    runs = [run for run in piece.content.runs if run.text.strip()]
    edge = runs[end]
    line = union(run.box for run in runs if abs(run.box[1] - edge.box[1]) < 1) or edge.box
    return upright(line if edge.style.angle == 0 else edge.box, edge.style.angle)


def _anchored(view: View, page: int, before: list[Piece], after: list[Piece]) -> Order | None:
    """Anchors that occur once on the page, so that no regrouping can change which occurrence is first."""
    haystack = view.derived(TreeText).forms(page)[-1].text

    def unique(text: str, from_end: bool) -> str | None:
        for length in ANCHOR_LENGTHS:
            part = text
            if len(text) > length:
                words = text[-length:].partition(" ")[2] if from_end else text[:length].rpartition(" ")[0]
                words = words or (text[-length:] if from_end else text[:length])
                part = "…" + words if from_end else words + "…"
            if len(squash(part)) >= SHORTEST_ANCHOR and haystack.count(squash(part)) == 1:
                return part
        return None

    first = unique(Passage(before).quote, True) or unique(Passage(before).quote, False)
    second = unique(Passage(after).quote, False) or unique(Passage(after).quote, True)
    return Order(first, second, page) if first and second else None


CHECK = ReadingOrderCheck()
