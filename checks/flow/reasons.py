"""The faults of a flow, where its lines stand for whole tables and lists."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from rapidfuzz.distance import Indel

from tagcorpus.checks.flow.folding import Whole, is_late, wholes_of
from tagcorpus.engine.align.as_faults import describe
from tagcorpus.engine.align.by_text import align_by_text, unhyphenated
from tagcorpus.engine.align.changes import block_changes, summarise
from tagcorpus.engine.align.codes import EXTRA
from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.naming import roles_of
from tagcorpus.engine.align.whereabouts import MAX_SEARCHES, TextWhereabouts
from tagcorpus.engine.analysis.surroundings import GROUPS, Slot
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.model import View
from tagcorpus.engine.text import counted, quoted, squash, with_article

_ALIKE = 0.5
"""Labels and sublists stand between the words of a list that is made paragraphs."""
_TELLING = 12
"""Letters and digits of a whole's opening that show where its text went."""


def flow_faults(
    view: View, lines: Sequence[Unit], units: Sequence[Unit], trusted: Collection[str] = ()
) -> Iterator[Violation]:
    """`trusted` are the roles of wholes whose text another check compares, so that their words only locate them."""
    alignment = align_by_text(lines, units)
    changes = block_changes(alignment, TextWhereabouts(view))
    changes += _wrong_openings(alignment, trusted)
    if changes:
        changes = _less_survivors(view, _of_wholes(view, alignment, changes))
        changes = summarise(alignment, _in_slots(view, changes))
        yield from violations(alignment, list(_merged_in_slots(view, changes)))


def violations(alignment: Alignment, differences: Sequence[Difference]) -> Iterator[Violation]:
    line_before: dict[Unit, int] = {}
    line = 0
    for match in alignment.matches:
        line = match.expected[0].line if match.expected else line
        line_before.update(dict.fromkeys(match.actual, line))
    for found, code, impact, (subject, *covers), places in describe(alignment, differences, same_pages=True):
        page = next((place.page for place in places if place.page), None)
        yield Violation(
            f"{found.message} (p{page})" if page else found.message,
            path=(found.expected[0].line if found.expected else line_before[found.actual[0]],),
            code=code,
            subject=subject,
            covers=covers,
            places=places,
            impact=impact,
        )


def _wrong_openings(alignment: Alignment, trusted: Collection[str]) -> Iterator[Difference]:
    for line in alignment.loose_expected:
        found = alignment.match_of[line].actual
        if line.role in GROUPS and line.role not in trusted and found and found[0].key != line.key:
            message = (
                f"{with_article(line.role)} begins {quoted(found[0].text)} instead of {quoted(line.text)}"
            )
            yield difference(Kind.TEXT, message, [line], found)


def _of_wholes(view: View, alignment: Alignment, changes: list[Difference]) -> list[Difference]:
    """Says of a whole that is missing or extra what it has become, or what it is a part of."""
    wholes = wholes_of(view)
    before = {second: first for first, second in pairwise(units_of(view))}
    continuing = {whole.node for whole in wholes if _is_in(before.get(whole.units[0]), whole.node.role)}
    extras: dict[int, list[Unit]] = {}
    for unit in alignment.singles()[1]:
        extras.setdefault(alignment.gap[unit], []).append(unit)
    explained: list[Difference] = []
    searches = count()
    for line in alignment.loose_expected:
        partners = alignment.match_of[line].actual
        if line.role in GROUPS and all(unit.key != line.key for unit in partners):
            found = _became(
                line,
                extras.get(alignment.gap[line], []),
                [] if partners or next(searches) > MAX_SEARCHES else wholes,
            )
            explained += [replace(found, actual=[*found.actual, *partners])] if found else []
    covered = {unit for found in explained for unit in (*found.expected, *found.actual)}
    for unit in alignment.singles()[1]:
        if unit.role in GROUPS and unit.block and unit.block.node in continuing and unit not in covered:
            explained.append(
                difference(
                    Kind.SPLIT,
                    f"{with_article(unit.role)} is split before {quoted(unit.text, 40)}",
                    (),
                    [unit],
                )
            )
            covered.add(unit)
    for found in _made_wholes(alignment, wholes, covered):
        explained.append(found)
        covered.update(found.expected, found.actual)
    return explained + [each for each in changes if not covered.issuperset([*each.expected, *each.actual])]


def _made_wholes(alignment: Alignment, wholes: list[Whole], covered: set[Unit]) -> Iterator[Difference]:
    """Blocks seem missing when they have become the cells or items of a new whole, which the flow leaves out."""
    by_node = {whole.node: whole for whole in wholes}
    lost: dict[int, list[Unit]] = defaultdict(list)
    lines, extras = ([unit for unit in side if unit not in covered] for side in alignment.singles())
    for line in filter(lambda line: line.is_text, lines):
        lost[alignment.gap[line]].append(line)
    for extra in extras:
        whole = by_node.get(extra.block.node) if extra.block and extra.role in GROUPS else None
        if whole is None:
            continue
        words, taken = _letter_pairs(unit for unit in whole.units if unit in whole.plain), []
        # Its other blocks are in the flow, and each may have met a line and so begun another gap.
        first = alignment.gap[extra]
        for gap in range(first, first + len(whole.units) - len(whole.plain) + 1):
            for line in list(lost.get(gap, ())):
                own = _letter_pairs([line])
                if (own & words).total() > _ALIKE * own.total():
                    words -= own
                    taken.append(line)
                    lost[gap].remove(line)
        if taken:
            more = f" and {counted(len(taken) - 1, 'more block')} are" if taken[1:] else " is"
            message = f"{taken[0].name}{more} tagged as {with_article(extra.role)}"
            yield difference(Kind.RETAGGED, message, taken, [extra], code=EXTRA[extra.role])


def _letter_pairs(units: Iterable[Unit]) -> Counter[str]:
    """Words would not do: cells cut a text wherever the page does, and some scripts have no spaces."""
    texts = (squash(word) or word for unit in units for word in unit.text.split())
    return Counter(text[at : at + 2] for text in texts for at in range(max(len(text) - 1, 1)))


def _is_in(unit: Unit | None, role: str) -> bool:
    return bool(unit and unit.slot and unit.slot.group and unit.slot.group.role == role)


def _became(line: Unit, extras: list[Unit], wholes: list[Whole]) -> Difference | None:
    words = squash(" ".join(unit.text for unit in extras[:_TELLING] if unit.role != line.role))
    if words and Indel.normalized_similarity(line.key, words[: len(line.key)]) >= _ALIKE:
        return difference(Kind.RETAGGED, f"{line.name} is tagged as {roles_of(extras)}", [line], extras)
    for whole in wholes if len(line.key) >= _TELLING else ():
        if whole.node.role == line.role and line.key[:_TELLING] in whole.words[1:]:
            message = f"{line.name} is merged into {whole.node.role} {quoted(whole.opening, 40)}"
            return difference(
                Kind.MERGED, message, [line], page=whole.units[0].page, places=places_of(whole.node)
            )
    return None


def _less_survivors(view: View, changes: list[Difference]) -> list[Difference]:
    """A cell or item that loses all its blocks but one is left out of the flow, yet that one is not missing."""
    lost = {each.expected[0].line: each for each in changes if len(each.expected) == 1 and not each.actual}
    plain = {(unit.role, unit.key) for whole in wholes_of(view) for unit in whole.plain} if lost else set()
    present = {at for at, each in lost.items() if (each.expected[0].role, each.expected[0].key) in plain}
    gone = lost.keys() - present
    survivors = {lost[at] for at in present if gone & {at - 1, at + 1}}
    return [each for each in changes if each not in survivors]


def _in_slots(view: View, changes: list[Difference]) -> list[Difference]:
    """A cell or item that the flow leaves out has no line while it is one plain block."""
    blocks: dict[Slot | None, list[Unit]] = {}
    for unit in units_of(view):
        blocks.setdefault(unit.slot, []).append(unit)
    extras: dict[Slot | None, list[Difference]] = {}
    for found in changes:
        if not found.expected and found.kind is Kind.EXTRA:
            extras.setdefault(found.actual[0].slot, []).append(found)
    replaced: dict[Difference, Difference | None] = {}
    for slot, found_in in extras.items():
        units = [each.actual[0] for each in found_in]
        if slot is None or slot.top is None or len(units) < len(blocks[slot]):
            continue
        role = with_article(slot.node.role)
        if len(units) > 1:
            kind, message = (
                Kind.SPLIT,
                f"{role} is split into {roles_of(units)}, the first being {quoted(units[0].text)}",
            )
        elif units[0].role != slot.node.role:
            kind, message = (
                Kind.RETAGGED,
                f"the text {quoted(units[0].text)} of {role} is tagged as {units[0].role}",
            )
        elif not is_late(units[0]):
            continue
        else:
            kind, message = Kind.MOVED, f"{units[0].name} is moved after a list or block that it holds"
        replaced.update(dict.fromkeys(found_in))
        replaced[found_in[0]] = difference(kind, message, (), units)
    return [kept for each in changes if (kept := replaced.get(each, each)) is not None]


def _merged_in_slots(view: View, changes: list[Difference]) -> Iterator[Difference]:
    """The blocks of a cell or item seem missing when they have become one, which the flow leaves out."""
    plain = {unhyphenated(unit): unit for whole in wholes_of(view) for unit in whole.plain}
    for found in changes:
        lines = found.expected
        unit = plain.get("".join(map(unhyphenated, lines))) if lines[1:] and not found.actual else None
        if unit is None:
            yield found
        else:
            message = f"{lines[0].name} is merged with {lines[1].name} into one block of its {unit.role}"
            yield difference(Kind.MERGED, message, lines, [unit], code="blocks_merged")
