"""The second readings that a draft accepts, from the corrections that the inspections suggest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tagcorpus.checks.shared.values import drafted_box
from tagcorpus.engine.edit.corrections import action_of
from tagcorpus.engine.edit.targets import CannotCorrect, Correction, Part, chosen_by, find, node_of
from tagcorpus.engine.evaluation.doubts import LEVELS, Doubt
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.geometry import union
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import NOTES, is_heading

_MOST_BOXES = 4
_OF_ROLE = {
    "P": "paragraph",
    "TH": "header_cells",
    "Caption": "caption",
    "Figure": "figure",
    **dict.fromkeys(NOTES, "note"),
}
_OF_ACTION = {
    "join": "joined",
    "split": "split",
    "split_before": "split",
    "move_after": "moved",
    "move_before": "moved",
    "header_rows": "header_cells",
    "header_columns": "header_cells",
    "join_rows": "other_rows",
    "lang": "other_language",
}


def doubts_raised_by(fault: Fault, view: View) -> Iterator[Doubt]:
    for correction in fault.corrections if view.paged else ():
        if correction.get("artifact") is False:
            yield from (
                Doubt("content", each.page, each.box) for each in fault.places if each.page and each.box
            )
            continue
        try:
            action, parts = action_of(correction), chosen_by(view, correction)
            parts = _affected(action, correction, parts, view)
        except CannotCorrect:
            continue  # It is about the whole document, or about what the correction before it makes.
        if reading := _reading(action, correction.get(action), parts[0]):
            for page in sorted({page for part in parts for page in part.pages}):
                boxes = [part.box_on(page) for part in parts]
                apart = reading == "moved" and len(parts) <= _MOST_BOXES
                yield from (Doubt(reading, page, box) for box in (boxes if apart else [union(boxes)]) if box)


def _reading(action: str, value: Any, part: Part) -> str | None:
    if action == "role" and is_heading(value):
        node = node_of(part)
        is_one = any(is_heading(each.role) for each in (node, *node.ancestors()))
        return "heading" if not is_one else value if value in LEVELS else None
    if action == "role":
        return _OF_ROLE.get(value)
    return {"make": value, "artifact": "artifact", **_OF_ACTION}.get(action)


def _affected(action: str, correction: Correction, parts: list[Part], view: View) -> list[Part]:
    """Of two stretches that change places, a check calls the shorter one moved. A row is more than one cell."""
    if action in ("move_after", "move_before"):
        ends = [*parts, find(view, correction[action], correction.get("page"))]
        indexes = [piece.block.index for part in ends for piece in (part.pieces[0], part.pieces[-1])]
        own = {piece.block for part in parts for piece in part.pieces}
        passed = [block for block in view.blocks[min(indexes) : max(indexes) + 1] if block not in own]
        return [*parts, *passed] if len(passed) <= len(own) else ends
    if action == "join_rows":
        return [node_of(part).nearest("TR") or part for part in parts]
    return parts


def as_accepted(doubts: Iterable[Doubt]) -> dict[str, dict[int, list[Sequence[float]]]]:
    """The value of a flag's `accepts`."""
    accepts: dict[str, dict[int, list[Sequence[float]]]] = defaultdict(dict)
    for doubt in sorted(dict.fromkeys(doubts), key=lambda doubt: doubt.page):
        accepts[doubt.reading].setdefault(doubt.page, []).append(drafted_box(doubt.box))
    return dict(accepts)
