"""Finding text in a document, and saying what stands where something else was expected."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.geometry import Box, centre, contains, grown
from tagcorpus.engine.model import Marking, Passage, Piece, View
from tagcorpus.engine.model.reading import keeps_words
from tagcorpus.engine.text import collapse, find, quoted, squash, with_article

_SHARED_SHOWN = 15
_MOST_WORDS = 20
_TELLING = 8
"""How many letters and digits make a beginning worth pointing at."""


class PieceText:
    """Squashed text that remembers which piece each character came from."""

    def __init__(self, pieces: Sequence[Piece], texts: Iterable[str]) -> None:
        squashed = [squash(text) for text in texts]
        self.pieces = pieces
        self.text = "".join(squashed)
        self._ends = list(accumulate(map(len, squashed)))

    def place(self, needle: str) -> tuple[Piece, int] | None:
        """The piece where the first occurrence starts, and the offset in that piece."""
        start = find(needle, self.text)
        if start < 0:
            return None
        index = bisect_right(self._ends, start)
        return self.pieces[index], start - (self._ends[index - 1] if index else 0)


class TreeText:
    """The tree's text by page; page None is the whole document."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._forms: dict[int | None, list[PieceText]] = {}

    def forms(self, page: int | None) -> list[PieceText]:
        """As it is spoken, and as it is painted where that differs but keeps the words."""
        if page not in self._forms:
            pieces = self._view.pieces if page is None else self._view.pieces_on(page)
            shown = [piece for piece in pieces if not piece.hidden]
            self._forms[page] = [PieceText(shown, (piece.spoken for piece in shown))]
            replaced = {piece.block for piece in shown if piece.spoken is not piece.content.painted}
            faithful = {block for block in replaced if keeps_words(block.pieces)}
            if faithful:
                painted = (
                    piece.content.painted if piece.block in faithful else piece.spoken for piece in shown
                )
                self._forms[page].append(PieceText(shown, painted))
        return self._forms[page]

    def place(self, needle: str, page: int | None) -> tuple[Piece, int] | None:
        return next(filter(None, (form.place(needle) for form in self.forms(page))), None)


def anchor_of(text: str, name: str) -> str:
    """A string of the spec in the form that is looked for."""
    squashed = squash(text)
    if not squashed:
        raise CannotEvaluate(f"{name} {quoted(text)} has no letter or digit to look for")
    return squashed


def key_of(text: str) -> str:
    """Squashed; or its symbols, if it has nothing else."""
    return squash(text) or "".join(text.split()).replace("\ufe0f", "")


def holds_text(passage: Passage, needle: str) -> bool:
    return any(find(needle, form) >= 0 for form in passage.squashed_forms)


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


def whereabouts(view: View, text: str, pages: Sequence[int] = ()) -> tuple[str, Piece | None]:
    """A clause on where the text is, such as `"Bicycle" is in an LI on p2`, and its piece if it has one."""
    needle, shown = squash(text), quoted(text, 40)
    if not needle:
        return f"{shown} is not found", None
    wanted: list[int | None] = [*pages] if pages and view.paged else [None]
    for page in wanted:
        if found := view.derived(TreeText).place(needle, page):
            piece = found[0]
            return f"{shown} is {home_of(piece)}{on_page(piece.content.page)}", piece
    for sheet in view.document.pages:
        if wanted == [None] or sheet.number in wanted:
            painted = PieceText(
                view.pieces_on(sheet.number), (p.content.painted for p in view.pieces_on(sheet.number))
            )
            if found := painted.place(needle):
                piece = found[0]
                state = home_of(piece) if piece.hidden else "replaced by ActualText"
                return f"{shown} is {state} on p{sheet.number}", piece
            for marking, state in ((Marking.ARTIFACT, "an artifact"), (Marking.UNMARKED, "not tagged")):
                outside = (content.painted for content in sheet.contents if view.marking(content) is marking)
                if find(needle, squash("".join(outside))) >= 0:
                    return f"{shown} is {state} on p{sheet.number}", None
    absent = f"{shown} is not found{on_page(pages[0] if len(pages) == 1 and view.paged else None)}"
    for page in wanted:
        if begun := _longest_beginning(view, text, page):
            words, piece = begun
            return f"{absent} in one piece: it breaks off after {quoted(words, 40)}, {home_of(piece)}", piece
    return absent, None


def _longest_beginning(view: View, text: str, page: int | None) -> tuple[str, Piece] | None:
    """The most of its first words that the tree has in a row, and where."""
    words, longest = text.lstrip("…").split(), None
    for count in range(1, min(len(words), _MOST_WORDS)):
        needle = squash(beginning := " ".join(words[:count]))
        if len(needle) >= _TELLING:
            found = view.derived(TreeText).place(needle, page)
            if found is None:
                break
            longest = beginning if len(beginning) < 40 else "…" + beginning[-38:].lstrip(), found[0]
    return longest


def standing_in(view: View, page: int, box: Box) -> tuple[str, Piece | None]:
    """A clause on what the content in a box is tagged as, and a piece of it if it has one."""
    if page > len(view.document.pages):
        return f"the document has only {len(view.document.pages)} pages", None
    area = grown(box, 2)
    inside = [
        content
        for content in view.document.pages[page - 1].contents
        if content.box and contains(area, centre(content.box))
    ]
    fitting = [c for c in inside if c.box and contains(area, c.box[:2]) and contains(area, c.box[2:])]
    states: Counter[str] = Counter()
    examples: dict[str, Piece | None] = {}
    for content in fitting or inside:
        piece = view.claims.get(content)
        outside = "an artifact" if view.marking(content) is Marking.ARTIFACT else "not tagged"
        state = home_of(piece) if piece else outside
        states[state] += 1 + len(content.painted)
        examples.setdefault(state, piece)
    if not states:
        return "nothing is painted there", None
    state = states.most_common(1)[0][0]
    return f"what is painted there is {state}", examples[state]
