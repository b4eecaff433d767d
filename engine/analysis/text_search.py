"""Finding text in a document, and saying what stands where something else was expected."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from tagcorpus.engine.analysis.surroundings import figure_around
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.geometry import Box, area, centre, contains, grown, intersection, union
from tagcorpus.engine.model import Content, Marking, Node, Piece, View
from tagcorpus.engine.model.reading import keeps_words
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.text import collapse, quoted, squash, with_article

Part = TypeVar("Part")

_SHARED_SHOWN = 15
_LONGEST_LABEL = 3
_MOST_WORDS = 20
_TELLING = 8
"""How many letters and digits make a beginning worth pointing at."""


class SearchableText(Generic[Part]):
    """The text of some pieces or contents, in which a search leads back to them."""

    def __init__(self, parts: Sequence[Part], texts: Iterable[str]) -> None:
        given = list(texts)
        squashed = [squash(text) for text in given]
        self._parts, self._ends = parts, list(accumulate(map(len, squashed)))
        self.text = "".join(squashed)
        self._phrase = Phrase(" ".join(given), self.text)

    def occurrences(self, phrase: Phrase) -> Iterator[tuple[Sequence[Part], int]]:
        """For each, the parts that it lies in, and its offset in the first."""
        for start in phrase.places_in(self._phrase) if phrase.squashed else ():
            first, last = (bisect_right(self._ends, at) for at in (start, start + len(phrase.squashed) - 1))
            yield self._parts[first : last + 1], start - (self._ends[first - 1] if first else 0)


class TreeText:
    """The text that is read, by page; page None is the whole document."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._forms: dict[int | None, list[SearchableText[Piece]]] = {}

    def forms(self, page: int | None) -> list[SearchableText[Piece]]:
        """As it is spoken, and as it is painted where that differs but keeps the words."""
        if page not in self._forms:
            pieces = self._view.pieces if page is None else self._view.pieces_on(page)
            shown = [piece for piece in pieces if not piece.hidden]
            self._forms[page] = [SearchableText(shown, (piece.spoken for piece in shown))]
            replaced = {piece.block for piece in shown if piece.spoken is not piece.content.painted}
            faithful = {block for block in replaced if keeps_words(block.pieces)}
            if faithful:
                painted = (
                    piece.content.painted if piece.block in faithful else piece.spoken for piece in shown
                )
                self._forms[page].append(SearchableText(shown, painted))
        return self._forms[page]

    def occurrences(self, text: Phrase, page: int | None) -> Iterator[tuple[Sequence[Piece], int]]:
        return (found for form in self.forms(page) for found in form.occurrences(text))

    def place(self, text: Phrase | str, page: int | None) -> tuple[Piece, int] | None:
        """The piece where the first occurrence starts, and the offset in that piece."""
        found = self.occurrences(Phrase(text) if isinstance(text, str) else text, page)
        return next(((pieces[0], offset) for pieces, offset in found), None)


class UnreadText:
    """The painted text that is not read, by page; page None is the whole document."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._texts: dict[int | None, list[SearchableText[Content]]] = {}

    def texts(self, page: int | None) -> list[SearchableText[Content]]:
        """One for each cause, so that the text of one artifact is not interrupted by a figure's."""
        if page not in self._texts:
            view, by_cause = self._view, defaultdict(list)
            pages = view.document.pages if page is None else view.document.pages[page - 1 : page]
            for content in (content for each in pages for content in each.contents if content.runs):
                piece = view.claims.get(content)
                if piece is None or figure_around(piece) or piece.spoken is not content.painted:
                    by_cause[_unread_state(view, content)].append(content)
            self._texts[page] = [
                SearchableText(contents, (each.painted for each in contents))
                for contents in by_cause.values()
            ]
        return self._texts[page]

    def occurrences(self, text: Phrase, page: int | None) -> Iterator[Sequence[Content]]:
        return (contents for each in self.texts(page) for contents, _ in each.occurrences(text))


class Sighting(NamedTuple):
    """What became of something that was looked for."""

    clause: str
    """Such as `"Bicycle" is in an LI on p2`."""
    piece: Piece | None = None
    """Where it begins in the tree, if it is in the tree."""
    page: int | None = None
    box: Box | None = None
    """Where it is painted."""
    is_whole: bool = True
    """Whether all of it was found."""


def anchor_of(text: str, name: str) -> Phrase:
    """A string of the spec in the form that is looked for."""
    phrase = Phrase(text)
    if not phrase.squashed:
        raise CannotEvaluate(f"{name} {quoted(text)} has no letter or digit to look for")
    return phrase


def opening(text: str, length: int) -> str:
    """Its first words, within a length."""
    text = collapse(text)
    return text if len(text) <= length else text[: length + 1].rpartition(" ")[0] or text[:length]


def quoted_apart(found: str, expected: str) -> tuple[str, str]:
    """Both quoted, from near where they differ if their beginnings would look the same."""
    if quoted(found) != quoted(expected):
        return quoted(found), quoted(expected)
    found, expected = collapse(found), collapse(expected)
    differences = (n for n, (a, b) in enumerate(zip(found, expected, strict=False)) if a != b)
    start = max(next(differences, min(len(found), len(expected))) - _SHARED_SHOWN, 0)
    start = found.rfind(" ", start - _SHARED_SHOWN, start) + 1 or start
    return quoted("…" + found[start:]), quoted("…" + expected[start:])


def on_page(page: int | None) -> str:
    return f" on p{page}" if page else ""


def home_of(piece: Piece) -> str:
    """Such as `in an LI`."""
    if piece.hidden:
        return f"hidden in {with_article(piece.node.role)}"
    return f"in {with_article(piece.block.role)}" if piece.block.node.parent else "in no block"


def _state(view: View, content: Content) -> str:
    if piece := view.claims.get(content):
        return home_of(piece)
    return "an artifact" if view.marking(content) is Marking.ARTIFACT else "not tagged"


def _unread_state(view: View, content: Content) -> str:
    piece = view.claims.get(content)
    if piece is None:
        return _state(view, content)
    figure = figure_around(piece)
    return f"hidden in {with_article(figure.role)}" if figure else "replaced by ActualText or Alt"


def painted_at(contents: Sequence[Content]) -> tuple[int | None, Box | None]:
    """The page on which some contents begin, and their box on it."""
    page = contents[0].page
    return page or None, union(content.box for content in contents if content.page == page)


def whereabouts(view: View, text: str, pages: Sequence[int] = ()) -> Sighting:
    """Where a text is: in the tree or outside it, on the first of these pages that has it."""
    phrase, shown = Phrase(text), quoted(text, 40)
    wanted: Sequence[int | None] = pages if pages and view.paged else [None]
    for page in wanted:
        for pieces, _ in view.derived(TreeText).occurrences(phrase, page):
            first = pieces[0]
            clause = f"{shown} is {home_of(first)}{on_page(first.content.page)}"
            return Sighting(clause, first, *painted_at([piece.content for piece in pieces]))
        for contents in view.derived(UnreadText).occurrences(phrase, page):
            clause = f"{shown} is {_unread_state(view, contents[0])}{on_page(contents[0].page)}"
            return Sighting(clause, view.claims.get(contents[0]), *painted_at(contents))
    only = wanted[0] if len(wanted) == 1 else None
    absent = f"{shown} is not found{on_page(only)}"
    for page in wanted:
        if begun := _longest_beginning(view, text, page):
            words, piece = begun
            clause = f"{absent} in one piece: it breaks off after {quoted(words, 40)}, {home_of(piece)}"
            return Sighting(clause, piece, *painted_at([piece.content]), is_whole=False)
    return Sighting(absent, None, only, is_whole=False)


def _longest_beginning(view: View, text: str, page: int | None) -> tuple[str, Piece] | None:
    """The most of its first words that the tree has in a row, and where."""
    words, longest = text.lstrip("…").split(), None
    for count in range(1, min(len(words), _MOST_WORDS)):
        if len(squash(beginning := " ".join(words[:count]))) >= _TELLING:
            found = view.derived(TreeText).place(beginning, page)
            if found is None:
                break
            longest = beginning if len(beginning) < 40 else "…" + beginning[-38:].lstrip(), found[0]
    return longest


def standing_in(view: View, page: int, box: Box) -> Sighting:
    """What most of the content in a box is tagged as. Content that only reaches into it counts if no other does."""
    if page > len(view.document.pages):
        return Sighting(f"the document has only {len(view.document.pages)} pages")
    wider = grown(box, 2)
    touching = [
        (content, content.box)
        for content in view.document.pages[page - 1].contents
        if content.box and intersection(wider, content.box)
    ]
    inside = [each for each, own in touching if contains(wider, own[:2]) and contains(wider, own[2:])]
    reaching = (
        each
        for each, own in touching
        if any(area(intersection(wider, run.box)) for run in each.runs if run.text.strip())
        or (contains(wider, centre(own)) and not each.runs)
    )
    states: Counter[str] = Counter()
    examples: dict[str, Content] = {}
    for content in inside or list(reaching) or [each for each, _ in touching if each.graphics]:
        state = _state(view, content)
        states[state] += 1 + len(content.painted)
        examples.setdefault(state, content)
    if not states:
        return Sighting("nothing is painted there", None, page, box)
    state = states.most_common(1)[0][0]
    return Sighting(f"what is painted there is {state}", view.claims.get(examples[state]), page, box)


def stray_text(parts: Sequence[Node]) -> Content | None:
    """Text that is painted within the area of some elements and is in none of them, be it more than a label."""
    view = parts[0].view
    for box, page in ((part.box_on(page), page) for part in parts for page in part.pages):
        for content in view.document.pages[page - 1].contents:
            if box and content.box and content.runs and contains(box, centre(content.box)):
                piece = view.claims.get(content)
                is_inside = piece is not None and any(part.holds(piece.node) for part in parts)
                if not is_inside and len(squash(content.painted)) > _LONGEST_LABEL:
                    return content
    return None
