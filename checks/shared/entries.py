"""What the checks with one entry for each table, list, figure or formula have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic

from tagcorpus.checks.shared.expected import Text, phrase_of, shown
from tagcorpus.checks.shared.matching import Entry, Found, share_out
from tagcorpus.engine.analysis.text_search import TreeText, UnreadText, on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Check, Context, Violation
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.ir import Assertion
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import quoted, squash


class Assignment(Generic[Entry, Found]):
    """The elements on which each entry of a check is judged."""

    def __init__(self, context: Context, key: str, fits_of: Callable[[Entry], Mapping[Found, float]]) -> None:
        self.fits: dict[Entry, Mapping[Found, float]] = {}
        self._errors: dict[Entry, CannotEvaluate] = {}
        for entry in context.peers(key):
            try:
                self.fits[entry] = fits_of(entry)
            except CannotEvaluate as error:
                self._errors[entry] = error
        self._judged = share_out(context.rivals(key), self.fits)
        self.holders = {found: entry for entry, elements in self._judged.items() for found in elements}

    def of(self, entry: Entry) -> list[Found]:
        if entry in self._errors:
            raise self._errors[entry]
        return self._judged.get(entry, [])


def each_must_pass(judged: Sequence[tuple[Node, Iterable[Violation]]], plural: str) -> Iterator[Violation]:
    """The faults of all the elements that an entry's anchors do not tell apart."""
    note = f" (the entry fits {len(judged)} {plural}, so each must pass)" if len(judged) > 1 else ""
    for number, (node, faults) in enumerate(judged):
        for fault in faults:
            if number:
                own = ("further", *painted_subject(node))
                covers = [(*own, *each) for each in fault.covers]
                fault = replace(fault, subject=(*own, *(fault.subject or ())), covers=covers)
            yield replace(fault, reason=fault.reason + note) if note else fault


def unwanted(nodes: Iterable[Node], key: str, code: str) -> Iterator[Violation]:
    """The faults of a document against an empty list of entries."""
    for node in nodes:
        name = f"{node.role}{on_page(node.page)}: {quoted(node.text, 40)}"
        yield Violation(f"extra {name}; `{key}: []` means that there are none", node, code=code)


def outside_title(node: Node, name: str, key: str, title: Text, *, is_found: bool) -> Violation:
    """The fault of an element that its other anchors find, but that is not under its heading or caption."""
    cause = "" if is_found else ": no heading, caption or block reads so"
    return Violation(
        f"{name}{on_page(node.page)} is not under {shown(title, 40)}{cause}",
        node,
        path=(key,),
        code="order_changed" if is_found else "heading_missing",
        subject=("title",),
    )


def stands_outside(view: View, text: str, role: str) -> bool:
    """Whether a text is on the pages and in no element of this role, which shows that an optional one is due."""
    phrase = phrase_of(text)
    in_tree = view.derived(TreeText).occurrences(phrase, None)
    return any(pieces[0].node.nearest(role) is None for pieces, _ in in_tree) or any(
        view.derived(UnreadText).occurrences(phrase, None)
    )


def words_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, (squash(word) for text in texts for word in text.split())))


def likeness(wanted: frozenset[str], found: frozenset[str], *, is_all: bool) -> float:
    """The share of the wanted words that are found; and if they are all that there should be, of the found ones too."""
    shared = len(wanted & found)
    return shared / (max(len(wanted), len(found)) if is_all else len(wanted)) if shared else 0.0


def passing_entries(
    check: Check[Any], view: View, variants: Sequence[Sequence[dict[str, Any]]]
) -> list[dict[str, Any] | None]:
    """For each thing that is drafted, the first of its entries that the source passes beside all the others."""
    left = [list(each) for each in variants]
    while tried := [each for each in left if each]:
        rules = list(check.compile([each[0] for each in tried]))
        context = Context(view, [Assertion("", check.key, rule.params) for rule in rules])
        failing = [
            each for each, rule in zip(tried, rules, strict=True) if not _passes(check, rule.params, context)
        ]
        if not failing:
            break
        for each in failing:
            del each[0]
    return [each[0] if each else None for each in left]


def _passes(check: Check[Any], params: Any, context: Context) -> bool:
    try:
        return not any(check.evaluate(params, context))
    except CannotEvaluate:
        return False
