"""The attributes that a selector can test, and how each is compared."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from tagcorpus.engine import text
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Annotation, Node, View, roles
from tagcorpus.engine.model.lists import compared_text, items_of
from tagcorpus.engine.model.tables import grid_of, rows_of, span_of
from tagcorpus.engine.phrases import Phrase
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


class Definition(NamedTuple):
    kind: Literal["prose", "caseless", "exact", "number"]
    """Prose is compared as a `Phrase`."""
    values: Callable[[Node], Sequence[Any]]
    """Empty if the node lacks it. A test passes if any of them does."""
    has_role: Callable[[str], bool] = lambda role: True
    owners: str = ""
    """The roles that can have it, in words."""
    least: int = 0
    present: Test | None = None


def _given(*values: object) -> list[str]:
    return [value for value in values if isinstance(value, str) and value.strip()]


def _alts(node: Node) -> list[str]:
    """A placeholder is there to be compared, so that a selector can find file names."""
    return [text.collapse(alt) for alt in _given(node.alt) or _given(node.raw_alt, node.element.actual_text)]


def _targets(node: Node) -> list[str]:
    own = (
        node.annotations
        if node.role == "Link"
        else [item for item in node.items if isinstance(item, Annotation)]
    )
    return _given(*(annotation.target for annotation in own))


def _level(node: Node) -> list[int]:
    return [] if node.level is None else [node.level]


def _item_count(node: Node) -> list[int]:
    return [len(items_of(node)) if node.role == "L" else sum(child.role == "TOCI" for child in node.children)]


def _span(name: str) -> Definition:
    return Definition("number", lambda node: [span_of(node, name)], roles.CELLS.__contains__, "TH and TD", 1)


ATTRIBUTES: dict[str, Definition] = {
    "text": Definition("prose", lambda node: _given(*compared_text(node).forms) or [""]),
    "alt": Definition("prose", _alts, present=lambda node: node.alt is not None),
    "actualtext": Definition("prose", lambda node: _given(node.element.actual_text)),
    "lang": Definition("caseless", lambda node: _given(node.lang)),
    "page": Definition("number", lambda node: node.pages, least=1),
    "level": Definition(
        "number", _level, lambda role: roles.heading_level(role) is not None, "H1 to Hn and Title"
    ),
    "scope": Definition("caseless", lambda node: _given(node.element.attributes.get("Scope"))),
    "rowspan": _span("RowSpan"),
    "colspan": _span("ColSpan"),
    "rows": Definition("number", lambda node: [len(rows_of(node))], "Table".__eq__, "Table"),
    "columns": Definition("number", lambda node: [grid_of(node).columns], "Table".__eq__, "Table"),
    "items": Definition("number", _item_count, ("L", "TOC").__contains__, "L and TOC"),
    "href": Definition("exact", _targets),
    "id": Definition("exact", lambda node: _given(node.element.id)),
    "tag": Definition("exact", lambda node: _given(node.tag)),
}

_PROSE_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": Phrase.equals,
    "^=": Phrase.begins,
    "$=": Phrase.ends,
    "*=": Phrase.is_in,
}
_STRING_TESTS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "^=": lambda wanted, found: found.startswith(wanted),
    "$=": lambda wanted, found: found.endswith(wanted),
    "*=": lambda wanted, found: wanted in found,
    "|=": lambda wanted, found: found == wanted or found.startswith(f"{wanted}-"),
}
_FOLDS: dict[str, Callable[[str], Any]] = {"prose": Phrase, "caseless": str.casefold, "exact": str}


class _Values(dict[Node, Sequence[Any]]):
    """One attribute of each node, worked out once for all assertions."""

    def __init__(self, compute: Callable[[Node], Sequence[Any]]) -> None:
        self.compute = compute

    def __missing__(self, node: Node) -> Sequence[Any]:
        self[node] = values = self.compute(node)
        return values


def _no_tables(view: View) -> dict[tuple[str, bool], _Values]:
    return {}


def _table(view: View, name: str, *, folded: bool = False) -> _Values:
    tables, definition = view.derived(_no_tables), ATTRIBUTES[name]
    if (name, folded) not in tables:
        if folded:
            raw, fold = _table(view, name), _FOLDS[definition.kind]
            tables[name, folded] = _Values(lambda node: [fold(value) for value in raw[node]])
        else:
            tables[name, folded] = _Values(
                lambda node: definition.values(node) if definition.has_role(node.role) else ()
            )
    return tables[name, folded]


def attribute_test(attribute: Attribute, context: Context) -> Test:
    """For an attribute that vetting has passed."""
    if attribute.operator == "!=":
        equal = attribute_test(Attribute(attribute.name, "=", attribute.value), context)
        return lambda node: not equal(node)
    name, value = attribute.name.text, attribute.value
    values = _table(context.view, name)
    if isinstance(value, String):
        return _string_test(name, attribute.operator, value.text, context.view)
    if isinstance(value, Regex):
        search = context.pattern(value.source, ignore_case="i" in value.flags).search
        return lambda node: any(map(search, values[node]))
    if isinstance(value, Number):
        compare, number = COMPARISONS[attribute.operator], value.value
        return lambda node: any(compare(each, number) for each in values[node])
    return ATTRIBUTES[name].present or (lambda node: any(each != "" for each in values[node]))


def _string_test(name: str, symbol: str, string: str, view: View) -> Test:
    kind, folded = ATTRIBUTES[name].kind, _table(view, name, folded=True)
    wanted, holds = _FOLDS[kind](string), (_PROSE_TESTS if kind == "prose" else _STRING_TESTS)[symbol]

    def test(node: Node) -> bool:
        for found in folded[node]:  # noqa: SIM110 - the hottest loop of matching; a generator doubles its time
            if holds(wanted, found):
                return True
        return False

    return test
