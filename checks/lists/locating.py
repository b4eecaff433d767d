"""Finding the lists that an entry means. Whether it would pass on one has no say."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import permutations, takewhile
from math import fsum

from tagcorpus.checks.lists.entry import ListEntry
from tagcorpus.checks.lists.faults import item_reads
from tagcorpus.checks.lists.items import FoundItem, all_items, wordings
from tagcorpus.checks.outline.titles import Closeness, Titles
from tagcorpus.checks.shared.entries import Assignment, likeness, words_of
from tagcorpus.checks.shared.expected import Matches, Text, literal
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.joined_lists import WholeList, whole_lists
from tagcorpus.engine.analysis.labels import leading_label
from tagcorpus.engine.analysis.text_search import whereabouts
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node
from tagcorpus.engine.text import squash

_ALL_OF_THE_TEXT = 10
"""The fit of a list that has it. Its place adds much less."""
_ELSEWHERE_IN_IT = 0.8
"""What a text counts for that is in the list, but is not the item that it should be."""
_RECOGNISED = 0.3
"""A list that nothing else locates has at least this share of the entry's text."""
_NEIGHBOURS = 30
"""The rest of a list that is cut up is looked for in so many lists on either side."""
_MANY, _LIKELY = 150, 20
"""Among more lists than the first, an entry is compared with about as many as the second."""


def _clues(texts: Iterable[str]) -> set[str]:
    """Their words, and for text without spaces their beginnings."""
    return {clue for text in texts for clue in (*words_of([text]), squash(text)[:8])} - {""}


class _Candidate:
    """A list, with what tells it from others."""

    def __init__(self, whole: WholeList) -> None:
        self.whole = whole
        parent = whole.parts[0].parent
        self.is_sublist = parent is not None and parent.nearest("LI") is not None

    @cached_property
    def items(self) -> list[FoundItem]:
        return all_items(self.whole)

    @cached_property
    def own(self) -> list[FoundItem]:
        return [item for item in self.items if item.depth == 1 and not item.is_empty]

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(
            text for item in self.items for text in (item.label.quote if item.label else "", item.body.quote)
        )

    @cached_property
    def text(self) -> str:
        return " ".join(form for item in self.own for form in item.whole.squashed_forms)

    def share_of(self, text: Text, ends: list[FoundItem], context: Context) -> float:
        if any(item_reads(context, text, item) for item in ends):
            return 1
        if isinstance(text, Matches):
            return _ELSEWHERE_IN_IT * any(item_reads(context, text, item) for item in self.own)
        body = squash(text.removeprefix(leading_label(text) or "")) or squash(text)
        return _ELSEWHERE_IN_IT * (body in self.text)


class Located:
    """The lists of all of a spec's entries."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._wholes = whole_lists(context.view)
        self._numbers = {part: number for number, whole in enumerate(self._wholes) for part in whole.parts}
        self._on_page: dict[int, set[int]] = defaultdict(set)
        """The numbers of the lists on each page."""
        for node in context.view.with_role("L"):
            for page in node.pages:
                self._on_page[page].add(self._numbers[node])
        self._candidates: dict[tuple[Node, ...], _Candidate] = {}
        self._of_entry: dict[ListEntry, dict[Node, _Candidate]] = {}
        self.assignment: Assignment[ListEntry, Node] = Assignment(context, "lists", self._fits)

    def lists(self, entry: ListEntry) -> list[WholeList]:
        starts = self.assignment.of(entry)
        # Lists that each have only some of the entry's text are not its rivals, but may be its pieces.
        if starts and entry.has_text and self.assignment.fits[entry][starts[0]] < _ALL_OF_THE_TEXT:
            starts = starts[:1]
        return [self._of_entry[entry][start].whole for start in starts]

    def is_under_heading(self, entry: ListEntry, whole: WholeList) -> bool:
        return bool(self._closeness(entry, whole))

    def pieces(self, entry: ListEntry, whole: WholeList) -> list[WholeList]:
        """The list, with those beside it that no entry means and that have items which it lacks."""
        context, number = self._context, self._numbers[whole.parts[0]]
        own = self._candidate(whole.parts).items
        ends = [
            text
            for text in entry.ends
            if not any(
                item_reads(context, text, item) for item in (own[::-1] if text is entry.last_item else own)
            )
        ]
        wanted = {exact_text(literal(item.whole)) for item in entry.items.items} if entry.items else set()
        lacking = wanted - {text for item in own for text in wordings(item)} - {""} if wanted else wanted
        if not (ends or lacking):
            return [whole]
        found = [whole]
        for step in (-1, 1):
            passed: list[WholeList] = []
            for place in range(number + step, number + step * (_NEIGHBOURS + 1), step):
                if not 0 <= place < len(self._wholes):
                    break
                other = self._candidate(self._wholes[place].parts)
                start = other.whole.parts[0]
                if any(
                    part.holds(start) or start.holds(part) for each in found + passed for part in each.parts
                ):
                    continue
                if other.is_sublist > self._candidate(whole.parts).is_sublist:
                    continue
                if any(self._is_meant(part) for part in other.whole.parts):
                    break
                is_end = any(item_reads(context, text, item) for text in ends for item in other.own)
                if is_end or any(text in lacking for item in other.own for text in wordings(item)):
                    # With only its ends to go by, the lists between them are its middle.
                    found += [*(passed if is_end else ()), other.whole]
                    passed = []
                else:
                    passed.append(other.whole)
        return sorted(found, key=lambda each: each.parts[0].order)

    def _is_meant(self, part: Node) -> bool:
        """Whether some entry is judged on it."""
        holder = self.assignment.holders.get(part)
        return holder is not None and any(part in whole.parts for whole in self.lists(holder))

    def _candidate(self, parts: Sequence[Node]) -> _Candidate:
        if (key := tuple(parts)) not in self._candidates:
            self._candidates[key] = _Candidate(WholeList(parts))
        return self._candidates[key]

    @cached_property
    def _by_clue(self) -> dict[str, list[int]]:
        """The numbers of the lists that have each clue."""
        index = defaultdict(list)
        for number, whole in enumerate(self._wholes):
            items = self._candidate(whole.parts).items
            for clue in _clues(
                form for item in items for part in (item.whole, item.body) for form in part.forms
            ):
                index[clue].append(number)
        return index

    def _likely(self, entry: ListEntry) -> Sequence[int]:
        """The numbers of the lists on its pages. Of very many, only those that have its rarest words."""
        on_pages = [self._on_page[page] for page in entry.pages]
        count = sum(map(len, on_pages)) if entry.pages else len(self._wholes)
        has_patterns = any(isinstance(text, Matches) for text in entry.ends) or (
            entry.items and entry.items.has_patterns
        )
        if count <= _MANY or entry.optional or has_patterns or not entry.has_text:
            return sorted(set().union(*on_pages)) if entry.pages else range(count)
        clues = _clues([*map(literal, entry.ends), *(entry.items.words if entry.items else ())])
        likely: set[int] = set()
        for numbers in sorted((self._by_clue.get(clue, []) for clue in sorted(clues)), key=len):
            if likely and len(likely) + len(numbers) > _LIKELY:
                break
            likely.update(n for n in numbers if not entry.pages or any(n in each for each in on_pages))
        return sorted(likely)

    def _on_pages(self, entry: ListEntry) -> list[_Candidate]:
        if not entry.pages:
            return [self._candidate(self._wholes[number].parts) for number in self._likely(entry)]
        self._context.require_pages()
        found = []
        for whole in (self._wholes[number] for number in self._likely(entry)):
            # Where an entry gives both its pages and its items, it says itself how far the list goes.
            begun = [part for part in whole.parts if entry.pages[0] <= (part.page or 0) <= entry.pages[-1]]
            begun[1:] = takewhile(lambda part: not self._begins_an_entry(part), begun[1:])
            is_bounded = begun and (entry.last_item or entry.items) and entry.most_items is None
            found.append(self._candidate(begun if is_bounded else whole.parts))
        return found

    def _begins_an_entry(self, part: Node) -> bool:
        first = self._candidate([part]).own[:1]
        samples = (entry.sample for entry in self._context.peers("lists") if entry.pages[:1] == (part.page,))
        return any(item_reads(self._context, text, item) for text in samples if text for item in first)

    def _closeness(self, entry: ListEntry, whole: WholeList) -> Closeness:
        if entry.after_heading is None:
            return Closeness.UNDER
        return self._context.shared(Titles).closeness(entry.after_heading, whole.parts[0])

    def _fits(self, entry: ListEntry) -> Mapping[Node, float]:
        candidates = [] if entry.wants_none else self._on_pages(entry)
        self._of_entry[entry] = {each.whole.parts[0]: each for each in candidates}
        closeness = {each: self._closeness(entry, each.whole) for each in candidates}
        inside = [each for each in candidates if closeness[each]]
        shares = {each: self._share_of_text(entry, each) for each in (candidates if entry.has_text else ())}
        # A list that has the entry's text in another section is that list, out of its place.
        is_astray = (
            not entry.optional and max((shares.get(each, 1) for each in inside), default=0) < _RECOGNISED
        )
        fits = {}
        for each in candidates if is_astray and entry.has_text else inside:
            share = shares.get(each, 0)
            if share >= (_RECOGNISED if closeness[each] else 1) or not entry.has_text:
                tier = closeness[each] * (entry.after_heading is not None) + 4 * (not each.is_sublist)
                fits[each.whole.parts[0]] = round(_ALL_OF_THE_TEXT * share, 3) + tier / 1e4
        if not fits and entry.has_text and not entry.optional and len(inside) == 1:
            return {inside[0].whole.parts[0]: 0} if not self._is_painted(entry) else {}
        return fits

    def _is_painted(self, entry: ListEntry) -> bool:
        return whereabouts(self._context.view, entry.sample or "", entry.pages).is_whole

    def _share_of_text(self, entry: ListEntry, candidate: _Candidate) -> float:
        ends = (entry.first_item, candidate.own[:1]), (entry.last_item, candidate.own[-1:])
        shares = [candidate.share_of(text, end, self._context) for text, end in ends if text is not None]
        if (items := entry.items) is not None and items.words:
            is_all = not (items.gaps or items.has_patterns)
            # Labels may be left out of a spec, and a list may be cut up, so a part of either counts for much.
            share = likeness(items.words, candidate.words, is_all=is_all)
            part = max(likeness(*pair, is_all=False) for pair in permutations((items.words, candidate.words)))
            shares.append((share + part) / 2 if is_all else share)
        return fsum(shares) / len(shares)
