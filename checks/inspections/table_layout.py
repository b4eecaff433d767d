"""Tables against the page: its rulings, and how its text is aligned."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from tagcorpus.engine.analysis.drawings import edges_across
from tagcorpus.engine.analysis.joined_tables import WholeTable, is_header_row, whole_tables
from tagcorpus.engine.analysis.labels import leading_label
from tagcorpus.engine.analysis.layout import channels, in_one_column
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import NO_BOX, Box, union
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.model.tables import Cell
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted

CELL_GAP = 0.6
"""In ems: the text of two cells stands at least this far apart."""
LINE_GAP = 0.5
"""In ems: the lines of one cell stand at most this far apart."""


NUMBER = lazy_regex(r"\W{0,4}\d[\d.,]*\W{0,3}")


class _Shown(NamedTuple):
    """A cell's text on the page where it begins."""

    cell: Cell
    box: Box
    parts: list[Placed]


class _Line(NamedTuple):
    """A row's cells that begin on one page."""

    node: Node
    page: int
    cells: list[_Shown]
    box: Box
    """Of those that do not span further rows."""


def _by_cell(view: View) -> dict[Node, list[Placed]]:
    found = defaultdict(list)
    for each in view.derived(placed_blocks):
        if each.setting and (cell := each.block.node.nearest(*roles.CELLS)):
            found[cell].append(each)
    return found


def _lines(table: WholeTable) -> list[_Line]:
    placed = table.parts[0].view.derived(_by_cell)
    lines: list[_Line] = []
    for row in table.rows:
        texts = [(cell, placed[cell.node]) for cell in row.cells if cell.node in placed]
        if texts:
            lead = texts[0][1][0]
            own = [(cell, [each for each in parts if each.shares_plane(lead)]) for cell, parts in texts]
            cells = [
                _Shown(cell, union([e.box for e in parts]) or NO_BOX, parts) for cell, parts in own if parts
            ]
            if not lines or lead.angle == lines[0].cells[0].parts[0].angle:
                box = union([each.box for each in cells if each.cell.rowspan == 1])
                lines.append(_Line(row.node, lead.page, cells, box or NO_BOX))
    return lines


@inspection(advisories=["table_against_layout", "cells_fused", "table_row_split", "table_split"])
def tables_against_page(view: View) -> Iterator[Violation]:
    previous: tuple[WholeTable, list[_Line]] | None = None
    for table in whole_tables(view):
        lines = _lines(table)
        if not lines:
            continue
        yield from _out_of_order(lines)
        for _, stretch in groupby(lines, key=lambda line: line.page):
            on_page = list(stretch)
            yield from _fused_cells(on_page)
            yield from filter(None, map(_fused_rows, on_page))
            yield from _split_rows(on_page, view)
        if previous and _continues(*previous, table, lines):
            message = f"the table that begins {quoted(lines[0].node.text, 40)} continues the one above it"
            corrections = fix([previous[0].parts[-1], table.parts[0]], join=True)
            yield Violation(message, table.parts[0], code="table_split", corrections=corrections)
        previous = table, lines


def _out_of_order(lines: list[_Line]) -> Iterator[Violation]:
    code = "table_against_layout"
    for first, second in pairwise(line for line in lines if line.box is not NO_BOX):
        is_above = (
            first.page == second.page
            and second.box[1] >= first.box[3] - 1
            and in_one_column(first.box, second.box)
        )
        if is_above or second.page < first.page:
            texts = quoted(first.node.text, 30), quoted(second.node.text, 30)
            yield Violation(
                "the row {} is read before {}, which stands above it".format(*texts), second.node, code=code
            )
    pairs = [pair for line in lines for pair in pairwise(line.cells)]
    rightward = [pair for pair in pairs if pair[1].box[0] >= pair[0].box[2] - 1]
    leftward = [pair for pair in pairs if pair[1].box[2] <= pair[0].box[0] + 1]
    for a, b in rightward if len(leftward) > len(rightward) else leftward:
        texts = quoted(a.cell.node.text, 30), quoted(b.cell.node.text, 30)
        yield Violation(
            "the cell {} is read before {}, which stands before it".format(*texts), b.cell.node, code=code
        )


def _column_extents(lines: list[_Line]) -> dict[int, Box]:
    boxes = defaultdict(list)
    for line in lines:
        for each in line.cells:
            if each.cell.colspan == 1:
                boxes[each.cell.column].append(each.box)
    return {n: (median(b[0] for b in found), 0, median(b[2] for b in found), 0) for n, found in boxes.items()}


def _fused_cells(lines: list[_Line]) -> Iterator[Violation]:
    extents = _column_extents(lines)
    for line in lines:
        taken = {each.cell.column for each in line.cells}
        for each in line.cells:
            cell, size = each.cell, each.parts[0].face.size
            free = [n for n in extents if n == cell.column or n not in taken]
            if len(free) < 2 or each.parts[0].angle or each.parts[0].runs[0].text.rstrip().endswith(":"):
                continue
            stretches = channels([run for part in each.parts for run in part.runs], CELL_GAP * size)
            under = [[n for n in free if in_one_column(box, extents[n])] for box in stretches]
            if len({columns[-1] for columns in under if columns}) > 1 and not leading_label(cell.node.text):
                message = f"the cell {quoted(cell.node.text, 40)} holds text that stands in separate columns"
                yield Violation(message, cell.node, code="cells_fused")


def _fused_rows(line: _Line) -> Violation | None:
    """Where no rules part them, several rows are taken for the lines of one."""
    cells = [each for each in line.cells if each.cell.rowspan == 1]
    if len(cells) < 2 or any(each.box[3] - each.box[1] < 1.7 * each.parts[0].face.size for each in cells):
        return None
    texts = [[text.text for part in each.parts for text in part.whole_lines] for each in cells]
    numbers = Counter(
        len(own)
        for own in texts
        if len(own) > 1 and sum(map(bool, map(NUMBER.fullmatch, own))) > 0.7 * len(own)
    )
    # Two lines may be a value over its error.
    if 2 * numbers.total() < len(cells) or any(own[1][0] in "([±" for own in texts if len(own) == 2):
        return None
    message = f"the row {quoted(line.node.text, 40)} holds {max(numbers)} rows of numbers"
    return Violation(message, line.node, code="cells_fused")


def _split_rows(lines: list[_Line], view: View) -> Iterator[Violation]:
    """Rows that are only the printed lines of one: no rule parts them, and their text runs on."""
    lines = [line for line in lines if line.box is not NO_BOX and not line.cells[0].parts[0].angle]
    pairs = list(pairwise(lines))
    ruled = [_is_ruled(*pair, view) for pair in pairs]
    has_rules = sum(ruled[1:]) >= 2
    joined = (not rule and _runs_on(*pair, has_rules) for pair, rule in zip(pairs, ruled, strict=True))
    for is_one, stretch in groupby(zip(joined, pairs, strict=True), key=lambda each: each[0]):
        chain = [pair for _, pair in stretch]
        if is_one and any(_cuts_sentence(*pair) for pair in chain) and len(chain[0][0].cells) > 1:
            rows = [chain[0][0].node, *(second.node for _, second in chain)]
            message = (
                f"the row {quoted(rows[0].text, 40)} is tagged as {len(rows)}, one for each printed line"
            )
            box = union(line.box for pair in chain for line in pair)
            yield Violation(
                message,
                rows[0],
                lines[0].page,
                box,
                code="table_row_split",
                corrections=fix(rows, join_rows=True),
            )


def _is_ruled(above: _Line, below: _Line, view: View) -> bool:
    between = (below.box[0], below.box[3] - 2, below.box[2], above.box[1] + 2)
    return between[1] <= between[3] and any(edges_across(view, above.page, between))


def _runs_on(above: _Line, below: _Line, has_rules: bool) -> bool:
    size = below.cells[0].parts[0].face.size
    if not -0.3 * size <= above.box[1] - below.box[3] <= LINE_GAP * size:
        return False
    return has_rules or (
        len(below.cells) < len(above.cells) and all(e.cell.node.text[:1].islower() for e in below.cells)
    )


def _cuts_sentence(above: _Line, below: _Line) -> bool:
    return any(
        lower.cell.node.text.partition(" ")[0].rstrip(",.;").isalpha()
        and lower.cell.node.text[:1].islower()
        and " " in (text := upper.cell.node.text)
        and text[0].isupper()
        and text[-1] not in ".)"
        for lower in below.cells
        for upper in above.cells
        if in_one_column(upper.box, lower.box)
    )


def _continues(table: WholeTable, lines: list[_Line], later: WholeTable, later_lines: list[_Line]) -> bool:
    last, first = lines[-1], later_lines[0]
    a, b, view = table.parts[-1], later.parts[0], table.parts[0].view
    if a.parent is not b.parent or any(
        piece.spoken.strip() for piece in view.pieces[a.pieces.stop : b.pieces.start]
    ):
        return False
    size = first.cells[0].parts[0].face.size
    is_close = (
        last.page == first.page
        and 0 <= last.box[1] - first.box[3] + 1 <= 3.5 * size
        and later.grid.columns > 1
    )
    is_headed = is_header_row(first.node) and not is_header_row(last.node)
    return is_close and table.grid.columns == later.grid.columns and not is_headed
