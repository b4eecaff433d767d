"""What is content and what is decoration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from tagcorpus.engine.analysis.formulas import is_math
from tagcorpus.engine.analysis.joined_tables import cells_of, has_text
from tagcorpus.engine.analysis.layout import Segment, segments, stacks
from tagcorpus.engine.analysis.margin_text import (
    BAND_SHARE,
    RunningText,
    is_artifact,
    margin_texts,
    tagged_running_texts,
)
from tagcorpus.engine.analysis.placed import Placed, body_face, outside_tables, placed_on
from tagcorpus.engine.analysis.typography import LARGER
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact, painted_subject
from tagcorpus.engine.geometry import NO_BOX, Box, area, centre, contains, grown, union
from tagcorpus.engine.model import Block, Content, Marking, Page, Run, View
from tagcorpus.engine.model.tables import rows_of
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted, squash

REAL_TEXT_LETTERS = 12
_PAGE_NUMBER = lazy_regex(r"(?i)[^\w(]*(page|seite|p\.)?[^\w(]*(\d{1,4})(\W*(?:of|von|de|/)\W*\d{1,4})?\W*")
_SEPARATOR = lazy_regex("[•|·]")
_LABEL = lazy_regex(r"\W*|\(?\w{1,2}[.)]")


def _runs(view: View, page: Page, marking: Marking) -> Iterator[Run]:
    contents = (each for each in view.unclaimed_on(page) if each.runs and view.marking(each) is marking)
    return (run for each in contents for run in each.runs if run.visible)


def _of_lines(lines: list[Segment], code: str, fault: str, impact: Impact | None = None) -> Violation:
    page, text = lines[0].page, " ".join(line.text for line in lines)
    box = union(line.box for line in lines)
    around = [round(side) for side in grown(box or NO_BOX, 1)]
    return Violation(
        f"{quoted(text)} {fault}",
        None,
        page,
        box,
        code=code,
        subject=painted_subject(Content(page, tuple(lines[0].runs))),
        impact=impact,
        corrections=[{"page": page, "box": around, "artifact": False}] if impact is None else (),
    )


@inspection(errors=["untagged_text", "untagged_graphics"])
def untagged(view: View) -> Iterator[Violation]:
    for page in view.document.pages:
        for lines in stacks(segments(_runs(view, page, Marking.UNMARKED))):
            # Leaders, bullets and running text lose a reader nothing, and should only be artifacts.
            is_slight = all(_LABEL.fullmatch(line.text) for line in lines) or all(
                in_margin(page, e.box) for e in lines
            )
            impact = Impact.MINOR if is_slight else None
            yield _of_lines(lines, "untagged_text", "is neither tagged nor an artifact", impact)
        unmarked = (
            each
            for each in view.unclaimed_on(page)
            if each.graphics and view.marking(each) is Marking.UNMARKED
        )
        shown = [graphic for each in unmarked for graphic in each.graphics if graphic.visible]
        for image in (graphic for graphic in shown if graphic.kind == "image"):
            subject = painted_subject(Content(page.number, graphics=(image,)))
            message = "an image is neither tagged nor an artifact"
            yield Violation(
                message, None, page.number, image.visible, code="untagged_graphics", subject=subject
            )
        # Office programs begin each page with a blank rectangle of its size.
        drawn = [
            g.visible
            for g in shown
            if g.kind != "image" and area(g.visible) < 0.95 * page.width * page.height
        ]
        if drawn:
            message = "lines or shapes are neither tagged nor artifacts"
            yield Violation(
                message, None, page.number, union(drawn), code="untagged_graphics", impact=Impact.MINOR
            )


def in_margin(page: Page, box: Box, share: float = BAND_SHARE / 1.5) -> bool:
    return not share * page.height < centre(box)[1] < (1 - share) * page.height


def _shape(text: str) -> str:
    return re.sub(r"\d", "", squash(text))


@inspection(advisories=["text_made_artifact"])
def text_made_artifact(view: View) -> Iterator[Violation]:
    found: list[Segment] = []
    for page in view.document.pages:
        level = (
            run for run in _runs(view, page, Marking.ARTIFACT) if not run.style.angle and not is_math(run)
        )
        found += segments(run for run in level if not in_margin(page, run.box))
    repeats = Counter(_shape(each.text) for each in found)
    for lines in stacks(each for each in found if repeats[_shape(each.text)] == 1 or not _shape(each.text)):
        text = " ".join(line.text for line in lines)
        if squash(text) and _in_empty_cell(view, lines[0]):
            yield _of_lines(lines, "text_made_artifact", "stands in a table, and is an artifact")
        elif len(_shape(text)) >= REAL_TEXT_LETTERS and " " in text and not _on_figure(view, lines[0]):
            spoken = _said_near(view, lines[0].page)
            if not all(squash(part) in spoken for line in lines for part in _SEPARATOR.split(line.text)):
                yield _of_lines(lines, "text_made_artifact", "is an artifact, and is said nowhere else")


def _tables_with_empty_cells(view: View) -> dict[int, list[Box]]:
    found = defaultdict(list)
    for table in view.with_role("Table"):
        if not all(has_text(cell) for row in rows_of(table) for cell in cells_of(row)):
            for page, pieces in groupby(table.pieces, key=lambda piece: piece.content.page):
                if box := union(piece.content.box for piece in pieces):
                    found[page].append(box)
    return found


def _in_empty_cell(view: View, line: Segment) -> bool:
    tables = view.derived(_tables_with_empty_cells).get(line.page, ())
    return any(contains(box, centre(line.box)) for box in tables) and not _on_figure(view, line)


def _said_on(view: View) -> dict[int, str]:
    return {}


def _said_near(view: View, page: int) -> str:
    """A header row or a heading that a page repeats is said on an earlier one."""
    said = view.derived(_said_on)
    near = range(max(page - 2, 1), page + 2)
    for number in near:
        if number not in said:
            seen = (each for each in view.pieces_on(number) if each.hidden or not each.content.unseen_runs)
            said[number] = squash("".join(piece.spoken for piece in seen))
    return "".join(said[number] for number in near)


def _on_figure(view: View, segment: Segment) -> bool:
    """The labels of a figure are told by its alt text."""
    figures = {piece.node for piece in view.pieces_on(segment.page) if piece.hidden and piece.node.alt}
    boxes = (node.element.declared_box or node.box_on(segment.page) for node in figures)
    return any(box and contains(grown(box, 15), centre(segment.box)) for box in boxes)


@inspection(advisories=["text_unseen"])
def unseen_text(view: View) -> Iterator[Violation]:
    unseen = (piece.block for piece in view.pieces for run in piece.content.runs if not run.visible)
    for block in dict.fromkeys(unseen) if view.paged else ():
        runs = [run for run in block.runs if run.text.strip()]
        if runs and not any(run.visible for run in runs) and len(squash(block.text)) > 2:
            message = f"{quoted(block.text)} is read, but is off the page or clipped away"
            yield Violation(message, block, code="text_unseen")


@inspection(advisories=["margin_text_tagged"])
def tagged_margins(view: View) -> Iterator[Violation]:
    found: dict[Block, str] = {}
    for running in filter(_is_heard_too_often, view.derived(tagged_running_texts)):
        for text in running.places:
            for block in _blocks_of(view, text.contents):
                # A title may be the running header of later pages, and a table or a paragraph may reach the margin.
                is_title = (
                    text.page == 1 and block.index < 3 and running.band == "top" and not block.text.isdigit()
                )
                if block.quote and not is_title and len(squash(block.quote)) <= 2 * len(text.squashed) + 40:
                    found.setdefault(block, f"runs in the {running.band} margin")
    artifacts = [
        text.segment for text in view.derived(margin_texts) if text.squashed and is_artifact(view, text)
    ]
    levels = {(each.page, round(each.box[1] / 2)) for each in artifacts}
    for placed in view.derived(outside_tables):
        if placed.block in found and placed.is_among_fields:
            del found[placed.block]
        if placed.setting is None and not placed.angle and (cause := _marginal(placed, view, levels)):
            found.setdefault(placed.block, cause)
    for block, cause in found.items():
        message = f"{quoted(block.text)} {cause}, and is no artifact"
        yield Violation(message, block, code="margin_text_tagged", corrections=fix(block, artifact=True))


def _is_heard_too_often(running: RunningText) -> bool:
    """What every page repeats may be read on the first, unless it ends with the page's number.

    A bare number runs only if it counts pages.
    """
    if all(text.squashed.isdecimal() and len(text.squashed) < 5 for text in running.places):
        return len({int(text.squashed) - text.page for text in running.places}) <= max(
            len(running.places) // 2, 1
        )
    return any(text.page > 1 or re.search(r"\D1$", text.squashed) for text in running.places)


def _blocks_of(view: View, contents: Iterable[Content]) -> list[Block]:
    return list(dict.fromkeys(view.claims[each].block for each in contents if each in view.claims))


def _marginal(placed: Placed, view: View, artifact_levels: set[tuple[int, int]]) -> str | None:
    page = view.document.pages[placed.page - 1]
    if not in_margin(page, placed.box, BAND_SHARE) or placed.has_several_lines:
        return None
    number = _PAGE_NUMBER.fullmatch(placed.block.text)
    if number and (number[1] or number[3] or (int(number[2]) == placed.page and not placed.is_among_fields)):
        return "is a page number"
    body, first = view.derived(body_face), view.derived(placed_on)[placed.page][0]
    if body is None or placed.face.size > LARGER * body.size or placed.is_among_fields:
        return None
    is_late_header = (
        placed.box[1] > first.box[3] + placed.face.size and in_margin(page, placed.box) and first.angle == 0
    )
    if is_late_header:
        return "stands in the top margin, apart from the text"
    is_level = (placed.page, round(placed.box[1] / 2)) in artifact_levels
    return "stands in a line of running text" if is_level else None
