"""Plain records that are cheap to make."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)

new_tuple = tuple.__new__
"""Makes a named tuple of all its fields in a third of the time that its class takes."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """A dataclass that is equal only to itself, and that mypy keeps frozen.

    If Python did that, each instance would take five times as long to make, and the class three times.
    """
    return dataclass(slots=True, eq=False, repr=False)(cls)  # type: ignore[return-value]
