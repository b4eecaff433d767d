"""A list's items as a reader meets them, and what is wrong with them against `lists[].items`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from tagcorpus.checks.lists.expected_items import ExpectedItem, ExpectedItems
from tagcorpus.checks.shared.expected import Matches, literal, matches
from tagcorpus.checks.shared.sequences import Lineup, Step, text_code, text_difference
from tagcorpus.checks.shared.values import present
from tagcorpus.checks.shared.violations import absence
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.joined_lists import WholeList, whole_list_of
from tagcorpus.engine.analysis.joined_tables import has_text
from tagcorpus.engine.analysis.text_search import Sighting, on_page, whereabouts
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import Subject, painted_subject, places_of
from tagcorpus.engine.ir import is_rest
from tagcorpus.engine.model import Node, Passage
from tagcorpus.engine.model.lists import items_of, label_of, own_text, sublists_of
from tagcorpus.engine.text import counted, quoted


class FoundItem:
    """An LI, with those that go on with it after a page break."""

    def __init__(self, parts: Sequence[Node], depth: int = 1, new_list: bool = False) -> None:
        self.parts, self.node, self.depth, self.new_list = parts, parts[0], depth, new_list
        texts = [own_text(part) for part in parts]
        self.whole = texts[0] if len(parts) == 1 else Passage([p for text in texts for p in text.pieces])
        self._label = label_of(self.node)
        self.label = self._label if self._label is not None and self._label.quote else None

    @cached_property
    def body(self) -> Passage:
        label = self._label
        return (
            self.whole
            if label is None
            else Passage([p for p in self.whole.pieces if not label.holds(p.node)])
        )

    @cached_property
    def _first_spoken(self) -> int:
        return next((piece.index for piece in self.body.pieces if piece.spoken.strip()), -1)

    @property
    def label_is_late(self) -> bool:
        return self.label is not None and 0 <= self._first_spoken < self.label.pieces.start

    @property
    def after_sublist(self) -> bool:
        return any(
            0 <= each.pieces.start < self._first_spoken for each in sublists_of(self.node) if each.text
        )

    @property
    def follows_page_break(self) -> bool:
        """Whether it begins an L that was taken for the rest of the one before, and so may as well be a new list."""
        around = self.node.parent
        is_first = around is not None and around.role == "L" and items_of(around)[0] is self.node
        return around is not None and is_first and whole_list_of(around).parts[0] is not around

    @property
    def is_empty(self) -> bool:
        return not any(map(has_text, self.parts))


def own_items(whole: WholeList) -> list[FoundItem]:
    return [FoundItem(parts) for parts in whole.item_parts]


def all_items(whole: WholeList) -> list[FoundItem]:
    """In reading order, those of sublists too."""
    found, pending = [], own_items(whole)[::-1]
    while pending:
        found.append(item := pending.pop())
        inside = (node for part in item.parts for node in sublists_of(part))
        sublists = [WholeList(list(parts)) for _, parts in groupby(inside, key=whole_list_of)]
        filled = [each.item_parts for each in sublists if each.item_parts]
        pending += [
            FoundItem(parts, item.depth + 1, number > 0 and parts is items[0])
            for number, items in enumerate(filled)
            for parts in items
        ][::-1]
    return found


def wordings(item: FoundItem) -> list[str]:
    """With the label first, or without it."""
    labels = (*item.label.forms, "") if item.label else ("",)
    return [exact_text(f"{label} {body}") for label in labels for body in item.body.forms]


def item_matches(context: Context, pattern: Matches, item: FoundItem) -> bool:
    return matches(context, pattern, item.whole) or matches(context, pattern, item.body)


def _subject(number: int, *aspect: str) -> Subject:
    return ("item", number), *aspect


class ItemComparison:
    """Each expected item beside the item that it became. Text, depth and label are judged apart."""

    def __init__(self, expected: ExpectedItems, whole: WholeList, empty_items: int, context: Context) -> None:
        self._expected, self._whole, self._context = expected, whole, context
        found = all_items(whole)
        dropped = [item for item in found if item.is_empty][:empty_items] if empty_items else []
        self._found = [item for item in found if item not in dropped]

    def faults(self) -> Iterator[Violation]:
        expected, found = self._expected.items, self._found
        wanted = [exact_text(e.whole) if isinstance(e.whole, str) else e.whole for e in expected]
        known = set(wanted)
        keys = [next((text for text in texts if text in known), texts[0]) for texts in map(wordings, found)]

        def fits(e: int, f: int) -> bool:
            text = wanted[e]
            return (
                item_matches(self._context, text, found[f]) if isinstance(text, Matches) else text == keys[f]
            )

        labels_apart = any(item.label for item in expected)
        steps = Lineup(
            wanted,
            keys,
            lambda e: literal(expected[e].text),
            lambda f: (found[f].body if labels_apart else found[f].whole).quote,
            fits if self._expected.has_patterns else None,
            self._expected.gaps,
        ).steps()
        for step in steps:
            if step.kind != "same" and not (step.kind == "changed" and fits(step.expected[0], step.found[0])):
                lines = (item.line for item in expected[step.expected.start : step.expected.start + 1])
                yield replace(self._text_fault(step), path=("items", *lines))
        paired = [step for step in steps if step.kind in ("same", "changed", "moved")]
        yield from self._structure_faults(paired)

    def _text_fault(self, step: Step) -> Violation:
        e, f = step.expected.start, step.found.start
        if step.kind == "missing":
            return self._missing(e, f)
        item = self._found[f]
        node, where = item.node, on_page(item.node.page)
        if step.kind == "extra":
            beside = next(
                (each.node for each in (*self._found[f:], *self._found[f::-1]) if not each.is_empty), node
            )
            name = "an empty one" if item.is_empty else quoted(item.whole.text)
            subject = ("extra", item.is_empty, *painted_subject(beside))
            reason = f"extra list item{on_page(beside.page)}: {name}"
            return Violation(reason, node, beside.page, beside.bbox, code="list_item_extra", subject=subject)
        wanted, *others = (self._expected.items[each] for each in step.expected)
        subject = _subject(e)
        if step.kind == "moved":
            code, reason, subject = (
                "order_changed",
                f"list item {wanted}{where} is moved",
                _subject(e, "order"),
            )
        elif step.kind == "merged" and others[0].depth > wanted.depth:
            code = "list_missing"
            reason = f"list item {wanted}{where} has no sublist (L): {others[0]} is merged into its text"
        elif step.kind == "merged":
            code = "list_items_merged"
            reason = f"list items {wanted} {'to' if others[1:] else 'and'} {others[-1]}{where} are merged"
        elif step.kind == "split":
            code, reason = "list_item_extra", f"list item {wanted}{where} is split into {len(step.found)}"
        else:
            is_label = exact_text(literal(wanted.text)) in map(exact_text, item.body.forms)
            code = (
                "list_label_wrong" if is_label else text_code(wanted.whole, item.whole.text, "text_changed")
            )
            subject = _subject(e, "label" if is_label else "text")
            reason = f"a list item{where} {text_difference(wanted.whole, item.whole.text)}"
        covers = [_subject(each) for each in step.expected[1:]]
        return Violation(reason, node, code=code, subject=subject, covers=covers)

    def _missing(self, e: int, f: int) -> Violation:
        item = self._expected.items[e]
        beside = [each.node for each in self._found[max(f - 1, 0) : f + 1]] or self._whole.parts[:1]
        pages = sorted({page + step for node in beside for page in node.pages for step in (0, 1)})
        seen = whereabouts(self._context.view, literal(item.text), pages)
        cause = f"; {seen.clause}" if literal(item.text).strip() else ""
        if not (seen.piece or seen.box):
            page = beside[0].page
            seen = Sighting("", None, page, beside[0].box_on(page) if page else None)
        fault = absence(f"missing list item {item}{cause}", seen, "list_item_missing", _subject(e))
        return fault if fault.at or fault.page else replace(fault, at=beside[0])

    def _structure_faults(self, paired: list[Step]) -> Iterator[Violation]:
        """Items in a row that have the same fault share one."""
        found = [
            (e, item, _structure_problems(self._expected.items[e], item, step.kind != "changed"))
            for step in paired
            for e, item in [(step.expected.start, self._found[step.found.start])]
        ]
        for aspect, code in _ASPECTS.items():
            for is_faulty, run in groupby(found, key=lambda each: aspect in each[2]):
                (e, item, problems), *others = run
                if is_faulty:
                    wanted = self._expected.items[e]
                    more = f" (likewise {counted(len(others), 'more item')})" if others else ""
                    yield Violation(
                        f"list item {wanted}{on_page(item.node.page)} {problems[aspect]}{more}",
                        item.node,
                        path=("items", wanted.line),
                        code="lists_merged" if aspect == "start" and wanted.new_list else code,
                        subject=_subject(e, aspect),
                        covers=[_subject(other[0], aspect) for other in others],
                        places=[place for other in others for place in places_of(other[1].node)],
                    )


_ASPECTS = {
    "depth": "list_nesting_wrong",
    "label": "list_label_wrong",
    "label order": "order_inside_block",
    "start": "list_split",
    "sublist": "order_changed",
}


def _structure_problems(wanted: ExpectedItem, item: FoundItem, has_its_text: bool) -> dict[str, str]:
    problems = {}
    if wanted.depth != item.depth:
        flattened = " (the nesting is flattened)" if item.depth < wanted.depth else ""
        problems["depth"] = f"is at depth {item.depth}, expected {wanted.depth}{flattened}"
    elif wanted.new_list != item.new_list and not (wanted.new_list and item.follows_page_break):
        problems["start"] = (
            "begins another L: its list is split" if item.new_list else "is merged into the list before it"
        )
    if wanted.label and has_its_text:
        if item.label is None:
            problems["label"] = f"has no Lbl for its label {quoted(wanted.label)}"
        elif exact_text(wanted.label) not in map(exact_text, item.label.forms):
            problems["label"] = f"has {quoted(item.label.text)} in its Lbl, expected {quoted(wanted.label)}"
        elif item.label_is_late:
            problems["label order"] = "is reordered inside: its Lbl comes after its text"
    if wanted.after_sublist != item.after_sublist:
        side = "before" if item.after_sublist else "after"
        problems["sublist"] = f"is out of order: its sublist is moved {side} its text"
    return problems


def draft_items(whole: WholeList) -> dict[str, Any]:
    drafted: list[Any] = []
    found = all_items(whole)
    for item in (item for item in found if not item.is_empty):
        label = item.label.quote if item.label and not item.label_is_late else None
        marks = {"new_list": item.new_list or None, "after_sublist": item.after_sublist or None}
        rest, text = present(depth=item.depth if item.depth > 1 else None, **marks), item.body.quote
        drafted.append(
            {**present(label=label), "text": text, **rest} if label or rest or is_rest(text) else text
        )
    return present(allow_empty_items=len(found) - len(drafted) or None, items=drafted)
