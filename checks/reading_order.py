"""`reading_order`: one passage is read before another."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise, product, starmap
from typing import Any, NamedTuple

from tagcorpus.checks.shared.expected import Matches, Text, holds, literal, or_pattern, shown, text_from
from tagcorpus.checks.shared.violations import absence
from tagcorpus.engine.analysis.layout import is_right_to_left
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.text_search import Sighting, TreeText, anchor_of, on_page, whereabouts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.geometry import upright
from tagcorpus.engine.model import Content, Passage, Piece, Run, View
from tagcorpus.engine.model.spacing import join_painted
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.text import collapse, squash

MOST_PER_PAGE = 4
ANCHOR_LENGTHS = (30, 60, 100)
SHORTEST_ANCHOR = 4
_NEIGHBOURS = 2


class Order(NamedTuple):
    before: Text
    after: Text
    page: int | None


class ReadingOrderCheck(Check[Order]):
    key = "reading_order"
    section = "invariants"
    order = 160
    topics = ("order",)
    schema = shapes.assertion(
        "One passage is read before another.",
        {
            "before": or_pattern(shapes.anchor("Text that is read first.")),
            "after": or_pattern(shapes.anchor("Text that is read later.")),
            "page": shapes.page("The page that both are on. The whole document by default."),
        },
        required=["before", "after"],
    )
    manual = Manual(
        "One passage is read before another.",
        "On `page`, the first occurrence of `before` is read earlier than the first of `after`. It fails if either "
        "is not in the tree, or is hidden in a figure. `{matches: PATTERN}` stands for the first block that matches.",
        'invariants:\n  - reading_order: {before: "…and the late boat.", after: "In winter the…", page: 1}',
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Order]]:
        yield Rule(Order(text_from(value["before"]), text_from(value["after"]), value.get("page")))

    def evaluate(self, params: Order, context: Context) -> Iterator[Violation]:
        view, page = context.view, params.page
        if page is not None:
            context.require_pages()
        texts = {"before": params.before, "after": params.after}
        first, second = found = [_first_place(text, key, page, context) for key, text in texts.items()]
        for (key, text), place in zip(texts.items(), found, strict=True):
            if place is None:
                seen = Sighting(f"no block{on_page(page)} matches {shown(text)}")
                if isinstance(text, str):
                    seen = whereabouts(view, text, [page] if page else ())
                is_hidden = seen.piece is not None and seen.piece.hidden
                is_parted = seen.piece is not None and not seen.is_whole
                code = "text_hidden" if is_hidden else "order_changed" if is_parted else "text_missing"
                reason = f"the reading order cannot be followed: {seen.clause}"
                yield absence(reason, seen, code, (key,), page, path=(key,), covers=[("order",)])
        if first and second and (first[0].index, first[1]) >= (second[0].index, second[1]):
            at, reason = second[0], f"{shown(params.after)} is read before {shown(params.before)}"
            yield Violation(
                f"wrong reading order{on_page(at.content.page)}: {reason}",
                at.block,
                at.content.page or None,
                code="order_changed",
                subject=("order",),
                places=places_of(first[0].block, first[0].content.page or None),
            )

    def locate(self, params: Order, context: Context) -> Iterator[Passage]:
        places = (_first_place(text, "text", params.page, context) for text in (params.before, params.after))
        return (place[0].block for place in places if place)

    def lint(self, params: Order, spec: Mapping[str, Any]) -> Iterator[Finding]:
        texts = squash(literal(params.before)), squash(literal(params.after))
        if params.before == params.after or (
            texts[0] and Phrase(literal(params.before)).equals(Phrase(literal(params.after)))
        ):
            yield Finding("contradiction", "before and after are the same text", ("after",))
            return
        for each in spec["invariants"]:
            other = each.get(self.key) if isinstance(each, Mapping) else None
            if isinstance(other, Mapping) and other.get("page") == params.page:
                opposite = squash(str(other.get("after"))), squash(str(other.get("before")))
                if opposite == texts:
                    yield Finding("contradiction", "another entry gives the opposite order")

    def draft(self, source: Source) -> Iterator[Any]:
        if source.strict or source.portable:
            return  # `flow` holds the whole order, and columns break elsewhere in another layout.
        view = source.view
        margins = view.derived(running_contents)
        for page in view.document.pages:
            jumps = sorted(_jumps(view, page.number, margins), key=lambda jump: -jump.rise)
            pairs = dict.fromkeys(
                _anchored(view, page.number, *each) for jump in jumps for each in jump.pairs
            )
            passing = (pair for pair in pairs if pair and not any(self.evaluate(pair, Context(view))))
            for _, pair in zip(range(MOST_PER_PAGE), passing, strict=False):
                yield {"before": pair.before, "after": pair.after, "page": pair.page}


def _first_place(text: Text, key: str, page: int | None, context: Context) -> tuple[Piece, int] | None:
    view = context.view
    if isinstance(text, Matches):
        blocks = view.blocks if page is None else view.blocks_on(page)
        return next(((block.pieces[0], 0) for block in blocks if holds(context, text, block)), None)
    return view.derived(TreeText).place(anchor_of(text, key), page)


class _Jump(NamedTuple):
    rise: float
    pairs: list[tuple[list[str], list[str]]]
    """Texts on either side of it, the nearest first."""


def _jumps(view: View, page: int, margins: set[Content]) -> Iterator[_Jump]:
    """Where reading goes up into the next column."""
    pieces = [
        piece
        for piece in view.pieces_on(page)
        if not (piece.hidden or piece.content in margins or piece.node.nearest("Figure"))
        and squash(piece.content.painted)
    ]
    backwards = is_right_to_left("".join(piece.content.painted for piece in pieces))
    blocks = [list(same) for _, same in groupby(pieces, key=lambda piece: piece.block)]
    runs = [(n, run) for n, block in enumerate(blocks) for piece in block for run in piece.content.runs]
    inked = [(place, n, run) for place, (n, run) in enumerate(runs) if run.visible and run.text.strip()]
    for (_, left, last), (place, entered, first) in pairwise(inked):
        rise = _rise(last, first, backwards)
        table = blocks[left][0].node.nearest("Table") if rise else None
        if not rise or (table is not None and table.holds(blocks[entered][0].node)):
            continue
        before = [Passage(block).quote for block in blocks[max(left - _NEIGHBOURS, 0) : left + 1]][::-1]
        after = [Passage(block).quote for block in blocks[entered : entered + _NEIGHBOURS + 1]]
        if left != entered:
            yield _Jump(rise, [(before, after)])
            continue
        # A paragraph runs over the break. Its halves say nothing of the blocks around it, so those get a pair too.
        first_half, second_half = (
            [collapse(join_painted([run for n, run in side if n == left]))]
            for side in (runs[:place], runs[place:])
        )
        yield _Jump(rise, [(before[1:] or first_half, after[1:] or second_half), (first_half, second_half)])


def _rise(last: Run, first: Run, backwards: bool) -> float:
    """How far the first run of a column stands above the last of the one before; 0 if it begins no column."""
    angle = last.style.angle
    a, b = upright(last.box, angle), upright(first.box, angle)
    in_next_column = b[2] <= a[0] if backwards else b[0] >= a[2]
    rises = b[1] - a[1] >= max(a[3] - a[1], b[3] - b[1]) * 0.8
    return b[1] - a[1] if angle == first.style.angle and in_next_column and rises else 0.0


def _anchored(view: View, page: int, before: list[str], after: list[str]) -> Order | None:
    """Anchors that occur once on the page, so that no regrouping can change which occurrence is first."""
    in_tree = view.derived(TreeText).forms(page)[-1].text
    # Where a tagger tags a running header, it must not stand in for the heading that it repeats.
    outside = (each.painted for each in view.document.pages[page - 1].contents if each not in view.claims)
    haystacks = f"{in_tree} {squash(''.join(outside))}", in_tree

    def anchor(texts: list[str], from_end: bool) -> str | None:
        tries = product(haystacks, texts, (from_end, not from_end))
        return next(filter(None, starmap(_unique, tries)), None)

    first, second = anchor(before, from_end=True), anchor(after, from_end=False)
    return Order(first, second, page) if first and second else None


def _unique(haystack: str, text: str, from_end: bool) -> str | None:
    for length in ANCHOR_LENGTHS:
        part = text
        if len(text) > length:
            words = text[-length:].partition(" ")[2] if from_end else text[:length].rpartition(" ")[0]
            words = words or (text[-length:] if from_end else text[:length])
            part = "…" + words if from_end else words + "…"
        if len(squash(part)) >= SHORTEST_ANCHOR and haystack.count(squash(part)) == 1:
            return part
    return None


CHECK = ReadingOrderCheck()
