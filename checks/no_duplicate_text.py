"""`no_duplicate_text`: nothing is read twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from tagcorpus.checks.shared.allowances import (
    ALLOWANCE,
    Allowance,
    drafted_allowance,
    line_subjects,
    lines_asked,
    run_subject,
)
from tagcorpus.checks.shared.values import options_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import iou
from tagcorpus.engine.model import Content, Piece, Run, View
from tagcorpus.engine.text import quoted, squash, with_article

SAME_PLACE = 0.7
"""The overlap (intersection over union) from which two copies of a text are in one place."""
_CELL = 4.0


def claimed_twice(view: View) -> Iterator[Violation]:
    if len(view.claims) == len(view.pieces):
        return
    claims: Counter[Content] = Counter()
    for piece in view.pieces:
        content, first = piece.content, view.claims[piece.content]
        if first is not piece and (content.runs or content.graphics):
            what = quoted(content.painted) if content.painted.strip() else "content"
            owners = f"{with_article(first.block.role)} and {with_article(piece.block.role)}"
            reason = f"duplicate: {what}{on_page(content.page)} is claimed twice, by {owners}"
            claims[content] += 1
            lines = line_subjects(content.runs) if content.page else []
            subject, *covers = (
                (*each, ("claim", claims[content])) for each in lines or [painted_subject(content)]
            )
            place = piece.block, content.page or None, content.box
            yield Violation(reason, *place, code="mcid_referenced_twice", subject=subject, covers=covers)


def overprinted(view: View) -> Iterator[Violation]:
    claims = view.claims
    for page in view.document.pages:
        copies: dict[str, list[tuple[Run, Piece]]] = defaultdict(list)
        for piece in view.pieces_on(page.number):
            if not piece.hidden and piece.replacement != "" and claims[piece.content] is piece:
                for run in piece.content.runs:
                    if run.actual != "":
                        copies[run.text.strip()].append((run, piece))
        repeats: dict[Piece, Run] = {}
        for text, placed in copies.items():
            if len(placed) > 1 and squash(text):
                repeats.update(_in_one_place(placed))
        for piece, run in sorted(repeats.items(), key=lambda repeat: repeat[0].index):
            reason = f"duplicate: {quoted(run.text)} on p{page.number} is tagged twice at the same place"
            subject = (*run_subject(run), "copy")
            yield Violation(reason, piece.block, page.number, run.box, code="duplicate_text", subject=subject)


def _in_one_place(placed: list[tuple[Run, Piece]]) -> Iterator[tuple[Piece, Run]]:
    grid: dict[tuple[int, int], tuple[Run, Piece]] = {}
    for run, piece in placed:
        left, bottom = run.box[0] / _CELL, run.box[1] / _CELL
        x, y = int(left - 0.5), int(bottom - 0.5)
        for cell in ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)):
            if cell in grid and grid[cell][1] is not piece and iou(run.box, grid[cell][0].box) >= SAME_PLACE:
                yield piece, run
                break
        grid[int(left), int(bottom)] = run, piece


class NoDuplicateTextCheck(Check[Allowance]):
    key = "no_duplicate_text"
    section = "invariants"
    order = 110
    topics = ("text",)
    schema = shapes.switch("Nothing is read twice.", ALLOWANCE)
    manual = Manual(
        "Nothing is read twice.",
        "No marked content is claimed twice, and no two pieces of the tree carry the same text at the same place "
        "(boxes that overlap by 70%). A copy that `ActualText` blanks is not read, and does not count. An MCID with "
        "no page or no content is dangling, not a duplicate. `allow` gives the number of known faults by page.",
        "invariants:\n  - no_duplicate_text: true",
    )

    def compile(self, value: Any) -> Iterator[Rule[Allowance]]:
        if value is not False:
            yield Rule(Allowance.of(options_of(value)))

    def evaluate(self, params: Allowance, context: Context) -> Iterator[Violation]:
        return params.exceeded_by([*claimed_twice(context.view), *overprinted(context.view)], context)

    def asks(self, params: Allowance, context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        twice, copies = list(claimed_twice(source.view)), list(overprinted(source.view))
        yield drafted_allowance(twice + copies) or True


CHECK = NoDuplicateTextCheck()
