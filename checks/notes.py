"""`notes`: footnotes and endnotes, whole and tied to where they are cited."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tagcorpus.checks.shared.expected import Matches, Text, matches, or_pattern, shown, text_from
from tagcorpus.checks.shared.matching import assign_even_if_faulty
from tagcorpus.checks.shared.pattern_entries import PatternEntries, entry_text
from tagcorpus.engine.align.whereabouts import missing_text_places
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.lookup import find_text, whereabouts_of
from tagcorpus.engine.analysis.notes import Citation, Note, notes_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.analysis.units import role_class
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Passage
from tagcorpus.engine.records import record
from tagcorpus.engine.text import quoted, squash

CITING_WORDS = 5


@record
class NoteEntry:
    text: str
    label: Text | None
    cited_at: Text | None


def _has_label(note: Note, label: Text, context: Context) -> bool:
    if isinstance(label, Matches):
        return bool(note.label) and context.pattern(label.source).search(note.label or "")
    return exact_text(label) == exact_text(note.label or "")


def _is_cited_at(note: Note, place: Text, context: Context) -> bool:
    blocks = (each.unit.block for each in note.citations if each.unit.block)
    if isinstance(place, Matches):
        return any(matches(context, place, block) for block in blocks)
    return any(squash(place) in squash(block.quote) for block in blocks)


def _faults(entry: NoteEntry, note: Note, context: Context) -> Iterator[Violation]:
    name = f"the note {quoted(note.text, 40)}{on_page(note.node.page)}"
    if entry.label is not None and not _has_label(note, entry.label, context):
        found = f"the Lbl {quoted(note.label)}" if note.label else "no Lbl"
        reason = f"{name} has {found}, where {shown(entry.label)} is its label"
        yield Violation(reason, note.node, code="list_label_wrong", subject=("label",))
    if entry.cited_at is not None and not _is_cited_at(note, entry.cited_at, context):
        instead = f"; it follows {note.citations[-1].unit.name}" if note.citations else ""
        reason = f"{name} is not tied to the place that cites it, {shown(entry.cited_at)}{instead}"
        yield Violation(reason, note.node, code="note_not_tied", subject=("tie",))


def _assign(context: Context) -> dict[NoteEntry, Note]:
    """One note serves one entry. Of notes that read the same, each entry takes one that it passes on."""
    by_text: dict[str, list[Note]] = defaultdict(list)
    for note in notes_of(context.view):
        for text in dict.fromkeys([note.text, note.text.removeprefix(note.label or ""), *note.node.forms]):
            by_text[exact_text(text)].append(note)
    return assign_even_if_faulty(
        context.rivals("notes"),
        lambda entry: by_text.get(exact_text(entry.text), ()),
        lambda entry, note: not any(_faults(entry, note, context)),
    )


def _absent(entry: NoteEntry, context: Context) -> Violation:
    unit = find_text(context.view, entry.text) or find_text(context.view, entry.text[:30])
    if unit and role_class(unit.role) == "Note":
        reason = (
            f"no note is exactly {quoted(entry.text)}; the Note{on_page(unit.page)} reads {quoted(unit.text)}"
        )
    else:
        reason = f"{quoted(entry.text)} is no Note; {whereabouts_of(unit)}"
    places = () if unit else missing_text_places(context.view, entry.text)
    return Violation(reason, unit.block if unit else None, code="note_missing", subject=(), places=places)


def _citing_words(citation: Citation) -> str | None:
    if citation.piece is None or citation.unit.block is None:
        return None
    last = citation.piece.index
    words = Passage([piece for piece in citation.unit.pieces if piece.index <= last]).quote.split(" ")
    text = " ".join(words[-CITING_WORDS:])
    return text if squash(text) and squash(text) in squash(citation.unit.block.quote) else None


_PATTERNS = PatternEntries[NoteEntry](
    "notes",
    lambda _, context: (each.text for each in notes_of(context.view)),
    lambda entry, text: replace(entry, text=text),
)


class NotesCheck(Check[NoteEntry]):
    key = "notes"
    order = 220
    topics = ("notes",)
    schema = shapes.array(
        "Footnotes and endnotes.",
        shapes.assertion(
            "One note.",
            {
                "text": or_pattern(
                    {**shapes.text("Its whole text, with its label or without."), "minLength": 1}
                ),
                "label": or_pattern(shapes.text("Its number or sign, which must then be a Lbl.")),
                "cited_at": or_pattern(shapes.anchor("Words of the block that cites it.")),
            },
            ["text"],
        ),
        minimum=1,
    )
    lint_codes = {"blank-text": "A `text` that is only whitespace matches nothing."}  # noqa: RUF012
    manual = Manual(
        "A note is a Note or FENote, whole, and tied to the place that cites it.",
        """\
Passes when one `Note` or `FENote` has exactly this `text`, compared as in `flow`, and begins with a `Lbl` that is
`label`. With `cited_at`, a block that has those words (squashed) must be tied to it in one of these ways: a `Ref`
in either direction; a link that leads to the note, or has its mark and leads to its page; or by being the block
that is read right before it, other notes aside. One note serves one entry.""",
        """\
notes:
  - {text: "1 Not on Sundays.", label: "1", cited_at: "the late boat.1"}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[NoteEntry]]:
        for index, entry in enumerate(value):
            label, cited_at = (
                text_from(entry[key]) if key in entry else None for key in ("label", "cited_at")
            )
            yield Rule(NoteEntry(entry_text(entry["text"]), label, cited_at), (index,), "note-#")

    def evaluate(self, params: NoteEntry, context: Context) -> Iterator[Violation]:
        params, context = _PATTERNS.settled(params, context)
        if isinstance(params.cited_at, str) and not squash(params.cited_at):
            raise CannotEvaluate("`cited_at` has no letter or digit")
        note = context.shared(_assign).get(params)
        if note is None:
            yield _absent(params, context)
        else:
            yield from _faults(params, note, context)

    def asks(self, params: NoteEntry, context: Context) -> int:
        return 1 + (params.label is not None) + (params.cited_at is not None)

    def locate(self, params: NoteEntry, context: Context) -> list[Passage]:
        params, context = _PATTERNS.settled(params, context)
        note = context.shared(_assign).get(params)
        return [note.node] if note else []

    def lint(self, params: NoteEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not exact_text(params.text):
            yield Finding("blank-text", "this note has no text", ("text",))

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        for note in notes_of(source.view) if source.strict else ():
            cited_at = next(filter(None, map(_citing_words, note.citations)), None)
            fields = {"text": note.text, "label": note.label, "cited_at": cited_at}
            entries.append({name: value for name, value in fields.items() if value})
        if entries:
            yield entries


CHECK = NotesCheck()
