"""Holding settings against their schemas, with errors in the user's words."""

import difflib
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from tagcorpus.engine.errors import UsageError
from tagcorpus.schemas import load_schema

_SECTIONS = ("recording", "metrics")
_KINDS = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}

# JSON Schema takes 2.0 for an integer, and has no word for TOML's nan and inf.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "integer": lambda _, value: type(value) is int,
            "number": lambda _, value: type(value) is int or (type(value) is float and math.isfinite(value)),
        }
    ),
)


def validate(values: Any, path: Path) -> None:
    schema = load_schema("config")
    top_level = list(schema["properties"])
    problems = list(_problems(values, schema, (), top_level))
    if not problems:
        for name in _SECTIONS:
            if name in values:
                problems += _problems(values[name], load_schema(f"config-{name}"), (name,), top_level)
    if not problems:
        problems += _strayed(values, top_level)
    if problems:
        raise UsageError(f"{path}: {'; '.join(dict.fromkeys(problems))}")


def _strayed(values: Any, top_level: list[str]) -> Iterator[str]:
    """A setting added at the end of the file falls into the last table, and these take keys of any name."""
    tables = {"env": values.get("env", {}), "metrics.weights": values.get("metrics", {}).get("weights", {})}
    for name, table in tables.items():
        yield from (_unknown(key, [name], [], top_level) for key in table if key in top_level)


def _problems(
    values: Any, schema: dict[str, Any], within: tuple[str, ...], top_level: list[str]
) -> Iterator[str]:
    for error in _Validator(schema).iter_errors(values):
        keys = [*within, *(key for key in error.absolute_path if isinstance(key, str))]
        if error.validator == "additionalProperties":
            known = list(error.schema.get("properties", ()))
            yield from (_unknown(key, keys, known, top_level) for key in error.instance if key not in known)
        else:
            yield f"`{'.'.join(keys) or 'tool.tagcorpus'}` {_complaint(error)}"


def _unknown(key: str, table: list[str], known: list[str], top_level: list[str]) -> str:
    message = f"unknown setting `{'.'.join([*table, key])}`"
    if table and key in top_level:
        return f"{message} (move `{key}` above the first [table])"
    close = difflib.get_close_matches(key.lower(), known, n=1)
    return f"{message} (did you mean `{close[0]}`?)" if close else message


def _complaint(error: ValidationError) -> str:
    given = json.dumps(error.instance, default=str, ensure_ascii=False)[:80]
    wanted: Any = error.validator_value
    schema: Any = error.schema
    match error.validator:
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            return f"must be {' or '.join(_KINDS.get(kind, kind) for kind in kinds)}, not {given}"
        case "minimum":
            return f"must be at least {wanted}, not {given}"
        case "exclusiveMinimum":
            return f"must be more than {wanted}, not {given}"
        case "maximum":
            return f"must be at most {wanted}, not {given}"
        case "pattern" if "description" in schema:
            return f"must be {schema['description']}, not {given}"
    return f"is not valid: {error.message}"
