"""Returned values as JSON, and back again with their types."""

from __future__ import annotations

import base64
import dataclasses
import datetime
import decimal
import enum
import functools
import importlib
import io
import pathlib
import types
import uuid
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

KIND = "$kind"
_TEXTUAL: dict[str, tuple[type, Any]] = {
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
    "decimal": (decimal.Decimal, decimal.Decimal),
    "path": (pathlib.PurePath, pathlib.Path),
    "uuid": (uuid.UUID, uuid.UUID),
}
_COLLECTIONS: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_CLIENT_METHODS = ("converse", "invoke", "complete", "generate", "create", "chat", "ask", "analyze", "detect")


class Unrecordable(Exception):
    pass


def class_name(value: Any) -> str:
    return f"{type(value).__module__}:{type(value).__qualname__}"


def encode_bytes(data: bytes) -> dict[str, str]:
    return {"$bytes": base64.b64encode(data).decode()}


def is_client(value: Any) -> bool:
    """Whether a returned object is there to be called, and not to be read."""
    plain = (str, bytes, bytearray, int, float, list, tuple, set, frozenset, Mapping, enum.Enum)
    if value is None or isinstance(value, (*plain, *(kind for kind, _ in _TEXTUAL.values()))):
        return False
    if _is_stream(value) or _is_file(value) or hasattr(value, "model_dump") or hasattr(value, "status_code"):
        return False
    methods = [name for name in dir(value) if name[0] != "_" and callable(getattr(type(value), name, None))]
    held = getattr(value, "__dict__", {})
    looks_like_data = dataclasses.is_dataclass(value) or "usage" in held
    if looks_like_data and not any(name.startswith(_CLIENT_METHODS) for name in methods):
        return type(value).__name__.endswith("Client")
    return bool(methods) or callable(value) or any(map(is_client, held.values()))


def _is_file(value: Any) -> bool:
    return isinstance(value, io.IOBase) or (hasattr(value, "read") and type(value).__name__.endswith("Body"))


def _is_stream(value: Any) -> bool:
    return isinstance(value, (Iterator, AsyncIterator)) or type(value).__name__ == "EventStream"


def encode(value: Any) -> Any:
    """Reads streams to their end, so the caller gets `decode` of this, in a live call too."""
    if isinstance(value, enum.Enum):
        return {KIND: "enum", "class": class_name(value), "value": encode(value.value)}
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (bytes, bytearray)):
        return encode_bytes(bytes(value))
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        if all(isinstance(name, str) and name not in (KIND, "$bytes") for name in value):
            return {name: encode(item) for name, item in value.items()}
        return {KIND: "pairs", "value": [[encode(name), encode(item)] for name, item in value.items()]}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {KIND: "namedtuple", "class": class_name(value), "value": [encode(item) for item in value]}
    for kind, collection in _COLLECTIONS.items():
        if isinstance(value, collection):
            members: Any = value
            items = [encode(item) for item in members]
            return {KIND: kind, "value": items if kind == "tuple" else sorted(items, key=repr)}
    for kind, (textual, _) in _TEXTUAL.items():
        if isinstance(value, textual):
            return {KIND: kind, "value": str(value)}
    return _encode_object(value)


def _encode_object(value: Any) -> dict[str, Any]:
    if _is_file(value):
        kind = "body" if hasattr(value, "iter_chunks") else "file"
        return {KIND: kind, "value": encode(value.read())}
    if _is_stream(value) and hasattr(value, "__iter__"):
        return {KIND: "stream", "value": [encode(item) for item in value]}
    if "<locals>" in class_name(value):
        raise Unrecordable(f"a {type(value).__name__}, whose class is defined inside a function")
    if hasattr(value, "model_dump"):
        fields = value.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return {KIND: "model", "class": class_name(value), "value": encode(fields)}
    if isinstance(value, AsyncIterator) or hasattr(value, "status_code") or is_client(value):
        raise Unrecordable(f"a {type(value).__name__}")
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "__dict__"):
        fields = vars(value)
    else:
        raise Unrecordable(f"a {type(value).__name__}")
    return {KIND: "object", "class": class_name(value), "value": encode(fields)}


class Events:
    """A stream that has been read, for `for`, `async for` and `with`."""

    def __init__(self, items: list[Any]) -> None:
        self._items = iter(items)

    def __iter__(self) -> Events:
        return self

    def __next__(self) -> Any:
        return next(self._items)

    async def __aiter__(self) -> AsyncIterator[Any]:
        for item in self._items:
            yield item

    def __enter__(self) -> Events:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._items = iter(())


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "$bytes" in data:
        return base64.b64decode(data["$bytes"])
    if KIND not in data:
        return {name: decode(item) for name, item in data.items()}
    kind, value = data[KIND], decode(data["value"])
    if kind in _TEXTUAL:
        return _TEXTUAL[kind][1](value)
    if "class" in data:
        return _instance(kind, data["class"], value)
    if kind == "body":
        return importlib.import_module("botocore.response").StreamingBody(io.BytesIO(value), len(value))
    if kind == "file":
        return io.StringIO(value) if isinstance(value, str) else io.BytesIO(value)
    return {**_COLLECTIONS, "pairs": dict, "stream": Events}[kind](value)


def _instance(kind: str, name: str, value: Any) -> Any:
    """A recording comes from a shared store, so it never chooses a function to be called."""
    module, _, path = name.partition(":")
    found: Any = functools.reduce(getattr, path.split("."), importlib.import_module(module))
    if not isinstance(found, type):
        raise Unrecordable(f"{name}, which is not a class")
    made: Any = found
    if kind == "enum" and issubclass(found, enum.Enum):
        return made(value)
    if kind == "namedtuple":
        return made._make(value)
    if kind == "model":
        # The generated SDKs build nested models without validating them, as they do from a live reply.
        return made.construct(**value) if hasattr(made, "to_dict") else made.model_validate(value)
    instance = types.SimpleNamespace() if found is types.SimpleNamespace else object.__new__(found)
    for field, item in value.items():
        object.__setattr__(instance, field, item)
    return instance
