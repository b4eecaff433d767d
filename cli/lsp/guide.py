"""What can be written at the cursor, and what the word there means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from tagcorpus.cli.lsp.cursor import Cursor, cursor_at, schemas_at
from tagcorpus.cli.manual import Entry, all_entries
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.model import roles
from tagcorpus.engine.selectors import glossary
from tagcorpus.engine.selectors.attributes import ATTRIBUTES
from tagcorpus.engine.spec.files import built_in_specs
from tagcorpus.engine.spec.schema import plain_schema
from tagcorpus.engine.spec.validation import types_of
from tagcorpus.engine.spec.wording import known_keys
from tagcorpus.grammar.parser import terminals_after

Kind = Literal["key", "value", "keyword", "role", "attribute", "variable"]

_WORD_END = re.compile(r"[\w-]*$")
_PSEUDO_END = re.compile(r":[\w-]*$")
_OPEN_REFERENCE = re.compile(r"\$\{(this\.)?[\w-]*$")
_REFERENCE = re.compile(r"\$\{(?!this\.)[^{}]*\}")
_VALUE_OF = re.compile(r"""\[\s*(\w+)\s*[!=]?=\s*["']?\w*$""")
_VARS = re.compile(r"^vars:(.*(?:\n[ \t#].*|\n)*)", re.MULTILINE)
_DECLARED = re.compile(r"([^\W\d][\w-]*):(?!\S)")
_LOOP_NAME = re.compile(r"\bfor:\s*([^\W\d][\w-]*)")
_ROLES = sorted(roles.STANDARD - roles.DEFAULT_WRAPPERS - roles.ROW_GROUPS)


class Offer(NamedTuple):
    word: str
    kind: Kind
    meaning: str = ""
    """Markdown."""


def _offers(kind: Kind, words: Iterable[str]) -> list[Offer]:
    return [Offer(word, kind, words[word] if isinstance(words, Mapping) else "") for word in words]


def markdown_of(entry: Entry) -> str:
    example = entry.example and f"```yaml\n{entry.example}\n```"
    return "\n\n".join(filter(None, [entry.summary, entry.text, example]))


class Guide:
    def __init__(self, registry: Registry) -> None:
        self._schema = plain_schema(registry)
        entries = all_entries(registry)
        self._checks = {
            each.name: markdown_of(each) for each in entries if each.kind in ("check", "invariant")
        }
        self._faults = {each.name: markdown_of(each) for each in entries if each.kind == "flag"}
        self.lint_codes = {each.name: markdown_of(each) for each in entries if each.kind == "lint"}

    def offers(self, lines: Sequence[str], line: int, column: int) -> tuple[int, list[Offer]]:
        """How many characters before the cursor an offer replaces, and the offers."""
        cursor = cursor_at(lines, line, column)
        if cursor is None:
            return 0, []
        typed, schemas = cursor.typed, schemas_at(self._schema, cursor.path)
        word = _WORD_END.search(typed[-100:])
        length = len(word[0]) if word else 0
        declared = _VARS.search("".join(lines))
        if reference := _OPEN_REFERENCE.search(typed):
            names = [
                *_DECLARED.findall(declared[1] if declared else ""),
                *_LOOP_NAME.findall("".join(lines[: line + 1])),
            ]
            return length, _offers("attribute", glossary.ATTRIBUTE_MEANINGS) if reference[1] else _offers(
                "variable", list(dict.fromkeys(names))
            )
        if cursor.path[:1] == ("extends",):
            return len(typed), _offers("value", list(built_in_specs()))
        found = []
        starts_line = not lines[line][: column - len(typed)].strip(" -\ufeff")
        if cursor.in_key or (starts_line and len(typed) == length):
            found += self._keys(cursor, schemas, is_template=declared is not None)
        if not cursor.in_key and any(each.get("format") == "assertion" for each in schemas):
            pseudo_class = _PSEUDO_END.search(typed)
            return len(pseudo_class[0]) if pseudo_class else length, found + _in_assertion(typed, length)
        return length, found if cursor.in_key else found + self._values(cursor, schemas)

    def meaning(self, lines: Sequence[str], line: int, column: int) -> tuple[int, int, str] | None:
        """Where the word under the cursor starts and ends, and its entry in the manual."""
        rest = re.match(r"[\w-]*", lines[line][column:])
        end = column + (len(rest[0]) if rest else 0)
        length, offers = self.offers(lines, line, end)
        word = lines[line][end - length : end]
        meaning = next((each.meaning for each in offers if each.word == word and each.meaning), None)
        return (end - length, end, meaning) if meaning else None

    def _keys(self, cursor: Cursor, schemas: list[dict[str, Any]], *, is_template: bool) -> list[Offer]:
        names_checks = cursor.path in ((), ("invariants", 0))
        entries = self._checks if names_checks else self._faults if cursor.path == ("inspect",) else {}
        meanings = {}
        for schema in schemas:
            for key in known_keys(schema):
                own = schema.get("properties", {}).get(key)
                meanings[key] = entries.get(key) or (
                    own.get("description", "") if isinstance(own, dict) else ""
                )
        return _offers(
            "key", meanings | (glossary.DIRECTIVES if is_template and cursor.path[-1:] == (0,) else {})
        )

    def _values(self, cursor: Cursor, schemas: list[dict[str, Any]]) -> list[Offer]:
        if cursor.path == ("review_flags", 0, "code"):
            return _offers("value", self._faults)
        if any(each.get("format") == "wrapper-role" for each in schemas):
            return _offers("role", sorted(roles.DEFAULT_WRAPPERS))
        words = [word for each in schemas for word in each.get("enum", ()) if isinstance(word, str)]
        words += ["true", "false"] * any("boolean" in types_of(each) for each in schemas)
        return _offers("value", list(dict.fromkeys(words)))


def _in_assertion(typed: str, length: int) -> list[Offer]:
    """The grammar itself says what may come next."""
    if (value := _VALUE_OF.search(typed)) and value[1] in ATTRIBUTES:
        return _offers("value", ATTRIBUTES[value[1]].choices)
    pseudo_class = _PSEUDO_END.search(typed)
    before = _REFERENCE.sub("0", typed[: pseudo_class.start() if pseudo_class else len(typed) - length])
    expected = terminals_after(before)
    if pseudo_class:
        return _offers("role", glossary.PSEUDO_CLASSES) if "PSEUDO" in expected else []
    if "NAME" in expected and "STAR" not in expected:
        return [] if "STRING" in expected else _offers("attribute", glossary.ATTRIBUTE_MEANINGS)
    keywords = {word: text for word, text in glossary.KEYWORDS.items() if f"_{word.upper()}" in expected}
    takes_role = "STAR" in expected or ("DESCENDANT" in expected and before[-1:].isspace())
    return _offers("keyword", keywords) + _offers("role", _ROLES if takes_role else [])
