"""What a mismatch with the schema is called, and its likely fix."""

import json
import re
from typing import Any

from tagcorpus.engine.ir import Diagnostic, Fix, KeyPath, value_at
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.spec.filling import Unfilled
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.validation import Mismatch, types_of
from tagcorpus.engine.spec.yaml.hints import colon_text_hint, has_curly_quotes, split_text_hint, straightened
from tagcorpus.engine.spec.yaml.reader import resolve
from tagcorpus.engine.text import counted, quoted, shorten
from tagcorpus.grammar.suggestions import closest, did_you_mean, only_match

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
_DECIMAL_COMMA = lazy_regex(r"-?\d+,\d{1,2}")


def describe(mismatch: Mismatch, source: SpecSource) -> Diagnostic:
    if mismatch.keyword in ("additionalProperties", "propertyNames"):
        return _unknown_key(mismatch, source)
    name, value = subject(mismatch.path), mismatch.value
    if mismatch.keyword == "required":
        about = mismatch.schema.get("properties", {}).get(mismatch.path[-1], {}).get("description")
        hint = f"add it: {about[0].lower()}{about[1:].rstrip('.')}" if about else "add it"
        return source.diagnostic(mismatch.path, "missing-key", f"the key {name} is missing", hint)
    if mismatch.keyword == "curly" or (isinstance(value, str) and has_curly_quotes(value)):
        message = f"{name} is in curly quotes, which YAML reads as part of the text"
        hint = f"write {straightened(value)}, or put straight quotes around the curly ones"
        return source.diagnostic(mismatch.path, "curly-quotes", message, hint)
    if value is None or value == "":
        return source.diagnostic(
            mismatch.path,
            "empty-value",
            f"{name} is empty",
            "give it a value, or remove it if it is optional",
        )
    if mismatch.keyword == "no_reason":
        message = f"{name} says why the assertion fails, and {shown(value)} is no reason"
        return source.diagnostic(mismatch.path, "bad-value", message, "remove the key if it should pass")
    if mismatch.keyword == "type":
        return _wrong_type(mismatch, source)
    names = [each for each in mismatch.schema.get("enum", ()) if isinstance(each, str)]
    meant = only_match(value, names) if isinstance(value, str) else None
    fix = Fix(value, meant) if meant else None
    return source.diagnostic(mismatch.path, "bad-value", *_bad_value(mismatch, name), fix=fix)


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
    if isinstance(value, str | Unfilled):
        return quoted(str(value), 40)
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    return (
        json.dumps(value) if value is None or isinstance(value, int | float) else f"a {type(value).__name__}"
    )


def known_keys(schema: dict[str, Any]) -> list[str]:
    names = schema.get("propertyNames")
    return [*schema.get("properties", ()), *(names.get("enum", ()) if isinstance(names, dict) else ())]


def _unknown_key(mismatch: Mismatch, source: SpecSource) -> Diagnostic:
    path, key, known = mismatch.path, str(mismatch.path[-1]), known_keys(mismatch.schema)
    place = source.span(path, on_key=True) or path[:-1]
    if hint := split_text_hint(source, path):
        return source.diagnostic(
            place, "unquoted-text", f"YAML reads `{shorten(key)}` as a key of its own", hint
        )
    if " " in key and not closest(key, known) and (hint := colon_text_hint(source, path[:-1])):
        return _colon_in_text(source, path[:-1], hint)
    fix = None
    if key in ("for", "when") and not source.is_template:
        hint = "only a template has it; make the spec one with `vars: {}`"
    elif mismatch.schema.get("propertyNames", {}).get("format") == "page":
        hint = "pages are whole numbers from 1"
    elif re.match(r"\w+:\S", key):
        hint = "put an ordinary space after the colon"
    elif odd := re.search(r"[^\S ]|[\u200b\ufeff]", key):
        hint = f"it has the special space U+{ord(odd[0]):04X}; type an ordinary one"
    elif has_curly_quotes(key):
        hint = "curly quotes are not quotes in YAML; leave them out"
    else:
        hint = did_you_mean(key, known) or (f"the keys here are {', '.join(known)}" if known else None)
        meant = only_match(key, known)
        fix = Fix(key, meant) if meant and meant not in value_at(source.value, path[:-1]) else None
    return source.diagnostic(place, "unknown-key", f"unknown key `{shorten(key)}`", hint, fix=fix)


def _colon_in_text(source: SpecSource, path: KeyPath, hint: str) -> Diagnostic:
    return source.diagnostic(path, "unquoted-text", "YAML reads this text as a mapping, over its colon", hint)


def _wrong_type(mismatch: Mismatch, source: SpecSource) -> Diagnostic:
    value, types = mismatch.value, types_of(mismatch.schema)
    if "string" in types and mismatch.path[-1:] and isinstance(mismatch.path[-1], int):
        colon = colon_text_hint(source, mismatch.path)
        if colon:
            return _colon_in_text(source, mismatch.path, colon)
    wanted = " or ".join(_TYPES[name] for name in types if name != "null" or len(types) == 1)
    message = f"{subject(mismatch.path)} must be {wanted}, not {shown(value)}"
    marks_failure = mismatch.path[-1:] == ("expected_failure",)
    hint = "say why it fails, or remove the key" if marks_failure else _type_hint(value, types)
    is_switch = "boolean" in types and isinstance(value, str) and value.lower() in _SWITCH_WORDS
    fix = Fix(value, _SWITCH_WORDS[value.lower()]) if is_switch and source.spelling(mismatch.path) else None
    return source.diagnostic(mismatch.path, "wrong-type", message, hint, fix=fix)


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


def _bad_value(mismatch: Mismatch, name: str) -> tuple[str, str | None]:
    keyword, value, schema = mismatch.keyword, mismatch.value, mismatch.schema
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
    return f"{name} is not valid: {shorten(mismatch.detail, 200)}", None
