"""Notes, and the places that they are tied to."""

from collections import defaultdict
from typing import NamedTuple

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.links import links_of
from tagcorpus.engine.analysis.lookup import unit_index, units_in
from tagcorpus.engine.analysis.surroundings import surroundings_of
from tagcorpus.engine.analysis.units import Unit, role_class, units_of
from tagcorpus.engine.model import Element, Node, Piece, View
from tagcorpus.engine.model.roles import NOTES
from tagcorpus.engine.records import record
from tagcorpus.engine.regexes import lazy_regex

RAISED_SIZE = 0.85
"""A citing mark that is in no element of its own is set this much smaller than the text, or more."""

_MARK = lazy_regex(r"[\[(]?(\d+|[*∗†‡§¶]+|[a-z](?=[ .)]))")


class Citation(NamedTuple):
    unit: Unit
    piece: Piece | None
    """The last piece of the citing mark; None where the block is only read right before the note."""


@record
class Note:
    node: Node
    text: str
    label: str | None
    citations: list[Citation]
    """By Ref, by a link, by holding it, or by being read right before it: the surest first."""


def notes_of(view: View) -> list[Note]:
    return view.derived(_find_notes)


def _find_notes(view: View) -> list[Note]:
    nodes = sorted((node for role in NOTES for node in view.with_role(role)), key=lambda node: node.order)
    if not nodes:
        return []
    ties = _Ties(view)
    notes = []
    for node in nodes:
        if text := " ".join(unit.text for unit in units_in(node) if unit.is_text):
            first = next((piece for piece in node.pieces if piece.spoken.strip()), None)
            label = first and first.node.nearest("Lbl", "LI", *NOTES)
            label_text = label.quote if label and label.role == "Lbl" else None
            notes.append(Note(node, text, label_text or None, ties.of(node, _mark(label_text or text))))
    return notes


def _mark(text: str) -> str:
    found = _MARK.match(exact_text(text[:1]) + text[1:] + " ")
    return found[1] if found else ""


class _Ties:
    def __init__(self, view: View) -> None:
        self.view, self.units = view, units_of(view)
        self.by_uid = {element.uid: element for element in view.root.element.elements()}
        self.pointing: dict[int, list[Element]] = defaultdict(list)
        for element in self.by_uid.values():
            for uid in element.refs:
                self.pointing[uid].append(element)
        self.by_mark: dict[tuple[str | None, str], list[Element]] = defaultdict(list)
        holders = {node.nearest("Link") for role in NOTES for node in view.with_role(role)}
        for link in links_of(view):
            mark = _mark(link.text)
            # A link to the section "1. Fares" does not cite note 1 on that page.
            if link.node in holders or not any(map(str.isalpha, link.text.replace(mark, "", 1))):
                self.by_mark[link.target, mark].append(link.node.element)
            for annotation in link.node.annotations:
                if annotation.target_element is not None:
                    self.pointing[annotation.target_element].append(link.node.element)
        self.body_before: list[int] = []
        """For each block, the last one up to it that is no part of a note."""
        inside = {unit for role in NOTES for node in view.with_role(role) for unit in units_in(node)}
        for index, unit in enumerate(self.units):
            is_note = unit in inside or role_class(unit.role) == "Note"
            self.body_before.append(index if not is_note else self.body_before[-1] if index else -1)

    def of(self, note: Node, mark: str) -> list[Citation]:
        inner = list(note.element.elements())
        citing = [each for element in inner for each in self.pointing.get(element.uid, ())]
        citing += [self.by_uid[uid] for uid in note.element.refs if uid in self.by_uid]
        citing += self.by_mark.get((f"#page={note.page}", mark), []) if mark else []
        pieces = (self._last_piece(element) for element in citing)
        citations = [
            Citation(self.units[index], piece)
            for piece in pieces
            if piece and not note.holds(piece.node) and (index := unit_index(self.view, piece.index)) >= 0
        ]
        return citations + self._read_before(note, mark)

    def _last_piece(self, element: Element) -> Piece | None:
        claimed = (self.view.claims.get(content) for content in reversed(list(element.contents())))
        return next((piece for piece in claimed if piece and piece.spoken.strip()), None)

    def _read_before(self, note: Node, mark: str) -> list[Citation]:
        index = unit_index(self.view, note.pieces.start - 1)
        if index < 0 or self.body_before[index] < 0:
            return []
        unit = self.units[self.body_before[index]]
        holder = surroundings_of(self.view)[note.parent.order].owner if note.parent else None
        holds = holder is not None and holder.role == "P" and holder.holds(unit.pieces[0].node)
        return [Citation(unit, _marking_piece(unit, mark) or (unit.pieces[-1] if holds else None))]


def _marking_piece(unit: Unit, mark: str) -> Piece | None:
    size = max((run.style.size for piece in unit.pieces for run in piece.content.runs), default=0.0)
    for piece in reversed(unit.pieces) if mark else ():
        set_apart = piece.node.role in ("Reference", "Link", "Lbl")
        for run in piece.content.runs:
            if (set_apart or run.style.size < RAISED_SIZE * size) and _mark(run.text.strip()) == mark:
                return piece
    return None
