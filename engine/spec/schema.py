"""The JSON Schema of a spec: the keys that are no check, with the piece of each registered check."""

import copy
import json
from typing import TYPE_CHECKING, Any

from tagcorpus.engine.evaluation.check import Check, Schema
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.schemas import load_schema

if TYPE_CHECKING:
    from tagcorpus.engine.evaluation.registry import Registry

SCHEMA_FILE = "tagcorpus.schema.json"
EDITOR_COMMENT = f"# yaml-language-server: $schema={SCHEMA_FILE}"
"""A draft's first line. Editors look for the file beside the spec, where `tagcorpus schema -o` puts it."""


def checks_in(registry: "Registry", section: str) -> dict[str, Check[Any]]:
    return {key: check for key, check in registry.checks.items() if check.section == section}


def spec_schema(registry: "Registry") -> Schema:
    """The whole schema, for editors and other validators."""
    schema = load_schema("spec")
    schema["description"] = "What the tag tree of one document must say."
    schema["properties"].update({key: _piece(check) for key, check in checks_in(registry, "top").items()})
    invariants = {key: _piece(check) for key, check in checks_in(registry, "invariants").items()}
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
