"""Where each node stands: in which block, figure, cell, list item or contents entry."""

from dataclasses import dataclass
from typing import NamedTuple

from tagcorpus.engine.analysis.joined_lists import WholeList, whole_lists
from tagcorpus.engine.analysis.joined_tables import WholeTable, whole_tables
from tagcorpus.engine.model import Node, Piece, View, roles
from tagcorpus.engine.records import new_tuple

GROUP_OF = {"TH": "Table", "TD": "Table", "LI": "L", "TOCI": "TOC"}
GROUPS = frozenset(GROUP_OF.values())


@dataclass(slots=True, eq=False)
class Slot:
    """A cell, list item or contents entry."""

    node: Node
    group: Node | None
    """Its Table or L (the first, if that is cut at page breaks) or TOC; None if it is outside one."""
    top: Node | None
    """The same, but for a sublist the list that it is part of."""
    depth: int


class Surroundings(NamedTuple):
    owner: Node | None = None
    """The element that gives a block its role: a P in a Caption or a cell is read as that."""
    figure: Node | None = None
    slot: Slot | None = None
    group: tuple[Node, Node, int] | None = None
    """The nearest Table, L or TOC, as a slot in it has them: group, top and depth."""
    in_label: bool = False
    repeated: bool = False
    """In a header row that a later page repeats."""


def surroundings_of(view: View) -> list[Surroundings]:
    """By `Node.order`."""
    return view.derived(_find_settings)


def figure_around(piece: Piece) -> Node | None:
    """The figure that it is hidden in or, like the text of a link in one, read as a part of."""
    return piece.node if piece.hidden else surroundings_of(piece.node.view)[piece.node.order].figure


def _find_settings(view: View) -> list[Surroundings]:
    tables = whole_tables(view)
    wholes: list[WholeTable | WholeList] = [*tables, *whole_lists(view)]
    first_part = {part: whole.parts[0] for whole in wholes for part in whole.parts}
    repeated = {row for table in tables for row in table.repeats}
    settings = [Surroundings()]
    for node in view.nodes[1:]:
        around = settings[node.parent.order if node.parent else 0]
        if node in repeated:
            around = around._replace(repeated=True)
        settings.append(_inside(first_part.get(node, node), around))
    return settings


def _inside(node: Node, around: Surroundings) -> Surroundings:
    role = node.role
    if role in roles.INLINE:
        return Surroundings(*around[:4], True, around.repeated) if role == "Lbl" else around
    owner, figure, slot, group, in_label, repeated = around
    if role in roles.OPAQUE:
        # A figure in the link of a figure is the same picture, but a formula there is announced.
        return Surroundings(
            owner, figure if figure and figure.role == role else node, slot, group, in_label, repeated
        )
    if role in GROUPS:
        if role != "Table" and group is not None and group[0].role == role:
            return Surroundings(None, None, slot, (node, group[1], group[2] + 1), False, repeated)
        return Surroundings(None, None, slot, (node, node, 1), False, repeated)
    if role in GROUP_OF:
        belongs = group is not None and group[0].role == GROUP_OF[role]
        if group and belongs and role == "LI" and slot and slot.group is group[0]:
            group = (*group[:2], group[2] + 1)  # An item right in another is no longer one of the list's own.
        slot = Slot(node, *group) if group and belongs else Slot(node, None, None, 0)
        return new_tuple(Surroundings, (node, None, slot, group, False, repeated))
    if role in roles.CONTAINERS:
        return around
    if owner is None or (role != "P" and roles.always_block(role)):
        owner = node
    return Surroundings(owner, None if roles.always_block(role) else figure, slot, group, in_label, repeated)
