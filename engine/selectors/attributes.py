"""The attributes that a selector can test."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from tagcorpus.engine import text
from tagcorpus.engine.analysis.fields import fields_of
from tagcorpus.engine.analysis.joined_lists import whole_list_of
from tagcorpus.engine.analysis.joined_tables import cells_of, whole_table_of, whole_tables
from tagcorpus.engine.analysis.typography import look_of
from tagcorpus.engine.model import Annotation, Node, Run, View, roles
from tagcorpus.engine.model.attributes import STANDARD_ATTRIBUTES
from tagcorpus.engine.model.headers import Place, Slot, header_cells, scopes, slots_of
from tagcorpus.engine.model.lists import numbering_of
from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.model.tables import Cell, span_of
from tagcorpus.engine.selectors.tree import Tree


class Definition(NamedTuple):
    kind: Literal["prose", "caseless", "exact", "number", "flag"]
    """Prose is compared as a `Phrase`. A flag is only there or not."""
    meaning: str
    values: Callable[[Node], Sequence[Any]]
    """Empty if the node lacks it. A test passes if any of them does."""
    has_role: Callable[[str], bool] = lambda role: True
    owners: str = ""
    """The roles that can have it, in words."""
    least: int = 0
    present: Callable[[Node], bool] | None = None
    choices: tuple[str, ...] = ()
    """All the values that it can have, if they are few."""
    several: bool = False
    """One element may have values that have nothing to do with each other."""
    whole: bool = True
    needs_pages: bool = False


def _tree(node: Node) -> Tree:
    return node.view.derived(Tree)


def _given(*values: object) -> list[str]:
    return [value for value in values if isinstance(value, str) and value.strip()]


def _texts(node: Node) -> list[str]:
    return _given(*_tree(node).passage(node).forms) or [""]


def _alts(node: Node) -> list[str]:
    """A placeholder is there to be compared, so that a selector can find file names."""
    return [text.collapse(alt) for alt in _given(node.alt) or _given(node.raw_alt, node.element.actual_text)]


def _annotations(node: Node) -> list[Annotation]:
    return (
        node.annotations
        if node.role == "Link"
        else [each for each in node.items if isinstance(each, Annotation)]
    )


def _names(node: Node) -> list[str]:
    if node.role == "Form":
        return node.view.derived(_field_names).get(node) or _given(node.alt)
    return _given(node.alt, text.legible(node.text), *(each.contents for each in node.annotations))[:1]


def _field_names(view: View) -> dict[Node | None, list[str]]:
    names: dict[Node | None, list[str]] = {}
    for field in fields_of(view):
        names.setdefault(field.form, []).extend(_given(field.name))
    return names


def _item_count(node: Node) -> list[int]:
    return [
        len(whole_list_of(node).items) if node.role == "L" else sum(c.role == "TOCI" for c in node.children)
    ]


def _cells(view: View) -> dict[Node, Cell]:
    """Where each cell is in its table's grid. One in a repeated header row is where the first one is."""
    found: dict[Node, Cell] = {}
    for table in whole_tables(view):
        found |= {cell.node: cell for cell in table.grid.cells}
        for row, original in table.repeats.items():
            found |= {
                each: found[first] for each, first in zip(cells_of(row), cells_of(original), strict=True)
            }
    return found


def _in_grid(node: Node) -> list[Cell]:
    cell = node.view.derived(_cells).get(node)
    return [cell] if cell else []


def _headers(view: View) -> dict[Node, list[Node]]:
    found: dict[Node, list[Node]] = {}
    for table in whole_tables(view):
        nodes = {(cell.row, cell.column): cell.node for cell in table.grid.cells}
        for place, headers in _headers_of_all(slots_of(table.grid)).items():
            found[nodes[place]] = [nodes[each] for each in sorted(headers)]
    return found


def _headers_of_all(rows: list[list[Slot]]) -> dict[Place, frozenset[Place]]:
    """Empty cells and row headers have headers too: those that a data cell would have in their place."""
    scope_of = scopes(rows)

    def as_data(is_meant: Callable[[Slot], bool]) -> dict[Place, frozenset[Place]]:
        def changed(slot: Slot) -> Slot:
            if is_meant(slot):
                return slot._replace(is_header=False, is_empty=False)
            return slot._replace(scope=scope_of.get(slot.place))

        meant = {slot.place for row in rows for slot in row if is_meant(slot)}
        found = header_cells([list(map(changed, row)) for row in rows]) if meant else {}
        return {place: found[place] for place in meant}

    row_headers = as_data(lambda slot: scope_of.get(slot.place) == "Row")
    return row_headers | as_data(lambda slot: slot.is_empty and not slot.is_header) | header_cells(rows)


def _header_texts(node: Node) -> list[str]:
    return [each for header in node.view.derived(_headers).get(node, ()) for each in _given(*header.forms)]


def _worded_runs(node: Node) -> list[Run]:
    runs = _tree(node).passage(node).runs
    return [run for run in runs if text.squash(run.text)] or [run for run in runs if run.text.strip()]


def _painted_so(style: str) -> Definition:
    def values(node: Node) -> list[bool]:
        runs = _worded_runs(node)
        return [True] if runs and all(getattr(run.style, style) for run in runs) else []

    return Definition("flag", f"All its words are painted in {style} type.", values, needs_pages=True)


def _of_cells(meaning: str, values: Callable[[Node], list[int]]) -> Definition:
    return Definition("number", meaning, values, roles.CELLS.__contains__, "TH and TD", 1)


_OF_TABLES = "Table".__eq__, "Table"
_OF_THE_ROOT = ROOT_ROLE.__eq__, ":root"

ATTRIBUTES: dict[str, Definition] = {
    "text": Definition("prose", "All its text, as painted or as a screen reader gets it.", _texts),
    "alt": Definition(
        "prose",
        "Its Alt or ActualText; a placeholder fails [alt].",
        _alts,
        present=lambda node: node.alt is not None,
    ),
    "actualtext": Definition("prose", "Its own ActualText.", lambda node: _given(node.element.actual_text)),
    "lang": Definition("caseless", "Its language, own or inherited.", lambda node: _given(node.lang)),
    "page": Definition(
        "number",
        "Every page that it paints on.",
        lambda node: _tree(node).pages(node),
        least=1,
        several=True,
        needs_pages=True,
    ),
    "level": Definition(
        "number",
        "A numbered heading's level; 0 for Title.",
        lambda node: [node.level],
        lambda role: roles.heading_level(role) is not None,
        "H1 to Hn and Title",
    ),
    "scope": Definition(
        "caseless",
        "The Scope that the file gives a header cell.",
        lambda node: _given(node.element.attributes.get("Scope")),
        choices=STANDARD_ATTRIBUTES["Scope"].values,
    ),
    "header": Definition(
        "prose",
        "The text of any of a cell's header cells.",
        _header_texts,
        roles.CELLS.__contains__,
        "TH and TD",
        several=True,
    ),
    "row": _of_cells(
        "The row that a cell starts in, from 1.", lambda node: [c.row + 1 for c in _in_grid(node)]
    ),
    "column": _of_cells(
        "The column that a cell starts in, from 1.", lambda node: [c.column + 1 for c in _in_grid(node)]
    ),
    "rowspan": _of_cells("How many rows a cell spans.", lambda node: [span_of(node, "RowSpan")]),
    "colspan": _of_cells("How many columns a cell spans.", lambda node: [span_of(node, "ColSpan")]),
    "rows": Definition(
        "number",
        "A table's rows, with a repeated header once.",
        lambda node: [len(whole_table_of(node).grid.rows)],
        *_OF_TABLES,
    ),
    "columns": Definition(
        "number",
        "A table's columns, spans counted.",
        lambda node: [whole_table_of(node).grid.columns],
        *_OF_TABLES,
    ),
    "regular": Definition(
        "flag",
        "Every row of a table is as wide as the table, spans counted.",
        lambda node: [] if whole_table_of(node).short_rows else [True],
        *_OF_TABLES,
    ),
    "items": Definition(
        "number",
        "A list's own items, not those of sublists.",
        _item_count,
        ("L", "TOC").__contains__,
        "L and TOC",
    ),
    "numbering": Definition(
        "caseless",
        "A list's ListNumbering, own or inherited; None fails [numbering].",
        lambda node: _given(numbering_of(node)),
        "L".__eq__,
        "L",
        present=lambda node: node.role == "L" and numbering_of(node) not in (None, "None"),
        choices=STANDARD_ATTRIBUTES["ListNumbering"].values,
    ),
    "name": Definition(
        "prose",
        "What a screen reader calls a field or a link.",
        _names,
        ("Form", "Link").__contains__,
        "Form and Link",
        several=True,
    ),
    "href": Definition(
        "exact",
        "Where its link leads: a URI, or #page=3.",
        lambda node: _given(*(each.target for each in _annotations(node))),
        several=True,
    ),
    "bold": _painted_so("bold"),
    "italic": _painted_so("italic"),
    "font_size": Definition(
        "number",
        "The size of most of its text, to the nearest half point.",
        lambda node: [look.size] if (look := look_of(_worded_runs(node))) else [],
        whole=False,
        needs_pages=True,
    ),
    "id": Definition("exact", "Its ID.", lambda node: _given(node.element.id)),
    "tag": Definition("exact", "Its role as the file writes it.", lambda node: _given(node.tag)),
    "pages": Definition(
        "number",
        "How many pages the document has.",
        lambda node: [len(node.view.document.pages)],
        *_OF_THE_ROOT,
        1,
        needs_pages=True,
    ),
    "title": Definition(
        "prose", "The document's title.", lambda node: _given(node.view.document.title), *_OF_THE_ROOT
    ),
    "bookmarks": Definition(
        "number",
        "How many bookmarks the document has; none fails [bookmarks].",
        lambda node: [len(node.view.document.bookmarks)],
        *_OF_THE_ROOT,
        present=lambda node: node.parent is None and bool(node.view.document.bookmarks),
        needs_pages=True,
    ),
}
