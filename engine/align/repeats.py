"""Header rows that later pages repeat. They count once only while they are all TH on both pages."""

from collections.abc import Iterable, Sequence

from tagcorpus.engine.align.kinds import Difference, Kind, difference, units_named
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.text import quoted


def settle_repeats(changes: list[Difference], expected: View, actual: View) -> list[Difference]:
    """One retagged header cell makes every repeat seem extra or missing, though nothing else has changed."""
    retagged = [each for each in changes if each.kind is Kind.RETAGGED and _swaps_th_and_td(each)]
    blamed = _tables(units_named(retagged))
    gained, lost = _repeated_cells(expected), _repeated_cells(actual)
    repeats = {
        each: unit
        for each in changes
        if (unit := _alone(each.actual, each.expected, gained) or _alone(each.expected, each.actual, lost))
    }
    blamed_in_repeat = _tables(unit for unit in repeats.values() if unit.role == "TD") - blamed
    settled = []
    for each in changes:
        unit = repeats.get(each)
        if unit is None or not _tables([unit]) & (blamed | blamed_in_repeat):
            settled.append(each)
        elif unit.role == "TD" and _tables([unit]) <= blamed_in_repeat:
            roles_now = "is tagged as TD, not TH" if each.actual else "is tagged as TH, not TD"
            code = "header_cell_as_data" if each.actual else "data_cell_as_header"
            message = f"in a repeated header row, {quoted(unit.text)} {roles_now}"
            settled.append(difference(Kind.RETAGGED, message, each.expected, each.actual, code=code))
    return settled


def _swaps_th_and_td(found: Difference) -> bool:
    return {unit.role for unit in units_named([found])} == roles.CELLS


def _tables(units: Iterable[Unit]) -> set[Node]:
    return {unit.slot.group for unit in units if unit.slot and unit.slot.group}


def _repeated_cells(view: View) -> dict[int | None, str]:
    """By page, the text of its repeated rows."""
    texts: dict[int | None, str] = {}
    for row in (row for table in whole_tables(view) for row in table.repeated):
        texts[row.page] = texts.get(row.page, "") + exact_text(row.quote).replace("-", "")
    return texts


def _alone(units: Sequence[Unit], partners: Sequence[Unit], repeated: dict[int | None, str]) -> Unit | None:
    """A cell's block that only one side has, where the other side has that text in a repeated row."""
    if partners or len(units) != 1 or units[0].role not in roles.CELLS:
        return None
    key = units[0].key.replace("-", "")
    return units[0] if key and key in repeated.get(units[0].page, "") else None
