"""Making a draft pass the same content on other paper, margins or fonts."""

from collections.abc import Iterator
from typing import Any

from tagcorpus.engine.evaluation.check import Flag, Schema
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.load import load_spec

_LAYOUT_FORMATS = ("page", "box", "gutter")


def _is_of_layout(schema: Schema) -> bool:
    parts = (schema, schema.get("items"), schema.get("propertyNames"))
    return any(isinstance(part, dict) and part.get("format") in _LAYOUT_FORMATS for part in parts)


def without_layout(value: Any, schema: Schema) -> Any:
    """A drafted value, less what its schema calls a page, a box or a gutter. None if it cannot do without."""
    if isinstance(value, list):
        items = [without_layout(item, schema.get("items", {})) for item in value]
        return [item for item, old in zip(items, value, strict=True) if item is not None or old is None]
    if not isinstance(value, dict):
        return value
    properties = schema.get("properties", {})
    kept = {
        key: without_layout(item, properties.get(key, {}))
        for key, item in value.items()
        if not (_is_of_layout(properties.get(key, {})) and isinstance(item, list | dict))
        and properties.get(key, {}).get("format") not in _LAYOUT_FORMATS
    }
    if not kept.keys() >= set(schema.get("required", ())):
        return None
    return kept or (True if "boolean" in schema.get("type", ()) else None)


def leave_out_failures(data: dict[str, Any], source: Document, registry: Registry) -> Iterator[Flag]:
    """Remove the assertions that the source passed only with an allowance for some page, and flag each."""
    spec = load_spec(data, registry=registry)
    failures = {result.id: result for result in evaluate(source, spec, registry=registry).failures}
    paths: set[KeyPath] = set()
    for assertion in (each for each in spec.assertions if each.id in failures):
        key = assertion.path[0]
        is_entry = isinstance(data[str(key)], list) and len(assertion.path) > 1
        paths.add(assertion.path[: 1 + is_entry])
        failure = failures[assertion.id]
        yield Flag(
            "left_out", failure.page, f"`{assertion.kind}` needs a page or a box here: {failure.reason}"
        )
    for key in {str(path[0]) for path in paths}:
        kept = [] if (key,) in paths else [each for n, each in enumerate(data[key]) if (key, n) not in paths]
        if kept:
            data[key] = kept
        else:
            del data[key]
