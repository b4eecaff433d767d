"""Flags on lists, and on paragraphs that look like lists or tables."""

from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.analysis.labels import ORDERED, follows, leading_label, numberings, readings
from tagcorpus.engine.analysis.layout import whole_line
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.analysis.typography import ends_sentence, is_free_paragraph
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.lists import items_of, label_of, own_text
from tagcorpus.engine.text import quoted, with_article

PROSE_LENGTH = 120
INDENT = 8.0
"""In points: a label this much further in than the first stands a level deeper."""


def _label_text(item: Node) -> str | None:
    label = label_of(item)
    return (label.text if label else None) or leading_label(own_text(item).text)


@inspection(advisories=["paragraphs_look_like_list"])
def paragraphs_like_lists(view: View) -> Iterator[Violation]:
    paragraphs = [each for each in view.derived(placed_blocks) if each.block.role in ("P", "TD")]
    in_run = False
    for first, second in pairwise(paragraphs):
        labels = [
            leading_label(each.block.text) if is_free_paragraph(each.block) else None
            for each in (first, second)
        ]
        is_pair = bool(
            labels[0] and labels[1] and follows(labels[0], labels[1]) and first.is_above(second, 3)
        )
        if is_pair and not in_run:
            texts = f"{quoted(first.block.text, 30)} and {quoted(second.block.text, 30)}"
            yield Violation(
                f"{texts} are paragraphs with labels", page=first.page, code="paragraphs_look_like_list"
            )
        in_run = is_pair
    for each in paragraphs:
        if len(each.lines) > 1 and not each.block.node.nearest("LI"):
            found = [label for line in each.lines if (label := leading_label(whole_line(line).text))]
            if any(follows(a, b) for a, b in pairwise(found)):
                message = (
                    f"the lines of the {each.block.role} {quoted(each.block.text, 40)} begin with labels"
                )
                yield Violation(message, page=each.page, code="paragraphs_look_like_list")


@inspection(advisories=["list_looks_like_paragraphs"])
def lists_like_paragraphs(view: View) -> Iterator[Violation]:
    for node in view.with_role("L"):
        items = items_of(node)
        texts = [own_text(item).text for item in items]
        unlabelled = not any(
            label_of(item) or leading_label(text) for item, text in zip(items, texts, strict=True)
        )
        is_prose = all(
            len(text) >= PROSE_LENGTH and ends_sentence(text) and text[0].isalpha() for text in texts
        )
        if items and unlabelled and is_prose and not _has_bullet_beside(node):
            yield Violation(
                f"the items of {quoted(texts[0], 40)} are prose with no labels",
                page=node.page,
                code="list_looks_like_paragraphs",
            )


def _has_bullet_beside(node: Node) -> bool:
    """A bullet may be drawn, or be an artifact."""
    box, view = node.bbox, node.view
    if box is None or node.page is None:
        return False
    outside = (each.box for each in view.document.pages[node.page - 1].contents if each not in view.claims)
    return any(
        each and box[0] - 40 <= each[0] and each[2] <= box[0] + 5 and box[1] <= each[1] <= box[3]
        for each in outside
    )


@inspection(advisories=["list_split"])
def split_lists(view: View) -> Iterator[Violation]:
    latest: dict[Node | None, Node] = {}
    for node in view.with_role("L"):
        previous, latest[node.parent] = latest.get(node.parent), node
        if previous is None or not items_of(previous) or not items_of(node):
            continue
        last, first = items_of(previous)[-1], items_of(node)[0]
        labels = _label_text(last), _label_text(first)
        adjacent = not any(
            piece.spoken.strip() for piece in view.pieces[previous.pieces.stop : node.pieces.start]
        )
        if adjacent and labels[0] and labels[1] and follows(labels[0], labels[1]):
            yield Violation(
                f"the list that begins {quoted(first.text, 40)} continues the one before it",
                page=first.page,
                code="list_split",
            )


@inspection(advisories=["list_parts_broken"])
def broken_parts(view: View) -> Iterator[Violation]:
    for role, parent in (("LI", "L"), ("LBody", "LI")):
        for node in view.with_role(role):
            if node.parent is None or node.parent.role != parent:
                yield Violation(
                    f"the {role} {quoted(node.text, 40)} is not in an {parent}",
                    page=node.page,
                    code="list_parts_broken",
                )
    for node in view.with_role("L"):
        if fault := next(_list_faults(node), None):
            yield Violation(fault, page=node.page, code="list_parts_broken")


def _list_faults(node: Node) -> Iterator[str]:
    for child in node.children:
        if child.role not in ("LI", "Caption") and child.text:
            yield f"{with_article(child.role)}, {quoted(child.text, 40)}, stands in an L outside any item"
    items = items_of(node)
    for item in items:
        text, parts = own_text(item).text, [child.role for child in item.children]
        name, label = f"the item {quoted(text, 40)}", label_of(item)
        if text and "LBody" not in parts:
            yield f"{name} has {'only a label' if label and label.text == text else 'no LBody'}"
        elif parts.count("LBody") > 1 or parts.count("Lbl") > 1:
            yield f"{name} has more than one {'LBody' if parts.count('LBody') > 1 else 'Lbl'}"
        elif any(kid.role == "L" for kid in item.element.children):
            yield f"{name} has its sublist outside its LBody"
        elif label and "LBody" in parts and parts.index("Lbl") > parts.index("LBody"):
            yield f"{name} has its Lbl after its LBody"
        elif (
            leading_label(text)
            and not (label and label.text)
            and not any(n.role == "Lbl" for n in item.descendants)
        ):
            yield f"{name} has its label in its text, not in a Lbl"
    boxes = [(item, box) for item in items if (label := label_of(item)) and (box := label.bbox)]
    for (first, a), (second, b) in pairwise(boxes):
        labels = _label_text(first) or "", _label_text(second) or ""
        is_deeper = (
            first.page == second.page
            and b[1] < a[1]
            and INDENT < b[0] - a[0] < 8 * INDENT
            and b[2] - a[2] > INDENT
        )
        if is_deeper and not (follows(*labels) and any(map(str.isalnum, labels[0]))):
            yield f"the item {quoted(second.text, 40)} is indented under the one before it, but is in no sublist"


@inspection(advisories=["list_numbering"])
def numbering(view: View) -> Iterator[Violation]:
    for node in view.with_role("L"):
        labels = [label for item in items_of(node) if (label := _label_text(item))]
        fitting, declared = numberings(labels), node.element.attributes.get("ListNumbering")
        ordered = sorted(fitting.intersection(ORDERED))
        name = f"the list {quoted(node.text, 30)}"
        if ordered and declared in (None, "None", "Unordered"):
            yield Violation(
                f"{name} is numbered, but has no ListNumbering for it", page=node.page, code="list_numbering"
            )
        elif fitting and declared not in (None, "None", "Unordered", "Ordered", "Description", *fitting):
            yield Violation(
                f"{name} has the labels of {min(fitting)}, but its ListNumbering is {declared}",
                page=node.page,
                code="list_numbering",
            )
        elif (
            declared in ORDERED
            and labels
            and not any(character.isalnum() for label in labels for character in label)
        ):
            yield Violation(
                f"{name} has bullets, but its ListNumbering is {declared}",
                page=node.page,
                code="list_numbering",
            )
        elif ordered and (
            jump := next(((a, b) for a, b in pairwise(labels) if _restarts(a, b, ordered)), None)
        ):
            yield Violation(
                f"{name} goes from {jump[0]} back to {jump[1]}, as two lists would",
                page=node.page,
                code="list_numbering",
            )


def _restarts(first: str, second: str, kinds: list[str]) -> bool:
    return all(readings(second)[kind] < readings(first)[kind] for kind in kinds)


@inspection(advisories=["paragraphs_look_like_table"])
def paragraphs_like_tables(view: View) -> Iterator[Violation]:
    """Three lines in a row, outside any table, whose parts stand in the same three columns."""
    streak: list[list[float]] = []
    last: Placed | None = None
    for placed in view.derived(placed_blocks):
        if last is None or not last.is_above(placed, 2):
            streak = []
        for line in placed.lines if is_free_paragraph(placed.block) and not placed.angle else [[]]:
            edges = [segment.box[0] for segment in line]
            in_columns = (
                streak
                and len(edges) == len(streak[-1])
                and all(abs(a - b) < 12 for a, b in zip(edges, streak[-1], strict=True))
            )
            streak = [*streak, edges] if in_columns else [edges] if len(edges) >= 3 else []
            if len(streak) == 3:
                yield Violation(
                    f"{quoted(whole_line(line).text)} and the lines above stand in columns",
                    page=placed.page,
                    code="paragraphs_look_like_table",
                )
        last = placed
