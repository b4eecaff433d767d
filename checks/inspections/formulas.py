"""Mathematics that is in no Formula."""

from collections.abc import Iterator
from itertools import groupby

from tagcorpus.engine.analysis.formulas import RELATION, is_formula, is_math
from tagcorpus.engine.analysis.layout import segments, stacks
from tagcorpus.engine.analysis.placed import placed_blocks
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import centre, contains, union
from tagcorpus.engine.model import Content, Marking, View
from tagcorpus.engine.text import quoted, with_article

TALLEST_FORMULA = 60.0
"""In points: a formula may be an image, but a taller image is a picture."""

_CODE = "formula_missing"
_RUNNING = ("Header", "Footer", "Pagination")


@inspection(advisories=[_CODE])
def formulas_as_text(view: View) -> Iterator[Violation]:
    for block, parts in groupby(view.derived(placed_blocks), key=lambda each: each.block):
        runs = [run for part in parts for run in part.runs]
        if not any(map(is_math, runs)) or all(piece.replacement is not None for piece in block.pieces):
            continue
        if is_formula(runs):
            corrections = fix(block, role="Formula") if block.role == "P" else ()
            message = f"the {block.role} {quoted(block.text)} is set as mathematics"
            yield Violation(message, block, code=_CODE, corrections=corrections)
            continue
        stretches = (list(each) for is_in, each in groupby(runs, key=is_math) if is_in)
        for stretch in stretches:
            text = "".join(run.text for run in stretch)
            if RELATION.search(text) and is_formula(stretch):
                message = (
                    f"{quoted(text)} is set as mathematics, but is plain text in {with_article(block.role)}"
                )
                yield Violation(message, block, code=_CODE)
                break


@inspection(advisories=[_CODE, "figure_missing"])
def formulas_and_figures_confused(view: View) -> Iterator[Violation]:
    for node in (*view.with_role("Figure"), *view.with_role("Formula")) if view.paged else ():
        contents = [piece.content for piece in node.pieces if piece.hidden]
        runs = [run for content in contents for run in content.runs]
        boxes = [graphic.visible for content in contents for graphic in content.graphics if graphic.visible]
        # Fraction bars and radicals are drawn, but they are thin.
        height = max((box[3] - box[1] for box in boxes), default=0)
        if node.role == "Figure" and height < 5 and is_formula(runs):
            message = f"the Figure {quoted(node.painted, 40)} is set as mathematics"
            yield Violation(message, node, code=_CODE, corrections=fix(node, role="Formula"))
        elif node.role == "Formula" and height > TALLEST_FORMULA and not any(map(is_math, runs)):
            message = f"the Formula {quoted(node.text, 40)} is a picture"
            yield Violation(message, node, code="figure_missing", corrections=fix(node, role="Figure"))


@inspection(advisories=[_CODE])
def formulas_made_artifacts(view: View) -> Iterator[Violation]:
    for page in view.document.pages:
        unread = (each for each in page.contents if each.runs and view.marking(each) is Marking.ARTIFACT)
        runs = [
            run
            for each in unread
            if each.artifact_kind not in _RUNNING
            for run in each.runs
            if run.visible and is_math(run)
        ]
        opaque = {piece.node for piece in view.pieces_on(page.number) if piece.hidden} if runs else ()
        described = [box for node in opaque if (box := node.element.declared_box or node.box_on(page.number))]
        for lines in stacks(segments(runs)):
            own, box = [run for line in lines for run in line.runs], union(line.box for line in lines)
            if box and is_formula(own) and not any(contains(each, centre(box)) for each in described):
                subject = painted_subject(Content(page.number, tuple(own)))
                message = f"the formula {quoted(lines[0].text, 40)} is an artifact"
                yield Violation(message, None, page.number, box, code=_CODE, subject=subject)
