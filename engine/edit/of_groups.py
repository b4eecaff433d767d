"""Corrections of lists and tables: making them, undoing them, and their rows and headers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tagcorpus.engine.analysis.labels import leading_label, numberings
from tagcorpus.engine.edit import dividing
from tagcorpus.engine.edit.cutting import run_together
from tagcorpus.engine.edit.editing import Edit, Kid, retagged
from tagcorpus.engine.edit.lifting import lift, only_blocks, set_down, take_out, with_whole_groups
from tagcorpus.engine.edit.targets import CannotCorrect, Part, blocks_of, node_of
from tagcorpus.engine.model import Element, Node, roles
from tagcorpus.engine.model.spacing import join_painted
from tagcorpus.engine.model.tables import Cell, grid_of


def _painted(element: Element) -> str:
    return join_painted([run for content in element.contents() for run in content.runs]).strip()


def inside_of(edit: Edit, block: Element) -> list[Kid]:
    """What a block brings into another. A figure comes whole."""
    return [block] if block.role in roles.OPAQUE else run_together(edit, block)


def as_item(edit: Edit, block: Element) -> Element:
    """A list item with the block's content, and its bullet or number in a Lbl."""
    body = edit.new("LBody", inside_of(edit, block))
    label = leading_label(_painted(body))
    if label and not any(each.actual_text is not None for each in body.elements()):
        spot = dividing.spot_after(body, len(label))
        if spot is not None:
            head, tail = dividing.cut_at(edit, body, [spot])
            return edit.new("LI", [retagged(head, "Lbl"), tail])
    return edit.new("LI", [body])


def _new_list(edit: Edit, items: Sequence[Element]) -> Element:
    labels = [_painted(kid) for item in items for kid in item.children if kid.role == "Lbl"]
    fitting = sorted(numberings(labels)) if len(labels) == len(items) else []
    return edit.new("L", items, attributes={"ListNumbering": fitting[-1]} if fitting else {})


def _items_of(edit: Edit, element: Element) -> list[Element]:
    """A block whose lines begin with bullets or numbers gives an item for each of those."""
    if element.role == "L":
        return element.children
    if element.role == "LI" and any(kid.role in ("Lbl", "L") for kid in element.elements()):
        return [element]
    if element.role in roles.OPAQUE:
        return [as_item(edit, element)]
    starts = [spot for spot, line in dividing.later_lines(element) if leading_label(line)]
    return [as_item(edit, each) for each in dividing.cut_at(edit, element, starts)]


def make_list(edit: Edit, parts: Sequence[Part]) -> None:
    """Of paragraphs, and of any items or lists among them. A table gives an item for each row."""
    first, *others = lifted = [lift(edit, part) for part in with_whole_groups(parts)]
    items: list[Element] = []
    for part in lifted:
        blocks = _paragraphs_of(edit, part.node, rows=True) if part.node.role == "Table" else [part.element]
        items += [item for block in blocks for item in _items_of(edit, block)]
    take_out(edit, others)
    inside = next((part for part in lifted if part.node.role == "LI" and part.is_whole), None)
    if inside is None:
        set_down(edit, first, [_new_list(edit, items)])
    else:
        take_out(edit, [first])
        edit.put(inside.element, *items)


def make_sublist(edit: Edit, parts: Sequence[Part]) -> None:
    """Nest the parts in the list item that is read just before them."""
    lifted = [lift(edit, part) for part in with_whole_groups(parts)]
    start = parts[0].pieces[0].block
    before = next((b for b in reversed(edit.view.blocks[: start.index]) if b.text), None)
    owners = [node for node in (before.node, *before.node.ancestors()) if node.role == "LI"] if before else []
    siblings = [node for node in owners if node.parent is lifted[0].node.parent]
    if not owners:
        raise CannotCorrect("no list item stands right before it, to hold a sublist")
    sublist = _new_list(edit, [item for part in lifted for item in _items_of(edit, part.element)])
    take_out(edit, lifted)
    owner = (siblings or owners)[0].element
    holder = next((kid for kid in reversed(owner.children) if kid.role == "LBody"), owner)
    edit.then(holder, lambda now: [replace(now, kids=(*now.kids, sublist))])


def _paragraphs_of(edit: Edit, group: Node, *, rows: bool = False) -> list[Element]:
    """A paragraph for each item of a list and its sublists, or for each cell or row of a table."""
    if rows:
        return [edit.new("P", run_together(edit, row.node.element)) for row in grid_of(group).rows]
    made = []
    for block in blocks_of(group):
        element = lift(edit, block).element
        is_part = element.role in roles.CELLS or element.role in ("LI", "TOCI", "P")
        made.append(edit.new("P", run_together(edit, element)) if is_part else element)
    return made


def make_paragraphs(edit: Edit, parts: Sequence[Part]) -> None:
    for part in with_whole_groups(parts):
        lifted = lift(edit, part)
        if lifted.node.role not in ("L", "LI", "Table", "TOC", "TOCI"):
            raise CannotCorrect("`make: paragraphs` is for items, or for a whole list or table")
        inside = [edit.new("P", run_together(edit, lifted.element))]
        set_down(edit, lifted, _paragraphs_of(edit, part) if isinstance(part, Node) else inside)


def make_table(edit: Edit, parts: Sequence[Part], columns: int | None) -> None:
    """With a number of columns the blocks fill the rows in order. Without, the page's layout decides."""
    blocks = only_blocks(parts)
    cells = [edit.new("TD", inside_of(edit, lift(edit, block).element)) for block in blocks]
    if columns is None:
        rows = _by_layout(edit, cells)
    else:
        cells += [edit.new("TD") for _ in range(-len(cells) % columns)]
        rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    first, *others = (lift(edit, part) for part in with_whole_groups(blocks))
    take_out(edit, others)
    set_down(edit, first, [edit.new("Table", [edit.new("TR", row) for row in rows])])


def _by_layout(edit: Edit, blocks: Sequence[Element]) -> list[list[Element]]:
    """A block that stays within a column is one cell. One that crosses columns is cut at them."""
    fragments = [dividing.fragments_of(edit, block) for block in blocks]
    columns = dividing.columns_of([each for group in fragments for each in group])
    if len(columns) < 2:
        raise CannotCorrect("the page shows no columns here: give their number as `columns`")
    column_of = {each.element: at for at, column in enumerate(columns) for each in column}
    cells: list[dividing.Fragment] = []
    for group in fragments:
        if len({column_of[each.element] for each in group}) > 1 or len(blocks) <= len(columns):
            cells += group
        else:
            cells.append(dividing.joined(group))
            column_of[cells[-1].element] = column_of[group[0].element]
    rows = []
    for line in dividing.rows_of(cells):
        row: list[list[Kid]] = [[] for _ in columns]
        for cell in sorted(line, key=cells.index):
            row[column_of[cell.element]] += cell.element.kids
        rows.append([edit.new("TD", edit.rejoined(kids)) for kids in row])
    return rows


def join_groups(edit: Edit, parts: Sequence[Part]) -> None:
    first, *others = map(node_of, parts)
    if any(not isinstance(part, Node) or part.role != first.role for part in parts):
        raise CannotCorrect("a list is joined only with lists, and a table only with tables")
    if any(one.holds(other) for one in (first, *others) for other in (first, *others) if one is not other):
        raise CannotCorrect("one of them is inside the other")
    for other in others:
        edit.remove(other.element)
    edit.update(first.element, kids=tuple(kid for node in (first, *others) for kid in node.element.kids))


def _table_of(parts: Sequence[Part]) -> Node:
    tables = {node_of(part).nearest("Table") for part in parts}
    table = tables.pop()
    if table is None or tables:
        raise CannotCorrect("what it names is not in one table")
    return table


def set_headers(edit: Edit, parts: Sequence[Part], rows: int | None, columns: int | None) -> None:
    """The first so many rows and columns are headers. One that is not given stays as it is."""
    grid = grid_of(_table_of(parts))
    if (rows or 0) > len(grid.rows) or (columns or 0) > grid.columns:
        raise CannotCorrect(f"the table is only {len(grid.rows)} rows by {grid.columns} columns")

    def are_headers(cells: Sequence[Cell]) -> bool:
        return any(cell.is_header for cell in cells) and all(c.is_header or not c.node.text for c in cells)

    had_rows = len(list(takewhile(lambda row: are_headers(row.cells), grid.rows)))
    body = [cell for cell in grid.cells if cell.row >= had_rows]
    by_column = ([cell for cell in body if cell.column == at] for at in range(grid.columns))
    had_columns = len(list(takewhile(are_headers, by_column)))
    rows, columns = had_rows if rows is None else rows, had_columns if columns is None else columns
    for cell in grid.cells:
        element = cell.node.element
        others = {name: value for name, value in element.attributes.items() if name != "Scope"}
        was = "Column" if cell.row < had_rows else "Row" if cell.column < had_columns else None
        scope = "Column" if cell.row < rows else "Row" if cell.column < columns else None
        if scope != was:
            edit.retag(
                element, "TH" if scope else "TD", attributes={**others, "Scope": scope} if scope else others
            )


def join_rows(edit: Edit, parts: Sequence[Part]) -> None:
    """The rows from the first part's to the last's become one, column by column."""
    grid = grid_of(_table_of(parts))
    chosen = {node_of(part).nearest("TR") for part in parts}
    places = [at for at, row in enumerate(grid.rows) if row.node in chosen]
    if len(places) < 2:
        raise CannotCorrect("`join_rows` needs cells of two rows or more: name the last with `through`")
    first, *others = grid.rows[places[0] : places[-1] + 1]
    cells = [cell for row in (first, *others) for cell in row.cells]
    if first.from_above or any(cell.row + cell.rowspan > places[-1] + 1 for cell in cells):
        raise CannotCorrect("a cell spans beyond these rows")
    for at, cell in enumerate(first.cells):
        end = first.cells[at + 1].column if at + 1 < len(first.cells) else grid.columns
        column = [each.node.element for each in cells if cell.column <= each.column < end]
        attributes = {name: value for name, value in column[0].attributes.items() if name != "RowSpan"}
        kids = tuple(run_together(edit, *column))
        edit.update(column[0], kids=kids, attributes=attributes, actual_text=None, lang=None)
    if not first.cells:
        raise CannotCorrect("the first of the rows has no cell")
    in_cells = {content for cell in cells for content in cell.node.element.contents()}
    for row in others:
        strays = [content for content in row.node.element.contents() if content not in in_cells]
        if any(content.painted.strip() for content in strays):
            raise CannotCorrect("one of the rows has text outside its cells")
        edit.make_artifacts(strays)  # Rules and shading.
        edit.remove(row.node.element)
    for kid in first.node.children:
        if kid.role not in roles.CELLS and not kid.text and not kid.anonymous:
            edit.make_artifacts(kid.element.contents())
            edit.remove(kid.element)
