"""Lining a document's headings up with a spec's."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tagcorpus.engine.analysis.text_search import key_of, on_page, quoted_apart, whereabouts
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import heading_level, is_heading
from tagcorpus.engine.text import FUZZY_FROM, quoted, same, squash, with_article

CUT_AT = 300
"""Drafts cut a heading at this many characters, and only one so cut may match by prefix."""

_EXPLAINED = 20
"""Explaining a missing heading searches the text, so only so many are."""
_ALIKE = 0.7
"""An extra heading this like a missing one is shown in its place."""
_SHOWN = 60
_FIGURE = "\0figure"
_Pairs = list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Heading:
    role: str
    text: str
    optional: bool = False
    figure: bool = False

    @property
    def key(self) -> str:
        return _FIGURE if self.figure else key_of(self.text)

    def __str__(self) -> str:
        return f"{self.role} {quoted(self.text)}"

    def has_text_of(self, node: Node) -> bool:
        key, keys = self.key, keys_of(node)
        if abs(len(self.text) - CUT_AT) <= 1:
            keys = [found[: len(key)] for found in keys]
        return any(same(key, found) for found in keys)


@dataclass(frozen=True, slots=True)
class Sequenced:
    headings: tuple[Heading, ...]
    among_others: bool
    allow_missing: int = 0
    allow_extra: int = 0
    level_tolerance: int = 0


def keys_of(node: Node) -> list[str]:
    return [key_of(form) or _FIGURE for form in node.forms]


def outline_faults(outline: Sequenced, view: View) -> list[Violation]:
    """The faults of the reading that has the fewest: with an optional title or without, shifted or not."""
    expected, found = outline.headings, view.headings
    readings = [_Reading(outline, view, 0, 0, 0)]
    if expected and expected[0].optional:
        firsts = found if outline.among_others else found[: 1 + outline.allow_extra]
        title = next((place for place, node in enumerate(firsts) if expected[0].has_text_of(node)), None)
        if title is not None and _is_title(expected[0], found[title], outline.level_tolerance):
            readings[:0] = [_Reading(outline, view, 1, title + 1, shift) for shift in (0, 1, -1)]
    attempts = []
    for reading in readings:
        attempts.append(reading.faults())
        if not attempts[-1]:
            break
    return min(attempts, key=len)


def _is_title(heading: Heading, node: Node, tolerance: int) -> bool:
    """Taggers make a title a Title or an H1, and both are right."""
    titles = ("Title", "H1")
    return (heading.role in titles and node.role in titles) or _level_fits(heading, node, 0, tolerance)


def _level_fits(heading: Heading, node: Node, shift: int, tolerance: int) -> bool:
    level = heading_level(heading.role)
    return level is None or (node.level is not None and abs(node.level - level - shift) <= tolerance)


@dataclass(frozen=True, slots=True)
class _Reading:
    outline: Sequenced
    view: View
    first_expected: int
    first_found: int
    shift: int

    def fits(self, heading: Heading, node: Node) -> bool:
        return _level_fits(heading, node, self.shift, self.outline.level_tolerance)

    def faults(self) -> list[Violation]:
        outline = self.outline
        expected, found = outline.headings[self.first_expected :], self.view.headings[self.first_found :]
        if self._all_found_in_order(expected, found):
            return []
        pairs = self._align(expected, found)
        paired_expected, paired_found = {e for e, _ in pairs}, {f for _, f in pairs}
        missing = [e for e, each in enumerate(expected) if e not in paired_expected and not each.optional]
        extra = self.view.headings[: max(self.first_found - 1, 0)]
        extra += [node for f, node in enumerate(found) if f not in paired_found]
        faults = [
            Violation(
                f"heading {quoted(found[f].text)}{on_page(found[f].page)} is at the wrong level: "
                f"{found[f].role}, expected {self._shifted_role(expected[e])}",
                found[f],
                path=(e + self.first_expected,),
            )
            for e, f in pairs
            if not self.fits(expected[e], found[f])
        ]
        if len(missing) > outline.allow_missing:
            for e in missing[:_EXPLAINED]:
                after = max((found[f].page or 1 for paired, f in pairs if paired < e), default=1)
                before = min((found[f].page or 1 for paired, f in pairs if paired > e), default=None)
                pages = range(after, (before or len(self.view.document.pages)) + 1)
                faults.append(self._missing(expected[e], e + self.first_expected, extra, pages))
        if len(extra) > outline.allow_extra and not outline.among_others:
            faults += [
                Violation(f"extra heading: {n.role} {quoted(n.text)}{on_page(n.page)}", n) for n in extra
            ]
        return faults

    def _shifted_role(self, heading: Heading) -> str:
        level = (heading_level(heading.role) or 0) + self.shift
        return f"H{level}" if level > 0 else "Title"

    def _all_found_in_order(self, expected: Sequence[Heading], found: Sequence[Node]) -> bool:
        if self.outline.among_others:
            nodes = iter(found)
            required = (each for each in expected if not each.optional)
            return all(any(self.fits(each, n) and each.has_text_of(n) for n in nodes) for each in required)
        return len(expected) == len(found) and all(
            self.fits(each, node) and each.has_text_of(node)
            for each, node in zip(expected, found, strict=True)
        )

    def _align(self, expected: Sequence[Heading], found: Sequence[Node]) -> _Pairs:
        """Required headings at their level first, then at any level, then optional ones in what is left."""
        keys = [each.key for each in expected]
        texts = list(_expected_keys(expected, found))
        levels = [(heading_level(each.role) or 0) + self.shift for each in expected]
        required = [None if each.optional else key for each, key in zip(expected, keys, strict=True)]
        pairs = _fill_gaps(
            [],
            [key and (key, level) for key, level in zip(required, levels, strict=True)],
            [(text, node.level or 0) for text, node in zip(texts, found, strict=True)],
        )
        return _fill_gaps(_fill_gaps(pairs, required, texts), keys, texts)

    def _missing(self, heading: Heading, index: int, extra: list[Node], pages: range) -> Violation:
        """Explain a missing heading. An extra one that explains it is taken off the list."""
        for node in extra:
            cause = _relation(heading, node)
            if cause is not None:
                extra.remove(node)
                return Violation(f"heading {heading}{on_page(node.page)} {cause}", node, path=(index,))
        alone = (
            block
            for page in (pages if self.view.paged else [0])
            for block in self.view.blocks_on(page)
            if heading.key in map(key_of, block.forms) and not is_heading(block.role)
        )
        if block := next(alone, None):
            cause = f"{quoted(heading.text, 40)} is in {with_article(block.role)}{on_page(block.page)}"
            return Violation(f"missing heading: no {heading}; {cause}", block, path=(index,))
        nearby = (node for node in extra if node.page is None or node.page in pages)
        if alike := next((node for node in nearby if _is_misspelt(heading, node)), None):
            extra.remove(alike)
            found, wanted = quoted_apart(alike.text, heading.text)
            reason = f"missing heading: no {heading.role} {wanted}; the {alike.role}{on_page(alike.page)} reads {found}"
            return Violation(reason, alike, path=(index,))
        cause, piece = whereabouts(self.view, heading.text, pages)
        forms = piece.block.squashed_forms if piece and not piece.hidden else []
        if piece and heading.key in forms and is_heading(piece.block.role):
            cause += ", which serves another entry"
        elif any(form.startswith(heading.key) for form in forms):
            cause += ", merged with what follows"
        return Violation(f"missing heading: no {heading}; {cause}", piece and piece.block, path=(index,))


def _relation(heading: Heading, node: Node) -> str | None:
    if heading.has_text_of(node):
        return "is out of order"
    wanted, found = squash(heading.text), squash(node.quote)
    if wanted and found.startswith(wanted):
        shown = (
            node.text if len(heading.text) < _SHOWN else "…" + node.text[len(heading.text) - _SHOWN // 3 :]
        )
        return f"is merged with what follows: {quoted(shown, 90)}"
    if wanted and found.endswith(wanted):
        return f"is merged with what comes before: {quoted(node.text, 90)}"
    if found and wanted.startswith(found):
        return f"is split or cut short: {quoted(node.text)}"
    return None


def _is_misspelt(heading: Heading, node: Node) -> bool:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.normalized_similarity(heading.key, key_of(node.quote)) >= _ALIKE


def _expected_keys(expected: Sequence[Heading], found: Sequence[Node]) -> Iterator[str | None]:
    """For each heading of the document, the key of an expected one that has its text."""
    known = {each.key for each in expected}
    met = {key for node in found for key in keys_of(node)}
    inexact = [each for each in expected if each.key not in met and len(each.key) >= FUZZY_FROM]
    for node in found:
        exact = next((key for key in keys_of(node) if key in known), None)
        yield exact or next((each.key for each in inexact if each.has_text_of(node)), None)


def _fill_gaps(pairs: _Pairs, left: Sequence[Hashable], right: Sequence[Hashable]) -> _Pairs:
    """Add the longest common subsequence of each stretch between pairs. None matches nothing."""
    from rapidfuzz.distance import LCSseq

    numbers: dict[Hashable, int] = {}
    a = [0 if key is None else numbers.setdefault(key, len(numbers) + 2) for key in left]
    b = [1 if key is None else numbers.setdefault(key, len(numbers) + 2) for key in right]
    filled = list(pairs)
    for (a0, b0), (a1, b1) in pairwise([(-1, -1), *pairs, (len(a), len(b))]):
        if a1 - a0 > 1 and b1 - b0 > 1:
            for match in LCSseq.editops(a[a0 + 1 : a1], b[b0 + 1 : b1]).as_matching_blocks():
                filled += [(a0 + 1 + match.a + n, b0 + 1 + match.b + n) for n in range(match.size)]
    return sorted(filled)
