"""Reading the JSON files that benchmarks take, and finding them in folders."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import MIB
from tagcorpus.engine.text import shorten
from tagcorpus.schemas import load_schema

_LARGEST = 256 * MIB


def parse_json(path: Path) -> Any:
    text = decode_text(read_bytes(path, _LARGEST), str(path))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except RecursionError:
        raise InputError(f"{path}: is nested too deeply") from None
    except ValueError as error:
        raise InputError(
            f"{path}: is not valid JSON: {error}" if text.strip() else f"{path}: is empty"
        ) from None


def read_json(path: Path, schema: str, version: int) -> Any:
    """A file's value, held against a shipped schema. `version` is the newest `format_version` known."""
    from jsonschema.exceptions import best_match

    value = parse_json(path)
    written = value.get("format_version") if isinstance(value, dict) else None
    if isinstance(written, int) and written > version:
        raise InputError(f"{path}: has format_version {written}, which needs a newer tagcorpus")
    if error := best_match(_validator(schema).iter_errors(value)):
        place = error.json_path.removeprefix("$").removeprefix(".") or "the top level"
        message = error.message.replace(repr(error.instance), shorten(repr(error.instance)))
        raise InputError(f"{path}: at {place}: {shorten(message, 200)}")
    return value


def files_under(folder: Path) -> dict[str, Path]:
    """By their paths from the folder, in order. Hidden files and folders are left out."""

    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"{error.filename}: cannot be read as a folder: {error.strerror}")

    found = {}
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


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
