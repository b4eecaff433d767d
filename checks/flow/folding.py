"""Tables, lists and contents as one line of a flow, with their insides left to their own checks."""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tagcorpus.engine.align.equivalent_texts import with_optional_labels, with_plain_bullets
from tagcorpus.engine.analysis.joined_lists import whole_list_of
from tagcorpus.engine.analysis.joined_tables import next_page_tables, whole_table_of
from tagcorpus.engine.analysis.lookup import units_in
from tagcorpus.engine.analysis.surroundings import GROUP_OF, GROUPS, Slot, surroundings_of
from tagcorpus.engine.analysis.units import Unit, units_of, without_label
from tagcorpus.engine.model import Block, Node, View
from tagcorpus.engine.text import squash

LONGEST_OPENING = 400
"""Characters of a table or list that may be quoted to tell it from others."""


@dataclass(eq=False)
class Whole:
    """A table, a list with its sublists, or a table of contents."""

    node: Node
    units: list[Unit] = field(default_factory=list)
    plain: set[Unit] = field(default_factory=set)
    """Those that begin a cell, item or entry and are its only paragraph: its own check says all about them."""
    opening: str = ""

    @cached_property
    def words(self) -> str:
        return squash("".join(without_label(unit) for unit in self.units if unit.is_text))

    def line(self, key: str = "") -> Unit:
        first = self.units[0]
        block = first.block and Block(self.node, first.block.index, first.block.pieces)
        return Unit(self.node.role, self.opening, key, block)


def wholes_of(view: View) -> list[Whole]:
    return view.derived(_find_wholes)


def _find_wholes(view: View) -> list[Whole]:
    wholes: dict[Node, Whole] = {}
    blocks = Counter((unit.slot, unit.role) for unit in units_of(view))
    settings = surroundings_of(view)
    first_sublist: dict[Slot | None, Node] = {}
    for unit in units_of(view):
        if unit.slot is None or unit.slot.top is None or unit.slot.group is None:
            continue
        top, group = unit.slot.top, unit.slot.group
        # `items` gives each item only its depth, so it cannot see where a sublist is cut in two.
        if (
            group.role == "L"
            and group is not top
            and first_sublist.setdefault(settings[group.order].slot, group) is not group
        ):
            top = group
        whole = wholes.get(top) or wholes.setdefault(top, Whole(top))
        whole.units.append(unit)
        if blocks[unit.slot, unit.role] == 1 and _is_plain(unit, unit.slot):
            whole.plain.add(unit)
        if len(whole.opening) < LONGEST_OPENING and unit.is_text:
            whole.opening = f"{whole.opening} {without_label(unit)}".strip()[:LONGEST_OPENING]
    return list(wholes.values())


def _is_plain(unit: Unit, slot: Slot) -> bool:
    return unit.role == slot.node.role and not unit.figures and not is_late(unit)


def is_late(unit: Unit) -> bool:
    """Whether something else in its cell or item, such as a sublist, is read before it."""
    if unit.slot is None or unit.block is None:
        return False
    earlier = range(unit.slot.node.pieces.start, unit.pieces[0].index)
    pieces = unit.slot.node.view.pieces
    return any(pieces[index].spoken.strip() for index in earlier)


def folded(view: View, keys: dict[Whole, str], spelled: Collection[Whole]) -> Iterator[Unit]:
    """The blocks, with a line for each whole in `keys`, and no plain blocks but those of the `spelled`."""
    wholes = wholes_of(view)
    starts = {whole.units[0]: whole for whole in keys}
    left_out = {unit for whole in wholes if whole not in spelled for unit in whole.plain}
    for unit in units_of(view):
        if unit in starts:
            yield starts[unit].line(keys[starts[unit]])
        if unit not in left_out:
            yield unit


def folded_like(view: View, lines: Sequence[Unit]) -> list[Unit]:
    """The document's blocks, with each whole folded or spelled out as these lines of a spec have it."""
    named: dict[tuple[str, str], deque[int]] = {}
    for line in lines:
        if line.role in GROUPS:
            named.setdefault((line.role, line.key), deque()).append(line.line)
    lengths = sorted({len(key) for _, key in named}, reverse=True)
    # A flow that names no whole, but has cells or items, spells out all of that kind.
    always = set() if named else {GROUP_OF.get(line.role) for line in lines}
    everywhere = Counter(line.key for line in lines if line.is_text)
    keys: dict[Whole, str] = {}
    spelled = set()
    by_node = {whole.node: whole for whole in wholes_of(view)}
    on_next_page = set(view.derived(next_page_tables).values())

    def key_for(role: str, opening: str) -> str | None:
        return next((opening[:length] for length in lengths if (role, opening[:length]) in named), None)

    found = {
        whole: key_for(whole.node.role, _opening_over_pages(whole, by_node)) for whole in by_node.values()
    }
    spare = Counter((whole.node.role, key) for whole, key in found.items())
    spare.subtract({name: len(places) for name, places in named.items()})
    for whole, key in found.items():
        role, opening = whole.node.role, squash(whole.opening)
        # Where a page break falls between two tables or lists, the spec has the last word on whether they are one.
        if named and spare[role, key] > 0 and whole.node in on_next_page and _follows_a_cell(whole):
            spare[role, key] -= 1
            if key is None and _is_listed(whole, everywhere):
                spelled.add(whole)
        elif key is not None:
            keys[whole], places = key, named[role, key]
            if places and _is_listed(whole, _lines_under(lines, places.popleft(), whole)):
                spelled.add(whole)
        elif role in always or _is_listed(whole, everywhere):
            spelled.add(whole)
        else:
            keys[whole] = f"\0{opening}"
    for part in (part for whole in wholes_of(view) for part in _later_parts(whole)):
        key = key_for(part.node.role, squash(part.opening))
        if key is not None and named[part.node.role, key]:
            named[part.node.role, key].popleft()
            keys[part] = key
    return list(folded(view, keys, spelled))


def _opening_over_pages(whole: Whole, by_node: dict[Node, Whole]) -> str:
    following = whole.node.view.derived(next_page_tables).get(whole.node)
    rest = by_node.get(following) if following else None
    return squash(whole.opening + (rest.opening if rest else ""))


def _follows_a_cell(whole: Whole) -> bool:
    pieces = whole.node.view.pieces
    earlier = (pieces[index] for index in reversed(range(whole.node.pieces.start)))
    last = next((piece for piece in earlier if piece.spoken.strip()), None)
    return last is not None and last.node.nearest("Table") is not None


def _later_parts(whole: Whole) -> Iterator[Whole]:
    """Each Table or L in it that continues another on a later page, as if that stood alone."""
    own = set(whole.units)
    for group in dict.fromkeys(unit.slot.group for unit in whole.units if unit.slot):
        if group is None or group.role == "TOC":
            continue
        repeats = whole_table_of(group).repeats if group.role == "Table" else {}
        for part in (whole_table_of(group) if group.role == "Table" else whole_list_of(group)).parts[1:]:
            units = [unit for unit in units_in(part) if unit in own]
            texts = [row.quote for row in part.children if row in repeats]
            texts += [without_label(unit) for unit in units if unit.is_text]
            if units:
                yield Whole(part, units, opening=" ".join(texts))


def _lines_under(lines: Sequence[Unit], at: int, whole: Whole) -> Counter[str]:
    """The keys of the cells or items that follow a whole's line, less those that it needs there anyway."""
    keys: Counter[str] = Counter()
    for line in lines[at + 1 : at + 1 + len(whole.units)]:
        if line.role in GROUPS:
            break
        keys[line.key] += GROUP_OF.get(line.role) == whole.node.role
    return keys - Counter(unit.key for unit in whole.units if unit not in whole.plain)


def _is_listed(whole: Whole, keys: Counter[str]) -> bool:
    """Whether more than half of its plain blocks have a line of their own."""
    if not keys or not whole.plain:
        return bool(keys) and all(unit.key in keys for unit in whole.units if unit.is_text)
    plain = list(whole.plain)
    listed = Counter(
        next((key for key in (unit.key, *unit.other_keys, other.key) if key in keys), "")
        for unit, other in zip(with_optional_labels(plain), with_plain_bullets(plain), strict=True)
    )
    return 2 * (listed & keys).total() > len(plain)


def as_typed(view: View, lines: Sequence[Unit], units: Sequence[Unit]) -> tuple[list[Unit], list[Unit]]:
    """Both sides, such that an item matches with its label or without."""
    units = with_optional_labels(units)
    if view.paged:
        return list(lines), units
    either = [
        replace(unit, other_keys=(unit.key, *unit.other_keys)) if unit.role == "LI" else unit
        for unit in units
    ]
    return with_plain_bullets(lines), with_plain_bullets(either)
