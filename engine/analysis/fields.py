"""The widgets of form fields, and where each is read."""

from bisect import bisect_left

from tagcorpus.engine.model import Annotation, Node, Passage, Piece, View
from tagcorpus.engine.records import record
from tagcorpus.engine.text import legible, squash

CONTEXT = 200
"""How many letters and digits are kept on each side of a field."""


@record
class Field:
    widget: Annotation
    owner: Node | None
    """The element that holds the widget, if any."""
    form: Node | None

    @property
    def name(self) -> str | None:
        """What a screen reader calls it."""
        return legible(self.widget.accessible_name or "") or (self.form.alt if self.form else None)

    def beside(self, step: int) -> Passage:
        """The text that is read right before (-1) or right after (1) its Form."""
        if self.form is None:
            return Passage([])
        view, stretch = self.form.view, self.form.pieces
        places, lengths = view.derived(_worded_pieces)
        first = last = (
            bisect_left(places, stretch.stop) if step > 0 else bisect_left(places, stretch.start) - 1
        )
        if not 0 <= first < len(places):
            return Passage([])
        length = lengths[first]
        while length < CONTEXT and 0 <= last + step < len(places):
            last += step
            length += lengths[last]
        start, stop = sorted((places[first], places[last]))
        return Passage([piece for piece in view.pieces[start : stop + 1] if _is_text(piece)])


def _is_text(piece: Piece) -> bool:
    """What a field shows is its value, not a label."""
    return not piece.hidden and piece.node.role != "Form"


def _worded_pieces(view: View) -> tuple[list[int], list[int]]:
    """The index of each piece that has letters or digits, and how many."""
    lengths = {
        piece.index: n for piece in view.pieces if _is_text(piece) and (n := len(squash(piece.spoken)))
    }
    return list(lengths), list(lengths.values())


def fields_of(view: View) -> list[Field]:
    """In the order of the pages and their annotations, which tagging does not change."""
    return view.derived(_find_fields)


def _find_fields(view: View) -> list[Field]:
    owners = view.annotation_owners
    annotations = [each for page in view.document.pages for each in page.annotations] or list(owners)
    widgets = [each for each in annotations if each.subtype == "Widget" and not each.hidden]
    return [Field(each, owner := owners.get(each), owner and owner.nearest("Form")) for each in widgets]
