"""What a fault against the schema is called, and its likely fix."""

import json
import re
from typing import Any

from tagcorpus.engine.ir import Diagnostic, KeyPath
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.validation import Fault, types_of
from tagcorpus.engine.spec.yaml.hints import colon_text_hint, has_curly_quotes, split_text_hint, straightened
from tagcorpus.engine.spec.yaml.reader import resolve
from tagcorpus.engine.text import counted, quoted, shorten
from tagcorpus.grammar.suggestions import closest, did_you_mean

_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_COMPARISONS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
}
_SIZES = {"Length": "character", "Items": "item", "Properties": "key"}
_SWITCH_WORDS = {"yes": "true", "on": "true", "y": "true", "no": "false", "off": "false", "n": "false"}
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}")


def describe(fault: Fault, source: SpecSource) -> Diagnostic:
    if fault.keyword in ("additionalProperties", "propertyNames"):
        return _unknown_key(fault, source)
    name, value = subject(fault.path), fault.value
    if fault.keyword == "required":
        about = fault.schema.get("properties", {}).get(fault.path[-1], {}).get("description")
        hint = f"add it: {about[0].lower()}{about[1:].rstrip('.')}" if about else "add it"
        return source.diagnostic(fault.path, "missing-key", f"the key {name} is missing", hint)
    if fault.keyword == "curly" or (isinstance(value, str) and has_curly_quotes(value)):
        message = f"{name} is in curly quotes, which YAML reads as part of the text"
        hint = f"write {straightened(value)}, or put straight quotes around the curly ones"
        return source.diagnostic(fault.path, "curly-quotes", message, hint)
    if value is None or value == "":
        return source.diagnostic(
            fault.path, "empty-value", f"{name} is empty", "give it a value, or remove it if it is optional"
        )
    if fault.keyword == "type":
        return _wrong_type(fault, source)
    return source.diagnostic(fault.path, "bad-value", *_bad_value(fault, name))


def subject(path: KeyPath) -> str:
    """What a message calls the value at a path."""
    if not path:
        return "a spec"
    return (
        f"item {path[-1] + 1} of {subject(path[:-1])}"
        if isinstance(path[-1], int)
        else f"`{shorten(path[-1])}`"
    )


def shown(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value, 40)
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    return (
        json.dumps(value) if value is None or isinstance(value, int | float) else f"a {type(value).__name__}"
    )


def known_keys(schema: dict[str, Any]) -> list[str]:
    names = schema.get("propertyNames")
    return [*schema.get("properties", ()), *(names.get("enum", ()) if isinstance(names, dict) else ())]


def _unknown_key(fault: Fault, source: SpecSource) -> Diagnostic:
    path, key, known = fault.path, str(fault.path[-1]), known_keys(fault.schema)
    place = source.place(path, on_key=True) or path[:-1]
    if hint := split_text_hint(source, path):
        return source.diagnostic(
            place, "unquoted-text", f"YAML reads `{shorten(key)}` as a key of its own", hint
        )
    if " " in key and not closest(key, known) and (hint := colon_text_hint(source, path[:-1])):
        return _colon_in_text(source, path[:-1], hint)
    if fault.schema.get("propertyNames", {}).get("format") == "page":
        hint = "pages are whole numbers from 1"
    elif re.match(r"\w+:\S", key):
        hint = "put an ordinary space after the colon"
    elif odd := re.search(r"[^\S ]|[\u200b\ufeff]", key):
        hint = f"it has the special space U+{ord(odd[0]):04X}; type an ordinary one"
    elif has_curly_quotes(key):
        hint = "curly quotes are not quotes in YAML; leave them out"
    else:
        hint = did_you_mean(key, known) or (f"the keys here are {', '.join(known)}" if known else None)
    return source.diagnostic(place, "unknown-key", f"unknown key `{shorten(key)}`", hint)


def _colon_in_text(source: SpecSource, path: KeyPath, hint: str) -> Diagnostic:
    return source.diagnostic(path, "unquoted-text", "YAML reads this text as a mapping, over its colon", hint)


def _wrong_type(fault: Fault, source: SpecSource) -> Diagnostic:
    value, types = fault.value, types_of(fault.schema)
    if "string" in types and fault.path[-1:] and isinstance(fault.path[-1], int):
        colon = colon_text_hint(source, fault.path)
        if colon:
            return _colon_in_text(source, fault.path, colon)
    wanted = " or ".join(_TYPES[name] for name in types if name != "null" or len(types) == 1)
    message = f"{subject(fault.path)} must be {wanted}, not {shown(value)}"
    marks_failure = fault.path[-1:] == ("expected_failure",)
    hint = "say why it fails, or remove the key" if marks_failure else _type_hint(value, types)
    return source.diagnostic(fault.path, "wrong-type", message, hint)


def _type_hint(value: Any, types: tuple[str, ...]) -> str | None:
    if isinstance(value, str):
        plain = resolve(value.strip().replace("\u2212", "-"))
        if "boolean" in types and (isinstance(plain, bool) or value.lower() in _SWITCH_WORDS):
            return f"write {_SWITCH_WORDS.get(value.lower(), value.lower())}, without quotes"
        if {"integer", "number"} & set(types):
            if type(plain) in (int, float):
                return f"write {plain}, without quotes"
            comma = _DECIMAL_COMMA.fullmatch(value)
            return (
                f"write {value.replace(',', '.')}"
                if comma
                else "write digits only, with a point for decimals"
            )
    if "array" in types:
        return "start each entry with `- `" if isinstance(value, dict) else "put it in square brackets"
    if "object" in types and isinstance(value, str) and ":" in value:
        return "put a space after the colon"
    return "put it in quotes" if "string" in types and "object" not in types else None


def _bad_value(fault: Fault, name: str) -> tuple[str, str | None]:
    keyword, value, schema = fault.keyword, fault.value, fault.schema
    if keyword == "enum":
        allowed = [
            each if isinstance(each, str) else json.dumps(each)
            for each in schema.get("enum", [schema.get("const")])
        ]
        return f"{name} must be {' or '.join(allowed)}, not {shown(value)}", did_you_mean(str(value), allowed)
    if keyword in _COMPARISONS:
        return f"{name} must be {_COMPARISONS[keyword]} {schema[keyword]}, not {shown(value)}", None
    if keyword == "pattern":
        return f"{name} must match /{schema[keyword]}/, and {shown(value)} does not", None
    if keyword[3:] in _SIZES:
        exact = schema.get(f"min{keyword[3:]}") == schema.get(f"max{keyword[3:]}")
        how = "exactly" if exact else "at least" if keyword.startswith("min") else "at most"
        return (
            f"{name} must have {how} {counted(schema[keyword], _SIZES[keyword[3:]])}, not {len(value)}",
            None,
        )
    return f"{name} is not valid: {shorten(fault.detail, 200)}", None
