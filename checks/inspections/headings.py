"""Headings that are not tagged as such, and the reverse, from their type beside the text around them."""

import re
from collections import Counter
from collections.abc import Iterator

from tagcorpus.engine.analysis.labels import leading_label
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import Face, Placed, body_face, faces_of, placed_blocks, placed_on
from tagcorpus.engine.analysis.typography import BULLET_START, CAPTION_START, LARGER, ends_sentence
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import Block, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted, squash

HEADING_LENGTH = 100
HEADS_WITHIN = 3.0
"""In ems: how far below a heading its text begins, at most."""

SECTION_NUMBER = lazy_regex(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")


def placed_headings(view: View) -> list[Placed]:
    """The first part of each heading."""
    placed = reversed(view.derived(placed_blocks))
    firsts = {each.block.node: each for each in placed if is_heading(each.block.role)}
    return list(reversed(firsts.values()))


def _heading_roles(view: View) -> dict[Face, str]:
    """The faces that only headings and short lines have, each with its headings' usual role."""
    counts = Counter((each.face, each.block.role) for each in view.derived(placed_headings))
    roles = {face: role for (face, role), _ in reversed(counts.most_common())}
    body, prose = view.derived(body_face), view.derived(_faces_of_prose)
    return {
        face: role
        for face, role in roles.items()
        if face not in prose and face != body and (not body or face.size > body.size or face[1:] != body[1:])
    }


def _faces_of_prose(view: View) -> set[Face]:
    placed = view.derived(placed_blocks)
    return {
        each.face for each in placed if each.is_free_paragraph and len(each.block.text) > 2 * HEADING_LENGTH
    }


@inspection(advisories=["paragraph_looks_like_heading"])
def paragraphs_like_headings(view: View) -> Iterator[Violation]:
    found = _untagged_headings(view)
    earlier: list[tuple[Face, int]] = []
    """The headings that are open here, with their levels."""
    for placed in view.derived(placed_blocks) if found else ():
        block, role = placed.block, None
        if placed in found:
            role = view.derived(_heading_roles).get(placed.face) or f"H{_level_under(earlier, placed.face)}"
            message = (
                f"the P {quoted(block.text)} ({placed.face}) looks like an {role} over the text after it"
            )
            yield Violation(
                message, block, code="paragraph_looks_like_heading", corrections=fix(block, role=role)
            )
        level = int(role[1:]) if role and role[1:].isdigit() else block.node.level
        if level:
            earlier = [*(each for each in earlier if each[1] < level), (placed.face, level)]


def _untagged_headings(view: View) -> set[Placed]:
    """Those that are set as the tagged ones are or stand out, and then the others in their type."""
    blocks, body = view.derived(placed_blocks), view.derived(body_face)
    if body is None:
        return set()
    found, doubtful = set(), []
    for above, placed, below in zip([None, *blocks], blocks, blocks[1:], strict=False):
        if (
            placed.is_free_paragraph
            and _is_worded_like_heading(placed)
            and _may_head(placed, above, below, body)
        ):
            is_like_others = placed.face in view.derived(_heading_roles) and below.face != placed.face
            if (is_like_others and not _is_kicker(placed, below)) or _stands_out(placed, above, below, body):
                found.add(placed)
            elif placed.face != below.face and _heads(placed, below):
                doubtful.append(placed)
    faces = Counter(each.face for each in found)
    return found | {each for each in doubtful if faces[each.face] > 1 and each.face != body}


def _may_head(placed: Placed, above: Placed | None, below: Placed, body: Face) -> bool:
    block, view = placed.block, placed.block.node.view
    # A title and its subtitle may be paragraphs, in a document that has headings for its sections.
    comes_first = bool(view.headings) and block.pieces[0].index < view.headings[0].pieces.start
    if (comes_first and not _opens_section(placed, below)) or "title" in block.node.tag.lower():
        return False
    is_label = placed.is_among_fields and placed.face.size < LARGER * body.size
    is_running = block.pieces[0].content in view.derived(running_contents)
    return not (is_label or is_running or _is_link(block) or _is_part_of_display(placed, above, below))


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
    faces = faces_of(placed.runs)
    alike = sum(count for face, count in faces.items() if face[1:3] == placed.face[1:3])
    return not is_spread(placed) and alike >= 0.85 * sum(faces.values())


def is_spread(placed: Placed) -> bool:
    """Whether a wide gap parts a line anywhere but after a section's number."""
    return any(len(line) > 2 or (len(line) == 2 and len(line[0].text) > 8) for line in placed.lines)


def _opens_section(placed: Placed, below: Placed) -> bool:
    if not _heads(placed, below):
        return False
    is_title = all(
        each.face.size <= placed.face.size for each in placed.block.node.view.derived(placed_on)[placed.page]
    )
    is_over_prose = (
        len(below.block.text) > 2 * HEADING_LENGTH or SECTION_NUMBER.match(placed.block.text) is not None
    )
    return placed.face in placed.block.node.view.derived(_heading_roles) or (is_over_prose and not is_title)


def _is_link(block: Block) -> bool:
    return all(piece.node.role == "Link" or not piece.spoken.strip() for piece in block.pieces)


def _is_kicker(placed: Placed, below: Placed) -> bool:
    return (
        below.face.size > placed.face.size and not is_heading(below.block.role) and below.page == placed.page
    )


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
        if placed.angle:
            continue
        is_sentence = (
            text.endswith((".", "。"))
            and not text.endswith("..")
            and (len(text.split()) >= 6 or len(text) > 40)
        )
        is_plain = body and face.size <= body.size + 0.5 and face.bold <= body.bold
        is_alone = fellows[block.role, face] == 1
        if (is_sentence and (is_plain or paragraphs[face])) or len(text) > 2 * HEADING_LENGTH:
            cause = "is running text"
        # Headings in body type may differ by colour, but then all of their level are alike.
        elif (
            is_alone
            and face == body
            and (paragraphs[face] or text.endswith("."))
            and (of_role[block.role] > 1 or (stand_out and not text.isupper()))
        ):
            cause = "is set as the body text is"
        elif is_alone and of_role[block.role] > 1 and paragraphs[face] and is_plain:
            cause = f"is set as paragraphs are, and no other {block.role} is"
        else:
            continue
        message = f"the {block.role} {quoted(text)} {cause}"
        yield Violation(message, block, code="heading_looks_like_paragraph", corrections=fix(block, role="P"))
