"""Standing in for faulty values, so that a check can still say which assertions they belong to."""

import copy
from typing import Any

from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.validation import Mismatch, schemas_for_key, types_of

UNKNOWN_KEY = ("additionalProperties", "propertyNames")


def repaired(value: Any, mismatches: list[Mismatch], depth: int) -> Any:
    """A copy of the value at `depth` in a spec, with no unknown keys and a stand-in for each faulty part."""
    holder = [value]
    copied: set[KeyPath] = set()
    for mismatch in sorted(mismatches, key=lambda mismatch: -len(mismatch.path)):
        *above, last = (0, *mismatch.path[depth:])
        parent: Any = holder
        # Only what leads to a mismatch is copied: a faulty part may be aliases by the million.
        for length, step in enumerate(above, 1):
            if tuple(above[:length]) not in copied:
                copied.add(tuple(above[:length]))
                parent[step] = copy.copy(parent[step])
            parent = parent[step]
        if mismatch.keyword in UNKNOWN_KEY:
            parent.pop(last, None)
        elif mismatch.keyword == "required":
            parent[last] = _stand_in(next(schemas_for_key(mismatch.schema, str(last))))
        else:
            parent[last] = _stand_in(mismatch.schema)
    return holder[0]


def _stand_in(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return None
    if "enum" in schema or "const" in schema:
        return copy.deepcopy(schema.get("enum", [schema.get("const")])[0])
    kind = next(iter(types_of(schema)), None)
    if kind is None or ("properties" not in schema and "items" not in schema):
        for branch in schema.get("anyOf") or schema.get("oneOf") or ():
            return _stand_in(branch)
    if kind == "array":
        first = [_stand_in(part) for part in schema.get("prefixItems", ())]
        rest = max(schema.get("minItems", 0), 1) - len(first)
        return first + [_stand_in(schema.get("items")) for _ in range(rest)]
    if kind == "object":
        keys = (
            schema.get("required")
            or list(schema.get("properties", ()))[-1:][: schema.get("minProperties", 0)]
        )
        return {key: _stand_in(next(schemas_for_key(schema, key))) for key in keys}
    number = schema.get("minimum", 1)
    return {"string": "x", "boolean": True, "integer": number, "number": number}.get(kind or "")
