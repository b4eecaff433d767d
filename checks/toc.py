"""`toc`: the entries of the tables of contents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tagcorpus.checks.flow_reasons import violations
from tagcorpus.engine.align.by_text import align_by_text
from tagcorpus.engine.align.changes import block_changes, summarise
from tagcorpus.engine.align.exact import exact_text
from tagcorpus.engine.align.kinds import Change, Kind, change
from tagcorpus.engine.align.lookup import find_text, without_leaders
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.settings import Slot
from tagcorpus.engine.align.units import Unit, text_unit, units_of
from tagcorpus.engine.align.whereabouts import TextWhereabouts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import View
from tagcorpus.engine.text import counted, quoted

_ENTRY = {
    **shapes.mapping(
        "An entry: its text, or a mapping.",
        {
            "depth": shapes.count("How many TOC elements are around it; 1 if left out.", 1),
            "ref": shapes.boolean("Whether it must point at something, by a Ref or a link."),
            "text": shapes.text("Its whole text, with the page number and without dot leaders."),
        },
        ["text"],
    ),
    "type": ["string", "object"],
}
_ENTRIES = shapes.array("Every entry of the document's tables of contents, in order.", _ENTRY, 1)


@dataclass(frozen=True, slots=True)
class Contents:
    lines: tuple[Unit, ...]
    depths: tuple[int, ...]
    refs: tuple[bool, ...]


def _entries(view: View) -> list[Unit]:
    """One for each TOCI in a TOC, whatever blocks it is made of."""
    blocks: dict[Slot, list[Unit]] = defaultdict(list)
    for unit in units_of(view):
        if unit.slot and unit.slot.group and unit.slot.node.role == "TOCI":
            blocks[unit.slot].append(unit)
    texts = {slot: without_leaders(" ".join(unit.text for unit in units)) for slot, units in blocks.items()}
    return [
        Unit("TOCI", text, exact_text(text), blocks[slot][0].block, slot=slot)
        for slot, text in texts.items()
        if text
    ]


def _has_link(slot: Slot) -> bool:
    return any(annotation.target for annotation in slot.node.annotations)


def _uids(view: View) -> set[int]:
    return {element.uid for element in view.root.element.elements()}


def _has_ref(slot: Slot) -> bool:
    refs = [uid for element in slot.node.element.elements() for uid in element.refs]
    return bool(refs) and not slot.node.view.derived(_uids).isdisjoint(refs)


def _misplaced(alignment: Alignment, contents: Contents) -> Iterator[Change]:
    """Entries in a row that are all at the wrong depth are one fault."""
    runs: list[list[tuple[Unit, Unit]]] = [[]]
    for match in alignment.matches:
        if match.one_to_one and (slot := match.actual[0].slot):
            line = match.expected[0]
            if slot.depth != contents.depths[line.line]:
                runs[-1].append((line, match.actual[0]))
            elif runs[-1]:
                runs.append([])
            if contents.refs[line.line] and not _has_ref(slot) and not _has_link(slot):
                yield change(Kind.LINK, f"{line.name} points at nothing", [line], match.actual)
    for (line, entry), *others in filter(None, runs):
        more = f" (likewise {counted(len(others), 'more entry', 'more entries')})" if others else ""
        message = (
            f"{line.name} is at depth {entry.slot and entry.slot.depth}, not {contents.depths[line.line]}"
        )
        yield change(Kind.NESTING, message + more, [line], [entry])


def _with_whereabouts(found: Change, view: View) -> Change:
    if found.kind is not Kind.MISSING or found.actual:
        return found
    line = found.expected[0]
    unit = find_text(view, line.text) or find_text(view, line.text.rpartition(" ")[0] + "....")
    if unit is None or (unit.slot and unit.slot.group and unit.role == "TOCI"):
        return found
    instead = "a TOCI outside any TOC" if unit.role == "TOCI" else unit.role
    return replace(
        found, message=f"the contents entry {quoted(line.text)} is tagged as {instead}", page=unit.page
    )


class TocCheck(Check[Contents]):
    key = "toc"
    order = 250
    schema = {  # noqa: RUF012
        **shapes.assertion("", {"entries": _ENTRIES}, ["entries"]),
        **_ENTRIES,
        "type": ["array", "object"],
    }
    lint_codes = {"toc-blank": "An entry of `toc` needs text."}  # noqa: RUF012
    manual = Manual(
        "The contents entries are TOCI in a TOC, in order and at their depth.",
        """\
Passes when the `TOCI` elements of all the document's tables of contents are exactly these, in this order, each
inside `depth` nested `TOC` elements. Text is compared as in `flow`, less dot leaders. With `ref: true` the entry
must point at something, by a `Ref` or a link; `links` checks where a link leads.

To give it `id`, `advisory` or `expected_failure`, write a mapping with the list under `entries`.""",
        """\
toc:
  - "Fares 2"
  - {text: "Season tickets 3", depth: 2}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[Contents]]:
        nested = isinstance(value, dict)
        entries = [
            each if isinstance(each, dict) else {"text": each}
            for each in (value["entries"] if nested else value)
        ]
        lines = tuple(text_unit("TOCI", without_leaders(each["text"]), at) for at, each in enumerate(entries))
        depths, refs = (
            (each.get("depth", 1) for each in entries),
            (each.get("ref", False) for each in entries),
        )
        yield Rule(Contents(lines, tuple(depths), tuple(refs)), ("entries",) if nested else ())

    def evaluate(self, params: Contents, context: Context) -> Iterator[Violation]:
        view = context.view
        alignment = align_by_text(params.lines, _entries(view))
        changes = [*block_changes(alignment, TextWhereabouts(view)), *_misplaced(alignment, params)]
        yield from violations(
            alignment, (_with_whereabouts(each, view) for each in summarise(alignment, changes))
        )

    def lint(self, params: Contents, spec: Mapping[str, Any]) -> Iterator[Finding]:
        return (
            Finding("toc-blank", "this entry has no text", (line.line,))
            for line in params.lines
            if not line.key
        )

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        for entry in _entries(source.view) if source.strict else ():
            fields: dict[str, Any] = {"text": entry.text}
            if entry.slot and entry.slot.depth > 1:
                fields["depth"] = entry.slot.depth
            if entry.slot and _has_ref(entry.slot) and not _has_link(entry.slot):
                fields["ref"] = True
            entries.append(fields)
        if entries:
            yield entries


CHECK = TocCheck()
