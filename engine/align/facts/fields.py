"""The widgets of form fields, and where each is read."""

from dataclasses import dataclass

from tagcorpus.engine.model import Annotation, Node, Passage, Piece, View
from tagcorpus.engine.text import squash

CONTEXT = 120
"""How many letters and digits are kept on each side of a field."""


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    widget: Annotation
    owner: Node | None
    """The element that holds the widget, if any."""
    form: Node | None

    @property
    def name(self) -> str | None:
        """What a screen reader calls it."""
        return (self.widget.accessible_name or "").strip() or (self.form.alt if self.form else None)

    def beside(self, step: int) -> Passage:
        """The text that is read right before (-1) or right after (1) its Form."""
        if self.form is None:
            return Passage([])
        pieces, stretch = self.form.view.pieces, self.form.pieces
        kept: list[Piece] = []
        length = 0
        at = stretch.stop if step > 0 else stretch.start - 1
        while 0 <= at < len(pieces) and length < CONTEXT:
            piece = pieces[at]
            # What another field shows is its value, not a label.
            if not piece.hidden and piece.node.role != "Form":
                length += len(squash(piece.spoken))
                kept += [piece] if length else []
            at += step
        return Passage(kept[::step])


def fields_of(view: View) -> list[Field]:
    """In the order of the pages and their annotations, which tagging does not change."""
    return view.derived(_find_fields)


def _find_fields(view: View) -> list[Field]:
    owners = view.annotation_owners
    annotations = [each for page in view.document.pages for each in page.annotations] or list(owners)
    widgets = [each for each in annotations if each.subtype == "Widget" and not each.hidden]
    return [Field(each, owner := owners.get(each), owner and owner.nearest("Form")) for each in widgets]
