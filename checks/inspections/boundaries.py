"""Where blocks begin and end: one that is cut in two, or two that are tagged as one."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from tagcorpus.checks.columns import fused_blocks
from tagcorpus.engine.analysis.drawings import is_diagram
from tagcorpus.engine.analysis.formulas import is_formula
from tagcorpus.engine.analysis.gutters import find_gutters
from tagcorpus.engine.analysis.labels import follows, leading_label
from tagcorpus.engine.analysis.layout import Segment, in_one_column
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import (
    Placed,
    body_face,
    face_of,
    faces_of,
    leadings,
    outside_tables,
    roles_by_face,
)
from tagcorpus.engine.analysis.typography import CAPTION_START, LARGER, ends_sentence
from tagcorpus.engine.edit.targets import fix, opening_words
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import centre
from tagcorpus.engine.model import Block, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.spacing import gap_between
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted, squash

WORD_SPACE = 0.7
"""In ems, at most."""
PARAGRAPH_SPACE = 0.35
"""In ems: how much further apart two paragraphs stand than the lines of one, at least."""
INDENT = 0.8
"""In ems: how far in the first line of a paragraph begins, at least."""
HEADING_LINES = 3
"""More headings than this in a stack are the items of a list."""
LINE_OF_PROSE = 12.0
"""In ems."""


_LEADERS = lazy_regex(r"[.\ufffd]{5}")


def _main_text(view: View) -> list[Placed]:
    """A paragraph may go on after a note, a caption or a running footer."""
    running = view.derived(running_contents)
    return [
        each
        for each in view.derived(outside_tables)
        if each.setting not in ("Note", "FENote", "Figure") and each.block.pieces[0].content not in running
    ]


@inspection(advisories=["paragraph_split", "heading_split"])
def split_blocks(view: View) -> Iterator[Violation]:
    pairs = (pair for pair in pairwise(view.derived(_main_text)) if pair[0].block is not pair[1].block)
    for is_cut, stretch in groupby(pairs, key=lambda pair: _goes_on(pair[0], pair[1], view)):
        if is_cut:
            chain = list(stretch)
            first, second = chain[0][0].block, chain[0][1].block
            if is_heading(first.role) and len(chain) >= HEADING_LINES:
                continue
            blocks = [first, *(later.block for _, later in chain)]
            texts = f"{quoted('…' + first.text[-30:], 32)} goes on in {quoted(second.text, 30)}"
            code = "heading_split" if is_heading(first.role) else "paragraph_split"
            message = f"one {first.role} is tagged as {len(blocks)}: {texts}"
            yield Violation(message, second, code=code, corrections=fix(blocks, join=True))


def _goes_on(first: Placed, second: Placed, view: View) -> bool:
    a, b = first.block, second.block
    if a.role != b.role or a.node is b.node or first.setting != second.setting or not (a.text and b.text):
        return False
    if (
        not (a.role == "P" or is_heading(a.role))
        or first.setting == "TOC"
        or a.node.parent is not b.node.parent
    ):
        return False
    if any(piece.node.nearest("Formula") for piece in view.pieces[a.node.pieces.stop : b.node.pieces.start]):
        return False  # A sentence goes on after a displayed formula.
    gap, size = gap_between(first.runs[-1], second.runs[0]), first.face.size
    if gap is not None:
        is_other = first.face.bold != second.face.bold and b.text[0].isupper()
        is_label = first.is_among_fields and (len(a.text) < 3 or b.text[0].isupper())
        return (
            -0.1 <= gap <= WORD_SPACE
            and abs(size - second.face.size) <= 0.2 * size
            and not (is_label or is_other)
        )
    if first.face != second.face or leading_label(b.text) or ends_sentence(a.text) or a.text[-1] in ":：":
        return False
    if is_heading(a.role):
        return first.is_above(second, 0.7)
    if (
        not (a.text[-1].isalnum() or a.text[-1] in ",-\u00ad")
        or first.width < LINE_OF_PROSE
        or _LEADERS.search(a.text)
    ):
        return False
    opening = b.text.partition(" ")[0].rstrip(",.;:")
    if opening.isalpha() and opening.islower() and " " in a.text:
        is_elsewhere = not first.shares_plane(second) or not in_one_column(first.box, second.box)
        return first.is_above(second, 1) or (
            is_elsewhere and second.box[3] > first.box[1] and first.has_several_lines
        )
    # Without the case to go by, the last line must have been broken for lack of room.
    leading = view.derived(leadings).get(size, 1.25 * size)
    is_next_line = first.is_above(second, (leading - size + 1.5) / size if size else 0)
    right = max(first.box[2], second.box[2])
    is_full = _room_after(first.whole_lines[-1], first, first.box[0], right) < size and not first.angle
    opening_line = second.whole_lines[0].box
    indent = second.box[2] - opening_line[2] if second.runs_leftward else opening_line[0] - second.box[0]
    return (
        is_next_line
        and is_full
        and indent < INDENT * size
        and (first.has_several_lines or second.has_several_lines)
    )


def _room_after(line: Segment, placed: Placed, left: float, right: float) -> float:
    return line.box[0] - left if placed.runs_leftward else right - line.box[2]


@inspection(advisories=["blocks_merged", "list_items_merged"])
def merged_blocks(view: View) -> Iterator[Violation]:
    for block, stretch in groupby(view.derived(outside_tables), key=lambda each: each.block):
        parts = list(stretch)
        if parts[0].angle or (len(parts) == 1 and not parts[0].has_several_lines):
            continue
        if _is_no_prose(block):
            continue
        lines = [(line, part) for part in parts for line in part.whole_lines]
        if block.role == "LI":
            starts = _later_items([line for line, _ in lines], parts[0])
        elif is_heading(block.role) or (block.role == "P" and parts[0].setting != "TOC"):
            starts = [
                below
                for (above, part), (below, other) in pairwise(lines)
                if _ends(above, below, part, other, view)
            ]
        else:
            continue
        if starts:
            yield _merged(block, lines[0][0], starts)


def _is_no_prose(block: Block) -> bool:
    """Code, and the labels of a diagram, break their lines where they please."""
    in_code = all(piece.node.role == "Code" or not piece.spoken.strip() for piece in block.pieces)
    return in_code or is_diagram(block)


def _merged(block: Block, first: Segment, starts: list[Segment]) -> Violation:
    message = f"the {block.role} {quoted(first.text, 30)} also holds {quoted(starts[0].text, 30)}"
    code = "list_items_merged" if block.role == "LI" else "blocks_merged"
    openings = [opening_words(line.text) for line in starts]
    is_clear = all(squash(block.text).count(squash(each)) == 1 for each in openings[:20])
    corrections = fix(block, split_before=openings[0] if len(openings) == 1 else openings) if is_clear else ()
    if is_heading(block.role) and corrections and face_of(starts[0].runs) != face_of(first.runs):
        corrections = (*corrections, {"page": starts[0].page, "text": openings[0], "role": "P"})
    message += ", which looks like a block of its own"
    return Violation(message, block, code=code, corrections=corrections)


def _label_of(line: Segment) -> str | None:
    is_symbol = unicodedata.category(line.text[:1] or " ") == "So"
    return leading_label(line.text) or (line.text[0] if is_symbol else None)


def _later_items(lines: list[Segment], placed: Placed) -> list[Segment]:
    label, starts = _label_of(lines[0]), []
    side = 2 if placed.runs_leftward else 0
    for line in lines[1:] if label else ():
        own = _label_of(line)
        is_aligned = abs(line.box[side] - lines[0].box[side]) < line.size or line.page != lines[0].page
        if label and own and is_aligned and follows(label, own):
            label = own
            starts.append(line)
    return starts


def _ends(above: Segment, below: Segment, part: Placed, next_part: Placed, view: View) -> bool:
    """Whether a paragraph or heading ends between two lines."""
    size, step = part.face.size, above.box[1] - below.box[1]
    if part is next_part and (
        step < 0.9 * min(above.size, below.size) or not in_one_column(above.box, below.box)
    ):
        return False  # Not lines, but raised and lowered characters.
    if below.text[:1].islower() or len(above.text) < 2 or above.text[-1] in ",-\u00ad":
        return False
    if sum(map(str.isalpha, below.text)) < 2 or is_formula(below.runs):
        return False
    if _changes_type(above, below):
        return _is_heading_over_text(above, below, part, view)
    if any(piece.hidden for piece in part.block.pieces):
        return False
    if is_heading(part.block.role):
        return part is next_part and above.size == below.size and step > 3 * size
    is_stop = ends_sentence(above.text) or above.text.endswith(":")
    if part is next_part and (
        is_stop or below.text[0].isupper() or face_of(above.runs) != face_of(below.runs)
    ):
        own = (a.box[1] - b.box[1] for a, b in pairwise(part.whole_lines[:12]))
        usual = min(
            [each for each in own if size <= each < step - 1]
            or [view.derived(leadings).get(size, 1.5 * size)]
        )
        if step >= usual + (PARAGRAPH_SPACE if is_stop else 2 * PARAGRAPH_SPACE) * size:
            return True
    if not is_stop or part.width < LINE_OF_PROSE or part.is_among_fields:
        return False
    word = len(below.text.partition(" ")[0][:15]) * 0.6 * size
    room = _room_after(above, part, part.box[0], part.box[2])
    indent = next_part.box[2] - below.box[2] if part.runs_leftward else below.box[0] - next_part.box[0]
    is_centred = abs(above.box[0] - part.box[0] - (part.box[2] - above.box[2])) < size < room
    is_indented = INDENT * size <= indent <= 4 * size and abs(above.box[0] - part.box[0]) < 1
    return not is_centred and (room > word + 2 * size or (is_indented and above is not part.whole_lines[0]))


def _is_heading_over_text(above: Segment, below: Segment, part: Placed, view: View) -> bool:
    """A title has its subtitle in smaller type too, and a name its address."""
    block, lower, body = part.block, face_of(below.runs), view.derived(body_face)
    if is_heading(block.role):
        others = view.derived(roles_by_face).get(lower, Counter()).total() - (part.face == lower)
        return others > 0 or ends_sentence(block.text) or (body is not None and lower.size <= body.size)
    is_heading_face = any(map(is_heading, view.derived(roles_by_face).get(face_of(above.runs), ())))
    is_text = ends_sentence(block.text) or len(below.text) > 45
    if not is_text and _is_centred_stack(part):
        return False
    return is_heading_face or (is_text and not above.text.endswith(":") and not part.is_among_fields)


def _is_centred_stack(part: Placed) -> bool:
    """Lines of different widths around one axis, as an author's name and address are."""
    boxes = [line.box for line in part.whole_lines]
    middles, lefts = [centre(box)[0] for box in boxes], [box[0] for box in boxes]
    return max(middles) - min(middles) < 2 < max(lefts) - min(lefts)


def _changes_type(above: Segment, below: Segment) -> bool:
    upper, lower = faces_of(above.runs), faces_of(below.runs)
    if not upper.keys().isdisjoint(lower) or CAPTION_START.match(above.text):
        return False
    a, b = face_of(above.runs), face_of(below.runs)
    return (
        a.size >= LARGER * b.size
        or (a.bold and not b.bold and a.size >= b.size)
        or (a.size > b.size and a.font != b.font)
    )


@inspection(advisories=["element_spans_columns"])
def fused_columns(view: View) -> Iterator[Violation]:
    for page, stretch in groupby(
        sorted(view.derived(outside_tables), key=lambda e: e.page), lambda e: e.page
    ):
        placed = [each for each in stretch if not each.angle and each.setting != "TOC"]
        suspects = {each.block for each in placed if _has_wide_gap(each)}
        suspects |= {a.block for a, b in pairwise(placed) if a.block is b.block and not _runs_into(a, b)}
        suspects = {block for block in suspects if not is_diagram(block)}
        gutters = find_gutters(run for each in placed for run in each.runs) if suspects else ()
        found = {fault.at: fault for gutter in gutters for fault in fused_blocks(view, page, gutter)}
        blocks = dict.fromkeys(each.block for each in placed)
        for is_fused, group in groupby(blocks, key=lambda block: block in found and block in suspects):
            # Blocks that follow one another are put right together, since each column runs through them all.
            fused = list(group) if is_fused else []
            # One line alone is a label and its value, or a banner.
            if not fused or (
                len(fused) == 1 and not any(e.has_several_lines for e in placed if e.block is fused[0])
            ):
                continue
            corrections = fix(fused, split="columns")
            for block in fused:
                reason = found[block].reason
                yield Violation(reason, block, page, code="element_spans_columns", corrections=corrections)


def _runs_into(first: Placed, second: Placed) -> bool:
    return not ends_sentence(first.whole_lines[-1].text) and second.runs[0].text.lstrip()[:1].islower()


def _has_wide_gap(placed: Placed) -> bool:
    """Not that after an item's label, the one that justifying left, or the several between a row's cells."""
    if placed.width < LINE_OF_PROSE or placed.is_among_fields:
        return False
    pairs = ((a, b) for a, b in pairwise(placed.runs) if a.box[1] < b.box[3])
    gaps = [a for a, b in pairs if max(b.box[0] - a.box[2], a.box[0] - b.box[2]) > INDENT * placed.face.size]
    if not gaps or (gaps == placed.runs[:1] and len(gaps[0].text.strip()) <= 5):
        return False
    is_row = any(len(line) > 3 for line in placed.lines)
    return not is_row and (any(len(line) > 1 for line in placed.lines) or 2 * len(gaps) >= len(placed.lines))
