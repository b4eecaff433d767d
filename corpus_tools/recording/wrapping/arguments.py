"""A call's arguments as the JSON that its key is made of."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .values import KIND, Unrecordable, encode, encode_bytes

# How a service is reached does not change its answer, and a credential must not be stored.
_UNKEYED = re.compile(
    r"(.*_)?(api_?key|secret|secret_key|access_key|access_key_id|password|token|credentials?|authorization)"
    r"|(aws_)?(endpoint(_url)?|base_url|region(_name)?|profile(_name)?)|timeout|(max_)?retries",
    re.IGNORECASE,
)
_PAGING = ("next_token", "page_token", "continuation_token")
_MACHINERY = (
    "botocore",
    "boto3",
    "httpx",
    "httpx2",
    "requests",
    "logging",
    "threading",
    "_thread",
    "asyncio",
)
_MAX_DEPTH = 60
_ABSENT = object()


def is_unkeyed(name: object) -> bool:
    plain = str(name).replace("-", "_").lstrip("_")
    return bool(_UNKEYED.fullmatch(plain)) and plain not in _PAGING


def is_sdk_client(value: Any) -> bool:
    return any(
        base.__name__ == "BaseClient" and base.__module__.startswith(("botocore.", "anthropic.", "openai."))
        for base in type(value).__mro__
    )


def bind(function: Callable[..., Any] | None, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """By name and with defaults, so that how they are passed does not matter, and a new default does."""
    named = {**{f"argument {index + 1}": value for index, value in enumerate(arguments)}, **options}
    try:
        bound = inspect.signature(function).bind(*arguments, **options) if function else None
    except (TypeError, ValueError):
        bound = None
    if bound is not None:
        bound.apply_defaults()
        named = {}
        for name, value in bound.arguments.items():
            spread = bound.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
            named.update(value if spread else {name: value})
    if isinstance(named.get("body"), (str, bytes)):
        named["body"] = _parsed(named["body"])
    return _settings(named, 0)


def _parsed(body: str | bytes) -> Any:
    try:
        value = json.loads(body)
    except ValueError:
        return body
    return value if isinstance(value, dict) else body


def _settings(named: Mapping[str, Any], depth: int) -> dict[str, Any]:
    return {
        str(name): _settings(value, depth + 1)
        if isinstance(value, Mapping) and re.search("headers|config$|settings|options", str(name))
        else _describe(value, depth + 1)
        for name, value in named.items()
        if not is_unkeyed(name)
    }


def _describe(value: Any, depth: int) -> Any:
    if depth > _MAX_DEPTH:
        raise Unrecordable("a value that contains itself")
    if isinstance(value, (str, os.PathLike)):
        return _text_or_file(os.fspath(value))
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, (bytes, bytearray, memoryview)):
        return encode_bytes(bytes(value))
    if isinstance(value, (list, tuple)):
        return [_describe(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(name): _describe(item, depth + 1) for name, item in value.items()}
    return _describe_object(value, depth)


def _text_or_file(text: str) -> Any:
    """The tagger's folder is new on every run, so a file counts by its content and not by its name."""
    try:
        if len(text) < 1024 and (os.sep in text or "." in text) and Path(text).is_file():
            return encode_bytes(Path(text).read_bytes())
    except (OSError, ValueError):
        pass
    return text


def _describe_object(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind.__name__ == "Client" and kind.__module__.endswith("wrapping.wrappers"):
        return "a client"
    if is_sdk_client(value):
        return "a client"
    if (
        kind.__module__.partition(".")[0] in _MACHINERY
        or kind is object
        or kind.__name__ in ("NotGiven", "Omit")
    ):
        return kind.__name__
    if isinstance(value, type) and hasattr(value, "model_json_schema"):
        return value.model_json_schema()
    if isinstance(value, type) or inspect.isroutine(value):
        return value.__qualname__
    if hasattr(value, "tobytes"):
        shape = getattr(value, "shape", None) or getattr(value, "size", None)
        return {"shape": str(shape), **encode_bytes(value.tobytes())}
    if hasattr(value, "read") and hasattr(value, "seek"):
        start, content = value.tell(), value.read()
        value.seek(start)
        return _describe(content, depth + 1)
    if hasattr(value, "model_dump"):
        return _settings(value.model_dump(), depth)
    if dataclasses.is_dataclass(value):
        return _settings(
            {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, depth
        )
    if hasattr(value, "__next__") or hasattr(value, "thisown"):
        raise Unrecordable(f"a {kind.__name__}")
    if hasattr(value, "__dict__") and not hasattr(value, "_value_"):
        return {KIND: kind.__name__, **_settings(vars(value), depth)}
    return encode(value)


class OwnState:
    """Attributes that a wrapped method changes itself, such as a running total.

    They do not change in a replay, where it is not run, so they are keyed as they were before it first ran.
    """

    def __init__(self) -> None:
        # The object is held, so that its id is not used again.
        self._pinned: dict[int, tuple[Any, dict[str, Any]]] = {}

    def as_keyed(self, owner: Any, described: dict[str, Any]) -> dict[str, Any]:
        _, pinned = self._pinned.get(id(owner), (None, {}))
        return {name: value for name, value in {**described, **pinned}.items() if value is not _ABSENT}

    def pin_changes(self, owner: Any, before: dict[str, Any]) -> None:
        _, pinned = self._pinned.setdefault(id(owner), (owner, {}))
        with contextlib.suppress(Unrecordable):
            after = _describe(owner, 1)
            for name in {*before, *after}:
                if before.get(name, _ABSENT) != after.get(name, _ABSENT):
                    pinned.setdefault(name, before.get(name, _ABSENT))
