"""What `figures` and `formulas` have in common: finding the element of an entry, and judging its alt text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar

from tagcorpus.checks.shared.matching import assign
from tagcorpus.checks.shared.values import box_from, drafted_box, present
from tagcorpus.engine.analysis.text_search import (
    TreeText,
    anchor_of,
    on_page,
    opening,
    standing_in,
    whereabouts,
)
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Rule, Schema, Source, Violation
from tagcorpus.engine.geometry import Box, area, grown, intersection, iou, union
from tagcorpus.engine.model import Node, Piece, View, roles
from tagcorpus.engine.model.spacing import is_unspaced
from tagcorpus.engine.text import quoted, squash, with_article

AREA_RATIO = 4
NEAR_POINTS = 200
NEAR_BLOCKS = 3
"""`near_text` is within this many points of the element, or this many blocks in reading order."""
_HAIRLINE = 1.0
"""Boxes are grown by this before they are compared, so that a rule has an area."""


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    role: str
    page: int | None
    bbox: Box | None
    near_text: str | None
    forbidden: bool
    alt_required: bool
    alt_must_mention: tuple[str, ...]
    alt_max_chars: int | None


def entry_schema(role: str, other_roles: Sequence[str] = ()) -> Schema:
    entry = shapes.assertion(
        f"One {role}.",
        {
            "page": shapes.page(),
            "bbox": shapes.box("Where it is."),
            "near_text": shapes.or_null(
                shapes.text("Text beside it, which locates an entry that has no box.")
            ),
            "role": shapes.choice("What must be there.", role, *other_roles),
            "source_alt": shapes.or_null(shapes.text("The source's alt text, for the reviewer.")),
            "alt_required": shapes.boolean("It has alt text. True by default."),
            "alt_must_mention": shapes.array("Words that its alt text has.", shapes.anchor("A word.")),
            "alt_max_chars": shapes.count("The longest alt text.", minimum=1),
        },
    )
    return shapes.array(f"The document's {role} elements.", {**entry, "minProperties": 1})


def own_box(node: Node, page: int) -> Box | None:
    """Without its caption, which taggers may put inside it or beside it."""
    hidden = (piece.content.box for piece in node.pieces if piece.hidden and piece.content.page == page)
    return union(hidden) or node.box_on(page)


def _with_area(box: Box) -> Box:
    """Only a thin box is grown, or two that merely touch would overlap."""
    return grown(box, _HAIRLINE) if min(box[2] - box[0], box[3] - box[1]) < 2 * _HAIRLINE else box


def _overlap(box: Box, node: Node, page: int) -> float:
    """How well an element fills a box: 0 unless they overlap and their areas are alike."""
    wanted, best = grown(box, _HAIRLINE), 0.0
    for found in {own_box(node, page), node.box_on(page)}:
        if found is not None and area(intersection(_with_area(box), _with_area(found))):
            found = grown(found, _HAIRLINE)
            small, large = sorted((area(wanted), area(found)))
            best = max(best, iou(wanted, found)) if large <= AREA_RATIO * small else best
    return best


def _distance(a: Box, b: Box) -> float:
    return max(a[0] - b[2], b[0] - a[2], 0) + max(a[1] - b[3], b[1] - a[3], 0)


def _by_role_and_page(view: View) -> dict[tuple[str, int], list[Node]]:
    index = defaultdict(list)
    for role in roles.OPAQUE:
        for node in view.with_role(role):
            for page in node.pages:
                index[role, page].append(node)
    return index


def _by_place(view: View) -> dict[tuple[str, int], BoxIndex[Node]]:
    return {
        (role, page): BoxIndex((box, node) for node in nodes if (box := node.box_on(page)))
        for (role, page), nodes in view.derived(_by_role_and_page).items()
    }


def _candidates(entry: Entry, view: View) -> list[tuple[float, Node]]:
    """The elements that could serve an entry, each with how far it is from a perfect fit."""
    nodes = view.with_role(entry.role)
    if entry.page is not None:
        nodes = view.derived(_by_role_and_page).get((entry.role, entry.page), [])
    if entry.bbox is not None:
        if entry.page is not None:
            placed = view.derived(_by_place).get((entry.role, entry.page))
            nodes = placed.touching(grown(entry.bbox, 2 * _HAIRLINE)) if placed else []
        pages = {node: [entry.page] if entry.page else node.pages for node in nodes}
        fits = [(max((_overlap(entry.bbox, n, page) for page in pages[n]), default=0), n) for n in nodes]
        return [(1 - fit, node) for fit, node in fits if fit]
    if entry.near_text is None:
        return [(2.0, node) for node in nodes]
    found = view.derived(TreeText).place(squash(entry.near_text), entry.page)
    return [(far, node) for node in nodes if found and (far := _nearness(node, found[0])) is not None]


def _nearness(node: Node, text: Piece) -> float | None:
    page, blocks = text.content.page, abs(node.pieces[0].block.index - text.block.index)
    box, text_box = own_box(node, page), text.block.box_on(page)
    points = _distance(box, text_box) if box and text_box else float("inf")
    if points > NEAR_POINTS and blocks > NEAR_BLOCKS:
        return None
    return 1 + (min(points, NEAR_POINTS) + blocks / 100) / (2 * NEAR_POINTS)


def structure_in(node: Node) -> str | None:
    """The heading, list or table that a Figure hides, if any."""
    hidden = (element.role for element in node.swallowed)
    return next((role for role in hidden if role in ("L", "Table") or roles.is_heading(role)), None)


def doubled_figures(view: View) -> set[Node]:
    """Where a Figure and one inside it are the same picture, the one that a draft leaves out."""
    doubled = set()
    for inner in view.with_role("Figure"):
        outer, page = inner.parent and inner.parent.nearest("Figure"), inner.page
        if outer and page and (box := outer.box_on(page)) and _overlap(box, inner, page):
            doubled.add(inner if inner.alt is None and outer.alt is not None else outer)
    return doubled


def mentions(alt: str, word: str) -> bool:
    """Whether a word of the alt text begins so: `route` is in "routes", but `art` is not in "chart"."""
    needle, words = squash(word), [squash(each) for each in re.split(r"[\s/_,.;:()'’\"–—-]+", alt)]
    if needle and is_unspaced(needle[0]):
        return needle in "".join(words)
    for start in range(len(words)):
        ends = accumulate(words[start : start + len(needle)])
        found = next((each for each in ends if len(each) >= len(needle)), "")
        # A number is whole: 20 is not in "2024".
        if found.startswith(needle) and not (needle[-1:].isdigit() and found[len(needle) :][:1].isdigit()):
            return True
    return False


def _faults(entry: Entry, node: Node) -> Iterator[str]:
    name, alt = f"{node.role}{on_page(entry.page or node.page)}", node.alt
    if node.role == "Figure" and (role := structure_in(node)):
        yield f"the {name} holds {with_article(role)}, which a reader never gets"
    if alt is None and (
        entry.alt_must_mention or (entry.alt_required and not (node.role == "Formula" and node.has_mathml))
    ):
        placeholder = f" ({quoted(raw)} is a placeholder)" if (raw := (node.raw_alt or "").strip()) else ""
        yield f"the {name} has no alt text{placeholder}"
    if alt is not None:
        if missing := [word for word in entry.alt_must_mention if not mentions(alt, word)]:
            yield f"the alt text of the {name} does not mention {', '.join(map(quoted, missing))}: {quoted(alt)}"
        if entry.alt_max_chars is not None and len(alt) > entry.alt_max_chars:
            yield f"the alt text of the {name} has {len(alt)} characters, at most {entry.alt_max_chars} allowed"


class OpaqueCheck(Check[Entry]):
    role: ClassVar[str]

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[Entry]]:
        for index, each in enumerate(value):
            entry = Entry(
                self.role,
                each.get("page"),
                tuple(each["bbox"]) if "bbox" in each else None,
                each.get("near_text"),
                each.get("role") == "Artifact",
                each.get("alt_required", True),
                tuple(each.get("alt_must_mention", ())),
                each.get("alt_max_chars"),
            )
            yield Rule(entry, (index,), f"{self.role.lower()}-#")

    def _serve(self, context: Context) -> dict[Entry, Node]:
        required, others = context.rivals(self.key)
        served = _paired(required, context.view, set())
        return served | _paired(others, context.view, set(served.values()))

    def evaluate(self, params: Entry, context: Context) -> Iterator[Violation]:
        view, page = context.view, params.page
        if page is not None or params.bbox is not None:
            context.require_pages()
        if params.bbox is not None:
            box_from(params.bbox)
        elif params.near_text is not None:
            anchor_of(params.near_text, "near_text")
        for word in params.alt_must_mention:
            anchor_of(word, "alt_must_mention")
        served = context.shared(self._serve)
        if params.forbidden:
            yield from self._forbidden(params, view, set(served.values()))
        elif params in served:
            node = served[params]
            yield from (
                Violation(fault, node, page, expected_bbox=params.bbox) for fault in _faults(params, node)
            )
        else:
            yield self._absent(params, view)

    def _forbidden(self, entry: Entry, view: View, served: set[Node]) -> Iterator[Violation]:
        if entry.page is not None and entry.page > len(view.document.pages):
            raise CannotEvaluate(f"there is no page {entry.page}")
        by_text = entry.bbox is None and entry.near_text
        if by_text and not view.derived(TreeText).place(squash(by_text), entry.page):
            yield Violation(f"near_text: {whereabouts(view, by_text, [entry.page] if entry.page else ())[0]}")
        for _, node in _candidates(entry, view):
            if node not in served:
                reason = f"a Figure{on_page(node.page)} stands where there should be an artifact"
                yield Violation(reason, node, entry.page, expected_bbox=entry.bbox)

    def _absent(self, entry: Entry, view: View) -> Violation:
        reason, piece = f"no {self.role}{on_page(entry.page)}", None
        if _candidates(entry, view):
            reason += f" is left for this entry: each {self.role} there serves another"
        elif entry.bbox is not None and entry.page is not None:
            cause, piece = standing_in(view, entry.page, entry.bbox)
            if piece is not None and piece.node.role == self.role:
                cause += " of a very different size"
            reason += f" at {list(entry.bbox)}; {cause}"
        elif entry.near_text is not None:
            cause, piece = whereabouts(view, entry.near_text, [entry.page] if entry.page else ())
            reason += f" near the text; {cause}"
        return Violation(reason, piece and piece.block, entry.page, expected_bbox=entry.bbox)

    def counts(self, params: Entry) -> Iterator[Count]:
        yield Count(self.role, self.key, least=0 if params.forbidden else 1)

    def lint(self, params: Entry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        longest = max(map(len, params.alt_must_mention), default=0)
        if params.alt_max_chars is not None and longest > params.alt_max_chars:
            yield Finding(
                "contradiction", "alt_must_mention does not fit in alt_max_chars", ("alt_max_chars",)
            )
        if params.forbidden and params.bbox is not None:
            for other in spec[self.key]:
                wanted = isinstance(other, Mapping) and other.get("role") != "Artifact"
                if wanted and other.get("page") == params.page and other.get("bbox") == list(params.bbox):
                    yield Finding("contradiction", "another entry wants a Figure in this box", ("role",))

    def draft(self, source: Source) -> Iterator[Any]:
        view, name = source.view, self.role.lower()
        entries: list[dict[str, Any]] = []
        for node in view.with_role(self.role):
            page = node.page
            box = own_box(node, page) if page else None
            if view.paged and box is None:
                continue
            if self.role == "Figure" and structure_in(node):
                continue
            if node in view.derived(doubled_figures):
                continue
            described = node.alt is not None or (self.role == "Formula" and node.has_mathml)
            entry = present(
                id=f"{name}-{len(entries) + 1}",
                page=page,
                bbox=box and drafted_box(box),
                near_text=_text_before(node) if box else None,
                role=self.role,
                source_alt=node.alt and opening(node.alt, 250),
            )
            entries.append({**entry, **self.draft_alt(node, described)})
        if entries:
            yield entries

    def draft_alt(self, node: Node, described: bool) -> dict[str, Any]:
        return {"alt_required": described}


def _paired(entries: Sequence[Entry], view: View, taken: set[Node]) -> dict[Entry, Node]:
    """The best fits are paired first, so that it is the right entry that goes without."""
    options = {
        entry: sorted(_candidates(entry, view), key=lambda fit: _rank(entry, *fit))
        for entry in entries
        if not entry.forbidden
    }
    placed = sorted((entry for entry in options if options[entry]), key=lambda entry: options[entry][0][0])
    return assign([placed], lambda entry: (n for _, n in options[entry]), lambda _, node: node not in taken)


def _rank(entry: Entry, misfit: float, node: Node) -> tuple[float, bool]:
    """Among elements in the same place, one that passes comes first."""
    return round(misfit, 2), any(_faults(entry, node))


def _text_before(node: Node) -> str | None:
    blocks, index = node.view.blocks, node.pieces[0].block.index
    nearby = [
        *blocks[max(index - NEAR_BLOCKS, 0) : index + 1][::-1],
        *blocks[index + 1 : index + NEAR_BLOCKS],
    ]
    texts = (opening(block.quote, 40) for block in nearby if node.page in block.pages)
    return next((text for text in texts if squash(text)), None)
