"""How a text of a spec is compared with one of a document."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from tagcorpus.engine.numbers import Digits, Link, Sign, agree, digits_in
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import squash

FUZZY_FROM = 40
"""A text may have one misspelt word for each so many letters and digits."""
MOST_MISSPELT = 2
SHORTEST_MISSPELT = 5
"""One letter turns a shorter word into another too easily: "not", "now"."""

_CHUNK = 400
_DIGIT = lazy_regex(r"\d")
_ELLIPSES = ("…", "...")


class Phrase:
    """A text as it is compared: squashed, but with the values of its numbers. `self` is the expected one."""

    def __init__(self, text: str, squashed: str | None = None) -> None:
        self.text = text
        self.squashed = squash(text) if squashed is None else squashed

    def equals(self, found: "Phrase") -> bool:
        if self.squashed == found.squashed:
            return self.text == found.text or self._keeps_numbers(found, 0, whole=True)
        return (
            len(self.squashed) >= FUZZY_FROM
            and abs(len(self.squashed) - len(found.squashed)) <= MOST_MISSPELT
            and len(self._words) == len(found._words)
            and (respelt := self._respelt(found, 0)) is not None
            and respelt.equals(found)
        )

    def begins(self, found: "Phrase") -> bool:
        if found.squashed.startswith(self.squashed):
            return self.text == found.text or self._keeps_numbers(found, 0)
        respelt = self._respelt(found, 0)
        return respelt is not None and respelt.begins(found)

    def ends(self, found: "Phrase") -> bool:
        if found.squashed.endswith(self.squashed):
            return self._keeps_numbers(found, len(found.squashed) - len(self.squashed))
        is_long = len(self.squashed) >= FUZZY_FROM
        respelt = self._respelt(found, len(found._words) - len(self._words)) if is_long else None
        return respelt is not None and respelt.ends(found)

    def is_in(self, found: "Phrase") -> bool:
        could_be = len(self.squashed) >= FUZZY_FROM or self.squashed in found.squashed
        return could_be and next(self.places_in(found), None) is not None

    def places_in(self, found: "Phrase") -> Iterator[int]:
        """Where it stands in the other's squashed text: as it is spelt, or failing that, misspelt."""
        is_spelt_so = False
        for start in _occurrences(self.squashed, found.squashed):
            is_spelt_so = True
            if self._keeps_numbers(found, start):
                yield start
        if is_spelt_so or len(self.squashed) < FUZZY_FROM:
            return
        # With n words misspelt, one of n + 1 stretches of words is untouched, and tells where to look.
        words, firsts = self._words, set()
        step = max(len(words) // (MOST_MISSPELT + 1), 1)
        for offset in range(0, min(step * (MOST_MISSPELT + 1), len(words)), step):
            hits = _occurrences("".join(words[offset : offset + step]), found.squashed)
            firsts |= {bisect_right(found._word_starts, hit) - 1 - offset for hit in hits}
        for first in sorted(firsts):
            respelt = self._respelt(found, first)
            if respelt is not None and respelt._keeps_numbers(found, found._word_starts[first]):
                yield found._word_starts[first]

    @cached_property
    def _words(self) -> list[str]:
        return [word for word in map(squash, self.text.split()) if word]

    @cached_property
    def _word_starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._words))]

    @cached_property
    def _digits(self) -> list[Digits]:
        return digits_in(self.text) if _DIGIT.search(self.squashed) else []

    @cached_property
    def _excerpt_digits(self) -> list[Digits]:
        return digits_in(self.text, is_excerpt=True)

    @cached_property
    def _chunks(self) -> tuple[list[str], list[int]]:
        """Its text cut at spaces, and where each part starts in the squashed text."""
        chunks = re.findall(rf"(?s).{{1,{_CHUNK}}}\S*", self.text)
        return chunks, [0, *accumulate(len(squash(chunk)) for chunk in chunks)]

    @cached_property
    def _excerpts(self) -> "dict[tuple[int, int], Phrase]":
        return {}

    def _around(self, start: int, length: int) -> "tuple[Phrase, int]":
        """A stretch of it with a chunk to spare on either side, and the place in that. Reading numbers is slow."""
        chunks, starts = self._chunks
        first, last = max(bisect_left(starts, start) - 2, 0), bisect_right(starts, start + length) + 1
        if (first, last) not in self._excerpts:
            self._excerpts[first, last] = Phrase("".join(chunks[first:last]))
        return self._excerpts[first, last], start - starts[first]

    def _respelt(self, found: "Phrase", first: int) -> "Phrase | None":
        """Itself in the spelling of the other's words from `first` on, if that is all that they differ by."""
        allowed = min(len(self.squashed) // FUZZY_FROM, MOST_MISSPELT)
        if not allowed or not 0 <= first <= len(found._words) - len(self._words):
            return None
        theirs, words = iter(found._words[first : first + len(self._words)]), self.text.split()
        changed = 0
        for index, word in enumerate(words):
            if (own := squash(word)) and own != (other := next(theirs)):
                changed += 1
                if changed > allowed or not _is_misspelling(own, other):
                    return None
                words[index] = other
        respelt = Phrase(" ".join(words))
        return (
            respelt
            if changed and found.squashed.startswith(respelt.squashed, found._word_starts[first])
            else None
        )

    def _keeps_numbers(self, found: "Phrase", start: int, *, whole: bool = False) -> bool:
        """Whether its numbers have their values where its squashed text stands in the other's."""
        if not self._digits:
            return True
        if len(found.text) > 5 * _CHUNK and not whole:
            found, start = found._around(start, len(self.squashed))
        length, theirs = len(self.squashed), found._digits
        # An ellipsis, or a long text without spaces, may have been cut in the middle of a number.
        open_start = not whole and self.text.startswith(_ELLIPSES)
        open_end = not whole and (self.text.endswith(_ELLIPSES) or _may_be_cut(self.text))
        first = bisect_right(theirs, start, key=lambda digits: digits.end)
        last = bisect_left(theirs, start + length, key=lambda digits: digits.start)
        given = {digits.start - start: digits for digits in theirs[first:last]}
        wanted = {digits.start: digits for digits in (self._digits if whole else self._excerpt_digits)}
        for place in given.keys() | wanted.keys():
            if place <= 0 and open_start:
                continue
            if place not in given or place not in wanted:
                odd = given.get(place) or wanted[place]
                if place <= 0 or Link.JOINED not in odd.link or Sign.PLUS not in odd.sign:
                    return False
                # Only this way round: a tagger may well mend a painted "102" with an ActualText of "10²".
                if place in wanted and Link.RAISED in odd.link:
                    return False
                continue
            is_last = (
                not whole and wanted[place].end >= self._last_number[0] and self._last_number[1] == length
            )
            if not agree(wanted[place], given[place], is_first=not (whole or place), is_last=is_last):
                return False
        return open_end or self._digits[-1].end < length or found._number_ends_at(start + length, last)

    @cached_property
    def _last_number(self) -> tuple[int, int]:
        """Where the first digits of its last number end, and where that number does."""
        starts = [digits for digits in self._digits if Link.APART in digits.link] or self._digits[:1]
        return starts[-1].end, self._digits[-1].end

    def _number_ends_at(self, end: int, index: int) -> bool:
        """`index` is that of the first digits from there on. Decimals that are all zero add nothing."""
        if index and self._digits[index - 1].end > end:
            return False
        rest = self._digits[index] if index < len(self._digits) else None
        if rest is None or rest.start > end or Link.APART in rest.link:
            return True
        return rest.link is Link.DECIMAL and self.squashed[end : rest.end] in ("0", "00")


def _occurrences(needle: str, haystack: str) -> Iterator[int]:
    start = haystack.find(needle)
    while start >= 0:
        yield start
        start = haystack.find(needle, start + 1)


def _may_be_cut(text: str) -> bool:
    return len(text) >= FUZZY_FROM and " " not in text


def _is_wide(text: str) -> bool:
    return any(unicodedata.east_asian_width(character) == "W" for character in text)


def _is_misspelling(word: str, other: str) -> bool:
    """One letter is off, and not at an end ("atypical", "employee"), nor one that is a word, as in Chinese."""
    both = word + other
    if min(len(word), len(other)) < SHORTEST_MISSPELT or word[0] != other[0] or word[-1] != other[-1]:
        return False
    # Importing takes longer than most scoring, and most words are told apart by their letters.
    if _DIGIT.search(both) or len(set(word) ^ set(other)) > 2 or _is_wide(both):
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(word, other, score_cutoff=1) <= 1
