"""The JSON Schema of a spec: the keys that are no check, with the piece of each registered check."""

import copy
import json
from typing import Any

from tagcorpus.engine.evaluation.check import Check, Schema
from tagcorpus.engine.evaluation.registry import Checks, Registry
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.spec.templates import DIRECTIVES, NEVER_FILLED
from tagcorpus.schemas import load_schema

SCHEMA_FILE = "tagcorpus.schema.json"
EDITOR_COMMENT = f"# yaml-language-server: $schema={SCHEMA_FILE}"
"""A draft's first line. Editors look for the file beside the spec, where `tagcorpus schema -o` puts it."""

_NOT_IN_TEMPLATES = ("description", "items", "prefixItems", "minItems", "maxItems", "oneOf")
_REFERENCE = {"type": "string", "pattern": r"\$\{", "description": "A value from the template's data."}
_DIRECTIVE = {
    "type": "object",
    "description": "Entries that the template's data repeats or chooses.",
    "properties": {key: {"type": "array", "description": "The entries."} for key in ("do", "then", "else")},
    "anyOf": [
        {"required": [key for key in keys if key != "else"], "propertyNames": {"enum": list(keys)}}
        for keys in DIRECTIVES.values()
    ],
}


def spec_schema(registry: Registry) -> Schema:
    """The whole schema, for editors and other validators: that of a template, and a stricter one without `vars`."""
    schema = plain_schema(registry)
    plain = schema["properties"]
    return {
        **schema,
        "properties": {
            key: each if key in NEVER_FILLED else _in_template(each) for key, each in plain.items()
        },
        "if": {"not": {"required": ["vars"]}},
        "then": {"properties": {key: each for key, each in plain.items() if key not in NEVER_FILLED}},
        "$defs": {**schema["$defs"], "reference": _REFERENCE, "directive": _DIRECTIVE},
    }


def _in_template(schema: Any, *, in_list: bool = False) -> Any:
    """The schema with a reference allowed for any value, and `for` and `when` in any list."""
    if not isinstance(schema, dict):
        return schema
    outer = {key: schema[key] for key in ("description",) if key in schema}
    if "$id" in schema:  # A plugin's piece with references of its own is held only where there is no `vars`.
        return outer
    rules = {key: each for key, each in schema.items() if key not in _NOT_IN_TEMPLATES}
    if "properties" in schema:
        outer["properties"] = {key: _in_template(each) for key, each in schema["properties"].items()}
        rules["properties"] = dict.fromkeys(schema["properties"], True)
    if "items" in schema and "prefixItems" not in schema:
        outer["items"] = _in_template(schema["items"], in_list=True)
    if "additionalProperties" in schema:
        rules["additionalProperties"] = _in_template(schema["additionalProperties"])
    if "patternProperties" in schema:
        rules["patternProperties"] = {
            key: _in_template(each) for key, each in schema["patternProperties"].items()
        }
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        rules["anyOf"] = list(map(_in_template, branches))
    others = ["reference", "directive"] if in_list else ["reference"]
    return {**outer, "anyOf": [rules, *({"$ref": f"#/$defs/{name}"} for name in others)]}


def plain_schema(registry: Registry) -> Schema:
    """The schema of a spec that is no template, or whose data is filled in."""
    schema = load_schema("spec")
    schema["description"] = "What the tag tree of one document must say."
    schema["properties"].update({key: _piece(check) for key, check in Checks(registry, "top").items()})
    invariants = {key: _piece(check) for key, check in Checks(registry, "invariants").items()}
    schema["properties"]["invariants"]["items"] = {
        "type": "object",
        "properties": {**invariants, **copy.deepcopy(COMMON_KEYS)},
        "additionalProperties": False,
        "oneOf": [{"required": [key]} for key in invariants],
    }
    return schema


def _piece(check: Check[Any]) -> Schema:
    piece = {"description": check.manual.summary, **copy.deepcopy(check.schema)}
    if '"$ref"' in json.dumps(piece):
        # Its references start from its own top, not from that of the whole schema.
        piece.setdefault("$id", f"urn:tagcorpus:check:{check.key}")
    return piece
