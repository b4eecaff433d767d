"""What is wrong with a list that has been found."""

from collections.abc import Iterator

from tagcorpus.checks.lists.entry import ListEntry
from tagcorpus.checks.lists.items import FoundItem, ItemComparison, all_items, item_matches, own_items
from tagcorpus.checks.shared.expected import Matches, Text, literal, matches, phrase_of, shown
from tagcorpus.checks.shared.violations import miscounted
from tagcorpus.engine.analysis.joined_lists import WholeList
from tagcorpus.engine.analysis.text_search import on_page, quoted_apart, stray_text, whereabouts
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import Place, painted_subject
from tagcorpus.engine.model import Node
from tagcorpus.engine.phrases import FUZZY_FROM
from tagcorpus.engine.text import counted, quoted, squash


def item_reads(context: Context, text: Text, item: FoundItem) -> bool:
    """With its label or without. A long text, or one that ends in an ellipsis, may be just the beginning."""
    if isinstance(text, Matches):
        return item_matches(context, text, item)
    wanted = phrase_of(text)
    may_begin = text.endswith(("…", "...")) or len(wanted.squashed) >= 2 * FUZZY_FROM
    fits = wanted.begins if may_begin else wanted.equals
    return any(map(fits, map(phrase_of, item.whole.forms))) or (
        item.body is not item.whole and any(map(fits, map(phrase_of, item.body.forms)))
    )


def list_faults(entry: ListEntry, whole: WholeList, context: Context) -> Iterator[Violation]:
    if entry.items is not None:
        yield from ItemComparison(entry.items, whole, entry.allow_empty_items, context).faults()
    items = own_items(whole)
    yield from _count_faults(entry, whole, items, context)
    full, node = [item for item in items if not item.is_empty], whole.parts[0]
    for key, text, ends in (
        ("first_item", entry.first_item, full[:1]),
        ("last_item", entry.last_item, full[-1:]),
    ):
        if text is not None and not any(item_reads(context, text, item) for item in ends):
            yield _end_fault(key, text, ends[0] if ends else None, whole, context)
    if entry.each_item_matches is not None:
        pattern, path = Matches(entry.each_item_matches), ("each_item_matches",)
        if not items:
            reason = f"the list{on_page(node.page)} has no items to match"
            yield Violation(reason, node, path=path, code="list_item_missing", subject=path)
        for item in (item for item in items if not matches(context, pattern, item.whole)):
            name = f"list item {quoted(item.whole.text)}{on_page(item.node.page)}"
            subject = (*path, *painted_subject(item.whole))
            yield Violation(
                f"{name} does not match {shown(pattern)}",
                item.node,
                path=path,
                code="list_label_wrong",
                subject=subject,
            )


def _end_fault(key: str, text: Text, end: FoundItem | None, whole: WholeList, context: Context) -> Violation:
    at, code, cause = end.node if end else whole.parts[0], "list_item_missing", ""
    if end is None or isinstance(text, Matches):
        found, wanted = quoted(end.whole.text) if end else "absent", shown(text)
    else:
        found, wanted = quoted_apart(end.whole.text, text)
    if other := next((item for item in all_items(whole) if item_reads(context, text, item)), None):
        code, cause = (
            ("list_nesting_wrong", ", which is in a sublist") if other.depth > 1 else ("order_changed", "")
        )
    elif end is not None and _is_merged_in(text, end):
        code = "list_items_merged"
    elif end is not None and (not literal(text) or _is_alike(literal(text), end)):
        code = "text_changed"
    reason = f"the {key.replace('_', ' ')} of the list{on_page(at.page)} is {found}, expected {wanted}{cause}"
    return Violation(reason, at, path=(key,), code=code, subject=(key,))


def _is_merged_in(text: Text, item: FoundItem) -> bool:
    needle = squash(literal(text))
    return bool(needle) and any(needle in form for form in item.whole.squashed_forms)


def _is_alike(text: str, item: FoundItem) -> bool:
    from rapidfuzz.fuzz import partial_ratio

    return partial_ratio(squash(text), squash(item.whole.quote)) >= 70


def _count_faults(
    entry: ListEntry, whole: WholeList, items: list[FoundItem], context: Context
) -> Iterator[Violation]:
    node, full = whole.parts[0], sum(not item.is_empty for item in items)
    name, has = f"the list{on_page(node.page)} has", counted(len(items), "item")
    if (most := entry.most_items) is not None and len(items) > most:
        key, bound = ("items", "") if most == entry.item_count else ("max_items", "at most ")
        subject, *covers = miscounted("max_items", len(items), most)
        reason = f"{name} {has}, expected {bound}{most}"
        yield Violation(reason, node, path=(key,), code="list_item_extra", subject=subject, covers=covers)
    if len(items) < (least := entry.fewest_items):
        key, bound = ("items", "") if least == entry.item_count else ("min_items", "at least ")
        found, fact = len(items), f"{has}, expected {bound}{least}"
    elif full < (least := entry.min_full_items):
        key, found = "min_full_items", full
        fact = f"{counted(full, 'item')} with content, expected at least {least}"
    else:
        return
    code, cause, at, places = _cause_of_shortfall(entry, whole, items, context)
    subject, *covers = miscounted("min_items", found, least)
    yield Violation(
        f"{name} {fact}{cause}", at, path=(key,), code=code, subject=subject, covers=covers, places=places
    )


def _cause_of_shortfall(
    entry: ListEntry, whole: WholeList, items: list[FoundItem], context: Context
) -> tuple[str, str, Node, list[Place]]:
    """The code, the end of the reason, the element at fault, and where any lost text is."""
    node, everything = whole.parts[0], all_items(whole)
    for text in entry.ends:
        reader = next((item for item in everything if item_reads(context, text, item)), None)
        if reader is not None and reader.depth > 1:
            return "list_nesting_wrong", f": {shown(text, 40)} is in a sublist", reader.node, []
        if reader is None and literal(text):
            seen = whereabouts(context.view, literal(text), entry.pages)
            if (seen.piece or seen.box) and not (seen.piece and _is_in(whole, seen.piece.node)):
                places = [Place(seen.page, seen.box, expected=True)] if seen.box else []
                return "list_item_missing", f": {seen.clause}", node, places
    if stray := stray_text(whole.parts):
        cause = f": {quoted(stray.painted, 40)} stands among its items and is in none"
        return "list_item_missing", cause, node, [Place(stray.page, stray.box, expected=True)]
    if deeper := next(
        (item for item in everything if item.depth > 1 and _is_level_with(item, items[0])), None
    ):
        cause = f": {quoted(deeper.whole.text, 40)} is in a sublist, but is not indented"
        return "list_nesting_wrong", cause, deeper.node, []
    if not entry.has_text:
        return "list_item_missing", "", node, []
    longest = max(items, key=lambda item: len(item.whole.pieces), default=None)
    cause = ": items are merged" if context.view.paged else ": items are merged or missing"
    return "list_items_merged", cause, longest.node if longest and len(items) == 1 else node, []


def _is_in(whole: WholeList, node: Node) -> bool:
    return any(part.holds(node) for part in whole.parts)


def _is_level_with(item: FoundItem, other: FoundItem) -> bool:
    first, second = item.whole.bbox, other.whole.bbox
    return first is not None and second is not None and abs(first[0] - second[0]) < 2
