"""Naming what happened to the blocks of one match."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from tagcorpus.engine.align.by_text import SHINGLE, unhyphenated
from tagcorpus.engine.align.codes import MISSING
from tagcorpus.engine.align.hyphens import hyphens_differ
from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.align.matches import Match
from tagcorpus.engine.align.whereabouts import Fate, Whereabouts
from tagcorpus.engine.analysis.exact import exact_text, solid_text
from tagcorpus.engine.analysis.units import UNMAPPED, Unit, role_class, without_label
from tagcorpus.engine.faults import Place
from tagcorpus.engine.model import roles
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import counted, quoted, shorten, with_article

_CONTEXT = 20
_NUMBER = lazy_regex(r"(?:(?<=\[Figure)|(?<=\[Formula))\d+(?=])")


def same_role(expected: Unit, actual: Unit) -> bool:
    if expected.role == UNMAPPED:
        return actual.role == "P" or not roles.is_standard(actual.role)
    return role_class(expected.role) == role_class(actual.role)


def name_match(match: Match, whereabouts: Whereabouts) -> Iterator[Difference]:
    """Nothing for blocks that agree, wherever they stand."""
    expected, actual = match.expected, match.actual
    if match.one_to_one and expected[0].key == actual[0].key:
        yield from _retagged(match)
        if expected[0].is_text and hyphens_differ(expected[0], actual[0]):
            yield _reworded(match)
    elif not expected:
        yield _extra(match, f"extra {actual[0].name}", whereabouts)
    elif figures := list(_lost_figures(match, whereabouts)):
        yield from figures
    elif not actual:
        yield _lost(match, expected[0].name, whereabouts.fate(match, expected[0].text))
    elif not match.one_to_one:
        yield _regrouped(match)
        yield from _lost_in_regrouping(match, whereabouts)
    else:
        yield from _retagged(match)
        if expected[0].is_text and actual[0].is_text:
            yield _edited(match, whereabouts)


def _because(message: str, cause: str) -> str:
    return f"{message}: {cause}" if cause else message


def _extra(match: Match, message: str, whereabouts: Whereabouts) -> Difference:
    origin = whereabouts.origin(match)
    message = _because(message, origin.phrase)
    return difference(Kind.EXTRA, message, match.expected, match.actual, code=origin.code)


def _lost(match: Match, subject: str, fate: Fate, code: str | None = None) -> Difference:
    if fate.kind is Kind.RETAGGED:
        message = f"{subject} is tagged as {fate.phrase}"
    else:
        message = _because(f"{subject} is missing", fate.phrase)
    places = [Place(fate.page, fate.box, expected=True)] if fate.box else []
    return difference(fate.kind, message, match.expected, match.actual, fate.page, code=code, places=places)


def _lost_in_regrouping(match: Match, whereabouts: Whereabouts) -> Iterator[Difference]:
    """Words that are gone from blocks that were also split or merged."""
    if all(unit.is_text and not unit.figures for unit in (*match.expected, *match.actual)):
        before, after = ("".join(map(unhyphenated, side)) for side in (match.expected, match.actual))
        if len(before) >= len(after) + SHINGLE and not Counter(after) - Counter(before):
            lost = _only_in(
                *(" ".join(unit.text for unit in side) for side in (match.expected, match.actual))
            )
            yield _lost(match, f"{quoted(lost)} of {match.expected[0].name}", whereabouts.fate(match, lost))


def _lost_figures(match: Match, whereabouts: Whereabouts) -> Iterator[Difference]:
    """A figure that is gone explains whatever became of the text around it."""
    wanted = [figure for unit in match.expected for figure in unit.figures]
    given = [figure.role for unit in match.actual for figure in unit.figures]
    for figure in wanted if [figure.role for figure in wanted] != given else ():
        if (fate := whereabouts.figure_fate(figure)) is not None:
            name = f"{figure.role} {quoted(figure.alt)}" if figure.alt else figure.role
            yield _lost(match, name, fate, MISSING[figure.role])


def _retagged(match: Match) -> Iterator[Difference]:
    expected, actual = match.expected[0], match.actual[0]
    if not same_role(expected, actual):
        yield difference(Kind.RETAGGED, f"{expected.name} is tagged as {actual.role}", [expected], [actual])


def roles_of(units: Sequence[Unit]) -> str:
    """Such as `P` or `3 P and 1 H2`."""
    if len(units) == 1:
        return units[0].role
    return " and ".join(f"{number} {role}" for role, number in Counter(unit.role for unit in units).items())


def _regrouped(match: Match) -> Difference:
    expected, actual = match.expected, match.actual
    first = expected[0]
    if any(unit.is_text for unit in expected) != any(unit.is_text for unit in actual):
        more = f" with {counted(len(expected) - 1, 'more block')}" if expected[1:] else ""
        return difference(
            Kind.RETAGGED, f"{first.name}{more} is tagged as {roles_of(actual)}", expected, actual
        )
    before, after = ("".join(map(unhyphenated, side)) for side in (expected, actual))
    if (
        len(expected) == 1
        and actual[0].slot
        and actual[0].slot is actual[-1].slot
        and _is_shuffled(before, after)
    ):
        return difference(
            Kind.REORDERED,
            f"{first.name} is reordered inside: it begins {quoted(actual[0].text)}",
            expected,
            actual,
        )
    if _label_came_loose(match):
        return difference(
            Kind.LABEL, f"{first.name} has no Lbl: {quoted(actual[0].text)} stands alone", expected, actual
        )
    if len(expected) < len(actual):
        message = (
            f"{first.name} is split into {roles_of(actual)}, the second being {quoted(actual[1].text, 40)}"
        )
        return difference(Kind.SPLIT, message, expected, actual)
    if len(expected) == len(actual):
        message = f"text has moved between {first.name} and {expected[1].name}, leaving {actual[0].name}"
        return difference(Kind.MOVED, message, expected, actual)
    more = f" and {counted(len(expected) - 2, 'more block')}" if expected[2:] else ""
    message = f"{first.name} is merged with {expected[1].name}{more} into {roles_of(actual)}"
    in_cells = all(unit.role in roles.CELLS for unit in (*expected, *actual))
    fused = in_cells and (first.slot is None or any(unit.slot is not first.slot for unit in expected))
    return difference(Kind.CELL_FUSED if fused else Kind.MERGED, message, expected, actual)


def _label_came_loose(match: Match) -> bool:
    """A label that is plain text is no longer read with the paragraph after it."""
    if (len(match.expected), len(match.actual)) != (1, 2):
        return False
    (item,), (label, body) = match.expected, match.actual
    in_one_item = label.slot is not None and label.slot is body.slot
    return in_one_item and without_label(item) != item.text and exact_text(without_label(item)) == body.key


def _is_shuffled(before: str, after: str) -> bool:
    return before != after and sorted(before) == sorted(after)


def _edited(match: Match, whereabouts: Whereabouts) -> Difference:
    expected, actual = match.expected[0], match.actual[0]
    before, after = unhyphenated(expected), unhyphenated(actual)
    if _is_shuffled(before, after) or (before != after and _NUMBER.sub("", before) == _NUMBER.sub("", after)):
        start, _ = _differing_span(actual.text, expected.text)
        message = f"{expected.name} is reordered inside: it reads {_excerpt(actual.text, start)}"
        return difference(Kind.REORDERED, message, [expected], [actual])
    shared = LCSseq.similarity(before, after, score_cutoff=min(len(before), len(after)))
    if len(after) == shared < len(before):
        lost = _only_in(expected.text, actual.text)
        return _lost(match, f"{quoted(lost)} of {expected.name}", whereabouts.fate(match, lost))
    if len(before) == shared < len(after):
        message = f"extra {quoted(_only_in(actual.text, expected.text))} in {expected.name}"
        return _extra(match, message, whereabouts)
    return _reworded(match)


def _reworded(match: Match) -> Difference:
    expected, actual = match.expected[0], match.actual[0]
    wanted = _excerpt(expected.text, _differing_span(expected.text, actual.text)[0])
    given = _excerpt(actual.text, _differing_span(actual.text, expected.text)[0])
    message = f"{with_article(expected.role)} reads {given} instead of {wanted}"
    return difference(Kind.TEXT, message, [expected], [actual])


def _differing_span(text: str, other: str) -> tuple[int, int]:
    """Where in `text` it starts and stops differing from the other, blanks aside."""
    keep_hyphens = solid_text(text).replace("-", "") == solid_text(other).replace("-", "")
    skipped = " \u00ad" if keep_hyphens else " \u00ad-\u2010"
    places = [at for at, character in enumerate(text) if character not in skipped]
    first, second = "".join(text[at] for at in places), "".join(each for each in other if each not in skipped)
    start = Prefix.similarity(first, second)
    stop = len(first) - Postfix.similarity(first[start:], second[start:])
    places.append(len(text))
    return places[start], places[stop - 1] + 1 if stop > start else places[start]


def _only_in(text: str, other: str) -> str:
    start, stop = _differing_span(text, other)
    return text[start:stop]


def _excerpt(text: str, at: int) -> str:
    start = max(at - _CONTEXT, 0)
    start = text.find(" ", start, at) + 1 or start if start else 0
    return f'"{"…" if start else ""}{shorten(text[start:], 3 * _CONTEXT)}"'
