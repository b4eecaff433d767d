"""`captions`: text that is the Caption of a figure or table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tagcorpus.checks.shared.expected import or_pattern
from tagcorpus.checks.shared.matching import assign_even_if_faulty
from tagcorpus.checks.shared.pattern_entries import PatternEntries, entry_text
from tagcorpus.engine.align.whereabouts import missing_text_places
from tagcorpus.engine.analysis.captions import CAPTIONED, Caption, captions_of
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.lookup import find_text, whereabouts_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Place
from tagcorpus.engine.geometry import Box, area, grown, intersection
from tagcorpus.engine.model import Node, Passage
from tagcorpus.engine.records import record
from tagcorpus.engine.text import quoted, with_article

OVERLAP = 0.5
"""Of the smaller of the two boxes."""
_BOX_NEEDS_PAGE = "`bbox` needs `page`"


@record
class CaptionEntry:
    text: str
    of: str | None
    page: int | None
    bbox: Box | None


def _body(owner: Node, caption: Node) -> Passage:
    """What is captioned, less the caption, which one producer puts inside it and another beside it."""
    if not owner.holds(caption):
        return owner
    body = Passage([piece for piece in owner.pieces if not caption.holds(piece.node)])
    return body if body.bbox else owner


def _is_meant(owner: Node, caption: Node, entry: CaptionEntry) -> bool:
    if entry.of not in (None, owner.role):
        return False
    if entry.page is None or not owner.view.paged:
        return True
    box = _body(owner, caption).box_on(entry.page)
    if box is None or entry.bbox is None:
        return entry.bbox is None and entry.page in owner.pages
    first, second = grown(box, 1.0), grown(entry.bbox, 1.0)
    return area(intersection(first, second)) >= OVERLAP * min(area(first), area(second))


def _belongs(caption: Caption, entry: CaptionEntry) -> bool:
    return any(_is_meant(owner, caption.node, entry) for owner in caption.owners)


def _assign(context: Context) -> dict[CaptionEntry, Caption]:
    by_text: dict[str, list[Caption]] = defaultdict(list)
    for caption in captions_of(context.view):
        for key in {exact_text(text) for text in (caption.text, *caption.node.forms)}:
            by_text[key].append(caption)
    return assign_even_if_faulty(
        context.rivals("captions"),
        lambda entry: by_text.get(exact_text(entry.text), ()),
        lambda entry, caption: _belongs(caption, entry),
    )


_PATTERNS = PatternEntries[CaptionEntry](
    "captions",
    lambda entry, context: (
        each.text for each in captions_of(context.view) if entry.page is None or entry.page in each.node.pages
    ),
    lambda entry, text: replace(entry, text=text),
)


class CaptionsCheck(Check[CaptionEntry]):
    key = "captions"
    order = 240
    topics = ("figures",)
    schema = shapes.array(
        "Captions, and what each belongs to.",
        shapes.assertion(
            "One caption.",
            {
                "text": or_pattern({**shapes.text("Its whole text."), "minLength": 1}),
                "of": shapes.choice("The role of what it belongs to.", *CAPTIONED),
                "page": shapes.page("The page of what it belongs to."),
                "bbox": shapes.box("The box of what it belongs to."),
            },
            ["text"],
        ),
        minimum=1,
    )
    lint_codes = {"caption-place": "An entry of `captions` with `bbox` needs `page` too."}  # noqa: RUF012
    manual = Manual(
        "Text is a Caption that belongs to its figure or table.",
        f"""\
Passes when one `Caption` has exactly this `text`, compared as in `flow`, and belongs to an element with the role
`of` that is on `page` and covers `bbox` ({OVERLAP:.0%} of the smaller box). A Caption belongs to the figure, table
or list that holds it. If none does, it belongs to what its `Ref` names and to what is read right before or
after it. One Caption serves one entry.""",
        """\
captions:
  - {text: "Figure 1: The three routes", of: Figure, page: 1, bbox: [60, 140, 300, 290]}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[CaptionEntry]]:
        for index, entry in enumerate(value):
            bbox = tuple(entry["bbox"]) if "bbox" in entry else None
            yield Rule(
                CaptionEntry(entry_text(entry["text"]), entry.get("of"), entry.get("page"), bbox),
                (index,),
                "caption-#",
            )

    def evaluate(self, params: CaptionEntry, context: Context) -> Iterator[Violation]:
        params, context = _PATTERNS.settled(params, context)
        if params.bbox is not None:
            context.require_pages()
            if params.page is None:
                raise CannotEvaluate(_BOX_NEEDS_PAGE)
        caption = context.shared(_assign).get(params)
        if caption is None:
            unit = find_text(context.view, params.text, params.page)
            found = (
                f"it is only part of {unit.name}" if unit and unit.role == "Caption" else whereabouts_of(unit)
            )
            yield Violation(
                f"no Caption is {quoted(params.text)}; {found}",
                unit.block if unit else None,
                code="caption_missing",
                subject=(),
                places=() if unit else missing_text_places(context.view, params.text, params.page),
            )
        elif not _belongs(caption, params):
            owner = next(iter(caption.owners), None)
            instead = f"{with_article(owner.role)}{on_page(owner.page)}" if owner else "nothing"
            yield Violation(
                f"the Caption {quoted(params.text)} is away from its {params.of or 'figure or table'}"
                f"{on_page(params.page)}: it belongs to {instead}",
                caption.node,
                code="caption_detached",
                subject=("owner",),
                places=[Place(params.page, params.bbox, expected=True)] if params.page else (),
            )

    def asks(self, params: CaptionEntry, context: Context) -> int:
        return 2  # That it is a Caption, and whose.

    def locate(self, params: CaptionEntry, context: Context) -> list[Passage]:
        params, context = _PATTERNS.settled(params, context)
        caption = context.shared(_assign).get(params)
        return [caption.node] if caption else []

    def lint(self, params: CaptionEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params.bbox is not None and params.page is None:
            yield Finding("caption-place", _BOX_NEEDS_PAGE, ("bbox",))

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        for caption in captions_of(source.view) if source.strict else ():
            # Lists and formulas stand beside many a Caption that is not theirs, such as a theorem's.
            if not any(
                each.holds(caption.node) or each.role in ("Figure", "Table") for each in caption.owners
            ):
                continue
            owner = caption.owners[0]
            body = _body(owner, caption.node)
            page = caption.node.page if caption.node.page in body.pages else body.page
            box = body.box_on(page) if page else None
            place = {"page": page, "bbox": [round(side) for side in grown(box, 0.51)]} if box else {}
            entries.append({"text": caption.text, "of": owner.role, **place})
        if entries:
            yield entries


CHECK = CaptionsCheck()
