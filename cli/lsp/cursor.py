"""Where in a spec the cursor stands, although a spec that is being typed is seldom valid YAML."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ruamel.yaml.error import YAMLError

from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.validation import schemas_for_key
from tagcorpus.engine.spec.yaml.reader import pure_events

_MARK = "\ue000"
_ENDINGS = ("", ": x", '"', "'")
"""What may be missing for the text up to the cursor to parse."""
_BODIES = ("do", "then", "else")


class Cursor(NamedTuple):
    path: KeyPath
    """Of the value that it is in; in a key, of the mapping. Every index is 0."""
    typed: str
    """The key or value up to the cursor."""
    in_key: bool


def cursor_at(lines: Sequence[str], line: int, column: int) -> Cursor | None:
    """None in a comment, or where nothing can be made of the text."""
    text = "".join(reversed(list(_enclosing(lines, line, lines[line][:column] + _MARK))))
    for ending in _ENDINGS:
        try:
            if found := _find(text.lstrip("\ufeff") + ending):
                return found
        except YAMLError:
            continue
    return None


def _enclosing(lines: Sequence[str], number: int, last: str) -> Iterator[str]:
    """The cursor's line and those that it is indented under. A mistake in any other cannot get in the way."""
    yield last
    level = _level(last)
    for line in reversed(lines[:number]):
        if line.strip() and not line.lstrip().startswith("#") and _level(line) < level:
            level = _level(line)
            yield line


def _level(line: str) -> int:
    """A list may stand at the indentation of its key."""
    rest = line.lstrip(" ")
    return 2 * (len(line) - len(rest)) + rest.startswith("-")


def _find(text: str) -> Cursor | None:
    steps: list[str | int | None] = []
    """One for each open list or mapping; None while a mapping waits for a key."""
    for event in pure_events(text):
        kind = type(event).__name__
        in_key = steps[-1:] == [None]
        if kind == "ScalarEvent" and _MARK in event.value:
            path = tuple(step for step in steps if step is not None)
            return Cursor(path, event.value.partition(_MARK)[0], in_key)
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            steps.append(None if kind == "MappingStartEvent" else 0)
            continue
        if kind in ("MappingEndEvent", "SequenceEndEvent"):
            steps.pop()
        elif in_key:
            steps[-1] = getattr(event, "value", "")
            continue
        if steps and steps[-1] != 0:
            steps[-1] = None
    return None


def schemas_at(root: dict[str, Any], path: KeyPath) -> list[dict[str, Any]]:
    """All the forms that the value at a path may have. The entries of `for` and `when` are those of their list."""
    found = _forms([root], root)
    around = found
    for step in path:
        if isinstance(step, int):
            around = found
            inner = [
                each for schema in found for each in (schema.get("items"), *schema.get("prefixItems", ()))
            ]
        elif step in _BODIES:
            inner = list(around)
        else:
            inner = [each for schema in found for each in schemas_for_key(schema, step)]
        found = _forms(inner, root)
    return found


def _forms(schemas: list[Any], root: dict[str, Any]) -> list[dict[str, Any]]:
    found = [each for each in schemas if isinstance(each, dict)]
    further = [branch for each in found for branch in (*each.get("anyOf", ()), *each.get("oneOf", ()))]
    further += [root["$defs"].get(each["$ref"].removeprefix("#/$defs/")) for each in found if "$ref" in each]
    return found + _forms(further, root) if further else found
