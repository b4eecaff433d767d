"""The words in which the screen reader view says a document's details, and where it says them."""

from collections import defaultdict

from tagcorpus.engine.analysis.details import Detail, details_of
from tagcorpus.engine.analysis.languages import language_of
from tagcorpus.engine.model import Annotation, Node, Piece, View

_WORDS = {
    "LineThrough": "struck out",
    "Underline": "underlined",
    "Overline": "overlined",
    "Sup": "superscript",
    "Sub": "subscript",
    "Em": "emphasis",
    "Strong": "strong",
    "Code": "code",
    "Quote": "quotation",
    "BibEntry": "source",
    "RT": "ruby",
    "RP": "ruby bracket",
    "WT": "inline comment",
}
_WORDINGS = {
    "phoneme": "pronounced {}",
    "summary": "summary: {}",
    "short": "in short: {}",
    "description": "{}",
    "numbering": "numbering: {}",
    "continues": "continues {}",
    "note_type": "{}",
    "printed_field": "{}",
    "aria": "{}",
    "refers_to": "refers to {}",
    "mathml": "MathML: {}",
    "formula_text": "{}",
    "formula_label": "label {}",
    "link_description": "described as {}",
    "comment": "comment: {}",
    "bare_link": "link",
    "lands_on": "to {}",
    "defect": "{}",
    "annotation_lang": "language {}",
    "malformed_lang": "unknown language {}",
    "suspects": "its producer doubts these tags",
}
"""The other kinds are said in the text itself or with their field, or only serve to move about."""

Spot = Node | Piece | Annotation


class Cues:
    def __init__(self, view: View) -> None:
        self.before: dict[Spot, list[str]] = defaultdict(list)
        """For an element, what follows its role. Those of the root are about the whole document."""
        self.after: dict[Spot, list[str]] = defaultdict(list)
        if not view.document.marked:
            self.before[view.root].append("not marked as tagged, so a viewer may ignore all that follows")
        for detail in details_of(view):
            if detail.heard:
                self._add(detail, view)
        self._add_changes_of_voice(view)

    def _add_changes_of_voice(self, view: View) -> None:
        voice = language_of(view.document.lang)
        for piece in view.pieces:
            for run in piece.content.runs if any(map(str.isalpha, piece.spoken)) else ():
                if (lang := language_of(piece.lang_of(run))) != voice and run.text.strip():
                    voice = lang
                    self.before[piece].append(f"in {lang or 'an unknown language'}")
                    break

    def _add(self, detail: Detail, view: View) -> None:
        at = detail.at
        start = detail.annotation or (at if isinstance(at, Node) else at.pieces[0] if at else view.root)
        if detail.name in _WORDINGS:
            self.before[start].append(_WORDINGS[detail.name].format(detail.value))
        elif at is not None and detail.name in ("decoration", "position", "inline", "unseen"):
            word = _WORDS.get(detail.value, detail.value)
            self.before[start].append(word)
            self.after[at.pieces[-1]].insert(0, f"end of {word}")
