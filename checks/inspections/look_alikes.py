"""A paragraph in a type that the document otherwise keeps for one role."""

from collections.abc import Iterator

from tagcorpus.checks.inspections.notes import untagged_notes
from tagcorpus.engine.analysis.placed import placed_blocks, roles_by_face
from tagcorpus.engine.analysis.typography import CAPTION_START
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import View
from tagcorpus.engine.text import quoted

_CODES = {
    "Note": "note_missing",
    "FENote": "note_missing",
    "Caption": "caption_missing",
    "Code": "role_changed",
    "BlockQuote": "role_changed",
    "BibEntry": "role_changed",
}


@inspection(advisories=sorted(set(_CODES.values())))
def odd_paragraphs(view: View) -> Iterator[Violation]:
    faces = view.derived(roles_by_face)
    for placed in view.derived(placed_blocks):
        counts, block = faces[placed.face], placed.block
        if (
            placed.is_free_paragraph
            and len(counts) == 2
            and counts["P"] == 1
            and len(block.text) > 10
            and block not in view.derived(untagged_notes)
        ):
            role = next(each for each in counts if each != "P")
            if role in _CODES and counts[role] > 1 and not CAPTION_START.match(block.text):
                message = f"the P {quoted(block.text)} is set as only the {role}s are ({placed.face})"
                yield Violation(message, block, code=_CODES[role], corrections=fix(block, role=role))
