"""Holding an output against the answer key, glyph by glyph. A graphic counts as a glyph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from hashlib import blake2b
from itertools import accumulate, product
from typing import NamedTuple

from tagcorpus.corpus_tools.reports.departures import LACKS, REDRAWN
from tagcorpus.engine.model import Content, Marking, Node, Piece, Run, View, roles

_Spot = tuple[str, int, int]
"""A glyph's text or a graphic's kind, and where it stands on its page."""
_Traits = Mapping[str, str]
"""Values by aspect."""
_Departure = tuple[str, str]

_HAS = "+"
_READ = {"read": _HAS}
_BLOCK = "read.block"
_LOOKS = frozenset(["BBox", "Placement", "WritingMode"])
_OF_IDS = frozenset(["Headers", "ContinuedFrom"])
_PARENTS = {"TR": "Table", "TH": "TR", "TD": "TR", "LI": "L"}
_HOLDING_ONLY_PARTS = frozenset(["Table", "TR", "L", "LI", "TOC"])


def departures_of(output: View, key: View) -> dict[str, dict[str, str]]:
    """The `pages` of `Departures`."""
    # With the document's own text as the salt, a digest cannot be matched to a guess.
    salt = blake2b("".join(piece.content.painted for piece in key.pieces).encode(errors="replace")).digest()
    comparison = _Comparison(_Tagging(key, salt), _Tagging(output, salt))
    numbers = sorted({page.number for view in (key, output) for page in view.document.pages})
    return {str(number): found for number in numbers if (found := comparison.of_page(number))}


class _Standing(NamedTuple):
    """What some content is in."""

    traits: _Traits
    holders: Mapping[str, object]
    """By aspect, the nearest element of each family, and the block."""


_NOWHERE = _Standing({}, {})


class _Reading(NamedTuple):
    """How a glyph is read, the first time that it is."""

    standing: _Standing
    piece: Piece
    number: int
    """In the reading order of its page."""
    after_blank: bool

    @property
    def place(self) -> tuple[int, int]:
        return self.piece.index, self.number


def _family(role: str) -> str:
    if roles.is_heading(role):
        return "heading"
    return "cell" if role in roles.CELLS else role if roles.is_standard(role) else "other"


def _is_neutral(node: Node) -> bool:
    """A paragraph is only a block, and a group of rows says nothing."""
    return node.role == "P" or node.role in roles.ROW_GROUPS


def _glyphs(content: Content) -> Iterator[tuple[Run | None, list[_Spot | None]]]:
    """Those of each run, with None for a blank, and then the graphics."""
    for run in content.runs:
        yield (
            run,
            [(text, round(box[0]), round(box[1])) if text.strip() else None for text, box, _ in run.glyphs()],
        )
    if content.graphics:
        yield (
            None,
            [(each.kind, round(box[0]), round(box[1])) for each in content.graphics if (box := each.visible)],
        )


def _has_glyphs(piece: Piece) -> bool:
    content = piece.content
    return bool(content.painted.strip()) or any(_counts(each.kind, piece) for each in content.graphics)


def _counts(kind_of_graphic: str, piece: Piece) -> bool:
    """Outside a figure a drawing is a rule or an underline, which may go with any element."""
    return piece.hidden or kind_of_graphic == "image"


class _Tagging:
    def __init__(self, view: View, salt: bytes) -> None:
        self.view, self._salt = view, salt
        self._standings = [_Standing(_READ, {})]
        self._by_id = {node.element.id: node for node in view.nodes if node.element.id}
        self.empty: dict[int, Counter[str]] = defaultdict(Counter)
        """By page, the kinds of element and piece that have no glyph to be told by."""
        for node in view.nodes[1:]:
            self._standings.append(self._of_node(node))
        self._count_empty()

    def _count_empty(self) -> None:
        view = self.view
        inked = [0, *accumulate(map(_has_glyphs, view.pieces))]
        on_pages = (piece.content.page for piece in view.pieces)
        pages = [*accumulate(on_pages, lambda last, page: page or last, initial=1)]
        columns = {cell: index for row in view.with_role("TR") for index, cell in enumerate(row.children)}
        for node in view.nodes[1:]:
            if inked[node.pieces.start] == inked[node.pieces.stop] and not _is_neutral(node):
                family, traits = _family(node.role), self._standings[node.order].traits
                own = sorted(each for each in traits.items() if each[0].startswith(f"read.{family}."))
                self.empty[pages[node.pieces.stop]][f"{family}.{self.digest((own, columns.get(node)))}"] += 1
        for index, piece in enumerate(view.pieces):
            if inked[index] == inked[index + 1]:
                if view.claims[piece.content] is not piece:
                    self.empty[pages[index + 1]]["again"] += 1
                elif piece.spoken.strip():
                    self.empty[pages[index + 1]][f"said.{self.digest((piece.spoken, piece.lang))}"] += 1

    def painted(self, page: int, marking: Marking | None = None) -> dict[_Spot, None]:
        """In the order of painting."""
        contents = (each for one in self.view.document.pages[page - 1 : page] for each in one.contents)
        chosen = (each for each in contents if marking is None or self.view.marking(each) is marking)
        return dict.fromkeys(spot for each in chosen for _, spots in _glyphs(each) for spot in spots if spot)

    def readings(self, page: int) -> tuple[dict[_Spot, _Reading], dict[_Spot, str]]:
        """In reading order, and a digest of the further readings of those that have any."""
        found: dict[_Spot, _Reading] = {}
        again: dict[_Spot, str] = {}
        after_blank = False
        for piece in self.view.pieces_on(page):
            for run, spots in _glyphs(piece.content):
                standing = self._of_run(piece, run)
                for spot in spots if run else (each for each in spots if each and _counts(each[0], piece)):
                    if spot in found:
                        again[spot] = self.digest((again.get(spot), sorted(standing.traits.items())))
                    elif spot:
                        found[spot] = _Reading(standing, piece, len(found), after_blank)
                    after_blank = spot is None
        return found, again

    def _of_node(self, node: Node) -> _Standing:
        outer, element = self._standings[node.parent.order if node.parent else 0], node.element
        if _is_neutral(node):
            return outer
        aspect = f"read.{_family(node.role)}"
        traits = {name: value for name, value in outer.traits.items() if not name.startswith(f"{aspect}.")}
        said = {
            name: name in _OF_IDS or value for name, value in element.attributes.items() if name not in _LOOKS
        }
        # Every tagger has ids of its own, so a header goes by its text.
        ids = said.pop("Headers", None) and element.attributes["Headers"]
        for header in filter(None, map(self._by_id.get, ids if isinstance(ids, tuple) else ())):
            said[f"Headers{self.digest(header.squashed_forms[0])}"] = True
        said |= {
            "stray": node.parent and _PARENTS.get(node.role, node.parent.role) != node.parent.role,
            "role": node.role if node.role != _family(node.role) else None,
            "within": outer.traits.get(f"{aspect}.within", aspect in outer.traits),
            "Alt": node.raw_alt,
            "ActualText": element.actual_text,
            "MathML": element.mathml_file or element.mathml,
            "hides": sorted({each.role for each in node.swallowed}),
        }
        traits |= {f"{aspect}.{name}": self.digest(value) for name, value in said.items() if value}
        return _Standing({**traits, aspect: _HAS}, {**outer.holders, aspect: node})

    def _of_run(self, piece: Piece, run: Run | None) -> _Standing:
        by, (traits, holders) = piece.replaced_by, self._standings[piece.node.order]
        instead = (by.actual_text, by.alt, by.expansion) if by else run and run.actual
        said = {
            "read.lang": piece.lang_of(run) if run else piece.lang,
            "read.as": None if piece.hidden else instead,
            "read.loose": piece.node.role if piece.node.role in _HOLDING_ONLY_PARTS else None,
        }
        digests = {name: self.digest(value) for name, value in said.items() if value is not None}
        return _Standing({**traits, **digests}, {**holders, _BLOCK: piece.block})

    def digest(self, value: object) -> str:
        return blake2b(ascii(value).encode(), digest_size=4, key=self._salt).hexdigest()


class _Comparison:
    """Goes through the key's glyphs in its reading order, and numbers them so on each page."""

    def __init__(self, key: _Tagging, output: _Tagging) -> None:
        self._key, self._output = key, output
        self._last: tuple[_Reading, _Reading | None] | None = None
        """The glyph before, in the key and in the output."""
        self._last_read: tuple[_Reading, _Reading] | None = None
        """The same for the last glyph that both read."""
        self._partners: dict[object, object] = {}
        """For each holder on either side, that of its last glyph on the other, or None if it had none."""
        self._stretches: dict[str, list[int]] = {}

    def of_page(self, page: int) -> dict[str, str]:
        self._stretches = {}
        (ours, our_repeats), (theirs, their_repeats) = self._key.readings(page), self._output.readings(page)
        painted = {} if theirs.keys() <= ours.keys() else self._key.painted(page)
        if nudged := _nudged(theirs.keys(), painted.keys()) if painted else {}:
            theirs = {nudged.get(spot, spot): each for spot, each in theirs.items()}
            their_repeats = {nudged.get(spot, spot): each for spot, each in their_repeats.items()}
        held: list[_Departure] = []
        for spot, reading in ours.items():
            last, found = self._last, theirs.get(spot)
            is_swallowed = found is not None and found.piece.hidden and not reading.piece.hidden
            self._last = reading, (found := None if is_swallowed else found)
            if found is None:
                self._note([("read", LACKS)] + [("read.hidden", _HAS)] * is_swallowed, reading.number)
                for holder in reading.standing.holders.values():
                    self._partners.setdefault(holder, None)
                continue
            if not (
                last
                and last[1]
                and last[0].standing is reading.standing
                and last[1].standing is found.standing
            ):
                held = list(_differences(reading.standing.traits, found.standing.traits))
                self._note(self._joints(reading.standing, found.standing), reading.number)
            self._note(held, reading.number)
            if last:
                self._note(_of_order(self._last_read, reading, found, after_gap=not last[1]), reading.number)
            self._last_read = reading, found
            if our_repeats.get(spot) != their_repeats.get(spot):
                self._note([("read.again", their_repeats.get(spot, "never"))], reading.number)
        extra = {spot: each.standing for spot, each in theirs.items() if spot not in ours}
        self._note_the_rest(page, ours.keys(), extra, their_repeats, painted)
        for kind in sorted({*self._key.empty[page], *self._output.empty[page]}):
            if surplus := self._output.empty[page][kind] - self._key.empty[page][kind]:
                self._stretches[f"empty.{kind}={'more' if surplus > 0 else 'fewer'}"] = [0, abs(surplus)]
        return {name: " ".join(map(str, ends)) for name, ends in self._stretches.items()}

    def _note_the_rest(
        self,
        page: int,
        ours: Set[_Spot],
        extra: Mapping[_Spot, _Standing],
        repeats: Mapping[_Spot, str],
        painted: Mapping[_Spot, None],
    ) -> None:
        """What the key does not read is numbered after what it does, in the order in which it paints."""
        if unmarked := self._output.painted(page, Marking.UNMARKED).keys() - ours:
            unmarked -= self._key.painted(page, Marking.UNMARKED).keys()
        if not (extra or unmarked):
            return
        painted = painted or self._key.painted(page)
        for number, spot in enumerate({**painted, **extra}, len(ours)):
            if standing := extra.get(spot):
                self._note([*_differences({}, standing.traits), *self._joints(_NOWHERE, standing)], number)
                self._note([("read.again", repeats[spot])] if spot in repeats else (), number)
            elif spot in unmarked:
                self._note([("unmarked", _HAS)], number)
        if foreign := [spot for spot in extra if spot not in painted]:
            self._note([(REDRAWN, self._key.digest(foreign))], 0)

    def _note(self, departures: Iterable[_Departure], number: int) -> None:
        for aspect, value in departures:
            ends = self._stretches.setdefault(f"{aspect}={value}", [])
            if ends and ends[-1] == number:
                ends[-1] += 1
            else:
                ends += number, number + 1

    def _joints(self, ours: _Standing, theirs: _Standing) -> Iterator[_Departure]:
        """Where an element or a block is cut, merged with another, or begins although the key has none."""
        partners = self._partners
        for aspect in {**ours.holders, **theirs.holders}:
            own, found = ours.holders.get(aspect), theirs.holders.get(aspect)
            if found is None:
                partners.setdefault(own, None)
            elif own is None:
                if found not in partners:
                    yield f"{aspect}.begins", _HAS
                elif partners[found] is not None:
                    yield f"{aspect}.merged", _HAS
                partners.setdefault(found, None)
            else:
                if (last := partners.get(own, found)) is not found:
                    yield f"{aspect}.cut", LACKS if last is None else _HAS
                if partners.get(found) not in (None, own):
                    yield f"{aspect}.merged", _HAS
                partners[own], partners[found] = found, own


def _nudged(spots: Set[_Spot], painted: Set[_Spot]) -> dict[_Spot, _Spot]:
    """The key's spot for each glyph that a rewritten stream rounds to the next point."""
    free, found = {*painted} - spots, {}
    for text, x, y in sorted(spots - painted):
        if near := next(
            filter(free.__contains__, product([text], (x, x - 1, x + 1), (y, y - 1, y + 1))), None
        ):
            found[text, x, y] = near
            free.remove(near)
    return found


def _of_order(
    last: tuple[_Reading, _Reading] | None, ours: _Reading, theirs: _Reading, *, after_gap: bool
) -> Iterator[_Departure]:
    """How a glyph follows the one that the key reads before it or, after a gap, the last that both read."""
    # The key itself may go back to an earlier page.
    if last and (last[0].place > ours.place) != (last[1].place > theirs.place):
        yield "read.gap.reversed" if after_gap else "read.after.reversed", _HAS
    if after_gap or last is None:
        yield "read.after", LACKS
        return
    if theirs.number != (last[1].number + 1 if ours.number else 0):
        yield "read.after.next", LACKS
    elif ours.after_blank != theirs.after_blank:
        yield "read.after.next.blank", "lost" if ours.after_blank else "added"


def _differences(ours: _Traits, theirs: _Traits) -> Iterator[_Departure]:
    """An element that only the output has is one departure, so that no change to it can pass for a fix."""
    for aspect in sorted({*ours, *theirs}) if ours != theirs else ():
        own, found, whole = ours.get(aspect), theirs.get(aspect), aspect.rpartition(".")[0]
        if own == found or (whole not in ("", "read") and not (whole in ours and whole in theirs)):
            continue
        if found == _HAS and whole:
            yield (
                aspect,
                "".join(
                    value for name, value in sorted(theirs.items()) if f"{name}.".startswith(f"{aspect}.")
                ),
            )
        else:
            yield aspect, found or (LACKS if own == _HAS else "none")
