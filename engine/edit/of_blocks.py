"""Corrections of blocks: their role, their extent and their order."""

from collections.abc import Sequence
from dataclasses import replace

from tagcorpus.engine.edit import dividing
from tagcorpus.engine.edit.cutting import run_together
from tagcorpus.engine.edit.editing import Edit, Kid, retagged
from tagcorpus.engine.edit.lifting import Lifted, lift, only_blocks, set_down, take_out, with_whole_groups
from tagcorpus.engine.edit.of_groups import as_item, inside_of, join_groups
from tagcorpus.engine.edit.targets import CannotCorrect, Part, blocks_of, node_of
from tagcorpus.engine.model import Element, Node, roles
from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.text import quoted, with_article
from tagcorpus.grammar.suggestions import did_you_mean

_MADE_BY_OTHERS = (roles.TABLE_PARTS | roles.LIST_PARTS) - roles.CELLS


def require_role(role: str) -> None:
    if not roles.is_standard(role):
        hint = did_you_mean(role, sorted(roles.STANDARD))
        raise CannotCorrect(f"`role` cannot be {role}: it is not standard" + (f"; {hint}" if hint else ""))
    if role in _MADE_BY_OTHERS or role == "Artifact":
        hint = "write `artifact: true`" if role == "Artifact" else "`make` gives lists and tables"
        raise CannotCorrect(f"`role` cannot be {role}: {hint}")


def set_role(edit: Edit, parts: Sequence[Part], role: str) -> None:
    if role in roles.CELLS:
        cells = [node_of(part).nearest(*roles.CELLS) for part in parts]
        for part, cell in zip(parts, cells, strict=True):
            if cell is None:
                raise CannotCorrect(
                    f"{quoted(part.text)} is in no table, so it cannot be {with_article(role)}"
                )
            edit.retag(cell.element, role)
        return
    for part in parts:
        for each in only_blocks([part]) if node_of(part).role in ("L", "Table") else [part]:
            _retag(edit, lift(edit, each), role)


def _retag(edit: Edit, part: Lifted, role: str) -> None:
    element = part.element
    if part.node.role in roles.CELLS or part.node.role == "LI":
        element = edit.new(role, run_together(edit, element))
    elif part.node.role in roles.OPAQUE and role not in roles.OPAQUE:
        element = replace(element, alt=None, attributes={})
    set_down(edit, part, [retagged(element, role)])


def describe(edit: Edit, parts: Sequence[Part], **fields: str) -> None:
    """Give each part alt text or a language."""
    for part in with_whole_groups(parts) if "lang" in fields else parts:
        lifted = lift(edit, part)
        if "alt" in fields and lifted.node.role not in roles.OPAQUE:
            raise CannotCorrect(f"`alt` is for a Figure or a Formula, not {with_article(lifted.node.role)}")
        if lifted.is_whole:
            edit.update(lifted.element, **fields)
        else:
            take_out(edit, [lifted])
            edit.put(lifted.slots[0], edit.new("Span", lifted.slots, **fields))
        if "lang" in fields and lifted.is_whole:
            for inner in list(lifted.element.elements())[1:]:
                if inner.lang and set(inner.contents()) == set(lifted.element.contents()):
                    edit.update(inner, lang=None)


def join(edit: Edit, parts: Sequence[Part]) -> None:
    if len(parts) < 2:
        raise CannotCorrect("`join` needs two things or more: name the others with `through` or `also`")
    if any(isinstance(part, Node) and part.role in ("L", "Table") for part in parts):
        return join_groups(edit, parts)
    first, *others = lifted = [lift(edit, part) for part in parts]
    if first.node.role in roles.CELLS and all(each.node.parent is first.node.parent for each in others):
        span = sum(int(str(each.element.attributes.get("ColSpan", 1))) for each in lifted)
        for each in others:
            edit.remove(each.element)
        attributes = {**first.element.attributes, "ColSpan": span}
        kids = tuple(run_together(edit, *(each.element for each in lifted)))
        return edit.update(first.element, kids=kids, attributes=attributes, actual_text=None)
    take_out(edit, others)
    _remove_emptied_rows(edit, parts[1:])
    if first.node.role in roles.OPAQUE:
        alt = next((each.node.alt for each in lifted if each.node.alt), None)
        kids = tuple(kid for each in lifted for kid in each.element.kids)
        return set_down(edit, first, [replace(first.element, kids=kids, alt=alt, attributes={})])
    inside = [kid for each in lifted for kid in inside_of(edit, each.element)]
    return _replace(edit, first, [inside])


def _remove_emptied_rows(edit: Edit, taken: Sequence[Part]) -> None:
    """A table goes with the last of its text. In one that stays, so do rows that a span ties to others."""
    gone = set(only_blocks(taken))
    for table in dict.fromkeys(filter(None, (node_of(part).nearest("Table") for part in taken))):
        if gone.issuperset(blocks_of(table)):
            edit.remove(table.element)
            continue
        rows = grid_of(table).rows
        emptied = [row for row in rows if gone.issuperset(blocks_of(row.node))]
        for row in emptied:
            is_free = not row.from_above and all(cell.rowspan == 1 for cell in row.cells)
            if len(emptied) == len(rows) or (is_free and blocks_of(row.node)):
                edit.remove(row.node.element)


def _replace(edit: Edit, part: Lifted, insides: Sequence[Sequence[Kid]]) -> None:
    """Put blocks of the part's own kind in its place, one for each of `insides`."""
    role = part.node.role
    bare = replace(part.element, actual_text=None, lang=None)
    made = [
        edit.twin(bare, kids) if at else replace(bare, kids=tuple(kids)) for at, kids in enumerate(insides)
    ]
    if role == "LI" and part.is_whole:
        made = [as_item(edit, each) for each in made]
    if part.is_whole:
        edit.put(part.element, *made)
    else:
        take_out(edit, [part])
        edit.put(part.slots[0], *made)


def split_before(edit: Edit, parts: Sequence[Part], words: str | Sequence[str]) -> None:
    if len(parts) != 1 or len(blocks_of(parts[0])) != 1:
        raise CannotCorrect("`split_before` cuts one block")
    part = lift(edit, parts[0])
    spots = [
        dividing.spot_before(part.element, each) for each in ([words] if isinstance(words, str) else words)
    ]
    _replace(edit, part, [run_together(edit, each) for each in dividing.cut_at(edit, part.element, spots)])


def split(edit: Edit, parts: Sequence[Part], by: str) -> None:
    lifted = [lift(edit, block) for block in only_blocks(parts)]
    if by == "lines":
        cuts = [(part, [spot for spot, _ in dividing.later_lines(part.element)]) for part in lifted]
        if not any(spots for _, spots in cuts):
            raise CannotCorrect("there is only one line to split")
        for part, spots in cuts:
            _replace(
                edit, part, [run_together(edit, each) for each in dividing.cut_at(edit, part.element, spots)]
            )
        return
    together = edit.new("P", [kid for part in lifted for kid in inside_of(edit, part.element)])
    paragraphs = dividing.paragraphs_of(dividing.fragments_of(edit, together))
    first = next((part for part in lifted if part.node.role not in roles.OPAQUE), None)
    if first is None:
        raise CannotCorrect("a figure has no columns to be read in")
    take_out(edit, [part for part in lifted if part is not first])
    _replace(edit, first, [edit.rejoined(dividing.joined(group).element.kids) for group in paragraphs])


def move(edit: Edit, parts: Sequence[Part], anchor: Part, *, after: bool) -> None:
    """Items move within lists and rows within their table. All else goes beside the whole list or table."""
    there = node_of(anchor)
    if any(set(blocks_of(anchor)) & set(blocks_of(part)) for part in parts):
        raise CannotCorrect("it cannot be moved beside itself")
    rows = [node_of(part).nearest("TR") for part in (*parts, anchor)]
    item = there.nearest("LI")
    if all(row and rows[0] and row.parent is rows[0].parent for row in rows) and rows[-1] not in rows[:-1]:
        *parts, anchor = (row for row in dict.fromkeys(rows) if row)
    elif item and all(node_of(part).nearest("LI") for part in parts):
        items = dict.fromkeys(filter(None, (node_of(part).nearest("LI") for part in parts)))
        if item not in items:
            parts, anchor = [each for each in items if not any(up in items for up in each.ancestors())], item
    else:
        parts = with_whole_groups(parts)
        groups = [each for each in there.ancestors() if each.role in ("L", "Table", "TOC", *roles.OPAQUE)]
        anchor = next((g for g in groups[::-1] if not any(g.holds(node_of(p)) for p in parts)), anchor)
    target = lift(edit, anchor)
    if any(part is node_of(part) and part.holds(target.node) for part in parts if isinstance(part, Node)):
        raise CannotCorrect("it cannot be moved into itself")
    moved = _fitted(edit, [lift(edit, part) for part in parts], target.node.role)
    slot = target.slots[-1 if after else 0]
    edit.then(slot, lambda now: [now, *moved] if after else [*moved, now])


def _fitted(edit: Edit, parts: Sequence[Lifted], neighbour: str) -> list[Element]:
    """Take the parts out, as elements that may stand beside one of the role `neighbour`."""
    moved: list[Element] = []
    made_list = None
    for part in parts:
        element = part.element
        is_stray_cell = element.role in roles.CELLS and neighbour not in roles.CELLS
        if part.is_cell and not is_stray_cell:
            edit.remove(element)
        else:
            take_out(edit, [part])
        if is_stray_cell:
            element = edit.new("P", run_together(edit, element))
        elif element.role == "LI" and neighbour != "LI":
            earlier = moved.pop().kids if moved and moved[-1] is made_list else ()
            element = made_list = edit.new("L", [*earlier, element])
        elif element.role != "LI" and neighbour == "LI":
            element = as_item(edit, element)
        moved.append(element)
    return moved
