"""`{matches}` for the text of a caption, note, link or passage, which becomes the text that it matches."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

from tagcorpus.engine.evaluation.check import Context


class _HasText(Protocol):
    @property
    def text(self) -> str | None: ...


Entry = TypeVar("Entry", bound=_HasText)


class _PatternText(str):
    """A pattern between slashes, which is how a reason shows one that nothing matches."""

    __slots__ = ()


def entry_text(value: str | Mapping[str, Any]) -> str:
    return value if isinstance(value, str) else _PatternText(f"/{value['matches']}/")


def is_pattern(text: str | None) -> bool:
    """Once entries are settled: whether it is a pattern that nothing matches."""
    return isinstance(text, _PatternText)


@dataclass(frozen=True)
class PatternEntries(Generic[Entry]):
    key: str
    texts: Callable[[Entry, Context], Iterable[str]]
    """Those of the elements that have an entry's other anchors, in reading order."""
    with_text: Callable[[Entry, str], Entry]
    takes_part: bool = False
    """A pattern becomes the part of a text that it matches, and not the whole."""

    def settled(self, entry: Entry, context: Context) -> tuple[Entry, Context]:
        """The entry, and the context with its peers, each pattern as the first text that is left for it."""
        if isinstance(entry.text, _PatternText):
            context.pattern(entry.text[1:-1])
        entries, inner = context.shared(self._settle)
        return entries.get(entry, entry), inner

    def _matched(self, entry: Entry, context: Context) -> Iterable[str]:
        if not isinstance(entry.text, _PatternText):
            return ()
        pattern, texts = context.pattern(entry.text[1:-1]), self.texts(entry, context)
        if self.takes_part:
            return (part for text in texts for part in pattern.found_in(text) if part)
        return filter(pattern.search, texts)

    def _settle(self, context: Context) -> tuple[dict[Entry, Entry], Context]:
        peers: list[Entry] = [entry for rank in context.rivals(self.key) for entry in rank]
        taken = Counter(entry.text for entry in peers if not isinstance(entry.text, _PatternText))
        entries: dict[Entry, Entry] = {}
        for entry in peers:
            met = Counter[str]()
            for text in self._matched(entry, context):
                met[text] += 1
                if met[text] > taken[text]:
                    taken[text] += 1
                    entries[entry] = self.with_text(entry, text)
                    break
        if not entries:
            return entries, context
        assertions = [
            replace(each, params=entries.get(each.params, each.params)) if each.kind == self.key else each
            for each in context.assertions
        ]
        return entries, Context(context.view, assertions, context.limits, context.doubts)
