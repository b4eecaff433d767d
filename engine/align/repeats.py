"""Header rows that later pages repeat. They are no blocks, so the alignment cannot see what is wrong in them."""

from collections.abc import Iterator

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.analysis.joined_tables import cells_of, has_text, row_key, whole_tables
from tagcorpus.engine.faults import painted_subject, places_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.tables import spans_of
from tagcorpus.engine.text import quoted


def settle_repeats(changes: list[Difference], expected: View, actual: View) -> list[Difference]:
    """The changes, and those of repeated cells. A repeat that only one side tags is held to its first row."""
    wanted = _repeated_cells(expected)
    found = (
        change
        for key, (cell, first) in _repeated_cells(actual).items()
        if key in wanted or first.role == "TH"
        for change in _changes(wanted[key][0] if key in wanted else first, cell)
    )
    return [*changes, *found]


def _repeated_cells(view: View) -> dict[object, tuple[Node, Node]]:
    """Each with the cell that it repeats, by its page, its row's text and its place in that."""
    return {
        (row.page, row_key(row), place): cells
        for table in whole_tables(view)
        for row, original in table.repeats.items()
        for place, cells in enumerate(zip(cells_of(row), cells_of(original), strict=True))
    }


def _changes(wanted: Node, cell: Node) -> Iterator[Difference]:
    def change(kind: Kind, code: str, what: str) -> Difference:
        message = f"in a repeated header row, {quoted(cell.text)} {what}"
        subject = (*painted_subject(cell), kind.value)
        return Difference(kind, message, cell.page, code=code, subjects=[subject], places=places_of(cell))

    if cell.role != wanted.role and has_text(cell):
        code = "header_cell_as_data" if cell.role == "TD" else "data_cell_as_header"
        yield change(Kind.RETAGGED, code, f"is tagged as {cell.role}, not {wanted.role}")
    if spans_of(cell) != spans_of(wanted):
        yield change(Kind.SPAN, "cell_span_wrong", "has another span")
