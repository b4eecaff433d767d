"""The parts that checks build their schemas from.

`format` tells the linter what a value is for (`page`, `box`, `gutter`, `anchor`, `pattern`,
`squashed-pattern`), so a check gets the lint of these by using them, and a template's data stays text in a pattern.
"""

from collections.abc import Sequence

from tagcorpus.engine.evaluation.check import Schema


def text(description: str) -> Schema:
    """Keeps the spelling that it has in the file: `007`, `1.10`."""
    return {"type": "string", "description": description}


def anchor(description: str) -> Schema:
    """Text that is looked for in its squashed form, and so needs a letter or a digit."""
    return {**text(description), "minLength": 1, "format": "anchor"}


def or_null(schema: Schema) -> Schema:
    """For what only describes or locates, and may be left blank."""
    return {**schema, "type": [schema["type"], "null"]}


def pattern(description: str, *, squashed: bool) -> Schema:
    return {**text(description), "minLength": 1, "format": "squashed-pattern" if squashed else "pattern"}


def boolean(description: str) -> Schema:
    return {"type": "boolean", "description": description}


def count(description: str, minimum: int = 0) -> Schema:
    return {"type": "integer", "minimum": minimum, "description": description}


def choice(description: str, *values: str) -> Schema:
    return {"type": "string", "enum": list(values), "description": description}


def page(description: str = "The page, counted from 1.") -> Schema:
    return {**count(description, minimum=1), "format": "page"}


def array(description: str, items: Schema, minimum: int = 0) -> Schema:
    return {"type": "array", "items": items, "minItems": minimum, "description": description}


def numbers(description: str, length: int) -> Schema:
    return {**array(description, {"type": "number"}, length), "maxItems": length}


def box(description: str) -> Schema:
    where = "[x0, y0, x1, y1] in points, from the bottom left of the page as displayed."
    return {**numbers(f"{description} {where}", 4), "format": "box"}


def by_page(description: str, value: Schema) -> Schema:
    return {
        "type": "object",
        "description": description,
        "propertyNames": {"pattern": "^[1-9][0-9]*$", "format": "page"},
        "additionalProperties": value,
    }


def mapping(description: str, properties: dict[str, Schema], required: Sequence[str] = ()) -> Schema:
    schema = {"type": "object", "description": description, "properties": properties}
    return {**schema, "required": list(required), "additionalProperties": False}


def assertion(description: str, properties: dict[str, Schema], required: Sequence[str] = ()) -> Schema:
    """A mapping that also takes the keys that the engine reads from every assertion."""
    return mapping(description, {**COMMON_KEYS, **properties}, required)


def switch(description: str, properties: dict[str, Schema] | None = None) -> Schema:
    """`true`, or a mapping of options."""
    return {**assertion(description, properties or {}), "type": ["boolean", "object"]}


COMMON_KEYS = {
    "id": {**text("Names the assertion in results. It is numbered if left out."), "minLength": 1},
    "advisory": boolean("Scored and shown, but it cannot fail the document."),
    "expected_failure": {
        **text("Why it is known to fail. Failing is then accepted, and passing fails."),
        "minLength": 1,
    },
    "message": {**text("Your own words for a failure. They stand before its reason."), "minLength": 1},
}
