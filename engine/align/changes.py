"""From an alignment to its differences: one for each element that is wrong, however many blocks it has."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from tagcorpus.engine.align.codes import EXTRA, MISSING
from tagcorpus.engine.align.kinds import Difference, Kind, difference, units_named
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.moves import name_moves
from tagcorpus.engine.align.naming import name_match, roles_of
from tagcorpus.engine.align.whereabouts import Whereabouts
from tagcorpus.engine.analysis.surroundings import GROUP_OF, surroundings_of
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.model import Node
from tagcorpus.engine.text import counted, quoted, with_article

_COME_IN_RUNS = (Kind.MISSING, Kind.ARTIFACT, Kind.HIDDEN, Kind.EXTRA, Kind.RETAGGED)


def block_changes(alignment: Alignment, whereabouts: Whereabouts) -> list[Difference]:
    """One for each match that differs and each move; `summarise` then gathers them."""
    matches = alignment.matches
    named = [found for match in matches for found in name_match(match, whereabouts)]
    return _with_emptied_figures(_less_echoes(named)) + list(name_moves(alignment, matches))


def _less_echoes(changes: list[Difference]) -> list[Difference]:
    """An element that took in another gives its role to all of that one's blocks, which is no second change."""
    grown = {_element(unit) for each in changes if each.kind is Kind.MERGED for unit in each.actual} - {None}
    return [
        each
        for each in changes
        if not (each.kind is Kind.RETAGGED and len(each.actual) == 1 and _element(each.actual[0]) in grown)
    ]


def _with_emptied_figures(changes: list[Difference]) -> list[Difference]:
    """A figure that keeps its alt text but not its picture is not one that is lost and another that is extra."""
    empty = {
        (unit.role, unit.text): each
        for each in changes
        for unit in (each.actual if not each.expected else ())
        if unit.figures and not unit.is_text and unit.text and unit.place is None
    }
    replaced: dict[Difference, Difference | None] = {}
    for each in changes if empty else ():
        unit = each.expected[0] if each.expected and not each.actual else None
        if unit and unit.place and (extra := empty.pop((unit.role, unit.text), None)):
            fate = "is an artifact" if each.kind is Kind.ARTIFACT else "is not in it"
            message = f"{unit.name} holds nothing: its picture {fate}"
            replaced[each] = replace(
                each, message=message, actual=extra.actual, code="figure_without_content"
            )
            replaced[extra] = None
    return [kept for each in changes if (kept := replaced.get(each, each)) is not None]


def _element(unit: Unit) -> Node | None:
    return unit.block.node if unit.block else None


def summarise(alignment: Alignment, changes: list[Difference]) -> list[Difference]:
    changes = _whole_groups(alignment, changes, lost=True)
    changes = _whole_groups(alignment, changes, lost=False)
    return in_reading_order(alignment, list(_runs_joined(alignment, changes)))


def in_reading_order(alignment: Alignment, changes: list[Difference]) -> list[Difference]:
    """Those of the whole document come first."""
    ranks = {match: rank for rank, match in enumerate(alignment.matches)}

    def rank(found: Difference) -> int:
        unit = next(iter(found.expected or found.actual), None)
        return ranks[alignment.match_of[unit]] if unit in alignment.match_of and unit else -1

    return sorted(changes, key=rank)


def members(units: Sequence[Unit]) -> dict[Node, list[Unit]]:
    """The blocks of each table, list and table of contents, less those of any that is nested in it."""
    groups: dict[Node, list[Unit]] = defaultdict(list)
    for unit in units:
        if unit.slot and unit.slot.group:
            groups[unit.slot.group].append(unit)
    return groups


def group_name(group: Node, units: Sequence[Unit]) -> str:
    return f"{group.role} {quoted(' '.join(unit.text for unit in units[:8]), 40)}"


def _whole_groups(alignment: Alignment, changes: list[Difference], *, lost: bool) -> list[Difference]:
    """A table or list that is none any more, or that was none before, is one change."""
    absorbed: set[Unit] = set()
    wholes = []
    for group, units in members(alignment.expected if lost else alignment.actual).items():
        if found := (_group_lost if lost else _group_gained)(alignment, group, units):
            wholes.append(found)
            absorbed.update(found.expected, found.actual)
    return [each for each in changes if not (own := units_named([each])) or not own <= absorbed] + wholes


def _group_lost(alignment: Alignment, group: Node, units: list[Unit]) -> Difference | None:
    matches = list(dict.fromkeys(alignment.match_of[unit] for unit in units))
    staying = {match for match in matches if any(_group_role(unit) == group.role for unit in match.actual)}
    matches = [match for match in matches if match not in staying and (match.actual or not staying)]
    left = [unit for match in matches for unit in match.expected]
    others = [unit for match in matches for unit in match.actual]
    if not others or (staying and len({unit.slot for unit in left}) < 2):
        return None
    now = {_group_role(unit) for unit in others}
    role = now.pop() if len(now) == 1 else None
    subject = f"{'part of a ' if staying else ''}{group_name(group, left)}"
    message = f"{subject} is tagged as {role or roles_of(others)}"
    return difference(Kind.RETAGGED, message, left, others, code=MISSING[group.role])


def _group_gained(alignment: Alignment, group: Node, units: list[Unit]) -> Difference | None:
    matches = dict.fromkeys(alignment.match_of[unit] for unit in units)
    others = [unit for match in matches for unit in match.expected]
    if not others or any(map(_group_role, others)):
        return None
    # A line of a spec does not say whether a heading stands in a cell.
    if others[0].block is None and not any(
        unit.role in GROUP_OF and not alignment.is_single(unit) for unit in units
    ):
        return None
    more = f" and {counted(len(others) - 1, 'more block')} are" if others[1:] else " is"
    message = f"{others[0].name}{more} tagged as {with_article(group.role)}"
    return difference(Kind.RETAGGED, message, others, units, code=EXTRA[group.role])


def _group_role(unit: Unit) -> str | None:
    if unit.slot is None:
        return GROUP_OF.get(unit.role) if unit.block is None else None
    return unit.slot.group.role if unit.slot.group else None


def _run_key(found: Difference) -> Hashable:
    if found.kind not in _COME_IN_RUNS:
        return found
    if not found.expected or not found.actual:
        return found.kind, bool(found.expected)
    if found.kind is not Kind.RETAGGED:
        return found
    return found.expected[0].role, found.actual[0].role


def _runs_joined(alignment: Alignment, changes: list[Difference]) -> Iterator[Difference]:
    """The same thing done to several blocks of one table, list, note or caption is one difference."""
    runs: list[list[Difference]] = []
    latest: dict[Hashable, list[Difference]] = {}
    for found in in_reading_order(alignment, changes):
        run = latest.get(key := _run_key(found))
        if run is None or not _follows(alignment, run[-1], found):
            run = latest[key] = []
            runs.append(run)
        run.append(found)
    for first, *rest in runs:
        if not rest:
            yield first
            continue
        expected = [unit for each in (first, *rest) for unit in each.expected]
        actual = [unit for each in (first, *rest) for unit in each.actual]
        more = f" (likewise {counted(len(rest), 'more block')}, up to {(expected or actual)[-1].name})"
        places = [place for each in (first, *rest) for place in each.places]
        yield replace(first, message=first.message + more, expected=expected, actual=actual, places=places)


def _follows(alignment: Alignment, first: Difference, second: Difference) -> bool:
    sides = [(first.expected, second.expected), (first.actual, second.actual)]
    pairs = [(earlier[-1], later[0]) for earlier, later in sides if earlier and later]
    if not any(_holder(a) is not None and _holder(a) == _holder(b) for a, b in pairs):
        return False
    a, b = pairs[0]
    return alignment.index[b] == alignment.index[a] + 1 or (first.kind is Kind.RETAGGED and bool(a.slot))


def _holder(unit: Unit) -> Node | str | None:
    """The element of which a block is a part. A line of a spec can only tell its kind."""
    if unit.block is None:
        return GROUP_OF.get(unit.role)
    node = unit.block.node
    return (unit.slot and unit.slot.group) or surroundings_of(node.view)[node.order].owner
