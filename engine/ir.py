"""A compiled spec: a flat sequence of frozen assertions, each with its place in the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS

Params = TypeVar("Params")

KeyPath = tuple[str | int, ...]
"""Keys and list indexes that lead to a value."""

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """Lines and columns count from 1."""

    line: int
    column: int
    length: int = 1


@dataclass(frozen=True, slots=True)
class Diagnostic:
    file: str
    place: Place
    severity: Severity
    code: str
    message: str
    hint: str | None = None
    excerpt: str = ""
    """The line that `place` is on."""

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.place.line,
            "column": self.place.column,
            "severity": self.severity,
            "code": self.code,
            "message": f"{self.message}; {self.hint}" if self.hint else self.message,
        }


class SpecError(TagcorpusError):
    """A spec is invalid. `diagnostics` has every problem found."""

    exit_code = 1

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        lines = (diagnostic.to_json() for diagnostic in self.diagnostics)
        return "\n".join("{file}:{line}:{column}: {message}".format_map(line) for line in lines)


@dataclass(frozen=True, slots=True, eq=False)
class Assertion(Generic[Params]):
    id: str
    kind: str
    """The key of its check."""
    params: Params
    path: KeyPath = ()
    """From the top of the spec."""
    place: Place | None = None
    """None in a spec that was given as a dict."""
    advisory: bool = False
    expected_failure: str | None = None
    marker: KeyPath = ()
    """The mapping that holds `expected_failure`. Of the assertions under one marker, one must fail."""
    error: str | None = None
    """Why it could not be compiled (a wrong type, say), in which case `params` is None."""

    @property
    def required(self) -> bool:
        return not self.advisory and self.expected_failure is None


@dataclass(frozen=True, slots=True, eq=False)
class Spec:
    assertions: tuple[Assertion[Any], ...]
    data: Mapping[str, Any] = field(default_factory=dict)
    """The whole spec as plain JSON values."""
    wrappers: frozenset[str] = DEFAULT_WRAPPERS
    file: str = "<spec>"
    text: str = ""
    places: Mapping[KeyPath, Place] = field(default_factory=dict)
    """Where each value stands, by its path from the top."""

    @property
    def reviewed(self) -> bool:
        return bool(self.data.get("reviewed_by") and self.data.get("reviewed_at"))
