"""Figures, formulas and their captions."""

import re
from collections import Counter
from collections.abc import Iterator

from tagcorpus.engine.analysis.drawings import is_diagram
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import Box, area, centre, contains, grown, intersection, iou, union
from tagcorpus.engine.model import Content, Marking, Node, Page, Passage, Piece, View, roles
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted, squash, with_article

RULE_THICKNESS = 4.0
FRAME_PATHS = 4
PICTURE = 40.0
"""In points: a smaller image may well be an ornament."""
SENTENCE_WORDS = 7
_DECORATIVE = lazy_regex(
    r"\W*(decorati\w+|ornament\w*|spacer|background|border|(horizontal |vertical )?(line|rule))( \w+)?\W*",
    re.IGNORECASE,
)


def _own_box(node: Node) -> Box | None:
    """Without its caption, which taggers may put inside it or beside it."""
    return union(
        piece.content.box for piece in node.pieces if piece.hidden and piece.content.page == node.page
    )


def _is_replaced_around(node: Node, piece: Piece) -> bool:
    around = piece.replaced_by
    return around is not None and around is not node.element and around.actual_text is not None


def _opaque(view: View) -> list[Node]:
    return [*view.with_role("Figure"), *view.with_role("Formula")]


@inspection(errors=["figure_without_alt", "formula_without_alt"])
def missing_alt(view: View) -> Iterator[Violation]:
    for node in _opaque(view):
        # An empty ActualText says that there is nothing to read.
        is_silenced = node.element.actual_text == "" or any(
            _is_replaced_around(node, each) for each in node.pieces
        )
        if node.alt is None and not is_silenced and not (node.role == "Formula" and node.has_mathml):
            lack = (
                f"has the placeholder {quoted(node.raw_alt or '')} for"
                if (node.raw_alt or "").strip()
                else "has no"
            )
            yield Violation(
                f"{with_article(node.role)} {lack} alt text", node, code=f"{node.role.lower()}_without_alt"
            )


@inspection(
    advisories=["figure_hides_structure", "text_hidden", "figure_without_content", "figure_without_bbox"]
)
def figure_contents(view: View) -> Iterator[Violation]:
    for node in _opaque(view):
        hidden = [element.role for element in node.swallowed] if node.role == "Figure" else []
        if role := next((each for each in hidden if each in ("L", "Table") or roles.is_heading(each)), None):
            yield Violation(f"a Figure hides {with_article(role)}", node, code="figure_hides_structure")
        elif "P" in hidden and (text := _hidden_paragraph(node)):
            message = f"a Figure hides the paragraph {quoted(text.painted)}"
            yield Violation(
                message, node, text.page, text.bbox, code="text_hidden", subject=painted_subject(text)
            )
        if not view.paged:
            continue
        if (
            node.alt
            and not any(piece.content.runs or piece.content.graphics for piece in node.pieces)
            and not node.annotations
        ):
            message = f"the {node.role} {quoted(node.alt, 40)} holds nothing that the page shows"
            yield Violation(message, node, code="figure_without_content")
        elif _needs_bbox(node):
            yield Violation("a Figure has no BBox", node, code="figure_without_bbox")


def _needs_bbox(node: Node) -> bool:
    """ISO 32000-1 asks for it on a figure that is all on one page; PDF 2.0 only recommends it."""
    asked = node.role == "Figure" and (node.view.document.version or "") < "2" and len(node.pages) == 1
    return asked and node.element.declared_box is None and _own_box(node) is not None


def _hidden_paragraph(node: Node) -> Passage | None:
    claims, said = node.view.claims, squash(node.text)
    for element in node.swallowed:
        if element.role == "P":
            text = Passage(
                [claims[each] for each in element.contents() if each in claims and claims[each].hidden]
            )
            is_long = len(text.painted.split()) >= SENTENCE_WORDS or len(text.painted) > 80
            if is_long and squash(text.painted) not in said:
                return text
    return None


@inspection(advisories=["decoration_made_figure"])
def decoration_made_figure(view: View) -> Iterator[Violation]:
    for node in view.with_role("Figure"):
        box, page = node.bbox, node.page
        if box and page and not node.painted and (cause := _decoration(node, page, box)):
            message = f"a Figure looks like decoration: {cause}"
            yield Violation(
                message, node, code="decoration_made_figure", corrections=fix(node, artifact=True)
            )


def _decoration(node: Node, page: int, box: Box) -> str | None:
    graphics = [graphic for piece in node.pieces for graphic in piece.content.graphics]
    thickness, length = sorted((box[2] - box[0], box[3] - box[1]))
    if node.raw_alt and _DECORATIVE.fullmatch(node.raw_alt):
        return f"its alt text is {quoted(node.raw_alt)}"
    if graphics and thickness <= RULE_THICKNESS and length >= 10 * max(thickness, 1):
        return "it is a thin line"
    if (
        0 < len(graphics) <= FRAME_PATHS
        and not node.alt
        and all(graphic.kind != "image" for graphic in graphics)
    ):
        texts = (
            each.content.box for each in node.view.pieces_on(page) if not each.hidden and each.content.runs
        )
        if any(each and contains(box, each[:2]) and contains(box, each[2:]) for each in texts):
            return "it is a frame or a background around tagged text"
    return None


@inspection(advisories=["figure_missing"])
def pictures_outside_figures(view: View) -> Iterator[Violation]:
    drawing = dict.fromkeys(
        piece.block for piece in view.pieces if piece.content.graphics and not piece.hidden
    )
    for block in drawing if view.paged else ():
        graphics = [
            g
            for piece in block.pieces
            if not piece.hidden and piece.replacement is None
            for g in piece.content.graphics
        ]
        is_drawing = len(graphics) > FRAME_PATHS and (not block.text or is_diagram(block))
        # Shapes among text are its underlines and borders, and a lone shape is a rule or a shading.
        drawn = [g.visible for g in graphics if g.kind == "image" or is_drawing]
        box = union(drawn)
        page = view.document.pages[graphics[0].page - 1] if graphics else None
        if page and area(box) > 0.8 * page.width * page.height and all(g.kind != "image" for g in graphics):
            continue  # The border of the page.
        is_ruling = block.node.nearest("Table") and not any(g.kind == "image" for g in graphics)
        if (
            box
            and min(box[2] - box[0], box[3] - box[1]) > 2 * RULE_THICKNESS
            and not is_ruling
            and not block.node.annotations
        ):
            corrections = () if block.text else fix(block, role="Figure")
            message = "a picture is in no Figure" + f", but in {with_article(block.role)}" * (
                block.node is not view.root
            )
            yield Violation(
                message, block, graphics[0].page, box, code="figure_missing", corrections=corrections
            )


@inspection(advisories=["figure_made_artifact"])
def pictures_made_artifacts(view: View) -> Iterator[Violation]:
    images = [
        (page, graphic, graphic.visible)
        for page in view.document.pages
        for content in view.unclaimed_on(page)
        if content.graphics and view.marking(content) is Marking.ARTIFACT
        for graphic in content.graphics
        if graphic.kind == "image" and graphic.visible
    ]
    repeats = Counter(_spot(box) for _, _, box in images)
    for page, graphic, box in images:
        if (
            min(box[2] - box[0], box[3] - box[1]) >= PICTURE
            and repeats[_spot(box)] == 1
            and _stands_alone(view, page, box)
        ):
            subject = painted_subject(Content(page.number, graphics=(graphic,)))
            corrections = [{"page": page.number, "box": [round(side) for side in box], "artifact": False}]
            message = "a picture that stands among the text is an artifact"
            yield Violation(
                message,
                None,
                page.number,
                box,
                code="figure_made_artifact",
                subject=subject,
                corrections=corrections,
            )


def _spot(box: Box) -> tuple[int, ...]:
    """A logo recurs at the same height, on either side of facing pages."""
    return round(box[1]), round(box[2] - box[0]), round(box[3] - box[1])


def _stands_alone(view: View, page: Page, box: Box) -> bool:
    """Not a background, a shadow or a picture that bleeds off the page."""
    if intersection(box, (5, 5, page.width - 5, page.height - 5)) != box:
        return False
    pieces = view.pieces_on(page.number)
    if any(
        p.hidden
        and p.node.alt
        and p.content.runs
        and p.content.box
        and intersection(grown(box, 10), p.content.box)
        for p in pieces
    ):
        return False  # The Figure that describes it holds only its credit or its labels.
    tagged = (piece.content.box for piece in pieces)
    return not any(each and (contains(box, centre(each)) or iou(box, each) > 0.2) for each in tagged)
