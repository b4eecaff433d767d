"""Details of stretches of text: how they are set off, and what is read in their place."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tagcorpus.engine.analysis.details.detail import Detail, as_block, words_before
from tagcorpus.engine.analysis.elements import all_elements
from tagcorpus.engine.analysis.exact import solid_text
from tagcorpus.engine.analysis.lookup import without_leaders
from tagcorpus.engine.analysis.surroundings import surroundings_of
from tagcorpus.engine.model import Content, Element, Piece, View
from tagcorpus.engine.model.reading import Form, keeps_words, read, replacements
from tagcorpus.engine.model.runs import Expanded
from tagcorpus.engine.model.spacing import join_painted
from tagcorpus.engine.text import collapse, legible, squash

SET_OFF_ROLES = frozenset(["Em", "Strong", "Code", "Quote", "BibEntry", "RT", "RP", "WT"])
_PARTS = frozenset(["TR", "TH", "TD", "LI", "TOCI"])
"""An inline role around one of these breaks its table or list, and sets no text off."""
_INHERITED = {"TextDecorationType": ("decoration", "None"), "TextPosition": ("position", "Normal")}
"""Each attribute, with its kind of detail and the value that says nothing."""

_Mark = tuple[str, str]
"""A kind and a value."""


def text_details(view: View) -> Iterator[Detail]:
    yield from _set_off(view)
    settings = surroundings_of(view)
    for block in view.blocks:
        if not settings[block.node.order].repeated and any(
            piece.spoken is not piece.content.painted for piece in block.pieces
        ):
            yield from _read_otherwise(list(block.pieces))
    for link in view.with_role("Link"):
        if not link.annotations and link.quote:
            yield Detail("false_link", "Link", link.quote, link.page, at=link)
    for piece in view.pieces:
        if not piece.hidden and (runs := piece.content.unseen_runs):
            text, page = collapse(join_painted(runs)), piece.content.page
            yield Detail("unseen", "out of sight", text, page, at=as_block([piece]))


def _sets_off(element: Element) -> bool:
    return element.role in SET_OFF_ROLES or not _INHERITED.keys().isdisjoint(element.attributes)


def _marks_by_content(view: View) -> dict[Content, frozenset[_Mark]]:
    found: dict[Content, frozenset[_Mark]] = {}
    pending: list[tuple[Element, frozenset[_Mark]]] = [(view.root.element, frozenset())]
    while pending:
        element, marks = pending.pop()
        if marks and element.role in _PARTS:
            marks = frozenset(each for each in marks if each[0] != "inline")
        if _sets_off(element):
            if element.role in SET_OFF_ROLES - view.wrappers:
                marks |= {("inline", element.role)}
            for attribute, (kind, plain) in _INHERITED.items():
                if value := element.attributes.get(attribute):
                    # A line through text stays, whatever other lines are drawn inside it.
                    kept = {
                        each for each in marks if each[0] != kind or (kind == "decoration" and value != plain)
                    }
                    marks = frozenset(kept if value == plain else kept | {(kind, str(value))})
        for kid in element.kids:
            if isinstance(kid, Element):
                pending.append((kid, marks))
            elif marks and isinstance(kid, Content):
                found[kid] = marks
    return found


def _set_off(view: View) -> Iterator[Detail]:
    if not any(map(_sets_off, view.derived(all_elements))):
        return
    marks, settings = _marks_by_content(view), surroundings_of(view)
    spoken = [piece for piece in view.pieces if not piece.hidden and piece.content.painted.strip()]
    places: dict[_Mark, list[int]] = defaultdict(list)
    for place, piece in enumerate(spoken):
        setting = settings[piece.node.order]
        for mark in sorted(marks.get(piece.content, ())) if not setting.repeated else ():
            # A block's own role is announced with it, and so is a link, whose underline only shows that it is one.
            is_blocks_role = setting.owner is not None and mark == ("inline", setting.owner.role)
            if not is_blocks_role and not (mark[1] == "Underline" and piece.node.nearest("Link")):
                places[mark].append(place)
    for (kind, value), numbers in places.items():
        for (_, page, _), stretch in groupby(
            enumerate(numbers),
            lambda each: (each[1] - each[0], spoken[each[1]].content.page, spoken[each[1]].block),
        ):
            indexes = [spoken[place].index for _, place in stretch]
            pieces = view.pieces[indexes[0] : indexes[-1] + 1]
            text, after = read(pieces, Form.PAINTED), words_before(view, indexes[0])
            yield Detail(kind, value, text, page or None, at=as_block(pieces), after=after)


def _read_otherwise(pieces: list[Piece]) -> Iterator[Detail]:
    """Replacements that leave the words of the block as they are painted. Any other changes its text."""
    if not keeps_words(pieces):
        return
    for covered in _replaced_together(pieces):
        for painted, actual in replacements(covered):
            if _says_the_same(painted, actual):
                continue
            kind = "expansion" if isinstance(actual, Expanded) else "read_as"
            page = next((piece.content.page for piece in covered if piece.content.page), None)
            yield Detail(
                kind,
                legible(actual),
                legible(painted),
                page,
                at=as_block(covered),
                may_be_new=kind == "read_as" and _is_illegible(painted),
            )


def _replaced_together(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Each piece that has a replacement, with those after it that the same one covers."""
    covered: list[Piece] = []
    for piece in (each for each in pieces if not each.hidden):
        runs = piece.content.runs
        goes_on = piece.replacement == "" or (piece.replacement is None and runs and runs[0].actual == "")
        if covered and not goes_on:
            yield covered
            covered = []
        if piece.spoken is not piece.content.painted:
            covered.append(piece)
    if covered:
        yield covered


def _says_the_same(painted: str, actual: str) -> bool:
    """Ligatures, hyphens and spaces are spelled in many ways, and a leader or an ornament may be silenced."""
    before, after = (
        solid_text(without_leaders(legible(text))).replace("-", "") for text in (painted, actual)
    )
    if squash(before) or not before or not after.strip("."):
        return squash(before) == squash(after)
    return before == after


def _is_illegible(painted: str) -> bool:
    """Whether its glyphs map to no character, a private one, or part of a cluster."""
    return any(each == "\ufffd" or unicodedata.category(each) in ("Co", "Mn", "Mc") for each in painted)
