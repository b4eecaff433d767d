"""`forms`: fields that are in the tree, named, and read beside their labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from tagcorpus.checks.shared.expected import Text, matches, or_pattern, shown, text_from
from tagcorpus.checks.shared.matching import assign_even_if_faulty
from tagcorpus.engine.analysis.fields import Field, fields_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Place, Subject
from tagcorpus.engine.geometry import Box, centre, contains, grown, union
from tagcorpus.engine.model import Passage, Piece, View
from tagcorpus.engine.records import record
from tagcorpus.engine.text import quoted, squash, with_article

LABEL_WORDS = 5
_STEPS = {"after": -1, "before": 1}
"""A field that is read after its label has it one step back."""
_NEXT = "next"
_NO_SUBJECT = "a field needs `field`, or `page` and `bbox`"


@record
class FieldEntry:
    field: str | None
    page: int | None
    bbox: Box | None
    label: Text | None
    read: str | None
    named: bool

    @property
    def is_located(self) -> bool:
        return self.field is not None or (self.page is not None and self.bbox is not None)


def _by_name(view: View) -> dict[str | None, list[Field]]:
    index: dict[str | None, list[Field]] = defaultdict(list)
    for field in fields_of(view):
        index[field.widget.field_name or None].append(field)
    return index


def _candidates(entry: FieldEntry, view: View) -> list[Field]:
    fields = view.derived(_by_name).get(entry.field, []) if entry.field is not None else fields_of(view)
    fields = [each for each in fields if entry.page in (None, each.widget.page or entry.page)]
    if (box := entry.bbox) is None:
        return fields
    inside = [
        each for each in fields if each.widget.box and contains(grown(box, 1.0), centre(each.widget.box))
    ]
    return sorted(
        inside, key=lambda each: sum(abs(a - b) for a, b in zip(box, each.widget.box or box, strict=True))
    )


def _assign(context: Context) -> dict[FieldEntry, Field]:
    return assign_even_if_faulty(
        context.rivals("forms"),
        lambda entry: _candidates(entry, context.view) if entry.is_located else (),
        lambda entry, field: not any(_flaws(entry, field, context)),
    )


def _gap(field: Field) -> Piece | None:
    """The same for fields with no text between them."""
    return next(reversed(field.beside(-1).pieces), None)


def _out_of_turn(context: Context) -> set[FieldEntry]:
    assigned = context.shared(_assign)
    entries: list[FieldEntry] = context.peers("forms")
    late = {entry for entry in entries[:1] if entry.read == _NEXT}
    for earlier, entry in pairwise(entries):
        first, second = assigned.get(earlier), assigned.get(entry)
        # Where the earlier field is lost, that is its own fault.
        if entry.read != _NEXT or not (first and first.form and second and second.form):
            continue
        if first.form.order > second.form.order or _gap(first) is not _gap(second):
            late.add(entry)
    return late


def _is_beside(field: Field, label: str, step: int) -> bool:
    own, text = field.form.quote if field.form else "", field.beside(step).quote
    if step < 0:
        return label in squash(own) or squash(text).endswith(label)
    return label in squash(own) or squash(text).startswith(label)


def _has_label(field: Field, label: Text, step: int, context: Context) -> bool:
    if isinstance(label, str):
        return _is_beside(field, squash(label), step)
    texts = (field.form, _nearest(field.beside(step), step, field))
    return any(matches(context, label, text) for text in texts if text and text.quote)


def _nearest(passage: Passage, step: int, field: Field) -> Passage:
    """As far as its block goes, or up to the next field, whose label is not this one's."""
    pieces = list(passage.pieces)[::step]
    if not pieces:
        return passage
    view, first = pieces[0].node.view, pieces[0].index
    starts = (each.form.pieces.start for each in fields_of(view) if each.form and each is not field)
    if step > 0:
        kept = range(first, min((at for at in starts if at > first), default=len(view.pieces)))
    else:
        kept = range(max((at for at in starts if at <= first), default=0), first + 1)
    return Passage([each for each in passage.pieces if each.block is pieces[0].block and each.index in kept])


def _words(passage: Passage, step: int) -> str:
    """The nearest few, from one block."""
    pieces = passage.pieces[::step]
    words = Passage([piece for piece in passage.pieces if piece.block is pieces[0].block]).quote.split(" ")
    said = [at for at, word in enumerate(words) if squash(word)]
    said = said[-LABEL_WORDS:] if step < 0 else said[:LABEL_WORDS]
    return " ".join(words[said[0] : said[-1] + 1]).strip("_. ") if said else ""


class _Flaw(NamedTuple):
    code: str
    subject: Subject
    phrase: str


def _flaws(entry: FieldEntry, field: Field, context: Context) -> Iterator[_Flaw]:
    if field.form is None:
        where = f"is in {with_article(field.owner.role)}" if field.owner else "is not in the tree"
        yield _Flaw("field_missing", (), f"is in no Form element: its widget {where}")
        return
    if entry.named and not field.name:
        yield _Flaw("field_broken", ("name",), "has no accessible name")
    steps = [_STEPS[entry.read]] if entry.read in _STEPS else list(_STEPS.values())
    if entry.label is not None and not any(_has_label(field, entry.label, step, context) for step in steps):
        before, after = (quoted(_words(field.beside(step), step), 40) for step in _STEPS.values())
        phrase = f"is not read {entry.read or 'beside'} its label {shown(entry.label)}"
        yield _Flaw("field_misplaced", ("label",), f"{phrase}, but between {before} and {after}")


def _distance(passage: Passage, step: int, field: Field) -> float:
    runs = [run for run in passage.runs if squash(run.text) and run.page == field.widget.page]
    a, b = union(run.box for run in (runs[-1:] if step < 0 else runs[:1])), field.widget.box
    if a is None or b is None:
        return float("inf")
    # A label on the field's own line is nearer than one on the line above or below.
    return max(a[0] - b[2], b[0] - a[2], 0) + 20 * max(a[1] - b[3], b[1] - a[3], 0)


def _draft_entry(field: Field, earlier: Field | None, view: View) -> dict[str, Any]:
    widget = field.widget
    entry: dict[str, Any] = {"field": widget.field_name} if widget.field_name else {}
    if widget.page:
        entry["page"] = widget.page
    if widget.box and (not widget.field_name or len(view.derived(_by_name)[widget.field_name]) > 1):
        entry["bbox"] = [round(side) for side in grown(widget.box, 0.51)]
    sides = {read: field.beside(step) for read, step in _STEPS.items()}
    for read in sorted(sides, key=lambda read: _distance(sides[read], _STEPS[read], field)):
        label = _words(sides[read], _STEPS[read])
        if squash(label) and _is_beside(field, squash(label), _STEPS[read]):
            entry.update(label=label, read=read)
            break
    # Of fields in a row, only the first can have the text before them as its label.
    if earlier is not None and _gap(earlier) is _gap(field):
        if entry.get("read") == "after":
            del entry["label"]
        entry["read"] = _NEXT
    return entry if field.name else {**entry, "named": False}


class FormsCheck(Check[FieldEntry]):
    key = "forms"
    order = 260
    topics = ("forms",)
    schema = shapes.array(
        "Form fields.",
        shapes.assertion(
            "One widget of a field.",
            {
                "field": shapes.text("The field's full name in the file."),
                "page": shapes.page(),
                "bbox": shapes.box("Tells the widgets of one field apart, as those of a radio group."),
                "label": or_pattern(shapes.anchor("The words that are read next to it.")),
                "read": shapes.choice(
                    "Before or after its label, or next after the field of the entry above.", *_STEPS, _NEXT
                ),
                "named": shapes.boolean("`false` lets it go without an accessible name."),
            },
        ),
        minimum=1,
    )
    lint_codes = {"field-without-subject": "An entry of `forms` needs `field`, or `page` and `bbox`."}  # noqa: RUF012
    manual = Manual(
        "A field's widget is in a Form element, has a name, and is read beside its label.",
        """\
Passes when the widget is in a `Form` element and has an accessible name: `TU` on the widget or its field, or alt
text on the Form. The name's wording is free. With `label`, the text that is read right before the Form must end
with those words (squashed), or the text right after it begin with them, or the Form hold them. A pattern is looked for
in the Form and in that text, as far as the end of its block or the next field.
`read: after` or `before` allows only one side of the label. `read: next` is for fields in a row: this one must
follow the field of the entry above, with no text between them. One widget serves one entry.""",
        """\
forms:
  - {field: "passenger.name", label: "Name", read: after}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[FieldEntry]]:
        for index, entry in enumerate(value):
            bbox = tuple(entry["bbox"]) if "bbox" in entry else None
            place = entry.get("field"), entry.get("page"), bbox
            label = text_from(entry["label"]) if "label" in entry else None
            params = FieldEntry(*place, label, entry.get("read"), entry.get("named", True))
            yield Rule(params, (index,), "field-#")

    def evaluate(self, params: FieldEntry, context: Context) -> Iterator[Violation]:
        if params.bbox is not None:
            context.require_pages()
        if not params.is_located:
            raise CannotEvaluate(_NO_SUBJECT)
        if isinstance(params.label, str) and not squash(params.label):
            raise CannotEvaluate("`label` has no letter or digit")
        name = f"field {quoted(params.field)}" if params.field is not None else "field"
        field = context.shared(_assign).get(params)
        if field is None:
            places = [Place(params.page, params.bbox, expected=True)] if params.page else []
            yield Violation(
                f"no widget of the {name}{on_page(params.page)}", code="field_missing", places=places
            )
            return
        flaws, widget = list(_flaws(params, field, context)), field.widget
        if params in context.shared(_out_of_turn):
            phrase = "is moved: it is not read next after the field of the entry above"
            flaws.append(_Flaw("field_misplaced", ("turn",), phrase))
        for code, subject, phrase in flaws:
            reason = f"the {name}{on_page(widget.page)} {phrase}"
            yield Violation(reason, field.form, widget.page or None, widget.box, code=code, subject=subject)

    def asks(self, params: FieldEntry, context: Context) -> int:
        return 1 + params.named + (params.label is not None) + (params.read == _NEXT)

    def locate(self, params: FieldEntry, context: Context) -> list[Passage]:
        field = context.shared(_assign).get(params)
        return [field.form] if field and field.form else []

    def lint(self, params: FieldEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not params.is_located:
            yield Finding("field-without-subject", _NO_SUBJECT)

    def draft(self, source: Source) -> Iterator[Any]:
        entries = []
        earlier = None
        fields = fields_of(source.view) if source.strict else []
        for field in sorted(fields, key=lambda field: field.form.order if field.form else 0):
            widget = field.widget
            if field.form is not None and (widget.field_name or widget.box):
                entries.append(_draft_entry(field, earlier, source.view))
                earlier = field
        if entries:
            yield entries


CHECK = FormsCheck()
