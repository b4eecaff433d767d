"""Corrections that take content out of the tree, or bring it back."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import accumulate

from tagcorpus.engine.edit.editing import Edit
from tagcorpus.engine.edit.lifting import lift, take_out, with_whole_groups
from tagcorpus.engine.edit.targets import CannotCorrect, Part, Target, described, is_blank
from tagcorpus.engine.geometry import Box, centre, contains, grown, union
from tagcorpus.engine.model import Annotation, Content, Graphic, Run, View
from tagcorpus.engine.text import squash

Mark = Run | Graphic


def make_artifacts(edit: Edit, parts: Sequence[Part]) -> None:
    lifted = [lift(edit, part) for part in with_whole_groups(parts)]
    take_out(edit, lifted)
    gone = {element for part in lifted for element in part.element.elements()}
    for part in lifted:
        for content in part.element.contents():
            # Where a second element claims the content too, only this claim goes.
            if not part.is_whole or gone.issuperset(edit.ancestry.holders[content]):
                edit.repaint(content, [replace(content, artifact=True, mcid=None)])
    if any(isinstance(item, Annotation) and item.subtype == "Widget" for e in gone for item in e.kids):
        raise CannotCorrect("it holds a form field, which cannot be an artifact")


def _marks_named(outside: Sequence[Content], target: Target) -> list[Mark]:
    runs = [run for content in outside for run in content.runs]
    if "box" in target:
        x0, y0, x1, y1 = target["box"]
        box = grown((x0, y0, x1, y1), 1)
        graphics = [each for content in outside for each in content.graphics if each.visible]
        inside = [each for each in graphics if union([box, each.visible]) == box]
        return [*(run for run in runs if contains(box, centre(run.box))), *inside]
    keys = [squash(run.text) for run in runs]
    text, wanted = "".join(keys), squash(target.get("text", ""))
    starts = [at for at in range(len(text)) if wanted and text.startswith(wanted, at)]
    nth = target.get("nth")
    if nth is None and len(starts) > 1:
        raise CannotCorrect(f"there are {len(starts)} places {described(target)}: choose one with `nth`")
    if len(starts) < (nth or 1):
        return []
    start = starts[(nth or 1) - 1]
    ends = accumulate(map(len, keys))
    return [
        r
        for r, key, end in zip(runs, keys, ends, strict=True)
        if start < end and end - len(key) < start + len(wanted)
    ]


def _share(content: Content, taken: Container[Mark], *, wanted: bool) -> Content:
    runs = tuple(run for run in content.runs if (run in taken) == wanted)
    graphics = tuple(each for each in content.graphics if (each in taken) == wanted)
    return replace(content, runs=runs, graphics=graphics, mcid=None, artifact=content.artifact and not wanted)


def bring_back(edit: Edit, target: Target) -> None:
    """Tag an artifact or unmarked content, as a paragraph or a figure after the block above it."""
    view, number = edit.view, target.get("page")
    if number is None or number > len(view.document.pages) or not ({"text", "box"} & set(target)):
        raise CannotCorrect("`artifact: false` needs a `page` of the document, and `text` or `box`")
    outside = [each for each in view.document.pages[number - 1].contents if each not in view.claims]
    marks = _marks_named(outside, target)
    if not marks:
        raise CannotCorrect(f"there is nothing outside the tree {described(target)}")
    taken, kids = _ByIdentity(marks), []
    for content in outside:
        if any(mark in taken for mark in (*content.runs, *content.graphics)):
            rest, part = _share(content, taken, wanted=False), _share(content, taken, wanted=True)
            left = [rest] if rest.runs or rest.graphics else []
            edit.repaint(content, [*left, part])
            edit.put(content, *left)
            kids.append(part)
    element = edit.new("P" if any(isinstance(mark, Run) for mark in marks) else "Figure", kids)
    anchor, after = _neighbour(view, number, union(kid.box for kid in kids))
    slot = lift(edit, anchor).slots[-1 if after else 0]
    edit.then(slot, lambda now: [now, element] if after else [element, now])


class _ByIdentity:
    """A set of runs and graphics. A run holds its font, which is costly to compare."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.ids = set(map(id, marks))

    def __contains__(self, mark: object) -> bool:
        return id(mark) in self.ids


def _neighbour(view: View, page: int, box: Box | None) -> tuple[Part, bool]:
    """The top-level element to stand beside, and whether to stand after it."""
    tops = [node for node in view.root.children if not is_blank(node)]
    if not tops:
        raise CannotCorrect("the tree has no block to stand beside")
    x0, _, x1, top = box or (0, 0, 0, 0)
    placed = [(node, found) for node in tops if (found := node.box_on(page))]
    above = [(node, b) for node, b in placed if centre(b)[1] >= top]
    in_column = [(node, b) for node, b in above if b[0] <= x1 and x0 <= b[2]]
    if above:
        node, after = min(in_column or above, key=lambda pair: pair[1][1])[0], True
    elif placed:
        node, after = placed[0][0], False
    else:
        earlier = [node for node in tops if (node.page or 0) < page]
        node, after = (earlier[-1], True) if earlier else (tops[0], False)
    return (node.pieces[0].block if node.anonymous else node), after
