"""JSON Schemas of the spec, the config and every report."""

import json
from pathlib import Path
from typing import Any


def load_schema(name: str) -> dict[str, Any]:
    """A fresh copy of `<name>.schema.json`."""
    schema: dict[str, Any] = json.loads((Path(__file__).parent / f"{name}.schema.json").read_bytes())
    return schema


def schema_names() -> set[str]:
    return {file.name.partition(".")[0] for file in Path(__file__).parent.glob("*.schema.json")}
