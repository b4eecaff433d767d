"""`lists`: each list is one L, with its items."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tagcorpus.checks.lists.entry import ENTRY_SCHEMA, ListEntry, full_items, list_faults
from tagcorpus.checks.lists.items import draft_items
from tagcorpus.checks.lists.locating import ListIndex
from tagcorpus.checks.shared.matching import assign
from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.text_search import anchor_of, on_page, opening, whereabouts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.lists import items_of, own_text
from tagcorpus.engine.text import quoted, squash

ITEM_LENGTH = 70
_LABEL_LENGTH = 3
_LABEL = re.compile(r"^\(?\w{1,3}[.)]\s")
_NUMBERINGS = (r"^\d+\.", r"^\d+\)", r"^\(\d+\)", r"^[a-z]\.", r"^[a-z]\)", r"^\([a-z]\)", r"^[A-Z]\.")


class ListsCheck(Check[ListEntry]):
    key = "lists"
    consults = ("outline",)
    order = 50
    schema = shapes.array("The document's lists.", {**ENTRY_SCHEMA, "minProperties": 1})
    manual = Manual(
        "Each list is one L, with its items.",
        "An `L` on one of `pages`, in the section of `after_heading`, has `min_items` items of its own, with that "
        "`first_item` and `last_item`, each matching `each_item_matches`. One `L` serves one entry. An item's text "
        "leaves out its sublists, and may be given with its label or without. A text that ends in `…`, or has 80 "
        "letters and digits, is only the item's beginning. If `outline` lists every heading, only those end a "
        "section. `first_item`, `last_item` and `min_full_items` pass over empty items.\n\n"
        "`items` lists every item, those of sublists too. Each has that whole text and depth, and a `Lbl` before "
        "its text where the spec gives a `label`.",
        'lists:\n  - {pages: [3], after_heading: "Before you board", min_items: 3, first_item: "1. Buy a ticket",\n'
        "     each_item_matches: '^\\d+\\.'}",
    )

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[ListEntry]]:
        return (Rule(ListEntry.from_value(each), (index,), "list-#") for index, each in enumerate(value))

    def evaluate(self, params: ListEntry, context: Context) -> Iterator[Violation]:
        if params.pages:
            context.require_pages()
        for key in ("after_heading", "first_item", "last_item"):
            if (text := getattr(params, key)) is not None:
                anchor_of(text, key)
        if params.each_item_matches is not None:
            context.pattern(params.each_item_matches)
        served = context.shared(_serve)
        if params not in served:
            yield from _explain(params, set(served.values()), context)

    def counts(self, params: ListEntry) -> Iterator[Count]:
        yield Count("L", self.key, least=1)

    def lint(self, params: ListEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params.items is not None and params.min_items > (
            own := sum(item.depth == 1 for item in params.items)
        ):
            yield Finding(
                "contradiction", f"min_items is {params.min_items}, but items has {own}", ("min_items",)
            )

    def draft(self, source: Source) -> Iterator[Any]:
        entries: list[dict[str, Any]] = []
        for node in source.view.with_role("L"):
            items = items_of(node)
            is_sublist = node.parent is not None and node.parent.nearest("LI") in _items_of_lists(node)
            wanted = items and not is_sublist if source.strict else len(full_items(items)) > 1
            if wanted and any(node.forms):
                facts = {"items": draft_items(node)} if source.strict else _sampled(items)
                place = present(
                    pages=node.pages, after_heading=None if source.strict else _heading_above(node)
                )
                entries.append({"id": f"list-{len(entries) + 1}", **place, "role": "L", **facts})
        if entries:
            yield entries


def _items_of_lists(node: Node) -> list[Node]:
    return [up for up in node.ancestors() if up.role == "LI" and up.parent and up.parent.role == "L"]


def _serve(context: Context) -> dict[ListEntry, Node]:
    def fits(entry: ListEntry, node: Node) -> bool:
        try:
            return not any(list_faults(entry, node, context))
        except CannotEvaluate:
            return False  # `_explain` meets it again, for this entry alone.

    index = context.shared(ListIndex)
    candidates = {entry: index.candidates(entry) for entry in context.peers("lists")}
    return assign(context.rivals("lists"), candidates.__getitem__, fits)


def _explain(entry: ListEntry, served: set[Node], context: Context) -> Iterator[Violation]:
    view, needles = context.view, [squash(text) for text in entry.samples]
    bodies = [squash(_LABEL.sub("", text)) or squash(text) for text in entry.samples]
    index, page = context.shared(ListIndex), entry.pages[0] if entry.pages else None
    candidates = index.candidates(entry)
    free = [node for node in candidates if node not in served]

    def likeness(node: Node) -> int:
        """How many of the entry's texts are in this list's own items, wherever their labels are."""
        own = [form for item in items_of(node) for form in own_text(item).squashed_forms]
        return sum(any(needle in form for form in own) for needle in bodies)

    closest = max(free, key=likeness, default=None) if needles else next(iter(free), None)
    if closest is not None and (not needles or (likeness(closest) and not _is_flattened_in(entry, closest))):
        yield from list_faults(entry, closest, context)
        return
    reason, piece = f"no list (L){on_page(page)}", None
    elsewhere = [node for node in index.on_pages(entry) if node not in served and node not in candidates]
    if entry.after_heading is not None and not index.sections_after(squash(entry.after_heading)):
        cause, piece = whereabouts(view, entry.after_heading)
        reason += f" after its heading; {cause}"
    elif entry.after_heading is not None and any(likeness(node) or not needles for node in elsewhere):
        reason += f" in the section of {quoted(entry.after_heading)}; there is one outside it"
    elif any(not any(list_faults(entry, node, context)) for node in candidates):
        reason += " is left for this entry: each L that fits serves another"
    elif entry.samples:
        cause, piece = whereabouts(view, entry.samples[0], entry.pages)
        reason += f"; {cause}"
        if piece is not None and piece.block.role == "LI":
            reason += " of another list" if piece.node.nearest("L") else " that is in no L"
    elif entry.after_heading is not None:
        reason += f" after {quoted(entry.after_heading)}"
    yield Violation(reason, piece and piece.block, page)


def _is_flattened_in(entry: ListEntry, node: Node) -> bool:
    """Whether all of the entry's list is mere text in one item of another list."""
    needles = {squash(text) for text in entry.samples}
    texts = [squash(own_text(item).quote) for item in items_of(node)]
    inside = (text for text in texts if all(needle in text for needle in needles))
    return len(needles) > 1 and any(text.find(squash(entry.samples[0])) > _LABEL_LENGTH for text in inside)


def _sampled(items: list[Node]) -> dict[str, Any]:
    texts = [own_text(item).quote for item in items]
    numbering = next((each for each in _NUMBERINGS if all(re.search(each, text) for text in texts)), None)
    full = full_items(items)
    first, last = (_beginning(own_text(item).quote) for item in (full[0], full[-1]))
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
