"""Changes to form fields."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.align.kinds import Change, Kind
from tagcorpus.engine.analysis.fields import Field, fields_of
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import quoted, squash

_COMPARED = 20
"""Letters and digits of what is read before a field."""


def field_changes(expected: View, actual: View, touched: set[Unit]) -> Iterator[Change]:
    """`touched` are the blocks that other changes name. Those move their fields, or take them along."""
    changed = {unit.block.node for unit in touched if unit.block}
    given: dict[str | None, list[Field]] = defaultdict(list)
    for field in reversed(fields_of(actual)):
        given[field.widget.field_name].append(field)
    in_place: list[tuple[Field, Field]] = []
    for field in fields_of(expected):
        twins = given[field.widget.field_name]
        other = twins.pop() if twins else None
        fault = _fault(field, other, changed) if other else "is missing"
        if other and not fault and not touched:
            fault = _displacement(field, other)
            in_place += [] if fault else [(field, other)]
        if fault:
            message = f"the field {quoted(field.widget.field_name or '')} {fault}"
            yield Change(Kind.FIELD, message, (other or field).widget.page or None)
    yield from _swapped(in_place)
    for name, fields in given.items():
        for field in fields:
            yield Change(Kind.FIELD, f"the field {quoted(name or '')} is new", field.widget.page or None)


def _fault(field: Field, other: Field, changed: set[Node]) -> str | None:
    if field.form and not other.form:
        went_along = other.owner is None and not changed.isdisjoint(field.form.ancestors())
        return None if went_along else "is in no Form element"
    if other.form and not field.form:
        return "is in a Form element, where it was in none"
    if bool(field.name) != bool(other.name):
        return "has no accessible name" if field.name else "has an accessible name, where it had none"
    return None


def _swapped(pairs: list[tuple[Field, Field]]) -> Iterator[Change]:
    """Fields with no text between them, which only their order tells apart."""
    orders = [(a.form.order, b.form.order, a.widget) for a, b in pairs if a.form and b.form]
    for (_, first, earlier), (_, second, widget) in pairwise(sorted(orders, key=lambda each: each[:2])):
        if second < first:
            message = f"the field {quoted(widget.field_name or '')} is read before {quoted(earlier.field_name or '')}"
            yield Change(Kind.FIELD, message, widget.page or None)


def _displacement(field: Field, other: Field) -> str | None:
    before, after = field.beside(-1).quote, other.beside(-1).quote
    if field.form and other.form and squash(before)[-_COMPARED:] != squash(after)[-_COMPARED:]:
        return f"is read after {quoted(after[-40:])}, not after {quoted(before[-40:])}"
    return None
