"""The data that fills a template, from a file, from the command line or from a program."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any, NamedTuple

from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import StrPath, read_bytes
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.source import Spot
from tagcorpus.engine.spec.yaml.reader import read_yaml, resolve
from tagcorpus.engine.text import shorten

Data = Mapping[str, Any]


class Datum(NamedTuple):
    """One text, number or switch."""

    text: str
    """As it was spelt: `12.50` keeps its zero."""
    value: str | float | bool | None
    """None stands for data that the linter was not given."""
    bare: bool = False
    """Somebody typed it without quotes, so a `no` may mean false."""


class GivenData(dict[str, Any]):
    """Data from the command line. A data file may hold more than a spec needs; a `--var` that it lacks is a typo."""

    named: frozenset[str] = frozenset()


def read_data(file: StrPath | None, assignments: Sequence[str], limits: Limits) -> GivenData | None:
    """The data of `--data FILE` with each `--var NAME=VALUE` over it; None if there is neither."""
    if file is None and not assignments:
        return None
    data = GivenData({} if file is None else _read_file(file, limits))
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not (name and equals):
            raise UsageError(f"--var takes NAME=VALUE, not `{shorten(assignment)}`")
        value = resolve(text)
        data[name] = Datum(text, text if value is None else value, bare=True)
        data.named |= {name}
    return data


def _read_file(file: StrPath, limits: Limits) -> dict[str, Any]:
    try:
        source = read_yaml(read_bytes(file, limits.spec_bytes), str(file), limits)
        if source.repeated_keys:
            raise SpecError(tuple(source.repeated_keys))
    except SpecError as error:
        raise InputError(str(error)) from None
    if not isinstance(source.value, dict):
        raise InputError(f"{file}: data is a mapping of names to values, in JSON or YAML, and this is not")
    values: dict[str, Any] = as_spelt(source.value, source.root)
    return values


def as_spelt(value: Any, spot: Spot | None) -> Any:
    """A value from a file, in which each scalar that has no quotes is a `Datum` that keeps its spelling."""
    if spot is None or value is None:
        return value
    if isinstance(value, dict):
        return {key: as_spelt(item, spot.kids[key]) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_spelt, value, spot.kids))
    return value if spot.spelling is None else Datum(spot.spelling, value, bare=True)


def datum_of(value: object) -> Datum | None:
    """None for what is no single value, such as a list or a record."""
    if isinstance(value, Datum):
        return value
    if isinstance(value, bool):
        return Datum(str(value).lower(), value)
    if isinstance(value, str):
        return Datum(str.__str__(value), str.__str__(value))
    if isinstance(value, Integral):
        return Datum(str(Decimal(int(value))), int(value))  # `str` refuses an int of thousands of digits.
    if isinstance(value, Real | Decimal):
        return Datum(str(value), float(value))
    return Datum(str(value), str(value)) if isinstance(value, datetime.date | PurePath) else None


def is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | Datum)


def field_of(value: Any, name: str) -> Any:
    """A key of a mapping, an attribute of a record, or a list's item or `length`. Raises `LookupError`."""
    if isinstance(value, Mapping):
        if name not in value:  # A defaultdict would make a value up.
            raise KeyError(name)
        return value[name]
    if is_list(value) and name not in getattr(value, "_fields", ()):
        if name != "length" and not (name.isascii() and name.isdecimal() and len(name) < 10):
            raise KeyError(name)
        return len(value) if name == "length" else value[int(name)]
    is_record = datum_of(value) is None and not name.startswith("_")
    if not (is_record and hasattr(value, name)) or callable(getattr(value, name)):
        raise KeyError(name)
    return getattr(value, name)
