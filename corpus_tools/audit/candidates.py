"""Assertions that describe a part of the source, of which one may tell it from a mutant."""

from collections.abc import Iterator

from tagcorpus.corpus_tools.mutation import Mutant
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.model.lists import compared_text, items_of
from tagcorpus.engine.model.tables import grid_of, span_of
from tagcorpus.engine.selectors import select
from tagcorpus.engine.text import collapse, squash

_WHOLE_TEXT = 60
"""Longer text is quoted by its two ends, unless only the whole will do."""
_END = 25
_SUBJECTS = 2
_UNQUOTABLE = str.maketrans('"\\', "  ")


def _string(text: str) -> str:
    """Strings compare squashed, so what would need escaping can go."""
    return '"' + collapse("".join(c if c.isprintable() else " " for c in text.translate(_UNQUOTABLE))) + '"'


def _selector(node: Node, *, whole: bool = False) -> str:
    text = compared_text(node).quote
    if not squash(text):
        return f"{node.role}[page={node.page}]" if node.page else node.role
    start, end = text[:_END].rsplit(" ", 1)[0], text[-_END:].split(" ", 1)[-1]
    if whole or len(text) <= _WHOLE_TEXT or not squash(start) or not squash(end):
        return f"{node.role}[text={_string(text)}]"
    return f"{node.role}[text^={_string(start)}][text$={_string(end)}]"


def _as_many(view: View, selector: str) -> Iterator[str]:
    count = len(select(view, selector))
    if count:
        yield f"exists {selector}"
    yield f"count({selector}) == {count}" if count else f"no {selector}"


def _traits(node: Node) -> Iterator[str]:
    if node.role in roles.OPAQUE:
        yield "[alt]"
    elif node.role in roles.CELLS:
        yield f"[rowspan={span_of(node, 'RowSpan')}][colspan={span_of(node, 'ColSpan')}]"
        if scope := node.element.attributes.get("Scope"):
            yield f"[scope={_string(str(scope))}]"
    elif node.role == "Table":
        yield f"[columns={grid_of(node).columns}]:has(TH)"
    elif node.role == "L":
        yield f"[items={len(items_of(node))}]"
    elif node.role == "LI":
        yield ":has(> Lbl)"
    elif node.role == "Link":
        yield "[href]"
    if node.lang:
        yield f"[lang^={_string(node.lang.partition('-')[0])}]"


def _about(view: View, node: Node) -> Iterator[str]:
    selector = _selector(node)
    if node.role != "Table":  # Its whole text changes when it is cut by page, which is harmless.
        yield from _as_many(view, selector)
    elif rows := [row.node for row in grid_of(node).rows if squash(row.node.quote)]:
        yield from _as_many(view, _selector(rows[0]))
        yield from _as_many(view, f"Table[page={node.page}]")
    for trait in _traits(node):
        yield from _as_many(view, selector + trait)
    if node.role in ("L", "TOC"):
        yield from _as_many(view, f"{node.role} {selector}")


def _is_nameable(node: object) -> bool:
    return isinstance(node, Node) and roles.is_standard(node.role) and node.role not in node.view.wrappers


def candidates(view: View, mutant: Mutant) -> list[str]:
    """The plainest first."""
    nodes = [node for node in mutant.changed if isinstance(node, Node) and _is_nameable(node)][:_SUBJECTS]
    found = [assertion for node in nodes for assertion in _about(view, node)]
    if len(nodes) == 2:
        first, second = map(_selector, sorted(nodes, key=lambda node: node.order))
        found += [f"{first} before {second}", *_as_many(view, f"{first} + {second}")]
    for node in nodes:
        if node.parent is not None and node.parent.parent is not None and _is_nameable(node.parent):
            found += _as_many(view, f"{node.parent.role} > {_selector(node)}")
        following = view.nodes[node.end : node.end + 1]
        found += [f"{_selector(node)} before {_selector(each)}" for each in following if _is_nameable(each)]
    if mutant.page:
        for role in (":heading", "Table", "L", "P"):
            found += _as_many(view, f"{role}[page={mutant.page}]")
    for node in nodes:
        found += _as_many(view, _selector(node, whole=True))
    return list(dict.fromkeys(found))
