"""Footnotes and endnotes."""

from collections import defaultdict
from collections.abc import Iterator

from tagcorpus.engine.analysis.elements import all_elements
from tagcorpus.engine.analysis.notes import RAISED_SIZE, notes_of
from tagcorpus.engine.analysis.placed import Face, Placed, body_face, placed_blocks, placed_on
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import Block, View
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted

_MARK = lazy_regex(r"\d{1,3}(?![\d.,]\d|\d)|[*∗†‡§]+")


@inspection(errors=["note_without_id", "reference_broken", "unmapped_role"])
def note_ties(view: View) -> Iterator[Violation]:
    if not view.paged:
        return
    notes = view.with_role("Note")
    if view.document.ua_part == 2:
        for node in notes:
            yield Violation("PDF/UA-2 asks for FENote in place of Note", node, code="unmapped_role")
        yield from _one_way_references(view)
        return
    seen = set()
    for node in notes:
        given = node.element.id
        if not given or given in seen:
            fault = f"has the ID {quoted(given)}, as another has" if given else "has no ID"
            yield Violation(f"the Note {quoted(node.text, 40)} {fault}", node, code="note_without_id")
        seen.add(given)


def _one_way_references(view: View) -> Iterator[Violation]:
    citing: dict[int, set[int]] = defaultdict(set)
    for element in view.derived(all_elements):
        for uid in element.refs:
            citing[uid].add(element.uid)
    for node in view.with_role("FENote"):
        if citing[node.element.uid] != set(node.element.refs):
            message = f"the FENote {quoted(node.text, 40)} and its citations do not name each other by Ref"
            yield Violation(message, node, code="reference_broken")


@inspection(advisories=["note_not_tied", "note_without_label"])
def note_parts(view: View) -> Iterator[Violation]:
    for note in notes_of(view):
        if not any(citation.piece for citation in note.citations):
            yield Violation(
                f"nothing ties {quoted(note.text)} to its citation", note.node, code="note_not_tied"
            )
        if view.paged and not any(each.role == "Lbl" and each.text for each in note.node.descendants):
            is_in_item = note.node.parent is not None and note.node.parent.role == "LBody"
            if not is_in_item and (_MARK.match(note.text) or _mark_before(view, note.node.pieces.start)):
                message = f"the note {quoted(note.text, 40)} does not have its mark in a Lbl of its own"
                yield Violation(message, note.node, code="note_without_label")


def _mark_before(view: View, start: int) -> bool:
    """Whether the page shows a mark at the start of the note's line, which the note does not hold."""
    first = next(
        (run for piece in view.pieces[start : start + 5] for run in piece.content.runs if run.text.strip()),
        None,
    )
    if first is None:
        return False
    x, y, size = first.box[0], first.box[1], first.style.size
    runs = (run for content in view.document.pages[first.page - 1].contents for run in content.runs)
    return any(
        x - 3 * size < run.box[0] < x - 1
        and abs(run.box[1] - y) < 0.7 * size
        and _MARK.fullmatch(run.text.strip(" ."))
        for run in runs
    )


def _cited_marks(view: View) -> set[tuple[int, str]]:
    """With their pages, the marks that are set small after a word, or are elements of their own."""
    small = (
        run
        for each in view.derived(placed_blocks)
        for run in each.runs[1:]
        if run.style.size < RAISED_SIZE * each.face.size
    )
    citing = (node for role in ("Reference", "Link") for node in view.with_role(role) if node.pieces)
    tagged = (
        run for node in citing if node.pieces[0] is not node.pieces[0].block.pieces[0] for run in node.runs
    )
    runs = (run for run in (*small, *tagged) if len(run.text) < 8)
    return {(run.page, mark) for run in runs for mark in _MARK.findall(run.text.replace(",", " "))}


def untagged_notes(view: View) -> dict[Block, Placed]:
    """Paragraphs that are marked and placed as footnotes."""
    body, found = view.derived(body_face), {}
    for each in view.derived(placed_blocks):
        mark = _MARK.match(each.block.text) if each.is_free_paragraph else None
        if not (mark and body) or each.face.size > body.size or len(each.block.text) < len(mark[0]) + 8:
            continue
        is_raised = each.runs[0].style.size < RAISED_SIZE * each.face.size
        is_cited = (each.page, mark[0]) in view.derived(_cited_marks)
        if is_raised + is_cited + (each.face.size < body.size) >= 2 and _is_at_foot(each, body, view):
            found[each.block] = each
    return found


def _is_at_foot(placed: Placed, body: Face, view: View) -> bool:
    under = (
        each
        for each in view.derived(placed_on)[placed.page]
        if placed.is_above(each) and each.setting is None
    )
    is_low = placed.box[3] < view.document.pages[placed.page - 1].height / 2
    return is_low and not any(each.face.size >= body.size and each.has_several_lines for each in under)


@inspection(advisories=["note_missing"])
def paragraphs_like_notes(view: View) -> Iterator[Violation]:
    role = "FENote" if view.document.ua_part == 2 else "Note"
    for block in view.derived(untagged_notes):
        message = f"the P {quoted(block.text)} is marked and placed as a footnote"
        yield Violation(message, block, code="note_missing", corrections=fix(block, role=role))
