"""Headings that are not tagged as such, and the reverse, from their type beside the text around them."""

import re
from collections import Counter
from collections.abc import Iterator

from tagcorpus.engine.analysis.labels import leading_label
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import Face, Placed, body_face, faces_of, placed_blocks
from tagcorpus.engine.analysis.typography import BULLET_START, CAPTION_START, LARGER, ends_sentence
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.text import quoted, squash

HEADING_LENGTH = 100
HEADS_WITHIN = 3.0
"""In ems: how far below a heading its text begins, at most."""

SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")


def placed_headings(view: View) -> list[Placed]:
    """The first part of each heading."""
    placed = reversed(view.derived(placed_blocks))
    firsts = {each.block.node: each for each in placed if is_heading(each.block.role)}
    return list(reversed(firsts.values()))


def _roles_by_face(view: View) -> dict[Face, str]:
    """The faces that only headings and short lines have, each with its headings' usual role."""
    counts = Counter((each.face, each.block.role) for each in view.derived(placed_headings))
    roles = {face: role for (face, role), _ in reversed(counts.most_common())}
    for face in (view.derived(body_face), *view.derived(_faces_of_prose)):
        roles.pop(face, None)  # type: ignore[arg-type]
    return roles


def _faces_of_prose(view: View) -> set[Face]:
    placed = view.derived(placed_blocks)
    return {
        each.face for each in placed if each.is_free_paragraph and len(each.block.text) > 2 * HEADING_LENGTH
    }


@inspection(advisories=["paragraph_looks_like_heading"])
def paragraphs_like_headings(view: View) -> Iterator[Violation]:
    blocks, body = view.derived(placed_blocks), view.derived(body_face)
    first_heading = view.headings[0].pieces.start if view.headings else 0
    earlier: list[tuple[Face, int]] = []
    """The headings that are open here, with their levels."""
    for index, placed in enumerate(blocks[:-1] if body else ()):
        block, role = placed.block, None
        if body and placed.is_free_paragraph and _is_worded_like_heading(placed):
            above, below = blocks[index - 1] if index else None, blocks[index + 1]
            role = view.derived(_roles_by_face).get(placed.face)
            # A title and its subtitle may be paragraphs, in a document that has headings for its sections.
            on_cover = block.pieces[0].index < first_heading and not (role and _heads(placed, below))
            if on_cover or "title" in block.node.tag.lower() or _is_part_of_display(placed, above, below):
                continue
            if block.pieces[0].content in view.derived(running_contents):
                continue
            if not (role and below.face != placed.face) and not _stands_out(placed, above, below, body):
                continue
            role = role or f"H{_level_under(earlier, placed.face)}"
            message = (
                f"the P {quoted(block.text)} ({placed.face}) looks like an {role} over the text after it"
            )
            yield Violation(
                message, block, code="paragraph_looks_like_heading", corrections=fix(block, role=role)
            )
        level = int(role[1:]) if role and role[1:].isdigit() else block.node.level
        if level:
            earlier = [*(each for each in earlier if each[1] < level), (placed.face, level)]


def _level_under(open_headings: list[tuple[Face, int]], face: Face) -> int:
    for other, level in reversed(open_headings):
        if other == face:
            return level
        if other[:2] >= face[:2]:
            return min(level + 1, 6)
    return min(open_headings[0][1] + 1, 6) if open_headings else 1


def _is_worded_like_heading(placed: Placed) -> bool:
    text = placed.block.text
    if len(text) > HEADING_LENGTH or text.endswith((".", ",", ";", "。", "、")) or text[:1].islower():
        return False
    letters = sum(map(str.isalpha, text))
    if (
        letters < 2
        or 2 * letters < len(squash(text))
        or BULLET_START.match(text)
        or CAPTION_START.match(text)
    ):
        return False
    if re.search(r"@|://|www\.|=|\.{4}", text) or len(placed.lines) > 2:
        return False
    spread = any(len(line) > 2 or (len(line) == 2 and len(line[0].text) > 8) for line in placed.lines)
    faces = faces_of(placed.runs)
    alike = sum(count for face, count in faces.items() if face[1:3] == placed.face[1:3])
    return not spread and alike >= 0.85 * faces.total()


def _is_part_of_display(placed: Placed, above: Placed | None, below: Placed) -> bool:
    """A subtitle or byline under a title, or one of several lines in one type."""
    if above is None or not above.is_above(placed, 2):
        return False
    is_under_title = above.face.size > placed.face.size and above.page == 1 and above.block.index < 3
    is_subtitle = is_under_title and placed.box[1] - below.box[3] > above.box[1] - placed.box[3]
    return is_subtitle or (
        above.face == placed.face and above.is_free_paragraph and above.is_above(placed, 0.7)
    )


def _heads(placed: Placed, below: Placed) -> bool:
    if below.setting == "Table":
        gap = placed.box[1] - below.box[3]
        return placed.shares_plane(below) and 0 <= gap <= HEADS_WITHIN * placed.face.size
    return placed.is_above(below, HEADS_WITHIN)


def _stands_out(placed: Placed, above: Placed | None, below: Placed, body: Face) -> bool:
    face, text = placed.face, placed.block.text
    if not _heads(placed, below) or face.size < body.size - 0.5:
        return False
    if below.setting == "Table" or is_heading(below.block.role):
        return face.size >= LARGER * body.size and face.size > below.face.size
    is_text = below.has_several_lines or ends_sentence(below.block.text) or below.block.role == "LI"
    if not (is_text or below.face == body) or below.block.role not in ("P", "LI"):
        return False
    if face.size >= LARGER * max(below.face.size, body.size):
        return True
    if face.size < below.face.size or text.endswith(":") or not is_text:
        return False
    if face.bold and not below.face.bold and not body.bold:
        return not leading_label(text) or not leading_label(below.block.text)
    # Italics, capitals and another family say less, so the line must also belong to the text below it.
    differs = (face.italic and not below.face.italic) or (text.isupper() and not below.block.text.isupper())
    space_above = above.box[1] - placed.box[3] if above and above.is_above(placed) else float("inf")
    is_set_off = space_above > placed.box[1] - below.box[3] + 0.3 * face.size
    return differs and is_set_off and below.has_several_lines and below.face == body and len(text) > 5


@inspection(advisories=["heading_looks_like_paragraph"])
def headings_like_paragraphs(view: View) -> Iterator[Violation]:
    body, headings = view.derived(body_face), view.derived(placed_headings)
    fellows = Counter((each.block.role, each.face) for each in headings)
    of_role = Counter(each.block.role for each in headings)
    paragraphs = Counter(each.face for each in view.derived(placed_blocks) if each.is_free_paragraph)
    stand_out = any(each.face != body for each in headings)
    for placed in headings if body else ():
        block, face, text = placed.block, placed.face, placed.block.text
        is_sentence = text.endswith((".", "。")) and (len(text.split()) >= 6 or len(text) > 40)
        is_plain = body and face.size <= body.size + 0.5 and face.bold <= body.bold
        is_alone = fellows[block.role, face] == 1
        if (is_sentence and (is_plain or paragraphs[face])) or len(text) > 2 * HEADING_LENGTH:
            cause = "is running text"
        # Headings in body type may differ by colour, but then all of their level are alike.
        elif is_alone and face == body and (of_role[block.role] > 1 or (stand_out and not text.isupper())):
            cause = "is set as the body text is"
        elif is_alone and of_role[block.role] > 1 and paragraphs[face] and is_plain:
            cause = f"is set as paragraphs are, and no other {block.role} is"
        else:
            continue
        message = f"the {block.role} {quoted(text)} {cause}"
        yield Violation(message, block, code="heading_looks_like_paragraph", corrections=fix(block, role="P"))
