"""Changes to form fields."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.analysis.fields import Field, fields_of
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Place, painted_subject, places_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import quoted, squash

_COMPARED = 20
"""Letters and digits of what is read before a field."""


def field_changes(expected: View, actual: View, touched: set[Unit]) -> Iterator[Difference]:
    """`touched` are the blocks that other changes name. Those move their fields, or take them along."""
    changed = {unit.block.node for unit in touched if unit.block}
    given: dict[str | None, list[Field]] = defaultdict(list)
    for field in reversed(fields_of(actual)):
        given[field.widget.field_name].append(field)
    in_place: list[tuple[Field, Field]] = []
    for field in fields_of(expected):
        twins = given[field.widget.field_name]
        other = twins.pop() if twins else None
        if other is None:
            yield _difference(field, "is missing", "field_missing", missing=True)
        elif faults := list(_faults(field, other, changed)):
            yield from faults
        elif not touched and (displacement := _displacement(field, other)):
            yield _difference(other, displacement, "field_misplaced", "order")
        elif not touched:
            in_place.append((field, other))
    yield from _swapped(in_place)
    yield from (_difference(field, "is new", "field_extra") for fields in given.values() for field in fields)


def _difference(field: Field, fault: str, code: str, *aspect: str, missing: bool = False) -> Difference:
    widget = field.widget
    page = widget.page or None
    places = [Place(page, widget.box, expected=missing)]
    if field.form and not missing:
        places = list(places_of(field.form, page, widget.box))
    message = f"the field {quoted(widget.field_name or '')} {fault}"
    subjects = [("field", *painted_subject(widget), *aspect)]
    return Difference(Kind.FIELD, message, page, code=code, subjects=subjects, places=places)


def _faults(field: Field, other: Field, changed: set[Node]) -> Iterator[Difference]:
    if field.form and not other.form:
        if other.owner is not None or changed.isdisjoint(field.form.ancestors()):
            yield _difference(other, "is in no Form element", "field_missing")
    elif other.form and not field.form:
        yield _difference(other, "is in a Form element, where it was in none", "field_extra")
    elif bool(field.name) != bool(other.name):
        fault = "has no accessible name" if field.name else "has an accessible name, where it had none"
        yield _difference(other, fault, "field_broken", "name")


def _swapped(pairs: list[tuple[Field, Field]]) -> Iterator[Difference]:
    """Fields with no text between them, which only their order tells apart."""
    orders = [(a.form.order, b.form.order, b) for a, b in pairs if a.form and b.form]
    for (_, first, earlier), (_, second, field) in pairwise(sorted(orders, key=lambda each: each[:2])):
        if second < first:
            fault = f"is read before {quoted(earlier.widget.field_name or '')}"
            yield _difference(field, fault, "field_misplaced", "order")


def _displacement(field: Field, other: Field) -> str | None:
    before, after = field.beside(-1).quote, other.beside(-1).quote
    if field.form and other.form and squash(before)[-_COMPARED:] != squash(after)[-_COMPARED:]:
        return f"is read after {quoted(after[-40:])}, not after {quoted(before[-40:])}"
    return None
