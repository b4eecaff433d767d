"""What `figures` and `formulas` have in common: finding the element of an entry, and judging its alt text."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, ClassVar

from tagcorpus.checks.shared.entries import Assignment, each_must_pass, unwanted
from tagcorpus.checks.shared.expected import Matches, Text, holds, or_pattern, shown, text_from
from tagcorpus.checks.shared.values import box_from, drafted_box, present
from tagcorpus.checks.shared.violations import absence
from tagcorpus.engine.analysis.figures import (
    by_role_and_page,
    doubled_figures,
    filling_box,
    lying_in,
    own_box,
    structure_in,
)
from tagcorpus.engine.analysis.painted_text import painted_at
from tagcorpus.engine.analysis.text_search import (
    Sighting,
    TreeText,
    UnreadText,
    anchor_of,
    on_page,
    opening,
    standing_in,
    whereabouts,
)
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Rule, Schema, Source, Violation
from tagcorpus.engine.evaluation.pages import require_on_page
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Content, Node, View
from tagcorpus.engine.model.spacing import is_unspaced
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.records import record
from tagcorpus.engine.text import quoted, squash, with_article

SOURCE_ALT_LENGTH = 250
NEAR_POINTS = 200
NEAR_BLOCKS = 3
"""`near_text` is within this many points of the element, or this many blocks in reading order."""


@record
class Entry:
    role: str
    page: int | None
    bbox: Box | None
    near_text: Text | None
    forbidden: bool
    alt_required: bool
    alt_must_mention: tuple[Text, ...]
    alt_max_chars: int | None
    source_alt: str | None = None
    wants_none: bool = False
    """It stands for an empty list of entries."""


def entry_schema(role: str, other_roles: Sequence[str] = ()) -> Schema:
    entry = shapes.assertion(
        f"One {role}.",
        {
            "page": shapes.page(),
            "bbox": shapes.box("Where it is."),
            "near_text": or_pattern(shapes.or_null(shapes.text("Text beside it."))),
            "role": shapes.choice("What must be there.", role, *other_roles),
            "source_alt": shapes.or_null(shapes.text("The source's alt text, for the reviewer.")),
            "alt_required": shapes.boolean("It has alt text. True by default."),
            "alt_must_mention": shapes.array(
                "Words that its alt text has.", or_pattern(shapes.anchor("A word."))
            ),
            "alt_max_chars": shapes.count("The longest alt text.", minimum=1),
        },
    )
    return shapes.array(
        f"The document's {role} elements. [] means that there are none.", {**entry, "minProperties": 1}
    )


def _distance(a: Box, b: Box) -> float:
    return max(a[0] - b[2], b[0] - a[2], 0) + max(a[1] - b[3], b[1] - a[3], 0)


def _fits(entry: Entry, context: Context) -> dict[Node, float]:
    """The elements that have an entry's anchors, with how well. Of a picture that is tagged twice, one is second."""
    view, page = context.view, entry.page
    nodes = (
        view.with_role(entry.role)
        if page is None
        else view.derived(by_role_and_page).get((entry.role, page), [])
    )
    if entry.bbox is not None:
        fits = {
            node: 2 + round(fit, 2) for node, fit in filling_box(entry.bbox, entry.role, page, view).items()
        }
    elif entry.near_text is not None:
        places = _places_of_text(entry.near_text, page, context)
        distances = {node: _distance_from(node, places) for node in nodes}
        fits = {node: round(2 - far, 4) for node, far in distances.items() if far is not None}
    else:
        fits = dict.fromkeys(nodes, 0.5)
    return {node: fit - 0.1 * (node in view.derived(doubled_figures)) for node, fit in fits.items()}


def _places_of_text(text: Text, page: int | None, context: Context) -> list[Content]:
    """Where the text begins, however it is tagged. A block of the page may have begun on an earlier one."""
    view = context.view
    if isinstance(text, Matches):
        blocks = view.blocks if page is None else view.blocks_on(page)
        return [block.pieces[0].content for block in blocks if holds(context, text, block)]
    phrase, tree = Phrase(text), view.derived(TreeText)
    return (
        [pieces[0].content for pieces, _ in tree.occurrences(phrase, page)]
        or [contents[0] for contents in view.derived(UnreadText).occurrences(phrase, page)]
        or [
            pieces[0].content for pieces, _ in tree.occurrences(phrase, None) if page in pieces[0].block.pages
        ]
        or [
            content
            for each in view.document.pages
            if page in (None, each.number)
            for content in painted_at(text, each)
        ]
    )


def _texts_before(view: View) -> list[int]:
    return [0, *accumulate(bool(block.quote) for block in view.blocks)]


def _gaps(node: Node, text: Content) -> tuple[float, float]:
    """In points on the page, and in blocks that are read."""
    view = node.view
    counts, piece = view.derived(_texts_before), view.claims.get(text)
    box, text_box = own_box(node, text.page), piece.block.box_on(text.page) if piece else text.box
    points = _distance(box, text_box) if box and text_box else math.inf
    return points, abs(counts[node.pieces[0].block.index] - counts[piece.block.index]) if piece else math.inf


def _distance_from(node: Node, texts: Sequence[Content]) -> float | None:
    """From the nearest of them, between 0 and 1. None if none is near."""
    distances = (
        (min(points, NEAR_POINTS) + min(blocks, 100) / 10) / (2 * NEAR_POINTS)
        for points, blocks in (_gaps(node, text) for text in texts)
        if points <= NEAR_POINTS or blocks <= NEAR_BLOCKS
    )
    return min(distances, default=None)


def _belongs_to(node: Node, texts: Sequence[Content]) -> bool:
    """On a page full of figures any text is near one by chance, so both measures must agree."""
    gaps = (_gaps(node, text) for text in texts)
    return any(points <= NEAR_POINTS and blocks <= NEAR_BLOCKS for points, blocks in gaps)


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
            return Phrase(word).is_in(Phrase(alt))
    return False


def _faults(entry: Entry, node: Node, context: Context) -> Iterator[Violation]:
    name, alt = f"{node.role}{on_page(entry.page or node.page)}", node.alt
    # What the key itself gives as alt text is no placeholder.
    if (
        alt is None
        and entry.source_alt
        and opening(node.raw_alt or "", SOURCE_ALT_LENGTH) == entry.source_alt
    ):
        alt = node.raw_alt

    def fault(reason: str, code: str, *subject: str | tuple[str, int]) -> Violation:
        return Violation(reason, node, entry.page, expected_bbox=entry.bbox, code=code, subject=subject)

    if node.role == "Figure" and (role := structure_in(node)):
        reason = f"the {name} holds {with_article(role)}, which a reader never gets"
        yield fault(reason, "figure_hides_structure", "structure")
    if alt is None and (
        entry.alt_must_mention or (entry.alt_required and not (node.role == "Formula" and node.has_mathml))
    ):
        placeholder = f" ({quoted(raw)} is a placeholder)" if (raw := (node.raw_alt or "").strip()) else ""
        yield fault(f"the {name} has no alt text{placeholder}", f"{node.role.lower()}_without_alt", "alt")
    for number, word in enumerate(entry.alt_must_mention):
        if alt is not None and not (
            mentions(alt, word) if isinstance(word, str) else context.pattern(word.source).search(alt)
        ):
            reason = f"the alt text of the {name} does not mention {shown(word)}: {quoted(alt)}"
            yield fault(reason, "alt_changed", "alt", ("word", number))
    if alt is not None and entry.alt_max_chars is not None and len(alt) > entry.alt_max_chars:
        reason = (
            f"the alt text of the {name} has {len(alt)} characters, at most {entry.alt_max_chars} allowed"
        )
        yield fault(reason, "alt_changed", "alt", "length")
    if entry.bbox is not None and (text := entry.near_text) is not None:
        places = _places_of_text(text, entry.page, context)
        others = (other for other in node.view.with_role(node.role) if other.page == node.page)
        if not places:
            yield fault(
                f"{shown(text, 40)} should be near the {name}, and is not found", "text_missing", "near"
            )
        elif _distance_from(node, places) is None and any(_belongs_to(other, places) for other in others):
            yield fault(
                f"{shown(text, 40)} is near another {node.role} than the {name}", "order_changed", "near"
            )


class OpaqueCheck(Check[Entry]):
    role: ClassVar[str]

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[Entry]]:
        if not value:
            yield Rule(Entry(self.role, None, None, None, False, False, (), None, wants_none=True))
        for index, each in enumerate(value):
            entry = Entry(
                self.role,
                each.get("page"),
                tuple(each["bbox"]) if "bbox" in each else None,
                text_from(each["near_text"]) if each.get("near_text") else None,
                each.get("role") == "Artifact",
                each.get("alt_required", True),
                tuple(map(text_from, each.get("alt_must_mention", ()))),
                each.get("alt_max_chars"),
                each.get("source_alt"),
            )
            yield Rule(entry, (index,), f"{self.role.lower()}-#")

    def _assignment(self, context: Context) -> Assignment[Entry, Node]:
        return Assignment(
            context,
            self.key,
            lambda entry: {} if entry.forbidden or entry.wants_none else _fits(entry, context),
        )

    def locate(self, params: Entry, context: Context) -> list[Node]:
        nodes = context.shared(self._assignment).of(params)
        return nodes[:1] if params.bbox is not None and params.page else nodes

    def evaluate(self, params: Entry, context: Context) -> Iterator[Violation]:
        if params.page is not None or params.bbox is not None:
            context.require_pages()
        if params.bbox is not None:
            box_from(params.bbox)
        elif isinstance(params.near_text, str):
            anchor_of(params.near_text, "near_text")
        for word in params.alt_must_mention:
            if isinstance(word, str):
                anchor_of(word, "alt_must_mention")
        if params.wants_none:
            yield from unwanted(context.view.with_role(self.role), self.key, f"{self.role.lower()}_extra")
        elif params.forbidden:
            yield from self._forbidden(params, context)
        elif nodes := self.locate(params, context):
            yield from each_must_pass([(node, _faults(params, node, context)) for node in nodes], self.key)
        else:
            yield self._absent(params, context)

    def asks(self, params: Entry, context: Context) -> int:
        return 1 + params.alt_required + len(params.alt_must_mention)

    def _forbidden(self, entry: Entry, context: Context) -> Iterator[Violation]:
        if entry.page is not None:
            require_on_page(context, entry.page, entry.bbox)
        if entry.near_text is not None and not _places_of_text(entry.near_text, entry.page, context):
            reason = f"near_text: {shown(entry.near_text, 40)} is not found{on_page(entry.page)}"
            yield absence(reason, Sighting(""), "text_missing", page=entry.page)
        wanted = context.shared(self._assignment)
        for node in _fits(entry, context):
            if node not in wanted.holders or wanted.of(wanted.holders[node])[0] is not node:
                reason = f"a Figure{on_page(node.page)} stands where there should be an artifact"
                yield Violation(reason, node, entry.page, expected_bbox=entry.bbox, code="figure_extra")

    def _absent(self, entry: Entry, context: Context) -> Violation:
        view, page, box, role = context.view, entry.page, entry.bbox, self.role
        reason, seen = f"no {role}{on_page(page)}", Sighting("", None, page, box)
        assignment = context.shared(self._assignment)
        if box is not None and page is not None:
            inside = [node for node in lying_in(box, role, page, view) if node not in assignment.holders]
            if len(inside) > 1:
                return Violation(
                    f"the {role.lower()}{on_page(page)} at {list(box)} is cut into {len(inside)} {role}s",
                    inside[0],
                    page,
                    expected_bbox=box,
                    code="figure_split",
                    subject=(),
                    places=[place for node in inside[1:] for place in places_of(node, page)],
                )
            seen = standing_in(view, page, box)
            holder = seen.piece.node if seen.piece and seen.piece.node.role == role else None
            if holder in assignment.holders and holder not in lying_in(box, role, page, view):
                cause = f"what is painted there is part of a {role} that serves another entry"
            elif inside and holder is None:
                cause = f"only a small part of it is a {role}, and most of {seen.clause}"
            else:
                cause = seen.clause + " of a very different size" * (holder is not None)
            reason += f" at {list(box)}; {cause}"
        elif assignment.fits[entry]:
            reason += f" is left for this entry: each {role} there serves another"
        elif entry.near_text is not None:
            reason += f" near {shown(entry.near_text, 40)}"
            if isinstance(entry.near_text, str):
                seen = whereabouts(view, entry.near_text, [page] if page else ())
                reason += f"; {seen.clause}"
        return absence(reason, seen, f"{role.lower()}_missing", page=page)

    def counts(self, params: Entry) -> Iterator[Count]:
        if params.wants_none:
            yield Count(self.role, self.key, most=0)
        elif not params.forbidden:
            yield Count(self.role, self.key, least=1)

    def lint(self, params: Entry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        longest = max((len(word) for word in params.alt_must_mention if isinstance(word, str)), default=0)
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
        nodes = [node for node in view.with_role(self.role) if node not in view.derived(doubled_figures)]
        hiding = [node for node in nodes if self.role == "Figure" and structure_in(node)]
        if source.portable and hiding:
            # Without boxes the figures are told apart by their order, which leaves none out.
            source.flag("left_out", hiding[0].page, "`figures` is left out, since a Figure hides structure")
            return
        entries: list[dict[str, Any]] = []
        for node in nodes:
            page = None if source.portable else node.page
            box = own_box(node, page) if page else None
            if node in hiding or (view.paged and box is None and not source.portable):
                continue
            entry = present(
                id=f"{name}-{len(entries) + 1}",
                page=page,
                bbox=box and drafted_box(box),
                role=self.role,
                source_alt=node.alt and opening(node.alt, SOURCE_ALT_LENGTH),
            )
            described = node.alt is not None or (self.role == "Formula" and node.has_mathml)
            entries.append({**entry, **self.draft_alt(node, described)})
        if entries:
            yield entries

    def draft_alt(self, node: Node, described: bool) -> dict[str, Any]:
        return {"alt_required": described}
