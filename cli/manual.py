"""All that `explain` can say, derived from the registry and the schema."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.faults import Code
from tagcorpus.engine.faults.catalogue import TOPICS
from tagcorpus.engine.selectors import glossary
from tagcorpus.engine.spec.lint.codes import LINT_CODES, RESULTS
from tagcorpus.grammar.suggestions import did_you_mean
from tagcorpus.schemas import load_schema

Kind = Literal["check", "invariant", "key", "result", "lint", "flag", "word"]
"""A `flag` is a fault code, which a draft shows as a review flag. A `word` is one of assertions or templates."""

# What stands around a check's key in the id of a result: `table-2.cells`, `outline.exact`.
_ID_TAIL = re.compile(r"(?:-\d+)?(?:\..*)?$")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    kind: Kind
    summary: str
    text: str = ""
    """Markdown."""
    example: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    """The description of each key inside it."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def all_entries(registry: Registry) -> list[Entry]:
    entries = []
    codes: dict[str, str] = {}
    for key, check in registry.checks.items():
        kind: Kind = "check" if check.section == "top" else "invariant"
        manual = check.manual
        listed_apart = {*TOPICS, *registry.inspect.levels} if check is registry.inspect else ()
        keys = {
            name: text for name, text in _keys(check.schema) if name.rpartition(".")[2] not in listed_apart
        }
        entries.append(Entry(key, kind, manual.summary, manual.text, manual.example, keys))
        codes = {**check.lint_codes, **codes}
    for key, schema in {**load_schema("spec")["properties"], **COMMON_KEYS}.items():
        entries.append(Entry(key, "key", schema["description"], keys=dict(_keys(schema))))
    words = (glossary.KEYWORDS, glossary.PSEUDO_CLASSES, glossary.ATTRIBUTE_MEANINGS, glossary.DIRECTIVES)
    entries += [_plain(name, "word", text) for table in words for name, text in table.items()]
    entries += [_plain(name, "result", text) for name, text in RESULTS.items()]
    entries += [_plain(name, "lint", text) for name, text in sorted({**codes, **LINT_CODES}.items())]
    return entries + [_of_code(code, registry) for code in registry.codes.values()]


def _of_code(code: Code, registry: Registry) -> Entry:
    level = registry.inspect.levels.get(code.name)
    facts = {
        "Effect": code.effect,
        "Remedy": code.remedy,
        "See": ", ".join(code.references),
        "Topic": f"{code.topic}, with {code.impact} impact",
        "Inspection": level or "",
    }
    entry = _plain(code.name, "flag", code.meaning)
    lines = "\n".join(f"- {name}: {text}" for name, text in facts.items() if text)
    return replace(entry, text=f"{entry.text}\n\n{lines}".lstrip())


def _plain(name: str, kind: Kind, text: str) -> Entry:
    summary, *rest = re.split(r"(?<=\.) (?=[A-Z`])", " ".join(text.split()), maxsplit=1)
    return Entry(name, kind, summary, "".join(rest))


def _keys(schema: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(schema, dict):
        return
    for key, inner in schema.get("properties", {}).items():
        if key not in COMMON_KEYS and isinstance(inner, dict):
            yield prefix + key, inner.get("description", "")
            yield from _keys(inner, f"{prefix}{key}.")
    # A list that may also be given under a key, as `flow` may under `blocks`, is described there alone.
    under_keys = [
        each.get("items") for each in schema.get("properties", {}).values() if isinstance(each, dict)
    ]
    for inner in (schema.get("items"), *schema.get("anyOf", ()), *schema.get("oneOf", ())):
        if inner not in under_keys:
            yield from _keys(inner, prefix)


def entries_named(name: str, entries: list[Entry]) -> list[Entry]:
    """By name; else the check that a result's id or an inner key belongs to."""
    words = [each for each in entries if each.kind == "word" and name in (each.name, each.name.lstrip(":"))]
    others = [each for each in entries if each.kind != "word"]
    stem = _ID_TAIL.sub("", name).removesuffix("[]")
    for names in (
        {name.removeprefix("inspect.")},
        {name.lower().replace("_", "-"), name.lower().replace("-", "_")},
        {stem, f"{stem}s"},
    ):
        if found := [entry for entry in others if entry.name in names]:
            return found + words
    if found := words + [each for each in others if any(key.rpartition(".")[2] == name for key in each.keys)]:
        return found
    hint = did_you_mean(name, [entry.name for entry in entries]) or "`tagcorpus explain` lists all there is"
    raise UsageError(f"no check, key or code is named `{name}`; {hint}")
