"""`opaque_text`: no text is newly hidden inside a Figure or Formula."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import line_subjects, lines_asked
from tagcorpus.checks.shared.values import boxes_by_page, drafted_box, present
from tagcorpus.engine.analysis.layout import Segment, inked, segments
from tagcorpus.engine.analysis.prose import is_label, is_prose
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Place
from tagcorpus.engine.geometry import Box, centre, contains, grown, union, upright
from tagcorpus.engine.model import Node, Run, View
from tagcorpus.engine.text import UNDECODED, key_of, quoted, squash

DRAFTED_MAX_CHARS = 2
MOST_LISTED = 12
"""A figure with more hidden segments than this has only those listed that no other rule allows."""
_AROUND_GRAPHIC = 2.0


class Hidden(NamedTuple):
    x: float
    y: float
    key: str


class Opacity(NamedTuple):
    max_chars: int
    hidden: Mapping[int, Sequence[Hidden]]
    graphics: Mapping[int, Sequence[Box]]


def hidden_runs(view: View) -> list[tuple[Node, list[Run]]]:
    runs: dict[Node, list[Run]] = defaultdict(list)
    for piece in view.pieces:
        if piece.hidden and piece.content.runs:
            runs[piece.node] += piece.content.runs
    return list(runs.items())


def _was_hidden(run: Run, known: Sequence[Hidden]) -> bool:
    """Whether what the source hid on the run's line accounts for its text, however it was grouped."""
    key, size = key_of(run.text), run.style.size
    x0, y0, x1, y1 = upright(run.box, run.style.angle)
    rest = key
    for each in known:
        x, y = upright((each.x, each.y, each.x, each.y), run.style.angle)[:2]
        if abs(y - (y0 + y1) / 2) <= 0.75 * max(size, y1 - y0):
            reach = (len(each.key) * 0.6 + 2) * size
            if key in each.key and x0 - reach <= x <= x1 + reach:
                return True
            if x0 - 1 <= x <= x1 + 1:
                rest = rest.replace(each.key, "", 1)
    return not rest


def newly_hidden(node: Node, runs: list[Run], params: Opacity) -> Iterator[Segment]:
    """The segments that no rule allows to be hidden."""
    new = [
        run
        for run in inked(runs)
        if _amount(run.text) and not _was_hidden(run, params.hidden.get(run.page, ()))
    ]
    if not new:
        return
    fresh = {(run.page, run.serial) for run in new}
    for whole in segments(runs):
        # Punctuation stays with the new text, since it decides what is a sentence.
        kept = [run for run in whole.runs if (run.page, run.serial) in fresh or not _amount(run.text)]
        if any(_amount(run.text) for run in kept) and not _allowed(node, segment := Segment(kept), params):
            yield segment


def _allowed(node: Node, segment: Segment, params: Opacity) -> bool:
    if node.role == "Formula":
        return not is_prose(segment.text)
    drawings = params.graphics.get(segment.page, ())
    return is_label(segment.text) and any(
        contains(grown(box, _AROUND_GRAPHIC), centre(segment.box)) for box in drawings
    )


def _amount(text: str) -> int:
    return len(squash(text)) + text.count(UNDECODED)


def _all_painted(view: View) -> int:
    return sum(_amount(content.painted) for page in view.document.pages for content in page.contents)


def _listed(segment: Segment) -> list[Any]:
    x, y = centre(segment.box)
    return [segment.page, round(x), round(y), segment.text]


class OpaqueTextCheck(Check[Opacity]):
    key = "opaque_text"
    section = "invariants"
    order = 180
    topics = ("figures", "formulas")
    schema = shapes.switch(
        "No text is newly hidden inside a Figure or Formula.",
        {
            "max_chars": shapes.count("How many letters and digits may be hidden beyond what is allowed."),
            "hidden": shapes.array(
                "What the source hid.",
                {
                    "type": "array",
                    "description": "[page, centre x, centre y, text]",
                    "prefixItems": [
                        shapes.page(),
                        {"type": "number"},
                        {"type": "number"},
                        shapes.text("The text."),
                    ],
                    "minItems": 4,
                    "maxItems": 4,
                },
            ),
            "graphics": shapes.by_page(
                "The visible area of each source figure's drawing.",
                shapes.array("Boxes.", shapes.box("A drawing.")),
            ),
        },
    )
    manual = Manual(
        "No text is newly hidden inside a Figure or Formula.",
        "What `hidden` lists may be hidden again, in any grouping. Other hidden text is judged by segment: a line, "
        "cut at gaps over 1.2 em. On one of `graphics`, a label is allowed: up to 80 characters, fewer than 7 words, "
        "and not 3 or more words that end in a full stop. In a Formula anything but prose is allowed: prose has three "
        "words of four or more letters, and a stop word or a sentence end. More than `max_chars` letters and digits "
        "of other text fail.",
        "invariants:\n  - opaque_text: {max_chars: 2, hidden: [[1, 120, 200, 'North Isle']], "
        "graphics: {1: [[60, 140, 300, 290]]}}",
    )

    def compile(self, value: Any) -> Iterator[Rule[Opacity]]:
        if value is not False:
            yield Rule(_opacity({} if value is True else value))

    def evaluate(self, params: Opacity, context: Context) -> Iterator[Violation]:
        context.require_pages()
        if params.max_chars > DRAFTED_MAX_CHARS and 0 < _all_painted(context.view) <= params.max_chars:
            raise CannotEvaluate("`max_chars` excuses all the text that is painted, so it cannot fail")
        found = [
            (node, each)
            for node, runs in hidden_runs(context.view)
            for each in newly_hidden(node, runs, params)
        ]
        total = sum(_amount(segment.text) for _, segment in found)
        if total > params.max_chars:
            by_node: dict[Node, list[Segment]] = defaultdict(list)
            for node, segment in found:
                by_node[node].append(segment)
            note = f"{total} characters are swallowed, at most {params.max_chars} allowed"
            for node, hidden in sorted(by_node.items(), key=lambda each: -max(len(s.text) for s in each[1])):
                worst = max(hidden, key=lambda segment: len(segment.text))
                subject, *covers = line_subjects(run for segment in hidden for run in segment.runs)
                yield Violation(
                    f"{quoted(worst.text)} on p{worst.page} is hidden in a {node.role} ({note})",
                    node,
                    worst.page,
                    worst.box,
                    code="text_hidden",
                    subject=subject,
                    covers=covers,
                    places=[Place(each.page, each.box, node.path) for each in hidden if each is not worst],
                )

    def asks(self, params: Opacity, context: Context) -> int:
        return lines_asked(context)

    def locate(self, params: Opacity, context: Context) -> list[Node]:
        return [node for node, _ in hidden_runs(context.view)]

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        if source.portable or not view.paged:
            return
        graphics: dict[int, list[list[float]]] = defaultdict(list)
        for node in view.with_role("Figure"):
            drawn = [graphic for piece in node.pieces if piece.hidden for graphic in piece.content.graphics]
            for page in sorted({graphic.page for graphic in drawn}):
                if box := union(graphic.visible for graphic in drawn if graphic.page == page):
                    graphics[page].append(drafted_box(box))
        hidden: list[list[Any]] = []
        drawings = boxes_by_page({str(page): boxes for page, boxes in graphics.items()})
        for node, runs in hidden_runs(view):
            found = [segment for segment in segments(runs) if _amount(segment.text)]
            if node.role != "Figure" or len(found) > MOST_LISTED:
                found = list(newly_hidden(node, runs, Opacity(0, {}, drawings)))
            listed = list(map(_listed, found))
            # In mixed sizes or directions a run may lie too far from the middle of its segment.
            missed = newly_hidden(node, runs, Opacity(0, _opacity({"hidden": listed}).hidden, drawings))
            hidden += listed + [
                _listed(Segment([run])) for each in missed for run in each.runs if _amount(run.text)
            ]
        yield present(max_chars=DRAFTED_MAX_CHARS, hidden=hidden, graphics=dict(sorted(graphics.items())))


def _opacity(value: Mapping[str, Any]) -> Opacity:
    hidden: dict[int, list[Hidden]] = defaultdict(list)
    for page, x, y, text in value.get("hidden", ()):
        hidden[page].append(Hidden(x, y, key_of(text)))
    return Opacity(value.get("max_chars", 0), dict(hidden), boxes_by_page(value.get("graphics", {})))


CHECK = OpaqueTextCheck()
