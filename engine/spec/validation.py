"""Holding values against a JSON Schema.

jsonschema takes longer to import and run than all the rest of loading, so the common keywords are applied
here, and a test holds the verdicts equal to its own. Any other keyword goes to jsonschema itself.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tagcorpus.engine.ir import KeyPath, Verbatim
from tagcorpus.engine.spec.filling import Unfilled
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.hints import CURLY_PAIRS, has_curly_quotes, means_no
from tagcorpus.engine.spec.yaml.reader import MAX_ERRORS

_BOUNDS: dict[str, tuple[tuple[type, ...], Callable[[Any, Any], Any]]] = {
    "minimum": ((int, float), operator.ge),
    "maximum": ((int, float), operator.le),
    "exclusiveMinimum": ((int, float), operator.gt),
    "exclusiveMaximum": ((int, float), operator.lt),
    "minLength": ((str,), lambda value, bound: len(value) >= bound),
    "maxLength": ((str,), lambda value, bound: len(value) <= bound),
    "pattern": ((str,), lambda value, pattern: re.search(pattern, value)),
    "minItems": ((list,), lambda value, bound: len(value) >= bound),
    "maxItems": ((list,), lambda value, bound: len(value) <= bound),
    "minProperties": ((dict,), lambda value, bound: len(value) >= bound),
    "maxProperties": ((dict,), lambda value, bound: len(value) <= bound),
}
_OWN_KEYWORDS = {
    *_BOUNDS,
    *("type", "enum", "const", "anyOf", "oneOf", "items", "prefixItems", "required"),
    *("properties", "patternProperties", "additionalProperties", "propertyNames"),
    *("$schema", "$id", "$comment", "$defs", "title", "description", "default", "examples", "format"),
}
_MARKER = ("expected_failure",)
_TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


class Mismatch(NamedTuple):
    keyword: str
    """The schema's own; or `curly` for curly quotes, `no_reason` for `expected_failure: no`, or `jsonschema`."""
    path: KeyPath
    value: Any
    schema: dict[str, Any]
    """The one that holds the keyword: for an unknown or a missing key, that of the mapping."""
    detail: str = ""


class Use(NamedTuple):
    """A valid value whose schema says what it is for."""

    format: str
    path: KeyPath
    value: Any
    is_key: bool = False


class TooManyMismatches(Exception):
    pass


class _Plan:
    """A schema's keywords, sorted once."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.schema = schema
        self.types = types_of(schema)
        self.bounds = [(name, *_BOUNDS[name], schema[name]) for name in schema if name in _BOUNDS]
        self.choices: list[tuple[str, Any]] = [
            (name, schema[name]) for name in ("anyOf", "oneOf") if name in schema
        ]
        self.allowed = [schema["enum"]] if "enum" in schema else []
        self.allowed += [[schema["const"]]] if "const" in schema else []
        self.foreign = set(schema) - _OWN_KEYWORDS


def types_of(schema: Any) -> tuple[str, ...]:
    """Empty if any type will do."""
    types = schema.get("type", ()) if isinstance(schema, dict) else ()
    return (types,) if isinstance(types, str) else tuple(types)


class Validator:
    def __init__(self, source: SpecSource, *, as_typed: bool = True) -> None:
        """`as_typed` gives a scalar its spelling where text is wanted, and looks out for curly quotes."""
        self.source = source
        self.as_typed = as_typed
        self.mismatches: list[Mismatch] = []
        self.uses: list[Use] = []
        self._plans: dict[int, _Plan] = {}
        self._root: dict[str, Any] = {}

    def validate(self, value: Any, schema: dict[str, Any], path: KeyPath = ()) -> Any:
        """A copy of the value that shares nothing. Its mismatches are added to `mismatches`."""
        self._root = schema
        return self._visit(value, schema, path)

    def _mismatch(
        self, keyword: str, path: KeyPath, value: Any, schema: dict[str, Any], detail: str = ""
    ) -> None:
        self.mismatches.append(Mismatch(keyword, path, value, schema, detail))
        if len(self.mismatches) > MAX_ERRORS:
            raise TooManyMismatches

    def _visit(self, value: Any, schema: Any, path: KeyPath) -> Any:
        if isinstance(schema, dict) and "$ref" in schema and set(schema) <= {"$ref", "description"}:
            schema = self._root.get("$defs", {}).get(schema["$ref"].removeprefix("#/$defs/"), schema)
        if isinstance(schema, bool):
            if not schema:
                self._mismatch("jsonschema", path, value, {}, "no value is allowed here")
            return value
        plan = self._plans.get(id(schema)) or self._plans.setdefault(id(schema), _Plan(schema))
        if type(value) is Unfilled and (plan.types or not plan.choices):
            return self._visit_filled(value, plan, path)
        if plan.types and not _has_type(value, plan.types):
            text = self._spelling(value, path) if "string" in plan.types else None
            if text is None:
                self._mismatch("type", path, value, schema)
                return value
            value = text
        before = len(self.mismatches)
        if (
            path[-1:] == _MARKER
            and self.as_typed
            and isinstance(value, str)
            and means_no(value.strip() or "no")
        ):
            self._mismatch("no_reason", path, value, schema)
            return value
        value = self._visit_inside(value, plan, path)
        for keyword, branches in plan.choices:
            value = self._choose(value, keyword, branches, path)
        for keyword, kinds, holds, bound in plan.bounds:
            if type(value) in kinds and not holds(value, bound):
                self._mismatch(keyword, path, value, schema)
        for allowed in plan.allowed:
            if not any(_equal(value, each) for each in allowed):
                self._mismatch("enum", path, value, schema)
        if plan.foreign:
            self._ask_jsonschema(value, plan, path)
        if "format" in schema and len(self.mismatches) == before:
            self.uses.append(Use(schema["format"], path, value))
        return value

    def _visit_filled(self, text: Unfilled, plan: _Plan, path: KeyPath) -> Any:
        value = text.filled(plan.types, plan.schema.get("format"))
        if text.guessed_number:
            self.source.guessed_sizes.add(path)
        checked = self._visit(str(value) if isinstance(value, Verbatim) else value, plan.schema, path)
        return value if isinstance(value, Verbatim) else checked

    def _visit_inside(self, value: Any, plan: _Plan, path: KeyPath) -> Any:
        kind, schema = type(value), plan.schema
        if kind is dict:
            return self._visit_mapping(value, schema, path)
        if kind is list:
            first, rest = schema.get("prefixItems", ()), schema.get("items", True)
            return [
                self._visit(item, first[index] if index < len(first) else rest, (*path, index))
                for index, item in enumerate(value)
            ]
        if kind is float and "integer" in plan.types and "number" not in plan.types:
            return int(value)
        # Squashing drops curly quotes from an anchor; anywhere else they would change what is asserted.
        suspect = kind is str and value[:1] in CURLY_PAIRS and schema.get("format") != "anchor"
        if (
            suspect
            and self.as_typed
            and plan.types
            and has_curly_quotes(value)
            and self.source.spelling(path)
        ):
            self._mismatch("curly", path, value, schema)
        return value

    def _spelling(self, value: Any, path: KeyPath) -> str | None:
        # As text, `expected_failure: false` would mean the opposite of what it says.
        if not self.as_typed or value is None or path[-1:] == _MARKER:
            return None
        return str(value) if self.source.root is None and type(value) is int else self.source.spelling(path)

    def _visit_mapping(self, value: dict[str, Any], schema: dict[str, Any], path: KeyPath) -> dict[str, Any]:
        copy = {}
        for key, item in value.items():
            inner = (*path, key)
            if "propertyNames" in schema and not self._accepts_key(key, schema["propertyNames"], inner):
                self._mismatch("propertyNames", inner, item, schema)
            else:
                for part in schemas_for_key(schema, key):
                    if part is False:
                        self._mismatch("additionalProperties", inner, item, schema)
                    else:
                        item = self._visit(item, part, inner)
            copy[key] = item
        for key in schema.get("required", ()):
            if key not in value:
                self._mismatch("required", (*path, key), None, schema)
        return copy

    def _accepts_key(self, key: str, schema: Any, path: KeyPath) -> bool:
        _, mismatches, uses = self._attempt(key, schema, path, as_typed=False)
        self.uses += [use._replace(is_key=True) for use in uses]
        return not mismatches

    def _attempt(
        self, value: Any, schema: Any, path: KeyPath, *, as_typed: bool
    ) -> tuple[Any, list[Mismatch], list[Use]]:
        kept = self.mismatches, self.uses, self.as_typed
        self.mismatches, self.uses, self.as_typed = [], [], as_typed
        try:
            try:
                value = self._visit(value, schema, path)
            except TooManyMismatches:
                del self.mismatches[-1]
            return value, self.mismatches, self.uses
        finally:
            self.mismatches, self.uses, self.as_typed = kept

    def _choose(self, value: Any, keyword: str, branches: list[Any], path: KeyPath) -> Any:
        attempts = [self._attempt(value, branch, path, as_typed=self.as_typed) for branch in branches]
        fitting = [attempt for attempt in attempts if not attempt[1]]
        # A number that fits as it is does not also count as text.
        fitting = [attempt for attempt in fitting if type(attempt[0]) is type(value)] or fitting
        if len(fitting) > 1 and keyword == "oneOf":
            self._mismatch(
                "jsonschema", path, value, branches[0], "it fits several forms, and may fit only one"
            )
            return value
        near = [each for each in attempts if not any(f.keyword == "type" and f.path == path for f in each[1])]
        if not near:
            types = [name for attempt in attempts for name in types_of(attempt[1][0].schema)]
            self._mismatch("type", path, value, {"type": list(dict.fromkeys(types)), keyword: branches})
            return value
        value, mismatches, uses = fitting[0] if fitting else min(near, key=lambda attempt: len(attempt[1]))
        self.uses += uses
        for mismatch in mismatches:
            self._mismatch(*mismatch)
        return value

    def _ask_jsonschema(self, value: Any, plan: _Plan, path: KeyPath) -> None:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        # An empty registry: a reference to an address is an error, never a download.
        validator = Draft202012Validator(self._root, registry=Registry()).evolve(schema=plan.schema)
        own_only = {name: part for name, part in plan.schema.items() if name not in plan.foreign}
        known = {
            (error.message, *error.path) for error in validator.evolve(schema=own_only).iter_errors(value)
        }
        for error in validator.iter_errors(value):
            if (error.message, *error.path) not in known:
                schema = error.schema if isinstance(error.schema, dict) else {}
                self._mismatch("jsonschema", (*path, *error.path), error.instance, schema, error.message)


def schemas_for_key(schema: dict[str, Any], key: str) -> Iterator[Any]:
    """Those that a mapping's schema applies to the value of one key."""
    named = key in schema.get("properties", ())
    if named:
        yield schema["properties"][key]
    for pattern, part in schema.get("patternProperties", {}).items():
        if re.search(pattern, key):
            named = True
            yield part
    if not named:
        yield schema.get("additionalProperties", True)


def _has_type(value: Any, types: tuple[str, ...]) -> bool:
    name = _TYPE_NAMES.get(type(value))
    if name == "number":
        return math.isfinite(value) and (name in types or ("integer" in types and value.is_integer()))
    return name in types or (name == "integer" and "number" in types)


def _equal(a: Any, b: Any) -> bool:
    """As JSON has it: true is not 1."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_equal, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_equal(a[key], b[key]) for key in a)
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)
