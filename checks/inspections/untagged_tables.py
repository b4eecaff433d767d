"""Text that stands in rows and columns, and is in no Table."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from tagcorpus.checks.inspections.table_layout import CELL_GAP, NUMBER
from tagcorpus.engine.analysis.drawings import is_diagram, rules_across
from tagcorpus.engine.analysis.labels import leading_label
from tagcorpus.engine.analysis.layout import channels, in_one_column, side_by_side
from tagcorpus.engine.analysis.placed import Placed, outside_tables
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import NO_BOX, Box, union
from tagcorpus.engine.model import Block, View, roles
from tagcorpus.engine.text import quoted


class _Band(NamedTuple):
    """Text outside tables that stands side by side: the blocks, and the box of each would-be cell."""

    parts: list[Placed]
    cells: list[Box]


def _bands(view: View) -> Iterator[_Band]:
    placed = (
        e
        for e in view.derived(outside_tables)
        if e.setting in (None, "LI")
        and not roles.is_heading(e.block.role)
        and not e.is_among_fields
        and not is_diagram(e.block)
    )
    row: list[Placed] = []
    for each in placed:
        if row and not (
            each.shares_plane(row[-1])
            and side_by_side(each.box, row[-1].box)
            and not in_one_column(each.box, row[-1].box)
        ):
            yield from _bands_of(row)
            row = []
        row.append(each)
    yield from _bands_of(row)


def _bands_of(row: list[Placed]) -> Iterator[_Band]:
    if len(row) == 1 and len(row[0].lines) > 1 and all(len(line) > 1 for line in row[0].lines):
        yield from (_Band(row, [each.box for each in line]) for line in row[0].lines)
    elif len(row) == 1:
        has_gap = any(len(line) > 1 for line in row[0].lines) and not row[0].angle
        yield _Band(row, channels(row[0].runs, row[0].face.size) if has_gap else [row[0].box])
    elif row:
        yield _Band(
            row,
            channels([run for each in row for run in each.runs], CELL_GAP * row[0].face.size)
            if not row[0].angle
            else sorted(each.box for each in row),
        )


@inspection(advisories=["paragraphs_look_like_table"])
def paragraphs_like_tables(view: View) -> Iterator[Violation]:
    for is_grid, stretch in groupby(pairwise(_bands(view)), key=lambda pair: _line_up(*pair)):
        pairs = list(stretch) if is_grid else []
        bands = [pairs[0][0], *(second for _, second in pairs)] if pairs else []
        if bands and _is_table(bands, view):
            blocks: list[Block] = list(dict.fromkeys(each.block for band in bands for each in band.parts))
            box = union(each.page_box for band in bands for each in band.parts)
            message = f"{quoted(blocks[0].text, 40)} and what follows stand in {len(bands)} rows of columns"
            corrections = fix(blocks, make="table") if len(blocks) > 1 else ()
            yield Violation(
                message,
                blocks[0],
                bands[0].parts[0].page,
                box,
                code="paragraphs_look_like_table",
                corrections=corrections,
            )


def _line_up(above: _Band, below: _Band) -> bool:
    few, many = sorted((above.cells, below.cells), key=len)
    first, second = above.parts[0], below.parts[0]
    if len(few) < 2 or 2 * len(few) < len(many) or not first.shares_plane(second):
        return False
    gap = min(box[1] for box in above.cells) - max(box[3] for box in below.cells)
    met = [[n for n, other in enumerate(many) if in_one_column(box, other)] for box in few]
    is_one_to_one = all(len(found) <= 1 for found in met) and len(
        {found[0] for found in met if found}
    ) >= max(2, len(few) - 1)
    return is_one_to_one and -2 <= gap <= 3.5 * first.face.size


def _is_table(bands: Sequence[_Band], view: View) -> bool:
    """Two columns may be a list or a table of contents, and two rows a coincidence, and so need rulings."""
    lead, size = bands[0].parts[0], bands[0].parts[0].face.size
    columns = median(len(band.cells) for band in bands) - all(
        _is_labelled(band.parts[0].block) for band in bands
    )
    sizes = [each.face.size for band in bands for each in band.parts]
    if columns < 2 or max(sizes) > 1.5 * min(sizes):
        return False
    if columns >= 3 and len(bands) >= 3:
        return True
    if _is_contents(bands):
        return False
    x0, y0, x1, y1 = union(cell for band in bands for cell in band.cells) or NO_BOX
    rules = rules_across(view, lead.page, (x0, y0 - 2 * size, x1, y1 + 2 * size)) if not lead.angle else []
    return len(rules) >= 3 or (len(bands) >= 3 and _has_header_band(bands))


def _is_contents(bands: Sequence[_Band]) -> bool:
    """Each line is a link, or ends in a page number no lower than the one before."""
    ends = [band.parts[-1].block.text.rpartition(" ")[2] for band in bands]
    pages = [int(each) for each in ends if each.isascii() and each.isdigit() and len(each) < 5]
    return all(band.parts[0].block.node.annotations for band in bands) or (
        len(pages) == len(ends) and pages == sorted(pages)
    )


def _has_header_band(bands: Sequence[_Band]) -> bool:
    """The first is bold over plain text, or words over a column of numbers."""
    top, *rest = bands
    if all(each.face.bold for each in top.parts) and not rest[0].parts[0].face.bold:
        return True
    ends = [band.parts[-1].block.text.rpartition(" ")[2] for band in bands]
    return ends[0].isalpha() and all(map(NUMBER.fullmatch, ends[1:]))


def _is_labelled(block: Block) -> bool:
    return block.pieces[0].node.role == "Lbl" or leading_label(block.text) is not None
