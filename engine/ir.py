"""A compiled spec: a flat sequence of frozen assertions, each with the file and range that it came from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS

Params = TypeVar("Params")

KeyPath = tuple[str | int, ...]
"""Keys and list indexes that lead to a value."""

Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """Some characters on one line of a file. Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1
    length: int = 1


class Fix(NamedTuple):
    """The one clear correction of a mistake: `old`, where the mistake starts, becomes `new`."""

    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    span: Span
    severity: Severity
    code: str
    message: str
    hint: str | None = None
    excerpt: str = ""
    """The line that `span` is on."""
    fix: Fix | None = None

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def with_hint(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.span.line,
            "column": self.span.column,
            "severity": self.severity,
            "code": self.code,
            "message": self.with_hint,
        }


class SpecError(TagcorpusError):
    """A spec is invalid. `diagnostics` has every problem found."""

    exit_code = 1

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join("{}:{}:{}: ".format(*each.span) + each.with_hint for each in self.diagnostics)


@dataclass(frozen=True, slots=True, eq=False)
class Assertion(Generic[Params]):
    id: str
    kind: str
    """The key of its check."""
    params: Params
    path: KeyPath = ()
    """From the top of the spec that it is written in."""
    span: Span | None = None
    """None in a spec that was given as a dict."""
    advisory: bool = False
    expected_failure: str | None = None
    marker: KeyPath = ()
    """The mapping that holds `expected_failure`. Of the assertions under one marker, one must fail."""
    error: str | None = None
    """Why it could not be compiled (a wrong type, say), in which case `params` is None."""
    message: str | None = None
    """The author's own words for a failure."""
    base: "Spec | None" = None
    """The extended spec that it is written in; None if it is the spec's own."""

    @property
    def required(self) -> bool:
        return not self.advisory and self.expected_failure is None


@dataclass(frozen=True, slots=True, eq=False)
class Spec:
    assertions: tuple[Assertion[Any], ...]
    """Those of the extended specs, and then its own."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """Its own file as plain JSON values, with a template filled in."""
    wrappers: frozenset[str] = DEFAULT_WRAPPERS
    file: str = "<spec>"
    text: str = ""
    spans: Mapping[KeyPath, Span] = field(default_factory=dict)
    """Where each value stands, by its path from the top."""
    bases: "tuple[Spec, ...]" = ()
    """All that it extends, directly or not, each once."""
    is_template: bool = False

    @property
    def reviewed(self) -> bool:
        return bool(self.data.get("reviewed_by") and self.data.get("reviewed_at"))

    @property
    def digest(self) -> str:
        """The SHA-256 of all that it was made from: its text, each extended spec, and a template's data."""
        from hashlib import sha256

        parts = [self.text, *(base.digest for base in self.bases)]
        if self.is_template or not self.text:
            parts.append(json.dumps(self.data, default=repr))
        return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


class Verbatim(str):
    """Text from a template's data that looks like the language's own, as `...` does, and is only text."""

    __slots__ = ()


def is_rest(value: object) -> bool:
    """Whether an item of a sequence is `...`, which stands for any further ones."""
    return value == "..." and not isinstance(value, Verbatim)


def value_at(value: Any, path: KeyPath) -> Any:
    """The value that a path leads to; None if it leads nowhere."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def wrappers_of(data: Mapping[str, Any]) -> frozenset[str]:
    roles = value_at(data, ("tolerated", "wrapper_roles"))
    if not isinstance(roles, list):
        return DEFAULT_WRAPPERS
    return frozenset(role for role in roles if isinstance(role, str))
