"""`flow`: every block of the document, with its role and whole text, in order."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tagcorpus.checks.shared.expected import Matches, or_pattern, or_rest, shown, split_rest, text_from
from tagcorpus.checks.shared.loose_lines import Looseness
from tagcorpus.engine.analysis.surroundings import GROUPS
from tagcorpus.engine.analysis.units import UNMAPPED, Unit, marker, text_unit
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.quality import CONTENT
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import OPAQUE, is_heading
from tagcorpus.engine.text import squash

_TEXT_ROLES = {
    **{f"H{level}": f"a heading of level {level}" for level in range(1, 7)},
    "H": "an unnumbered heading",
    "Title": "the title",
    "Caption": "a caption, or a paragraph of one",
    "BlockQuote": "a paragraph of a quotation",
    "Code": "a block of code",
    "BibEntry": "a bibliography entry",
    "Note": "a Note or FENote, or a paragraph of one",
    "FENote": "a Note or FENote, or a paragraph of one",
    "LI": "a list item, or a paragraph of one",
    "TH": "a header cell, or a paragraph of one",
    "TD": "a data cell, or a paragraph of one",
    "TOCI": "an entry of a table of contents",
    UNMAPPED: "a block whose role is P or maps to no standard one",
    "P": "a paragraph",
}
_DETAILED_BY = {"Table": ("tables", "cells"), "L": ("lists", "items"), "TOC": ("toc", None)}
_OTHER_KEYS = ("page", "bbox", "may_join")

_LINE = {
    **shapes.mapping(
        "One block: its role and its text.",
        {
            "may_join": shapes.boolean("It may instead be the end of the block before it."),
            "page": shapes.page("The page of a Figure or Formula."),
            "bbox": shapes.box("Tells a Figure or Formula from the others."),
            **{
                role: {
                    "type": ["string", "null"],
                    "description": f"A {role}. The text is only for the reviewer.",
                }
                for role in sorted(OPAQUE)
            },
            **{role: shapes.text(f"The first words of a whole {role}.") for role in sorted(GROUPS)},
            **{
                role: or_pattern(shapes.text(f"The whole text of {what}."))
                for role, what in _TEXT_ROLES.items()
            },
        },
    ),
    "patternProperties": {
        "^H([7-9]|[1-9][0-9]{1,3})$": or_pattern(shapes.text("The whole text of a heading."))
    },
    "minProperties": 1,
}
_LINES = shapes.array("The document's blocks, in reading order.", or_rest(_LINE), 1)
_CONTINUATION = shapes.choice(
    "Whether a page or column break may cut a block into two elements.", "forbid", "allow"
)


class Flow(NamedTuple):
    lines: tuple[Unit, ...]
    problems: tuple[Finding, ...]
    looseness: Looseness
    joinable: frozenset[int]
    """The lines with `may_join`."""
    over_pages: bool


def _compile_line(index: int, entry: Mapping[str, Any]) -> Unit | Finding:
    named = [key for key in entry if key not in _OTHER_KEYS]
    if len(named) != 1:
        message = f"a line of a flow has one role, and this has {' and '.join(named) or 'none'}"
        return Finding(
            "flow-line", message, (index,), 'put the text in quotes, and start each block with "- "'
        )
    role = named[0]
    text = entry[role] or ""
    text = text if isinstance(text, str) else shown(text_from(text))
    if role in OPAQUE:
        if ("page" in entry) != ("bbox" in entry):
            return Finding("flow-line", f"the place of a {role} needs both `page` and `bbox`", (index,))
        place = (entry["page"], tuple(entry["bbox"])) if "bbox" in entry else None
        return Unit(role, text, marker(role), line=index, place=place)
    if "page" in entry or "bbox" in entry:
        return Finding("flow-line", "only a Figure or Formula takes `page` and `bbox`", (index,))
    unit = Unit(role, text, squash(text), line=index) if role in GROUPS else text_unit(role, text, index)
    if unit.is_text and not unit.key:
        return Finding("flow-line", f"this {role} has no text", (index,), "a flow leaves out empty blocks")
    return unit


def _is_detailed(role: str, spec: Mapping[str, Any]) -> bool:
    key, detail = _DETAILED_BY[role]
    entries = spec.get(key)
    if detail is None or not isinstance(entries, list):
        return bool(entries)
    return any(isinstance(entry, dict) and detail in entry for entry in entries)


def _silent_figures(flow: Flow, view: View) -> set[int]:
    """The lines for figures that are there but are no block: they paint nothing, and have a placeholder as Alt."""
    alts = {node.raw_alt for node in view.with_role("Figure") if not node.alt and node.bbox is None}
    return {
        line.line
        for line in flow.lines
        if line.role == "Figure" and not line.place and line.text in alts - {""}
    }


class FlowCheck(Check[Flow]):
    key = "flow"
    order = 200
    topics = ("order", "text", "headings")
    schema = {  # noqa: RUF012
        **shapes.assertion("", {"continuation": _CONTINUATION, "blocks": _LINES}, ["blocks"]),
        **_LINES,
        "type": ["array", "object"],
    }
    lint_codes = {  # noqa: RUF012
        "flow-line": "Each line of a `flow` has exactly one role, and text unless it is a figure or formula.",
        "flow-unchecked": "A `Table`, `L` or `TOC` line of a `flow` gives only a place in the reading order. "
        "Without `cells`, `items` or `toc`, nothing checks the text inside.",
    }
    manual = Manual(
        "Every block, with its role and whole text, in reading order.",
        """\
Passes when the document's blocks are exactly these. Text is compared after NFKC with its case, punctuation and
symbols, less whitespace and hyphens at line ends. There is no fuzzy match. Blocks that say nothing are left out.
A reason says *missing*, *extra*, *moved*, *split*, *merged*, *reordered inside* or *tagged as*, or quotes the
text that differs.

- A `P` inside a caption, note, quotation, cell or item has that role, and a `Lbl` is read with its paragraph.
  An `LI` matches with its label or without. `Note` and `FENote` are one role.
- `Figure` and `Formula` give a place in the order. Their text is a reminder and is not compared; `page` and
  `bbox` tell one from another. Inside a block's text they are written `[Figure]` and `[Formula]`, with
  numbers (`[Formula 2]`) where they are read in another order than they are painted.
- `Table`, `L` and `TOC` stand for a whole table, list or table of contents, known by its first words. The text
  inside is left to `tables[].cells`, `lists[].items` and `toc`. After that line come only the blocks that those
  cannot describe: headings, notes and nested tables, and cells or items with a figure or several paragraphs.
  Instead of such a line you may list every `TH`, `TD`, `LI` or `TOCI`.
- `...` stands for any further blocks, and a block's text may be `{matches: PATTERN}`.
- `Unmapped` matches a `P` or a role that maps to no standard one.

To give it `id`, `advisory` or `expected_failure`, write a mapping with the lines under `blocks`. There,
`continuation: allow` lets a page or column break cut a block into two elements. A line with `may_join: true` may be
the end of the block before it: portable drafts mark so what such a break may have cut in their source.""",
        """\
flow:
  - {H1: "Island Ferry Guide"}
  - {P: "Routes run daily from April."}
  - {Figure: "Map of the routes", page: 1, bbox: [60, 140, 300, 290]}
  - {LI: "1. Buy a ticket"}
  - {LI: "2. Wait at the gate"}
""",
    )

    def compile(self, value: Any) -> Iterable[Rule[Flow]]:
        nested = isinstance(value, dict)
        listed, gaps = split_rest(value["blocks"] if nested else value)
        compiled = [_compile_line(number, entry) for number, (_, entry) in enumerate(listed)]
        texts = ((number, text) for number, (_, entry) in enumerate(listed) for text in entry.values())
        patterns = {number: Matches(text["matches"]) for number, text in texts if isinstance(text, dict)}
        lines = tuple(each for each in compiled if isinstance(each, Unit))
        places = [place for place, _ in listed]
        problems = tuple(
            replace(each, path=(place,))
            for place, each in zip(places, compiled, strict=True)
            if isinstance(each, Finding)
        )
        joinable = frozenset(number for number, (_, entry) in enumerate(listed) if entry.get("may_join"))
        over_pages = nested and value.get("continuation") == "allow"
        yield Rule(
            Flow(lines, problems, Looseness(places, gaps, patterns), joinable, over_pages),
            ("blocks",) if nested else (),
        )

    def evaluate(self, params: Flow, context: Context) -> Iterator[Violation]:
        from tagcorpus.checks.flow.folding import as_typed, folded_like
        from tagcorpus.checks.flow.page_breaks import rejoined
        from tagcorpus.checks.flow.reasons import flow_faults

        if params.problems:
            raise CannotEvaluate(params.problems[0].message)
        view = context.view
        lines, units = as_typed(view, params.lines, folded_like(view, params.lines))
        trusted = [role for role, (kind, _) in _DETAILED_BY.items() if context.peers(kind)]
        looseness = params.looseness
        sides = rejoined(
            *looseness.settled(lines, units, context), params.joinable, over_pages=params.over_pages
        )
        silent = _silent_figures(params, view)
        faults = flow_faults(view, *sides, trusted)
        yield from looseness.in_spec(
            each for each in faults if not (each.code == "figure_missing" and each.path[0] in silent)
        )

    def vet(self, params: Flow, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params.looseness.gaps and not (params.lines or params.problems):
            yield Finding("cannot-fail", "`flow` cannot fail, since it lists no block")

    def asks(self, params: Flow, context: Context) -> int:
        return len(params.lines)

    def asks_about(self, params: Flow, asks: int) -> dict[str, int]:
        headings = sum(is_heading(line.role) for line in params.lines)
        return {CONTENT: max(asks - headings, 1)} | ({"headings": headings} if headings else {})

    def lint(self, params: Flow, spec: Mapping[str, Any]) -> Iterator[Finding]:
        yield from params.problems
        warned = set()
        for line, following in zip(params.lines, [*params.lines[1:], None], strict=False):
            spelled_out = following is not None and following.role in ("TH", "TD", "LI", "TOCI")
            if line.role in GROUPS and line.role not in warned and not spelled_out:
                warned.add(line.role)
                if not _is_detailed(line.role, spec):
                    key, detail = _DETAILED_BY[line.role]
                    hint = f"add `{key}[].{detail}`" if detail else f"add `{key}`"
                    message = f"nothing checks the text inside this {line.role}"
                    yield Finding(
                        "flow-unchecked",
                        message,
                        (params.looseness.places[line.line],),
                        f"{hint}, or list its blocks",
                        "warning",
                    )

    def draft(self, source: Source) -> Iterator[Any]:
        if source.strict:
            from tagcorpus.checks.flow.draft import draft_lines

            if lines := list(draft_lines(source)):
                yield {"continuation": "allow", "blocks": lines} if source.portable else lines


CHECK = FlowCheck()
