"""Tables that hold nothing. They have no blocks, so the alignment cannot see them come or go."""

from collections import Counter
from collections.abc import Iterator

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.analysis.joined_tables import WholeTable, whole_tables
from tagcorpus.engine.analysis.units import units_of
from tagcorpus.engine.faults import Place, places_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.tables import rows_of
from tagcorpus.engine.text import counted


def blank_table_changes(expected: View, actual: View) -> Iterator[Difference]:
    wanted, given = _blank_tables(expected), _blank_tables(actual)
    # A table that only lost or gained its text is on both sides, and its text has been named.
    gained = len(whole_tables(actual)) - len(whole_tables(expected))
    for number, table in enumerate(_surplus(given, wanted, gained)):
        node, subjects = table.parts[0], [(("extra blank table", number),)]
        message, places = f"extra {_name(table)}", places_of(node)
        yield Difference(Kind.EXTRA, message, node.page, code="table_extra", subjects=subjects, places=places)
    for table in _surplus(wanted, given, -gained):
        page, subjects = table.parts[0].page, [(("blank table", wanted.index(table)),)]
        message, places = f"{_name(table)} is missing", (Place(page, expected=True),)
        yield Difference(Kind.MISSING, message, page, code="table_missing", subjects=subjects, places=places)


def _blank_tables(view: View) -> list[WholeTable]:
    textless = [each for each in whole_tables(view) if not any(part.quote for part in each.parts)]
    if not textless:
        return []
    pictured: set[Node] = set()
    for unit in units_of(view):
        for figure in unit.figures:
            node: Node | None = figure
            while node is not None and node not in pictured:
                pictured.add(node)
                node = node.parent
    return [each for each in textless if pictured.isdisjoint(each.parts)]


def _surplus(tables: list[WholeTable], others: list[WholeTable], at_most: int) -> list[WholeTable]:
    """Those that are least like any of the others."""
    unpaired = Counter(map(_rows, others))
    left = []
    for table in tables:
        unpaired[_rows(table)] -= 1
        if unpaired[_rows(table)] < 0:
            left.append(table)
    return left[: max(0, min(len(tables) - len(others), at_most))]


def _rows(table: WholeTable) -> int:
    return sum(len(rows_of(part)) for part in table.parts)


def _name(table: WholeTable) -> str:
    rows = _rows(table)
    return f"Table with {counted(rows, 'blank row') if rows else 'no rows'}"
