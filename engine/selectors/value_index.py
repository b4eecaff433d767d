"""Finding the few nodes whose attribute could match a value, so that `${this.…}` need not be tried on all."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors.comparing import Attributes, index_key
from tagcorpus.grammar.syntax import Number, String

_GRAM = 6
_LAST = chr(0x10FFFF)


class ValueIndex:
    OPERATORS = ("=", "==", "^=", "|=", "$=", "*=")

    def __init__(self, nodes: Iterable[Node], name: str, attributes: Attributes) -> None:
        self._name = name
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            for value in attributes.of(node, name):
                self._nodes[index_key(name, value)].append(node)
        self._grams: dict[int, dict[str, list[str]]] = {}

    def near(self, operator: str, value: String | Number) -> Iterable[Node]:
        """All the nodes that pass the test, and maybe some others."""
        key = index_key(self._name, value.text if isinstance(value, String) else value.spelling)
        if operator in ("=", "==") or not key:
            keys = [key]
        elif operator == "$=":
            keys = [each[::-1] for each in _starting(self._backwards, key[::-1])]
        else:
            keys = self._holding(key) if operator == "*=" else _starting(self._forwards, key)
        return (node for each in keys for node in self._nodes.get(each, ()))

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(self._nodes)

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(key[::-1] for key in self._nodes)

    def _holding(self, part: str) -> list[str]:
        size = min(len(part), _GRAM)
        if size not in self._grams:
            self._grams[size] = defaultdict(list)
            for key in self._nodes:
                for gram in _grams(key, size):
                    self._grams[size][gram].append(key)
        rarest = min((self._grams[size].get(gram, []) for gram in _grams(part, size)), key=len)
        return [key for key in rarest if part in key]


def _grams(text: str, size: int) -> set[str]:
    return {text[start : start + size] for start in range(len(text) - size + 1)}


def _starting(keys: list[str], start: str) -> list[str]:
    return keys[bisect_left(keys, start) : bisect_left(keys, start + _LAST)]
