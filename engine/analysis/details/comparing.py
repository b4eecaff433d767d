"""Which details are lost, new or changed."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tagcorpus.engine.analysis.details.detail import Detail
from tagcorpus.engine.analysis.exact import solid_text
from tagcorpus.engine.analysis.wording import keeps_a_word
from tagcorpus.engine.text import quoted, squash

_CONTEXT_COMPARED = 8
_FLAWS = {
    "marked": "MarkInfo no longer says that the document is tagged",
    "suspects": "MarkInfo now says that the tags are suspect",
    "malformed_lang": "the Lang {value} of {of}{where} is no language tag",
    "false_link": "{of}{where} is now a Link, and owns no annotation",
    "unseen": "{of}{where} is tagged where nobody sees it: off the page, clipped away or in a layer that is off",
    "explicit_headers": "the table {of}{where} now has header cells with no Scope that no Headers names",
}
"""The messages of the kinds that can go wrong in only one way."""


class Mismatch(NamedTuple):
    expected: Detail | None
    actual: Detail | None

    @property
    def detail(self) -> Detail:
        """The expected one, if there is one."""
        found = self.expected or self.actual
        assert found is not None
        return found

    @property
    def message(self) -> str:
        expected, actual, detail = self.expected, self.actual, self.detail
        kind, where = detail.kind, f" on p{detail.page}" if detail.page else ""
        if wording := _FLAWS.get(kind.name):
            subject = quoted(detail.of, 40) if detail.of else "the document"
            return wording.format(of=subject, value=quoted(detail.value), where=where)
        whose = f" of {quoted(detail.of, 40)}" if detail.of else ""
        what = f"the {kind.called} {quoted(detail.value)}{whose}{where}"
        if expected and actual and expected.value == actual.value:
            return f"{what} is read after {quoted(actual.after)}, not after {quoted(expected.after)}"
        if expected and actual:
            return f"{what} is now {quoted(actual.value)}"
        return f"{what} is lost" if expected else f"{what} is new"


def mismatches(expected: Sequence[Detail], actual: Iterable[Detail]) -> Iterator[Mismatch]:
    """Includes those that are new and may be, for the caller to judge."""
    sides: dict[Hashable, tuple[list[Detail], list[Detail]]] = defaultdict(lambda: ([], []))
    anywhere = {each.name for each in expected if each.line and not each.page}
    for side, details in enumerate((expected, actual)):
        for each in details:
            sides[each.name, None if each.name in anywhere else each.page][side].append(each)
    for wanted, given in sides.values():
        for first, second in _paired(wanted, given):
            if _differ(first, second):
                yield Mismatch(first, second)


def _differ(expected: Detail | None, actual: Detail | None) -> bool:
    if any(each and not each.heard for each in (expected, actual)):
        return False
    if expected is None or actual is None:
        return expected is None or expected.kind.must_stay
    if actual.is_apt:
        return False
    if expected.kind.worded:
        return not keeps_a_word(expected.value, actual.value)
    return _value(expected) != _value(actual) or not _same_context(expected, actual)


def _value(detail: Detail) -> str:
    return solid_text(detail.value)


def _same_context(expected: Detail, actual: Detail) -> bool:
    return squash(actual.after).endswith(squash(expected.after)[-_CONTEXT_COMPARED:])


_Pair = tuple[Detail | None, Detail | None]


def _paired(wanted: list[Detail], given: list[Detail]) -> Iterator[_Pair]:
    """Details of one kind on one page. Each step pairs what the stricter ones before it have left."""
    carrier = (wanted or given)[0].kind.of
    steps: list[Callable[[Detail], Hashable]] = [
        lambda each: (each.key, _value(each), squash(each.after)[-_CONTEXT_COMPARED:]),
        lambda each: (each.key, _value(each)),
        lambda each: (each.key, each.heard),
        lambda each: each.key,
    ]
    if carrier == "annotation" and Counter(each.key for each in wanted) == Counter(
        each.key for each in given
    ):
        steps = steps[-1:]  # Their order on the page tells them apart, so two that swap their words are seen.
    for step in steps:
        waiting: dict[Hashable, deque[Detail]] = defaultdict(deque)
        for each in given if wanted else ():
            waiting[step(each)].append(each)
        pairs = {each: twins.popleft() for each in wanted if (twins := waiting.get(step(each)))}
        yield from pairs.items()
        taken = set(pairs.values())
        wanted, given = [e for e in wanted if e not in pairs], [e for e in given if e not in taken]
    if carrier == "text" and _letters(wanted) == _letters(given):
        return  # The same text is set off, but cut at other places.
    for each in wanted:
        twin = next((other for other in given[:_MOST_TRIED] if _may_be_one(each, other)), None)
        if twin is not None:
            given.remove(twin)
        yield each, twin
    yield from ((None, each) for each in given)


_MOST_TRIED = 50


def _may_be_one(expected: Detail, actual: Detail) -> bool:
    """An element may be quoted by fewer words, or go on in other words than it did."""
    shared = min(len(expected.key), len(actual.key), _CONTEXT_COMPARED)
    return expected.kind.of == "element" and bool(actual.key) and expected.key[:shared] == actual.key[:shared]


def _letters(details: Sequence[Detail]) -> Counter[tuple[str, str]]:
    return Counter((each.value, letter) for each in details for letter in each.key or " ")
