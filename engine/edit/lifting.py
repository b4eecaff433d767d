"""Lifting a part out of the tree as written, and setting other elements down where it stood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tagcorpus.engine.edit.editing import Edit, Kid
from tagcorpus.engine.edit.targets import CannotCorrect, Part, blocks_of, node_of
from tagcorpus.engine.model import Block, Element, Node, roles
from tagcorpus.engine.text import quoted

_GROUPS = ("L", "Table", "TOC")


class Lifted(NamedTuple):
    """A part as one element, with what stands for it in the tree as written."""

    node: Node
    element: Element
    slots: list[Kid]
    is_whole: bool
    """Whether `element` is in the tree. If not, it was made around loose content, or around part of a block."""

    @property
    def is_cell(self) -> bool:
        return self.is_whole and self.node.role in roles.CELLS


def lift(edit: Edit, part: Part) -> Lifted:
    node = node_of(part)
    if not node.anonymous and node.parent and (isinstance(part, Node) or blocks_of(node) == [part]):
        lifted = Lifted(node, node.element, [node.element], is_whole=True)
    else:
        slots = _outermost_within(edit, part)
        lifted = Lifted(node, edit.new("P", slots), slots, is_whole=False)
    if not lifted.slots or any(holder.actual_text is not None for holder in holders(edit, lifted.slots[0])):
        raise CannotCorrect(f"{quoted(part.text)} is part of one ActualText, which is read in its place")
    if any(len(edit.ancestry.holders[slot]) > 1 for slot in lifted.slots):
        raise CannotCorrect(f"{quoted(part.text)} is claimed twice: make the other claim an artifact first")
    return lifted


def _outermost_within(edit: Edit, part: Part) -> list[Kid]:
    """The largest things in the tree as written that hold nothing but this part."""
    node = node_of(part)
    own = {piece.content for piece in part.pieces}
    around = {each.element for each in (node, *node.ancestors(), node.view.root)}
    slots: dict[Kid, None] = {}
    passed: set[Kid] = set()
    for piece in part.pieces:
        if piece.content in passed or piece.content not in edit.ancestry.holders:
            continue
        slot: Kid = piece.content
        for holder in holders(edit, slot):
            if holder in around or not all(content in own for content in holder.contents()):
                break
            slot = holder
        slots[slot] = None
        passed.update(slot.contents() if isinstance(slot, Element) else ())
    return list(slots)


def holders(edit: Edit, kid: Kid) -> Iterator[Element]:
    """From its parent as written up to the root."""
    while above := edit.ancestry.holders.get(kid):
        kid = above[0]
        yield above[0]


def take_out(edit: Edit, parts: Sequence[Lifted]) -> None:
    """A cell stays in its row, empty."""
    for part in parts:
        if part.is_cell:
            edit.update(part.element, kids=(), actual_text=None)
        else:
            for slot in part.slots:
                edit.remove(slot)


def set_down(edit: Edit, part: Lifted, elements: Sequence[Element]) -> None:
    """Put elements where the part stood. In a cell they stay inside; a list is cut around all but items."""
    if part.is_cell:
        edit.update(part.element, kids=tuple(elements), actual_text=None)
        return
    take_out(edit, [part])
    slot = part.slots[0]
    edit.put(slot, *elements)
    outsiders = {element for element in elements if element.role != "LI"}
    if part.node.role in ("LI", "TOCI") and outsiders:
        above = list(holders(edit, slot))
        group = max((at for at, each in enumerate(above) if each.role in ("L", "TOC")), default=-1)
        for holder in above[: group + 1]:
            if holder.role in roles.CELLS:
                break
            edit.then(holder, partial(_cut_around, edit, outsiders))


def _cut_around(edit: Edit, outsiders: set[Element], element: Element) -> list[Kid]:
    if element in outsiders:
        return [element]
    parts: list[Kid] = []
    held: list[Kid] = []
    first = True
    for kid in (*element.kids, None):
        if kid is not None and kid not in outsiders:
            held.append(kid)
            continue
        if held:
            parts.append(replace(element, kids=tuple(held)) if first else edit.twin(element, held))
            held, first = [], False
        if kid is not None:
            parts.append(kid)
    return parts


def with_whole_groups(parts: Sequence[Part]) -> list[Part]:
    """The parts, with a list or a table in place of its blocks where all of those are among them."""
    chosen = {block for part in parts for block in blocks_of(part)}
    complete: dict[Node, bool] = {}
    found: list[Part] = []
    for part in parts:
        node = node_of(part)
        for group in (node, *node.ancestors()):
            if group.role in _GROUPS or group.role == "LI":
                if group not in complete:
                    complete[group] = chosen.issuperset(blocks_of(group))
                part = group if complete[group] else part
        found.append(part)
    return list(dict.fromkeys(found))


def only_blocks(parts: Sequence[Part]) -> list[Block]:
    return list(dict.fromkeys(block for part in parts for block in blocks_of(part)))
