"""What kind of file is at a path, so that an output replaces only one of its own kind."""

import json
import mimetypes
import re
from collections.abc import Iterator
from pathlib import Path

from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.schemas import load_schema, schema_names

PDF, SPEC, TEXT, RUN_REPORT = "a PDF", "a spec", "text", "a run report"
OF_FORMAT = {"html": "an HTML report", "junit": "a JUnit report", "sarif": "a SARIF log"}
"""The other formats are JSON, whose kind is the command's, and text."""

_BINARY = "a binary file"
_HEAD = 4096
_OF_SCHEMA = {
    "run": "run-report",
    "report": "run-report|converter-report",
    "diff": "diff|converter-report",
    "audit": "audit|audit-kinds",
    "inspect": "score",
}
_SETTINGS = (".yaml", ".yml", ".toml", ".ini", ".cfg")
_REPORT_SUFFIXES = (".txt", ".md", ".csv", ".json", ".xml", ".html", ".htm")


def kind_of(path: Path, command: str) -> str | None:
    """None for an empty file. JSON that `command` could have written is `json_of(command)`."""
    data = read_bytes(path)
    if b"%PDF-" in data[:1024] and not data.startswith((b"{", b"<")):
        return PDF
    try:
        text = decode_text(data, str(path)).lstrip()
    except InputError:
        return _BINARY
    if not text or "\0" in text:
        return _BINARY if text else None
    if text.startswith(("{", "[")) and (kind := _kind_of_json(text, command)):
        return kind
    if text.startswith("<"):
        if "<testsuites" in text[:_HEAD]:
            return OF_FORMAT["junit"]
        # Every page that tagcorpus writes has this content security policy, from head.html.
        return (
            OF_FORMAT["html"] if "content=\"default-src 'none'" in text[:_HEAD] else "an HTML or XML document"
        )
    if re.search(r"^[ {]*['\"]?spec_version['\"]?\s*:", text, re.MULTILINE):
        return SPEC
    suffix = path.suffix.lower()
    if suffix in _SETTINGS or (suffix in mimetypes.types_map and suffix not in _REPORT_SUFFIXES):
        return f"a {suffix} file"
    return TEXT


def json_of(command: str) -> str:
    return f"the JSON of `{command}`"


def _kind_of_json(text: str, command: str) -> str | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    keys = set(value) if isinstance(value, dict) else set()
    if "spec_version" in keys:
        return SPEC
    if keys >= {"docs", "by_type"}:
        return json_of(command) if command in ("run", "report") else RUN_REPORT
    if keys >= {"runs", "version"}:
        return OF_FORMAT["sarif"]
    is_own = any(keys >= required for required in _required_keys(command))
    return json_of(command) if is_own else "JSON of another kind"


def _required_keys(command: str) -> Iterator[set[str]]:
    """Of each form that the command's JSON has."""
    if command == "schema":
        yield {"$schema", "properties"}
    for name in schema_names() & set(_OF_SCHEMA.get(command, command.replace(" ", "-")).split("|")):
        schema = load_schema(name)
        forms = (schema, *schema.get("anyOf", ()), *schema.get("oneOf", ()))
        yield from (set(form["required"]) for form in forms if form.get("required"))
