"""`toc`: the entries of the tables of contents."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.checks.shared.expected import MATCHES, Matches, or_pattern, shown, split_rest, text_from
from tagcorpus.checks.shared.loose_lines import Looseness
from tagcorpus.checks.toc.entries import Contents, entries_of, has_link, has_ref
from tagcorpus.engine.analysis.lookup import without_leaders
from tagcorpus.engine.analysis.units import text_unit
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Passage
from tagcorpus.engine.regexes import lazy_regex

_PAGE_NUMBER = lazy_regex(r"\d+$")
_ENTRY = {
    **shapes.mapping(
        "An entry: its text, or a mapping.",
        {
            "depth": shapes.count("How many TOC elements are around it; 1 if left out.", 1),
            "ref": shapes.boolean("Whether it must point at something, by a Ref or a link."),
            "text": or_pattern(shapes.text("Its whole text, with the page number and without dot leaders.")),
            "matches": MATCHES,
        },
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
must point at something, by a `Ref` or a link; `links` checks where a link leads. `...` stands for any further
entries, and `{matches: PATTERN}` for a text.

To give it `id`, `advisory` or `expected_failure`, write a mapping with the list under `entries`.""",
        """\
toc:
  - "Fares 2"
  - {text: "Season tickets 3", depth: 2}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[Contents]]:
        nested = isinstance(value, dict)
        listed, gaps = split_rest(value["entries"] if nested else value)
        entries = [each if isinstance(each, dict) else {"text": each} for _, each in listed]
        if any(("text" in each) == ("matches" in each) for each in entries):
            raise CannotEvaluate("an entry has exactly one of text and matches")
        texts = [text_from(each.get("text", each)) for each in entries]
        patterns = {at: text for at, text in enumerate(texts) if isinstance(text, Matches)}
        looseness = Looseness([place for place, _ in listed], gaps, patterns)
        lines = tuple(
            text_unit("TOCI", without_leaders(text) if isinstance(text, str) else shown(text), at)
            for at, text in enumerate(texts)
        )
        depths, refs = (
            (each.get("depth", 1) for each in entries),
            (each.get("ref", False) for each in entries),
        )
        yield Rule(Contents(lines, tuple(depths), tuple(refs), looseness), ("entries",) if nested else ())

    def evaluate(self, params: Contents, context: Context) -> Iterator[Violation]:
        from tagcorpus.checks.toc.reasons import contents_faults

        yield from params.looseness.in_spec(contents_faults(params, context))

    def vet(self, params: Contents, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not params.lines:
            yield Finding("cannot-fail", "`toc` cannot fail, since it lists no entry")

    def asks(self, params: Contents, context: Context) -> int:
        return len(params.lines)

    def locate(self, params: Contents, context: Context) -> list[Passage]:
        return list(context.view.with_role("TOC"))

    def lint(self, params: Contents, spec: Mapping[str, Any]) -> Iterator[Finding]:
        return (
            Finding("toc-blank", "this entry has no text", (params.looseness.places[line.line],))
            for line in params.lines
            if not line.key
        )

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        for entry in entries_of(source.view) if source.strict else ():
            fields: dict[str, Any] = _with_any_page(entry.text) if source.portable else {"text": entry.text}
            if entry.slot and entry.slot.depth > 1:
                fields["depth"] = entry.slot.depth
            # `links` has each link, but in a portable draft not those that end with a page number.
            if entry.slot and (source.portable if has_link(entry.slot) else has_ref(entry.slot)):
                fields["ref"] = True
            entries.append(fields)
        if entries:
            yield entries


def _with_any_page(text: str) -> dict[str, Any]:
    """Whitespace is free, as it is in a text, since a line may break anywhere."""
    if not (numbered := _PAGE_NUMBER.search(text)):
        return {"text": text}
    words = (re.escape(word).replace(r"\-", r"-\s*") for word in text[: numbered.start()].split())
    return {"matches": "^" + r"\s*".join([*words, r"\d+$"])}


CHECK = TocCheck()
