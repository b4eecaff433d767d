"""`lists`: each list is one L, with its items."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from tagcorpus.checks.lists.entry import ENTRY_SCHEMA, ListEntry
from tagcorpus.checks.lists.faults import item_reads, list_faults
from tagcorpus.checks.lists.items import FoundItem, draft_items, own_items
from tagcorpus.checks.lists.locating import Located
from tagcorpus.checks.outline.titles import Titles
from tagcorpus.checks.shared.entries import (
    each_must_pass,
    outside_title,
    passing_entries,
    stands_outside,
    unwanted,
)
from tagcorpus.checks.shared.expected import literal, shown
from tagcorpus.checks.shared.values import present
from tagcorpus.checks.shared.violations import absence
from tagcorpus.engine.analysis.joined_lists import WholeList, whole_lists
from tagcorpus.engine.analysis.text_search import Sighting, anchor_of, on_page, opening, whereabouts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.model import Node
from tagcorpus.engine.text import quoted, squash

ITEM_LENGTH = 70
_NUMBERINGS = (r"^\d+\.", r"^\d+\)", r"^\(\d+\)", r"^[a-z]\.", r"^[a-z]\)", r"^\([a-z]\)", r"^[A-Z]\.")


class ListsCheck(Check[ListEntry]):
    key = "lists"
    order = 50
    topics = ("lists",)
    schema = shapes.array(
        "The document's lists. [] means that there are none.", {**ENTRY_SCHEMA, "minProperties": 1}
    )
    manual = Manual(
        "Each list is one L, with its items.",
        "An entry finds its list as one of `tables` does: on one of `pages`, in the section of `after_heading`, and by "
        "the text of `first_item`, `last_item` and `items`. One list serves one entry. A list that a page break cuts "
        "is one list.\n\n"
        "It has `items` (a number), or `min_items` to `max_items`, items of its own, each matching "
        "`each_item_matches`. An item's text leaves out its sublists, and may be given with its label or without. A "
        "text that ends in `…`, or has 80 letters and digits, is only the item's beginning. If `outline` lists every "
        "heading, only those end a section. `first_item`, `last_item` and `min_full_items` pass over empty items.\n\n"
        "`items` may instead list every item, those of sublists too. Each has that whole text and depth, and a `Lbl` "
        "before its text where the spec gives a `label`. `...` stands for any further items, and a text may be "
        "`{matches: PATTERN}`.",
        'lists:\n  - {pages: [3], after_heading: "Before you board", min_items: 3, first_item: "1. Buy a ticket",\n'
        "     each_item_matches: '^\\d+\\.'}",
    )

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[ListEntry]]:
        if not value:
            yield Rule(ListEntry(wants_none=True))
        yield from (Rule(ListEntry.from_value(each), (index,), "list-#") for index, each in enumerate(value))

    def evaluate(self, params: ListEntry, context: Context) -> Iterator[Violation]:
        view = context.view
        if params.wants_none:
            yield from unwanted((whole.parts[0] for whole in whole_lists(view)), self.key, "list_extra")
            return
        for key in ("after_heading", "first_item", "last_item"):
            if isinstance(text := getattr(params, key), str):
                anchor_of(text, key)
        if params.each_item_matches is not None:
            context.pattern(params.each_item_matches)
        if lists := context.shared(Located).lists(params):
            yield from each_must_pass(
                [(each.parts[0], _faults(params, each, context)) for each in lists], "lists"
            )
        elif not params.optional or stands_outside(view, params.sample or "", "L"):
            yield _absent(params, context)

    def asks(self, params: ListEntry, context: Context) -> int:
        listed = len(params.items.items) if params.items else 0
        return listed + max(params.fewest_items, params.min_full_items) + len(params.ends)

    def locate(self, params: ListEntry, context: Context) -> list[Node]:
        return [part for whole in context.shared(Located).lists(params) for part in whole.parts]

    def counts(self, params: ListEntry) -> Iterator[Count]:
        if params.wants_none:
            yield Count("L", self.key, most=0)
        elif not params.optional:
            yield Count("L", self.key, least=1)

    def vet(self, params: ListEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        asks = params.has_text or params.items or params.each_item_matches or params.most_items
        if params.optional and not (asks or params.min_items or params.min_full_items):
            yield Finding(
                "cannot-fail", "an optional list of which nothing is asked cannot fail", ("optional",)
            )

    def lint(self, params: ListEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        items, fewest, most = params.items, max(params.fewest_items, params.min_full_items), params.most_items
        own = sum(item.depth == 1 for item in items.items) if items else 0
        if items is not None and not items.gaps and params.min_items > own:
            yield Finding(
                "contradiction", f"min_items is {params.min_items}, but items has {own}", ("min_items",)
            )
        if most is not None and max(fewest, own) > most:
            yield Finding("contradiction", f"the list must have {max(fewest, own)} items, and at most {most}")

    def draft(self, source: Source) -> Iterator[Any]:
        variants = list(filter(None, (_variants(whole, source) for whole in whole_lists(source.view))))
        drafted = filter(None, passing_entries(self, source.view, variants))
        if entries := [{"id": f"list-{number}", **entry} for number, entry in enumerate(drafted, 1)]:
            yield entries


def _faults(entry: ListEntry, whole: WholeList, context: Context) -> Iterator[Violation]:
    located = context.shared(Located)
    pieces = located.pieces(entry, whole)
    if entry.after_heading is not None and not located.is_under_heading(entry, pieces[0]):
        is_found = bool(context.shared(Titles).sections(entry.after_heading))
        yield outside_title(
            whole.parts[0], "the list", "after_heading", entry.after_heading, is_found=is_found
        )
    for before, piece in pairwise(pieces):
        start = piece.parts[0]
        at_break = " at a page break" if start.page and start.page not in before.parts[-1].pages else ""
        reason = (
            f"the list is split{at_break}: {quoted(start.text, 40)} begins another L{on_page(start.page)}"
        )
        yield Violation(reason, start, code="list_split", subject=("split", *painted_subject(start)))
    joined = WholeList([part for piece in pieces for part in piece.parts]) if pieces[1:] else whole
    yield from list_faults(entry, joined, context)


def _absent(entry: ListEntry, context: Context) -> Violation:
    view, page = context.view, entry.pages[0] if entry.pages else None
    reason, seen, heading = f"no list (L){on_page(page)}", Sighting(""), entry.after_heading
    sections = context.shared(Titles).sections(heading) if heading else []
    if entry.sample:
        seen = whereabouts(view, entry.sample, entry.pages)
    if heading is not None and not sections:
        cause = whereabouts(view, literal(heading)).clause if literal(heading) else "nothing matches it"
        reason += f" after {shown(heading, 40)}, which is no heading here; {cause}"
    elif (
        seen.piece
        and _is_an_item(entry.sample, seen.piece.node, context)
        and seen.piece.node.nearest("L") in context.shared(Located).assignment.holders
    ):
        return absence(f"{reason} of its own; {seen.clause} of another list", seen, "lists_merged", page=page)
    elif entry.sample:
        reason += f"; {seen.clause}"
        if seen.piece is not None and seen.piece.block.role == "LI":
            reason += " of another list" if seen.piece.node.nearest("L") else " that is in no L"
    elif context.shared(Located).assignment.fits[entry]:
        reason += " is left for this entry: each L that fits serves another"
    elif heading is not None:
        return Violation(
            f"{reason} after {shown(heading)}", sections[0].title, code="list_missing", subject=()
        )
    return absence(reason, seen, "list_missing", page=page)


def _is_an_item(text: str | None, node: Node, context: Context) -> bool:
    """Whether the item around a node begins with a text, and does not merely hold it further down."""
    item = node.nearest("LI")
    return item is not None and item_reads(context, f"{text}…", FoundItem([item]))


def _variants(whole: WholeList, source: Source) -> list[dict[str, Any]]:
    node, items = whole.parts[0], own_items(whole)
    full = [item for item in items if not item.is_empty]
    is_sublist = node.parent is not None and node.parent.nearest("LI") in _items_of_lists(node)
    if not any(any(part.forms) for part in whole.parts) or (
        not full or is_sublist if source.strict else len(full) < 2
    ):
        return []
    facts = draft_items(whole) if source.strict else _sampled(items, full)
    pages = None if source.portable else sorted({page for part in whole.parts for page in part.pages})
    headings = dict.fromkeys([None if source.strict else _heading_above(node), None])
    return [{**present(pages=pages, after_heading=heading), "role": "L", **facts} for heading in headings]


def _items_of_lists(node: Node) -> list[Node]:
    return [up for up in node.ancestors() if up.role == "LI" and up.parent and up.parent.role == "L"]


def _sampled(items: list[FoundItem], full: list[FoundItem]) -> dict[str, Any]:
    texts = [item.whole.quote for item in items]
    numbering = next((each for each in _NUMBERINGS if all(re.search(each, text) for text in texts)), None)
    first, last = (_beginning(item.whole.quote) for item in (full[0], full[-1]))
    size = {"min_items" if len(full) == len(items) else "min_full_items": len(full)}
    return present(**size, first_item=first, last_item=last, each_item_matches=numbering)


def _beginning(text: str) -> str | None:
    start = opening(text, ITEM_LENGTH)
    if not squash(start) or not squash(text).startswith(squash(start)):
        return None
    return text if start == text else start + "…"


def _heading_above(node: Node) -> str | None:
    headings = node.view.headings
    place = bisect_left(headings, node.order, key=lambda heading: heading.order)
    text = headings[place - 1].quote if place else ""
    return text if squash(text) and len(text) <= 2 * ITEM_LENGTH else None


CHECK = ListsCheck()
