"""Changes to what blocks that agree say beyond their text: alt text, links, notes, languages and spaces."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.analysis.captions import captions_of
from tagcorpus.engine.analysis.languages import (
    language_of,
    languages_agree,
    languages_in,
    letters,
    stretches_of,
)
from tagcorpus.engine.analysis.links import Link, links_of
from tagcorpus.engine.analysis.lookup import unit_at, units_in
from tagcorpus.engine.analysis.notes import notes_of
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.analysis.wording import keeps_a_word
from tagcorpus.engine.faults import Place, painted_subject, places_of
from tagcorpus.engine.model import Block, Node, View
from tagcorpus.engine.model.spacing import HYPHENS
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import counted, quoted

Pair = tuple[Unit, Unit]
_WITHOUT_HYPHENS = str.maketrans("", "", HYPHENS)
_HARD_HYPHEN = lazy_regex(r"(?<=[^\W\d_])[-\u2010\u2011](?=[^\W\d_])")


def _more(others: int, noun: str = "more block") -> str:
    return f" (likewise {counted(others, noun)})" if others else ""


def alt_changes(figures: Sequence[tuple[Node, Node, Unit, Unit]]) -> Iterator[Difference]:
    """Wording is free, so alt text changes only if it comes, goes, or keeps none of its words."""
    for first, second, expected, actual in figures:
        before, after = first.alt, second.alt
        if first.role != second.role or before == after or (second.has_mathml and not after):
            continue
        code = None
        if not after:
            code = "figure_without_alt" if first.role == "Figure" else "formula_without_alt"
            message = f"{first.role} {quoted(before or '')} has no alt text"
        elif not before:
            message = f"{first.role} has the alt text {quoted(after)}, where it had none"
        elif not keeps_a_word(before, after):
            message = f"{first.role} has the alt text {quoted(after)} instead of {quoted(before)}"
        else:
            continue
        found = difference(Kind.ALT, message, [expected], [actual], second.page, code=code)
        yield replace(found, subjects=[("alt", *painted_subject(first))], places=places_of(second))


def _by_block(view: View) -> dict[Block | None, list[Link]]:
    links: dict[Block | None, list[Link]] = defaultdict(list)
    for link in links_of(view):
        if link.fault is None:
            unit = unit_at(link.node)
            links[unit.block if unit else None].append(link)
    return links


def link_changes(expected: View, actual: View, pairs: Sequence[Pair]) -> Iterator[Difference]:
    wanted, given = _by_block(expected), _by_block(actual)

    # A link that both sides have has only gone along with a block that changed.
    counts = [
        Counter((link.key, link.target) for links in side.values() for link in links)
        for side in (wanted, given)
    ]
    unsettled = (counts[0] - counts[1]) + (counts[1] - counts[0])

    def by_target(links: list[Link]) -> dict[str | None, str]:
        texts: dict[str | None, str] = defaultdict(str)
        for link in links:
            # Each format has its own way to name a place in the document.
            inside = expected.paged != actual.paged and (link.target or "").startswith("#")
            texts["#" if inside else link.target] += link.key
        return texts

    units = (unit_at(link.node) for link in links_of(actual) if link.fault)
    broken = {unit.block: "link_broken" for unit in units if unit}
    for first, second in pairs if unsettled else ():
        before, after = wanted.get(first.block, []), given.get(second.block, [])
        altered = any((link.key, link.target) in unsettled for link in (*before, *after))
        if altered and by_target(before) != by_target(after):
            code, message = _link_fault(before, after, first.name)
            yield difference(Kind.LINK, message, [first], [second], code=broken.get(second.block, code))
    # Links that have no text, and come before every block.
    before, after = wanted.get(None, []), given.get(None, [])
    if differing := [link for link in (*after, *before) if (link.key, link.target) in unsettled]:
        code, message = _link_fault(before, after, "the document")
        page = differing[0].page
        yield Difference(Kind.LINK, message, page, code=code, places=[Place(page, differing[0].node.bbox)])


def _link_fault(before: list[Link], after: list[Link], holder: str) -> tuple[str, str]:
    """The code and the message of a block whose links differ."""
    lost, new = _surplus(before, after), _surplus(after, before)

    def described(link: Link) -> str:
        target = quoted(link.target, 80) if link.target else "nowhere"
        return f"{quoted(link.text, 40) if link.text else 'with no text'} to {target}"

    if lost and new:
        code = "link_missing" if lost[0].target == new[0].target else "link_target_wrong"
        return code, f"the link {described(lost[0])} is now {described(new[0])}"
    if lost:
        return "link_missing", f"the link {described(lost[0])} is lost"
    if new:
        return "link_extra", f"the link {described(new[0])} is new"
    return "order_inside_block", f"{holder} has its links in another order"


def _surplus(links: list[Link], others: list[Link]) -> list[Link]:
    more = Counter((link.key, link.target) for link in links) - Counter((o.key, o.target) for o in others)
    return [link for link in links if (link.key, link.target) in more]


def tie_changes(expected: View, actual: View, pairs: Sequence[Pair]) -> Iterator[Difference]:
    """Notes and captions that stand where they did, but no longer belong to the same thing."""
    partner = {first.block: (first, second) for first, second in pairs}

    def start(node: Node) -> Block | None:
        return next((unit.block for unit in units_in(node)), None)

    notes = {start(note.node): note for note in notes_of(actual)}
    for note in notes_of(expected):
        pair = partner.get(start(note.node))
        cited = next((partner.get(each.unit.block) for each in note.citations if each.piece), None)
        other = notes.get(pair[1].block) if pair else None
        if (
            pair
            and cited
            and other
            and all(each.unit.block is not cited[1].block for each in other.citations)
        ):
            yield difference(
                Kind.NOTE, f"{pair[0].name} is no longer tied to {cited[0].name}", pair[:1], pair[1:]
            )
    captions = {start(caption.node): caption for caption in captions_of(actual)}
    for caption in captions_of(expected):
        pair = partner.get(start(caption.node))
        if pair and caption.owners and (twin := captions.get(pair[1].block)):
            role = caption.owners[0].role
            if all(owner.role != role for owner in twin.owners):
                yield difference(
                    Kind.CAPTION, f"{pair[0].name} no longer belongs to its {role}", pair[:1], pair[1:]
                )


def _language_runs(unit: Unit) -> list[tuple[str, str]]:
    by_lang = groupby(stretches_of(unit), key=lambda stretch: stretch.lang)
    return [(lang, " ".join(stretch.text for stretch in stretches)) for lang, stretches in by_lang]


def _first_misread(first: Unit, second: Unit) -> tuple[str, str, str] | None:
    """The two languages of the first letter that differs, and the passage that it is in."""
    sides = [
        [(lang, text) for lang, text in _language_runs(unit) for _ in letters(text)]
        for unit in (first, second)
    ]
    for (before, text), (after, other) in zip(*sides, strict=False):
        if not languages_agree(before, after):
            return before, after, min(text, other, key=len)
    return None


def language_changes(expected: View, actual: View, pairs: Sequence[Pair]) -> Iterator[Difference]:
    """One for each pair of languages, since one Lang near the root reaches every block."""
    found: dict[tuple[str, str], list[tuple[Unit, Unit, str]]] = defaultdict(list)
    pieces = [*expected.pieces, *actual.pieces]
    written = {piece.lang for piece in pieces} | {
        piece.lang_of(run) for piece in pieces for run in piece.content.runs
    }
    for first, second in pairs if len(set(map(language_of, written))) > 1 else ():
        spoken = {language_of(lang) for lang in languages_in([*first.pieces, *second.pieces])}
        if len(spoken) > 1 and (misread := _first_misread(first, second)):
            found[misread[:2]].append((first, second, misread[2]))
    for (before, after), places in found.items():
        now = f"the language {after}" if after else "no language"
        message = f"{quoted(places[0][2])} has {now}, not {before or 'none'}{_more(len(places) - 1)}"
        yield difference(Kind.LANGUAGE, message, [each[0] for each in places], [each[1] for each in places])


def _spelling(unit: Unit) -> str:
    """The characters of its content, with no space inferred from a gap."""
    parts = []
    for piece in unit.pieces:
        if piece.replacement is None:
            for run in piece.content.runs:
                parts.append(run.text if run.actual is None else run.actual)
        elif not piece.hidden:
            parts.append(piece.replacement)
    return "".join(parts)


def _spacing_fault(expected: str, actual: str, *, has_lines: bool) -> tuple[str, str] | None:
    """What is wrong with a spelling that has the same letters, and the first word that shows it."""
    before, after = (spelling.translate(_WITHOUT_HYPHENS).split() for spelling in (expected, actual))
    if "".join(before) != "".join(after):
        return None
    if len(before) != len(after):
        word = next(max(each, key=len) for each in zip(before, after, strict=False) if each[0] != each[1])
        return "words run together" if len(after) < len(before) else "spaces are added", word
    for word, other in zip(expected.split(), actual.split(), strict=False) if has_lines else ():
        if len(_HARD_HYPHEN.findall(other)) > len(_HARD_HYPHEN.findall(word)):
            return "a line-break hyphen is read", other
    return None


def spacing_changes(pairs: Sequence[Pair]) -> Iterator[Difference]:
    """One for all blocks whose words run together, one for those with more spaces, and one for hyphens."""
    found: dict[str, list[tuple[Unit, Unit, str]]] = defaultdict(list)
    for first, second in pairs:
        before, after = _spelling(first), _spelling(second)
        if before != after and (fault := _spacing_fault(before, after, has_lines=bool(second.page))):
            found[fault[0]].append((first, second, fault[1]))
    for what, places in found.items():
        message = f"{what} in {places[0][0].role}: {quoted(places[0][2], 40)}{_more(len(places) - 1)}"
        yield difference(Kind.SPACING, message, [each[0] for each in places], [each[1] for each in places])
