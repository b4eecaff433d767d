"""`tables[].cells`: every cell, with its text, place, spans, role and header cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tagcorpus.checks.shared.sequences import differences, text_difference
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.text_search import on_page, whereabouts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.headers import Place, header_cells, positional_scopes, scopes, slots_of
from tagcorpus.engine.model.tables import Cell, Grid
from tagcorpus.engine.text import quoted

_CELL = shapes.mapping(
    'A TD as its text, or a mapping: {TH: "Fare", colspan: 2}.',
    {
        "TH": shapes.text("The text of a header cell."),
        "TD": shapes.text("The text of a data cell."),
        "rowspan": shapes.count("The rows that it spans.", minimum=1),
        "colspan": shapes.count("The columns that it spans.", minimum=1),
        "scope": shapes.choice("What a TH heads, if not what its position says.", "Row", "Column", "Both"),
        "headers": shapes.array(
            "Its header cells, if not those that the scopes give.",
            {**shapes.array("[row, column], from 1.", shapes.count("A place.", 1), 2), "maxItems": 2},
        ),
    },
)
CELLS_SCHEMA = shapes.array(
    "Every row, as its cells.", shapes.array("One row.", {**_CELL, "type": ["string", "object"]}), minimum=1
)


@dataclass(frozen=True, slots=True)
class ExpectedCell:
    text: str
    role: str = "TD"
    rowspan: int = 1
    colspan: int = 1
    scope: str | None = None
    headers: frozenset[Place] | None = None


ExpectedRows = tuple[tuple[ExpectedCell, ...], ...]


def expected_rows(rows: Sequence[Sequence[Any]]) -> ExpectedRows:
    return tuple(tuple(map(_expected_cell, row)) for row in rows)


def _expected_cell(value: str | Mapping[str, Any]) -> ExpectedCell:
    if isinstance(value, str):
        return ExpectedCell(value)
    if ("TH" in value) == ("TD" in value):
        raise CannotEvaluate("a cell has exactly one of TH and TD")
    role = "TH" if "TH" in value else "TD"
    headers = frozenset((row - 1, column - 1) for row, column in value.get("headers", ())) or None
    spans = value.get("rowspan", 1), value.get("colspan", 1)
    return ExpectedCell(value[role], role, *spans, value.get("scope"), headers)


def cell_faults(expected: ExpectedRows, grid: Grid, table: Node) -> Iterator[Violation]:
    """Text comes first, then spans and roles, then headers: a fault in one would upset the next."""
    for find in (_text_faults, _span_and_role_faults, _header_faults):
        faults = list(find(expected, grid, table))
        if faults:
            yield from faults
            return


def _text_faults(expected: ExpectedRows, grid: Grid, table: Node) -> Iterator[Violation]:
    wanted = [tuple(exact_text(cell.text) for cell in row) for row in expected]
    known = {text for row in wanted for text in row}
    found = [tuple(_known_text(cell.node, known) for cell in row.cells) for row in grid.rows]
    for kind, e, f in differences(wanted, found):
        row = grid.rows[f].node if f < len(grid.rows) else table
        where, path = on_page(row.page), ("cells", min(e, len(expected) - 1))
        text = " | ".join(cell.text for cell in expected[e]) if e < len(expected) else ""
        if kind == "changed":
            reason, node = _row_difference(expected[e], wanted[e], grid.rows[f].cells, found[f])
            yield Violation(f"row {e + 1}{where}: {reason}", node or row, path=path)
        elif kind == "moved":
            yield Violation(f"row {e + 1} {quoted(text)} is moved: it is row {f + 1}{where}", row, path=path)
        elif kind == "missing":
            sample = max((cell.text for cell in expected[e]), key=len, default="")
            cause = f"; {whereabouts(table.view, sample, table.pages)[0]}" if sample else ""
            yield Violation(f"missing row {e + 1} {quoted(text)}{cause}", table, path=path)
        else:
            yield Violation(f"extra row {quoted(row.text)}{where}", row, path=path)


def _known_text(node: Node, known: set[str]) -> str:
    """The wording of a cell that the spec uses, if it uses any."""
    texts = [exact_text(form) for form in node.forms]
    return next((text for text in texts if text in known), texts[0])


def _row_difference(
    expected: Sequence[ExpectedCell], wanted: Sequence[str], cells: Sequence[Cell], found: Sequence[str]
) -> tuple[str, Node | None]:
    at = next(
        (n for n, (a, b) in enumerate(zip(wanted, found, strict=False)) if a != b),
        min(len(wanted), len(found)),
    )
    if at == len(found):
        kind = "missing cell" if wanted[at] else "cells are fused, or an empty cell is missing"
        return f"{kind} {quoted(expected[at].text)}", None
    node = cells[at].node
    if at == len(wanted):
        return f"extra cell {quoted(node.text)}", node
    if sorted(wanted) == sorted(found):
        return f"cells are moved: {quoted(node.text)} stands where {quoted(expected[at].text)} should", node
    if exact_text("".join(wanted)) == exact_text("".join(found)):
        more_filled = sum(map(bool, found)) - sum(map(bool, wanted)) or len(found) - len(wanted)
        fused = next((cell.node for cell, text in zip(cells[at:], found[at:], strict=True) if text), node)
        kind = "fused" if more_filled < 0 else "split" if more_filled else "divided at another place"
        return f"cells are {kind}: {quoted(fused.text)}", fused
    if len(found) < len(wanted) and wanted[at] not in found[at:]:
        return f"missing cell {quoted(expected[at].text)}", node
    return f"cell {at + 1} {text_difference(expected[at].text, node.text)}", node


def _span_and_role_faults(expected: ExpectedRows, grid: Grid, table: Node) -> Iterator[Violation]:
    for number, (wanted_row, row) in enumerate(zip(expected, grid.rows, strict=True)):
        for wanted, cell in zip(wanted_row, row.cells, strict=True):
            node, path = cell.node, ("cells", number)
            if (wanted.rowspan, wanted.colspan) != (cell.rowspan, cell.colspan):
                spans = f"{cell.rowspan}×{cell.colspan} (rows × columns), expected {wanted.rowspan}×{wanted.colspan}"
                yield Violation(
                    f"cell {quoted(node.text)}{on_page(node.page)} has a span of {spans}", node, path=path
                )
            elif wanted.role != node.role and wanted.text.strip():
                name = "header cell" if wanted.role == "TH" else "data cell"
                reason = f"{name} {quoted(node.text)}{on_page(node.page)} is tagged as {node.role}, not {wanted.role}"
                yield Violation(reason, node, path=path)


def _header_faults(expected: ExpectedRows, grid: Grid, table: Node) -> Iterator[Violation]:
    found = slots_of(grid)
    wanted = [
        [slot._replace(scope=cell.scope, headers=cell.headers) for slot, cell in zip(slots, row, strict=True)]
        for slots, row in zip(found, expected, strict=True)
    ]
    named = any(slot.headers for rows in (wanted, found) for row in rows for slot in row)
    if not named and scopes(wanted) == scopes(found):
        return
    cells = {(cell.row, cell.column): cell.node for cell in grid.cells}

    def names(places: frozenset[Place]) -> str:
        return (
            ", ".join(quoted(cells[place].text, 30) for place in sorted(places) if place in cells) or "none"
        )

    found_headers = header_cells(found)
    for place, headers in header_cells(wanted).items():
        if headers != found_headers[place]:
            node = cells[place]
            reason = f"cell {quoted(node.text)}{on_page(node.page)} has the wrong header cells (by Scope or Headers)"
            yield Violation(
                f"{reason}: {names(found_headers[place])}, expected {names(headers)}",
                node,
                path=("cells", place[0]),
            )
            return


def draft_cells(grid: Grid) -> list[list[Any]]:
    """Scopes and headers are written only where position does not give them."""
    slots = slots_of(grid)
    by_name: dict[Place, frozenset[Place]] = {}
    by_scope = by_name
    if any(slot.headers for row in slots for slot in row):
        by_name = header_cells(slots)
        by_scope = header_cells([[slot._replace(headers=None) for slot in row] for row in slots])
    rows = []
    for row, row_slots, default in zip(grid.rows, slots, positional_scopes(slots), strict=True):
        drafted: list[Any] = []
        for cell, slot in zip(row.cells, row_slots, strict=True):
            entry: dict[str, Any] = {cell.node.role: cell.node.quote}
            entry.update(
                {name: n for name, n in (("rowspan", cell.rowspan), ("colspan", cell.colspan)) if n > 1}
            )
            if slot.is_header and slot.scope not in (None, default):
                entry["scope"] = slot.scope
            if by_name.get(slot.place) != by_scope.get(slot.place):
                entry["headers"] = [[r + 1, c + 1] for r, c in sorted(by_name[slot.place])]
            drafted.append(entry["TD"] if list(entry) == ["TD"] else entry)
        rows.append(drafted)
    return rows
