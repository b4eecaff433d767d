"""Writing a spec as YAML that reads well and diffs well: one line for each fact."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.engine.spec.schema import EDITOR_COMMENT

WIDTH = 120
_SHORT_LIST = 80
_ONE_LINE_EACH = frozenset(
    [
        "corrections",
        "exact",
        "in_order",
        "cells",
        "items",
        "hidden",
        "flow",
        "links",
        "notes",
        "languages",
        "captions",
        "toc",
        "forms",
        "review_flags",
    ]
)
"""Their members stay on one line each, however long."""
_ONE_LINE = frozenset(["reading_order", "counts", "no_new_faults"])

_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
_KEYWORDS = frozenset(["true", "false", "null", "yes", "no", "on", "off", "y", "n"])
_NAMES = frozenset(
    [
        "id",
        "make",
        "split",
        "type",
        "role",
        "roles",
        "code",
        "band",
        "lang",
        "scope",
        "continuation",
        "source",
        "pipeline",
        "doc",
    ]
)
_ESCAPED = re.compile(
    '[\\\\"\x00-\x1f\x7f-\xa0\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\uf8ff\ufeff\ufffe\uffff]'
)


def dump_spec(data: Mapping[str, Any]) -> str:
    lines = [EDITOR_COMMENT.rstrip("\n")]
    for key, value in data.items():
        lines += _member(key, value, "", always_block=key != "document")
    return "\n".join(lines) + "\n"


def _member(key: Any, value: Any, indent: str, *, always_block: bool = False) -> Iterator[str]:
    head, flat = f"{indent}{_flow(key, 'id')}:", _flow(value, key)
    if key == "languages" and not indent and len(flat) <= _SHORT_LIST:
        yield f"{head} {flat}"
        return
    members = (
        value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    )
    nested = any(isinstance(member, Mapping | list | tuple) for member in members)
    spread = (
        always_block or (key in _ONE_LINE_EACH and (nested or key == "items")) or len(head + flat) >= WIDTH
    )
    if (
        not members
        or not spread
        or key in _ONE_LINE
        or (not nested and not isinstance(value, Mapping) and key != "items" and not always_block)
    ):
        yield f"{head} {flat}"
        return
    yield head
    if isinstance(value, Mapping):
        for inner_key, inner in value.items():
            yield from _member(inner_key, inner, indent + "  ")
    else:
        for item in value:
            yield from _item(item, key, indent + "  ")


def _item(item: Any, key: Any, indent: str) -> Iterator[str]:
    flat = _flow(item, key)
    if isinstance(item, Mapping) and item and key not in _ONE_LINE_EACH:
        spread = (
            len(item) == 1 or len(indent + flat) + 2 >= WIDTH or any(name in _ONE_LINE_EACH for name in item)
        )
        if spread:
            lines = [line for name, value in item.items() for line in _member(name, value, indent + "  ")]
            yield f"{indent}- {lines[0].lstrip()}"
            yield from lines[1:]
            return
    yield f"{indent}- {flat}"


def _flow(value: Any, key: Any) -> str:
    if isinstance(value, str):
        return _string(value, key)
    if isinstance(value, Mapping):
        return (
            "{" + ", ".join(f"{_flow(name, 'id')}: {_flow(item, name)}" for name, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_flow(item, key) for item in value) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return repr(value) if isinstance(value, int | float) else _string(str(value), key)


def _string(text: str, key: Any) -> str:
    """Names stand bare, patterns in single quotes, and a document's text always in double quotes."""
    if key in _NAMES and _PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS:
        return text
    if "\\" in text and not _ESCAPED.search(text.replace("\\", "").replace('"', "")):
        return "'" + text.replace("'", "''") + "'"
    return '"' + _ESCAPED.sub(_escape, text) + '"'


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character in '\\"':
        return "\\" + character
    return "\ufffd" if "\ud800" <= character <= "\udfff" else f"\\u{ord(character):04x}"
