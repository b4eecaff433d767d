"""Lists and tables of contents: their parts, their nesting, and paragraphs that look like them."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from tagcorpus.engine.analysis.drawings import has_drawn_bullet, is_diagram
from tagcorpus.engine.analysis.labels import ORDERED, follows, leading_label, numberings, readings
from tagcorpus.engine.analysis.layout import side_by_side
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import Placed, placed_blocks, placed_on
from tagcorpus.engine.analysis.typography import ends_sentence
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Block, Node, Page, Piece, View
from tagcorpus.engine.model.lists import items_of, label_of, own_text
from tagcorpus.engine.text import quoted

INDENT = 7.0
"""In points: an item this much further in than the one before it stands a level deeper."""
DRAWN = "•"
"""Stands for a bullet that is a shape or a picture."""


def _first_parts(view: View) -> dict[Block, Placed]:
    return {each.block: each for each in reversed(view.derived(placed_blocks))}


def _start_of(item: Node) -> Placed | None:
    parts = item.view.derived(_first_parts)
    return next((parts[piece.block] for piece in item.pieces if piece.block in parts), None)


def _label_text(item: Node) -> str | None:
    label = label_of(item)
    return (label.text if label else None) or leading_label(own_text(item).text)


def _label_shown(placed: Placed) -> str | None:
    """The bullet or number that the page shows before a block, however it is tagged."""
    if label := leading_label(placed.block.text) or leading_label(placed.block.painted[:12]):
        return label
    if placed.is_among_fields:
        return None
    line, view = placed.runs[0].box, placed.block.node.view
    drawn = not placed.angle and has_drawn_bullet(
        view, placed.page, line, placed.face.size, leftward=placed.runs_leftward
    )
    return DRAWN if drawn else None


@inspection(advisories=["paragraphs_look_like_list"])
def paragraphs_like_lists(view: View) -> Iterator[Violation]:
    code = "paragraphs_look_like_list"
    placed = list(reversed(view.derived(_first_parts).values()))
    labels = {each: _label_shown(each) for each in placed if each.block.role == "P" and each.setting != "TOC"}
    listed = set()
    for is_list, stretch in groupby(pairwise(placed), key=lambda pair: _next_item(pair[0], pair[1], labels)):
        if is_list:
            pairs = list(stretch)
            blocks = [pairs[0][0].block, *(second.block for _, second in pairs)]
            listed.update(blocks)
            texts = f"{quoted(blocks[0].text, 30)} and {quoted(blocks[1].text, 30)}"
            yield Violation(
                f"{texts} are paragraphs with labels",
                blocks[0],
                code=code,
                corrections=fix(blocks, make="list"),
            )
    for each in placed:
        block = each.block
        if (
            block.role in ("P", "TD")
            and each.has_several_lines
            and block not in listed
            and each.setting not in ("LI", "TOC")
        ):
            found = [label for line in each.whole_lines if (label := leading_label(line.text))]
            if any(follows(a, b) for a, b in pairwise(found)) and not is_diagram(block):
                message = f"the lines of the {block.role} {quoted(block.text, 40)} begin with labels"
                yield Violation(message, block, code=code)


def _next_item(first: Placed, second: Placed, labels: dict[Placed, str | None]) -> bool:
    before, after = labels.get(first), labels.get(second)
    if (
        not (before and after and follows(before, after))
        or first.block.node.parent is not second.block.node.parent
    ):
        return False
    if before == DRAWN and abs(first.box[0] - second.box[0]) > 1 and abs(first.box[2] - second.box[2]) > 1:
        return False
    return first.is_above(second, 3) or second.page == first.page + 1


@inspection(advisories=["list_looks_like_paragraphs"])
def lists_like_paragraphs(view: View) -> Iterator[Violation]:
    for node in view.with_role("L") if view.paged else ():
        items = items_of(node)
        if node.element.attributes.get("ListNumbering") or (node.parent and node.parent.nearest("L", "P")):
            continue
        if not items or any(label_of(item) or _holds(item, "L") for item in items):
            continue
        if all(item.annotations or _holds(item, "Figure") for item in items):
            continue
        starts = [start for item in items if (start := _start_of(item))]
        if not starts or all(map(_may_have_label, starts[1:] or starts)) or _has_label_outside(node):
            continue
        if not _is_plain_enumeration(starts):
            message = f"the items of {quoted(node.text, 40)} have no bullets or numbers"
            yield Violation(
                message, node, code="list_looks_like_paragraphs", corrections=fix(node, make="paragraphs")
            )


def _may_have_label(start: Placed) -> bool:
    """Producers paint bullets as any character at all, such as `o`."""
    first = start.runs[0].text.split()[0]
    return (
        not first[0].isalnum() or (len(first) < 3 and not first.istitle()) or _label_shown(start) is not None
    )


def _is_plain_enumeration(starts: list[Placed]) -> bool:
    """Short lines in one type, as ingredients are, make a list without any label."""
    if len(starts) == 1:
        # A stray item, or the rest of one from the page before.
        return starts[0].block.text[:1].islower() or (
            starts[0].setting == "LI" and len(starts[0].lines[0]) == 1
        )
    is_short = not any(
        each.has_several_lines or ends_sentence(each.block.text) or len(each.lines[0]) > 1 for each in starts
    )
    return is_short and len(starts) > 2 and len({each.face for each in starts}) == 1


def _holds(node: Node, role: str) -> bool:
    return any(each.role == role for each in node.descendants)


def _unclaimed_text(view: View) -> dict[int, BoxIndex[Box]]:
    def boxes(page: Page) -> Iterator[Box]:
        outside = (each for each in page.contents if each not in view.claims)
        return (run.box for each in outside for run in each.runs if run.text.strip())

    return {page.number: BoxIndex((box, box) for box in boxes(page)) for page in view.document.pages}


def _has_label_outside(node: Node) -> bool:
    """A bullet may be an artifact."""
    box, view = node.bbox, node.view
    if box is None or node.page is None:
        return False
    boxes = view.derived(_unclaimed_text)[node.page].touching((box[0] - 40, box[1] - 2, box[0] + 5, box[3]))
    return any(
        box[0] - 40 <= each[0] and each[2] <= box[0] + 5 and box[1] - 2 <= each[1] <= box[3] for each in boxes
    )


@inspection(advisories=["list_split"])
def split_lists(view: View) -> Iterator[Violation]:
    latest: dict[Node | None, Node] = {}
    for node in view.with_role("L"):
        previous, latest[node.parent] = latest.get(node.parent), node
        if previous is None or not items_of(previous) or not items_of(node):
            continue
        if any(piece.spoken.strip() for piece in view.pieces[previous.pieces.stop : node.pieces.start]):
            continue
        if _continues(items_of(previous)[-1], items_of(node)[0]):
            message = f"the list that begins {quoted(node.text, 40)} continues the one before it"
            yield Violation(message, node, code="list_split", corrections=fix([previous, node], join=True))


def _continues(last: Node, first: Node) -> bool:
    before, after, a, b = _label_text(last), _label_text(first), _start_of(last), _start_of(first)
    if a and b and a.shares_plane(b) and abs(_indent(a, b)) > INDENT and a.is_above(b):
        return False
    if a and b and not any(map(str.isalnum, after or "")) and not (a.is_above(b) or _opens_column(a, b)):
        return False
    if before and after:
        return follows(before, after) or follows(*(f"{each.strip('[].')}." for each in (before, after)))
    return not before and not after and bool(a and b and a.face == b.face and a.is_above(b, 1.5))


def _opens_column(last: Placed, first: Placed) -> bool:
    """Whether an item stands at the top of its column, in the type of one in an earlier column."""
    view = first.block.node.view
    above = (each for each in view.derived(placed_on)[first.page] if each.is_above(first))
    return last.face == first.face and all(
        e.block.pieces[0].content in view.derived(running_contents) for e in above
    )


def _indent(first: Placed, second: Placed) -> float:
    a, b = first.whole_lines[0].box, second.whole_lines[0].box
    return a[2] - b[2] if first.runs_leftward else b[0] - a[0]


@inspection(advisories=["list_parts_broken", "list_label_wrong"])
def item_parts(view: View) -> Iterator[Violation]:
    """One fault of each kind for a list, whose items a producer tags alike."""
    for node in view.with_role("L"):
        faults: dict[tuple[str, str], Node] = {}
        items = items_of(node)
        are_labelled = 2 * sum(label_of(item) is not None for item in items) >= len(items)
        for item in items:
            if fault := _item_fault(item, are_labelled):
                faults.setdefault(fault, item)
        for (code, text), item in faults.items():
            yield Violation(f"the item {quoted(own_text(item).text, 40)} {text}", item, code=code)


def _item_fault(item: Node, are_labelled: bool) -> tuple[str, str] | None:
    text, parts, label = own_text(item).text, [child.role for child in item.children], label_of(item)
    if text and "LBody" not in parts:
        return "list_parts_broken", f"has {'only a label' if label and label.text == text else 'no LBody'}"
    if parts.count("LBody") > 1 or parts.count("Lbl") > 1:
        return "list_parts_broken", f"has more than one {'LBody' if parts.count('LBody') > 1 else 'Lbl'}"
    if label and "LBody" in parts and parts.index("Lbl") > parts.index("LBody"):
        return "list_parts_broken", "has its Lbl after its LBody"
    is_loose = (
        are_labelled
        and not label
        and any(isinstance(each, Piece) and each.spoken.strip() for each in item.items)
    )
    if is_loose or (leading_label(text) and not (label and label.text) and not _holds(item, "Lbl")):
        return "list_label_wrong", "has its label in its text, not in a Lbl"
    return None


@inspection(advisories=["list_nesting_wrong"])
def flat_nesting(view: View) -> Iterator[Violation]:
    for node in (*view.with_role("L"), *view.with_role("TOC")):
        items = [
            (item, start)
            for item in node.children
            if item.role in ("LI", "TOCI") and (start := _start_of(item))
        ]
        for index, ((first, a), (second, b)) in enumerate(pairwise(items), 1):
            if (
                a.angle
                or not a.shares_plane(b)
                or b.box[3] > a.box[3]
                or not INDENT < _indent(a, b) < 10 * INDENT
            ):
                continue
            if not a.is_above(b) or side_by_side(a.whole_lines[-1].box, b.whole_lines[0].box):
                continue
            before, after = _label_text(first) or "", _label_text(second) or ""
            # Numbers that are set flush right begin further in when they are shorter.
            is_counting = follows(before, after) and any(map(str.isalnum, before))
            is_centred = abs(a.box[0] + a.box[2] - b.box[0] - b.box[2]) < 2 and node.role == "L"
            if not is_counting and not is_centred:
                deeper = [second]
                for item, start in items[index + 1 :]:
                    if not a.shares_plane(start) or not INDENT < _indent(a, start) < 10 * INDENT:
                        break
                    deeper.append(item)
                corrections = fix(deeper, make="sublist") if node.role == "L" else ()
                message = (
                    f"{quoted(second.text, 40)} is indented under the entry before it, but has its level"
                )
                yield Violation(message, second, code="list_nesting_wrong", corrections=corrections)


@inspection(advisories=["list_numbering", "lists_merged"])
def numbering(view: View) -> Iterator[Violation]:
    for node in view.with_role("L"):
        labelled = [(item, label) for item in items_of(node) if (label := _label_text(item))]
        labels = [label for _, label in labelled]
        name = f"the list {quoted(node.text, 30)}"
        if fault := _numbering_fault(labels, _declared_numbering(node)):
            yield Violation(f"{name} {fault}", node, code="list_numbering")
        kinds = numberings(labels).intersection(ORDERED)
        for (_, a), (item, b) in pairwise(labelled) if kinds else ():
            if all(readings(b)[kind] < readings(a)[kind] for kind in kinds):
                yield Violation(
                    f"{name} goes from {a} back to {b}, as two lists would", item, code="lists_merged"
                )
                break


def _declared_numbering(node: Node) -> object:
    lists = (each for each in (node, *node.ancestors()) if each.role == "L")
    return next(filter(None, (each.element.attributes.get("ListNumbering") for each in lists)), None)


def _numbering_fault(labels: list[str], declared: object) -> str | None:
    fitting = numberings(labels)
    if fitting.intersection(ORDERED) and declared in (None, "None", "Unordered"):
        return "is numbered, but has no ListNumbering for it"
    if "Disc" in fitting:
        fitting.add("Circle")  # Typst's name for a round bullet.
    if fitting and declared not in (None, "None", "Unordered", "Ordered", "Description", *fitting):
        return f"has the labels of {min(fitting)}, but its ListNumbering is {declared}"
    if declared in ORDERED and labels and not any(map(str.isalnum, "".join(labels))):
        return f"has bullets, but its ListNumbering is {declared}"
    return None


@inspection(errors=["list_parts_misplaced"])
def lists_in_ua_2(view: View) -> Iterator[Violation]:
    if view.document.ua_part != 2:
        return
    for node in view.with_role("L"):
        if any(map(label_of, items_of(node))) and _declared_numbering(node) in (None, "None"):
            message = f"the list {quoted(node.text, 30)} has labels but no ListNumbering, as PDF/UA-2 asks"
            yield Violation(message, node, code="list_parts_misplaced")
    for node in view.with_role("TOCI"):
        if not any(element.refs for element in node.element.elements()):
            message = f"the entry {quoted(node.text, 30)} has no Ref to what it lists, as PDF/UA-2 asks"
            yield Violation(message, node, code="list_parts_misplaced")
