"""The one loader of JSON files."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import MIB
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.validation import TooManyMismatches, Validator
from tagcorpus.engine.text import shorten
from tagcorpus.schemas import load_schema

_LARGEST = 256 * MIB


def read_json(path: Path, schema: str | None = None, version: int | None = None) -> Any:
    return parse_validated(read_bytes(path, _LARGEST), str(path), schema, version)


def parse_validated(data: bytes, name: str, schema: str | None = None, version: int | None = None) -> Any:
    """A file's value, held against a shipped schema. `version` is the newest `format_version` known."""
    text = decode_text(data, name)
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except RecursionError:
        raise InputError(f"{name}: is nested too deeply") from None
    except ValueError as error:
        raise InputError(
            f"{name}: is not valid JSON: {error}" if text.strip() else f"{name}: is empty"
        ) from None
    written = value.get("format_version") if isinstance(value, dict) else None
    if version is not None and isinstance(written, int | float) and written > version:
        raise InputError(f"{name}: has format_version {written}, which needs a newer tagcorpus")
    if schema is not None and not _fits(value, schema):
        from jsonschema.exceptions import best_match

        if worst := best_match(_validator(schema).iter_errors(value)):
            place = worst.json_path.removeprefix("$").removeprefix(".") or "the top level"
            message = worst.message.replace(repr(worst.instance), shorten(repr(worst.instance)))
            raise InputError(f"{name}: at {place}: {shorten(message, 200)}")
    return value


def _fits(value: Any, schema: str) -> bool:
    """jsonschema words a mismatch well, but would take half a minute to accept 100,000 faults."""
    validator = Validator(SpecSource(schema), as_typed=False)
    with suppress(TooManyMismatches):
        validator.validate(value, load_schema(schema))
    return not validator.mismatches


@cache
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(load_schema(schema))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"the key {json.dumps(key)} is given twice")
        values[key] = value
    return values


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
