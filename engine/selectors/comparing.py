"""How an attribute is compared with a value."""

import operator
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

from tagcorpus.engine.analysis.exact import solid_text
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.selectors.attributes import ATTRIBUTES
from tagcorpus.engine.text import key_of
from tagcorpus.grammar.syntax import Attribute, Number, Regex, String

Test = Callable[[Node], bool]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"=": "!=", "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_PROSE_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": Phrase.equals,
    "^=": Phrase.begins,
    "$=": Phrase.ends,
    "*=": Phrase.is_in,
}
_STRING_TESTS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "^=": lambda wanted, found: found.startswith(wanted),
    "$=": lambda wanted, found: found.endswith(wanted),
    "*=": lambda wanted, found: wanted in found,
    "|=": lambda wanted, found: found == wanted or found.startswith(f"{wanted}-"),
}
_FOLDS: dict[str, Callable[[str], Any]] = {"prose": Phrase, "caseless": str.casefold, "exact": str}

_LINE_BREAK = re.compile(r"(?<=\S[-/–—]) ")
_NUMBER = re.compile(r"(?<![^\W_])[-−](?=\d)|\d+|[$€£¥%]")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])[-\u2010](?=[^\W\d_])")


def _spelling(text: str) -> str:
    """Its characters and the gaps between its words, less those that may be only the end of a line."""
    return _LINE_BREAK.sub("", " ".join(filter(None, map(solid_text, text.split()))))


def _is_spelt(wanted: str, found: str) -> bool:
    """A hyphen that is found inside a word may only have broken it at the end of a line."""
    pieces = (re.escape(_spelling(piece)) for piece in _BROKEN_WORD.split(found))
    return wanted == found or re.fullmatch("-?".join(pieces), _spelling(wanted)) is not None


def passes(name: str, symbol: str, wanted: str, found: str) -> bool:
    """Whether a text that an attribute has passes a test."""
    kind = ATTRIBUTES[name].kind
    if symbol == "==":
        return _is_spelt(wanted, found) if kind == "prose" else wanted == found
    fold = _FOLDS[kind]
    return (_PROSE_TESTS if kind == "prose" else _STRING_TESTS)[symbol](fold(wanted), fold(found))


def index_key(name: str, value: object) -> str:
    """What equal values have in common. If one text starts, ends or holds another, so does its key."""
    kind = ATTRIBUTES[name].kind
    if kind == "number":
        return str(float(str(value)))
    return key_of(str(value)) if kind == "prose" else str(value).casefold()


def equality_key(name: str, value: object) -> Hashable:
    """What only equal values have in common. Squashing alone would make 1.2 and 12 alike."""
    if ATTRIBUTES[name].kind == "prose":
        return index_key(name, value), *_NUMBER.findall(solid_text(str(value).replace(" ", "_")))
    return value if ATTRIBUTES[name].kind == "exact" else index_key(name, value)


class _Values(dict[Node, Sequence[Any]]):
    """One attribute of each node, worked out once for all assertions."""

    def __init__(self, compute: Callable[[Node], Sequence[Any]]) -> None:
        self.compute = compute

    def __missing__(self, node: Node) -> Sequence[Any]:
        self[node] = values = self.compute(node)
        return values


def _no_tables(view: View) -> dict[Hashable, _Values]:
    return {}


class Attributes:
    """The attributes of one document's nodes, and tests of them that vetting has passed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._tables = context.view.derived(_no_tables)

    def of(self, node: Node, name: str) -> list[Any]:
        """Its values, less blank ones."""
        return [each for each in self._table(name)[node] if each != ""]

    def require(self, names: Iterable[str]) -> None:
        if any(ATTRIBUTES[name].needs_pages for name in names):
            self._context.require_pages()

    def test(self, attribute: Attribute) -> Test:
        name, symbol, value = attribute.name.text, attribute.operator, attribute.value
        if symbol == "!=":
            equal = self.test(Attribute(attribute.name, "=", value))
            return lambda node: not equal(node)
        values = self._table(name)
        if isinstance(value, String):
            return self._string_test(name, symbol, value.text)
        if isinstance(value, Regex):
            search = self._context.pattern(value.source, ignore_case="i" in value.flags).search
            return lambda node: any(map(search, values[node]))
        if isinstance(value, Number):
            compare, number = COMPARISONS[symbol], value.value
            return lambda node: any(compare(each, number) for each in values[node])
        return ATTRIBUTES[name].present or (lambda node: any(each != "" for each in values[node]))

    def test_with(self, attribute: Attribute, values: Sequence[String | Number]) -> Test:
        """The test with any of these values for its `${this.…}`."""
        name, negated = attribute.name.text, attribute.operator == "!="
        symbol = "=" if negated else attribute.operator
        if ATTRIBUTES[name].kind == "number":
            tests = [self.test(Attribute(attribute.name, symbol, value)) for value in values]
            return lambda node: any(test(node) for test in tests) != negated
        texts = [each.text if isinstance(each, String) else each.spelling for each in values]
        pairs = [(index_key(name, each), self._string_test(name, symbol, each)) for each in texts]
        in_keys, keys = _STRING_TESTS[symbol], self._keys(name)
        # Both texts are the document's own, so no misspelling is forgiven: their keys must agree too.
        return lambda node: (
            negated
            != any(any(in_keys(key, found) for found in keys[node]) and test(node) for key, test in pairs)
        )

    def _string_test(self, name: str, symbol: str, string: str) -> Test:
        if symbol == "==":
            raw, keys, key = self._table(name), self._keys(name), index_key(name, string)
            return lambda node: (
                key in keys[node] and any(passes(name, symbol, string, each) for each in raw[node])
            )
        kind = ATTRIBUTES[name].kind
        folded = self._derived(name, "folded", _FOLDS[kind])
        wanted, holds = _FOLDS[kind](string), (_PROSE_TESTS if kind == "prose" else _STRING_TESTS)[symbol]

        def test(node: Node) -> bool:
            for found in folded[node]:  # noqa: SIM110 - the hottest loop of matching; a generator doubles its time
                if holds(wanted, found):
                    return True
            return False

        return test

    def _table(self, name: str) -> _Values:
        if name not in self._tables:
            definition = ATTRIBUTES[name]
            self._tables[name] = _Values(
                lambda node: definition.values(node) if definition.has_role(node.role) else ()
            )
        return self._tables[name]

    def _keys(self, name: str) -> _Values:
        return self._derived(name, "keys", partial(index_key, name))

    def _derived(self, name: str, purpose: str, change: Callable[[Any], Any]) -> _Values:
        if (name, purpose) not in self._tables:
            raw = self._table(name)
            self._tables[name, purpose] = _Values(lambda node: [change(value) for value in raw[node]])
        return self._tables[name, purpose]
