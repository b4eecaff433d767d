"""Changes to tables, lists and contents that leave their blocks as they were."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from tagcorpus.engine.align.changes import group_name, members
from tagcorpus.engine.align.codes import EXTRA, MERGED, MISSING, SPLIT
from tagcorpus.engine.align.grids import grid_change
from tagcorpus.engine.align.kinds import Difference, Kind, difference, units_named
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.analysis.surroundings import Slot
from tagcorpus.engine.analysis.units import Unit, without_label
from tagcorpus.engine.model import Node, roles
from tagcorpus.engine.text import counted, quoted, with_article

Key = TypeVar("Key", bound=Hashable)
Pair = tuple[Unit, Unit]
_Slotted = tuple[Unit, Unit, Slot, Slot]


def structure_changes(alignment: Alignment, pairs: Sequence[Pair], touched: set[Unit]) -> list[Difference]:
    """`pairs` are the blocks that agree, and `touched` those of both sides that a change already names."""
    slotted = [
        (first, second, first.slot, second.slot) for first, second in pairs if first.slot and second.slot
    ]
    found = [*_left_slots(pairs), *_slots_regrouped(slotted)]
    # A list that is gone or new changes the depth of those in it, and that is no second change.
    lasting = {slot.group for each in slotted for slot in each[2:]}
    named = units_named(found)
    slotted = [each for each in slotted if {each[2].top, each[3].top} <= lasting and each[0] not in named]
    found += _depths(slotted)
    found += _left_cells(slotted) if not (found or touched) else ()
    level = [each for each in slotted if each[2].depth == each[3].depth]
    found += _groups_regrouped(alignment, level, touched)
    return found + list(_grids(level, _groups_of(touched | units_named(found))))


def _groups_of(units: set[Unit]) -> set[Node]:
    return {unit.slot.group for unit in units if unit.slot and unit.slot.group}


def _firsts(
    slotted: list[_Slotted], outer: Callable[[_Slotted], Key], inner: Callable[[_Slotted], Key]
) -> Iterator[list[_Slotted]]:
    """For each `outer` that has several `inner`, the first pair of each."""
    found: dict[Key, dict[Key, _Slotted]] = defaultdict(dict)
    for each in slotted:
        found[outer(each)].setdefault(inner(each), each)
    return (list(parts.values()) for parts in found.values() if len(parts) > 1)


def _of(
    kind: Kind, message: str, parts: Sequence[_Slotted], at: int = 0, code: str | None = None
) -> Difference:
    expected, actual = [each[0] for each in parts], [each[1] for each in parts]
    return difference(kind, message, expected, actual, actual[at].page, code=code)


def _left_slots(pairs: Sequence[Pair]) -> Iterator[Difference]:
    for first, second in pairs:
        if first.slot and not second.slot:
            yield difference(
                Kind.NESTING, f"{first.name} is no longer in its {first.slot.node.role}", [first], [second]
            )
        elif second.slot and not first.slot:
            yield difference(
                Kind.NESTING,
                f"{first.name} is now in {with_article(second.slot.node.role)}",
                [first],
                [second],
            )


def _slots_regrouped(slotted: list[_Slotted]) -> Iterator[Difference]:
    for parts in _firsts(slotted, lambda each: each[3], lambda each: each[2]):
        first, second = parts[:2]
        if first[2].group is not second[2].group and second[2].group:
            message = (
                f"{group_name(second[2].group, [each[0] for each in parts[1:]])} is tagged as paragraphs"
            )
            yield _of(
                Kind.RETAGGED,
                f"{message} of the {first[3].node.role} around it",
                parts,
                1,
                MISSING[second[2].group.role],
            )
        else:
            kind = Kind.CELL_FUSED if first[2].node.role in roles.CELLS else Kind.MERGED
            yield _of(
                kind, f"{first[0].name} is merged with {second[0].name} into one {first[3].node.role}", parts
            )
    for parts in _firsts(slotted, lambda each: each[2], lambda each: each[3]):
        first, second = parts[:2]
        if first[3].group is not second[3].group and second[3].group:
            yield _of(
                Kind.RETAGGED,
                f"{second[0].name} is tagged as {with_article(second[3].group.role)}",
                parts,
                1,
                EXTRA[second[3].group.role],
            )
        else:
            yield _of(
                Kind.SPLIT,
                f"{with_article(first[2].node.role)} is split before {quoted(second[0].text)}",
                parts,
                1,
            )


def _depths(slotted: list[_Slotted]) -> Iterator[Difference]:
    runs: list[list[_Slotted]] = [[]]
    for each in slotted:
        if each[2].depth != each[3].depth:
            runs[-1].append(each)
        elif runs[-1]:
            runs.append([])
    for run in filter(None, runs):
        unit, _, before, after = run[0]
        more = f" (likewise {counted(len(run) - 1, 'more block')})" if run[1:] else ""
        place = f"at depth {after.depth}, not {before.depth}"
        if before.group and not after.group:
            place = f"outside its {before.group.role}"
        yield _of(Kind.NESTING, f"{unit.name} is {place}{more}", run)


def _left_cells(slotted: list[_Slotted]) -> Iterator[Difference]:
    """A list or table that went into a cell or out of it, with nothing else to explain that."""
    firsts = {(each[2].top, each[3].top): each for each in reversed(slotted)}
    for (before, after), each in firsts.items():
        if before and after and _is_in_a_cell(before) != _is_in_a_cell(after):
            place = "now in a cell" if _is_in_a_cell(after) else "no longer in its cell"
            yield _of(Kind.NESTING, f"{before.role} {quoted(before.quote, 40)} is {place}", [each])


def _is_in_a_cell(group: Node) -> bool:
    return group.nearest(*roles.CELLS) is not None


def _groups_regrouped(
    alignment: Alignment, slotted: list[_Slotted], touched: set[Unit]
) -> Iterator[Difference]:
    blocks = members(alignment.expected)

    def is_parted_by_a_change(units: Sequence[Unit], unit: Unit) -> bool:
        before = units[alignment.index[unit] - 1]
        return before in touched and before.slot is None

    for parts in _firsts(slotted, lambda each: each[2].group, lambda each: each[3].group):
        if (group := parts[0][2].group) and not is_parted_by_a_change(alignment.actual, parts[1][1]):
            message = (
                f"{group_name(group, blocks[group])} is split into {len(parts)}, before {parts[1][0].name}"
            )
            yield _of(Kind.SPLIT, message, parts, 1, SPLIT[group.role])
    for parts in _firsts(slotted, lambda each: each[3].group, lambda each: each[2].group):
        if (group := parts[1][2].group) and not is_parted_by_a_change(alignment.expected, parts[1][0]):
            yield _of(
                Kind.MERGED,
                f"{group_name(group, blocks[group])} is merged into the {group.role} before it",
                parts,
                1,
                MERGED[group.role],
            )


def _grids(slotted: list[_Slotted], blamed: set[Node]) -> Iterator[Difference]:
    by_tables: dict[tuple[Node, Node], list[Pair]] = defaultdict(list)
    for first, second, before, after in slotted:
        if before.group and after.group and before.group.role == after.group.role == "Table":
            by_tables[before.group, after.group].append((first, second))
    if by_tables:
        views = [table.view for table in next(iter(by_tables))]
        grids = {table.parts[0]: table.grid for view in views for table in whole_tables(view)}
        partners = Counter(table for tables in by_tables for table in tables)
        blamed = blamed | {table for table, number in partners.items() if number > 1}
        for tables, pairs in by_tables.items():
            if blamed.isdisjoint(tables) and (
                found := grid_change(grids[tables[0]], grids[tables[1]], pairs)
            ):
                yield found


def label_changes(pairs: Sequence[Pair]) -> Iterator[Difference]:
    """One for each list, note or heading whose text is the same but whose Lbl is not."""
    differing: dict[object, list[Pair]] = defaultdict(list)
    for first, second in pairs:
        if (
            first.role != "P"
            and _label_runs(first) != _label_runs(second)
            and _label(first) != _label(second)
        ):
            differing[first.slot.group if first.slot else first].append((first, second))
    for (first, second), *others in differing.values():
        now = f"the Lbl {quoted(_label(second))}" if _label(second) else "no Lbl"
        more = f" (likewise {counted(len(others), 'more item')})" if others else ""
        wanted, given = zip((first, second), *others, strict=True)
        yield difference(Kind.LABEL, f"{first.name} has {now}{more}", wanted, given)


def _label_runs(unit: Unit) -> list[str]:
    """Quicker to compare than the label as it is read."""
    return [piece.spoken for piece in unit.pieces if piece.node.role == "Lbl"]


def _label(unit: Unit) -> str:
    return "".join(unit.text.removesuffix(without_label(unit)).split())
