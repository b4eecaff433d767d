"""How the grids of two tables differ, where their text and its order are the same."""

from collections.abc import Sequence

from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.headers import Place, header_cells, slots_of
from tagcorpus.engine.model.tables import Cell, Grid
from tagcorpus.engine.text import counted, quoted

_ROW_CODES = {Kind.MISSING: "table_row_missing", Kind.EXTRA: "table_row_extra"}


def grid_change(expected: Grid, actual: Grid, pairs: Sequence[tuple[Unit, Unit]]) -> Difference | None:
    """The first difference, since a changed span or row displaces all that follows it."""
    if bool(expected.cells) != bool(actual.cells):
        message = f"the Table of {pairs[0][0].name} has {counted(len(actual.rows), 'row')}, not {len(expected.rows)}"
        return difference(
            Kind.GRID,
            f"{message}: another element stands between it and its cells",
            pairs[0][:1],
            pairs[0][1:],
        )
    found = _grid_fault(expected, actual, {unit.slot.node for pair in pairs for unit in pair if unit.slot})
    if found is None:
        return None
    kind, message, cell = found
    first, second = next(
        (pair for pair in pairs if pair[0].slot and pair[0].slot.node is cell.node), pairs[0]
    )
    page = cell.node.page if cell.node.view.paged == _paged(second) else None
    return difference(kind, message, [first], [second], page, code=_ROW_CODES.get(kind))


def _paged(unit: Unit) -> bool:
    return unit.page is not None


def _name(cell: Cell) -> str:
    text = quoted(cell.node.quote, 40) if cell.node.quote else "(empty)"
    return f"{cell.node.role} {text} in row {cell.row + 1}, column {cell.column + 1}"


def _layout(cell: Cell, filled: set[Node]) -> tuple[int, int, int, int, bool]:
    return cell.row, cell.column, cell.rowspan, cell.colspan, cell.node in filled


def _bare_rows(grid: Grid) -> int:
    return sum(not row.width for row in grid.rows)


def _grid_fault(expected: Grid, actual: Grid, filled: set[Node]) -> tuple[Kind, str, Cell] | None:
    wanted, given = expected.cells, actual.cells
    pairs = list(zip(wanted, given, strict=False))
    apart = next((pair for pair in pairs if _layout(pair[0], filled) != _layout(pair[1], filled)), None)
    rows = len(expected.rows) - len(actual.rows)
    is_of_bare_rows = rows != 0 and rows == _bare_rows(expected) - _bare_rows(actual)
    if apart is None and len(wanted) == len(given):
        fault = _header_fault(expected, actual, pairs)
        if fault or not (is_of_bare_rows and rows < 0 and pairs):
            return fault
    first, second = apart or pairs[-1]
    if is_of_bare_rows and len(wanted) == len(given):
        kind, verb = (Kind.MISSING, "lacks") if rows > 0 else (Kind.EXTRA, "has")
        return kind, f"the Table {verb} {counted(abs(rows), 'TR')} with no cell, beside {_name(first)}", first
    if rows:
        kind = Kind.GRID if len(wanted) == len(given) else Kind.MISSING if rows > 0 else Kind.EXTRA
        return (
            kind,
            f"the Table has {counted(len(actual.rows), 'row')}, not {len(expected.rows)}, from {_name(first)}",
            first,
        )
    if len(wanted) != len(given):
        return (
            Kind.GRID,
            f"the Table has {counted(len(given), 'cell')}, not {len(wanted)}, from {_name(first)}",
            first,
        )
    shapes = [sorted(_layout(cell, filled)[2:] for cell in cells) for cells in (wanted, given)]
    if shapes[0] == shapes[1]:
        return Kind.MOVED, f"{_name(first)} is moved: {_name(second)} stands there", first
    if (first.rowspan, first.colspan) == (second.rowspan, second.colspan):
        return Kind.GRID, f"{_name(first)} is no longer the cell that holds its text", first
    spans = f"{counted(second.rowspan, 'row')} and {counted(second.colspan, 'column')}"
    return Kind.SPAN, f"{_name(first)} spans {spans}, not {first.rowspan} and {first.colspan}", first


def _header_fault(
    expected: Grid, actual: Grid, pairs: list[tuple[Cell, Cell]]
) -> tuple[Kind, str, Cell] | None:
    """An empty TH heads nothing, so it is as good as an empty TD."""
    if _header_marks(expected) == _header_marks(actual):
        return None
    wanted, given = header_cells(slots_of(expected)), header_cells(slots_of(actual))
    cells = {(cell.row, cell.column): cell for cell, _ in pairs}

    def names(places: frozenset[Place]) -> str:
        return ", ".join(quoted(cells[place].node.text, 30) for place in sorted(places)) or "none"

    for place, headers in wanted.items():
        if headers != given.get(place, headers):
            message = (
                f"{_name(cells[place])} has the header cells {names(given[place])}, not {names(headers)}"
            )
            return Kind.HEADERS, message, cells[place]
    return None


def _header_marks(grid: Grid) -> list[object]:
    elements = (cell.node.element for cell in grid.cells)
    return [
        (each.role, each.id, each.attributes.get("Scope"), each.attributes.get("Headers"))
        for each in elements
    ]
