"""`toc`: the entries of the tables of contents."""

from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.checks.toc.entries import Contents, entries_of, has_link, has_ref
from tagcorpus.engine.analysis.lookup import without_leaders
from tagcorpus.engine.analysis.units import text_unit
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Passage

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


class TocCheck(Check[Contents]):
    key = "toc"
    order = 250
    topics = ("lists",)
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
        from tagcorpus.checks.toc.reasons import contents_faults

        yield from contents_faults(params, context.view)

    def asks(self, params: Contents, context: Context) -> int:
        return len(params.lines)

    def locate(self, params: Contents, context: Context) -> list[Passage]:
        return list(context.view.with_role("TOC"))

    def lint(self, params: Contents, spec: Mapping[str, Any]) -> Iterator[Finding]:
        return (
            Finding("toc-blank", "this entry has no text", (line.line,))
            for line in params.lines
            if not line.key
        )

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        for entry in entries_of(source.view) if source.strict else ():
            fields: dict[str, Any] = {"text": entry.text}
            if entry.slot and entry.slot.depth > 1:
                fields["depth"] = entry.slot.depth
            if entry.slot and has_ref(entry.slot) and not has_link(entry.slot):
                fields["ref"] = True
            entries.append(fields)
        if entries:
            yield entries


CHECK = TocCheck()
