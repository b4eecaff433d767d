"""A document's records, as expected or as a pipeline gave them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.json_files import read_json
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.text import collapse
from tagcorpus.grammar.suggestions import misspelt_keys

FORMAT_VERSION = 1

Json = dict[str, Any]
Identity = tuple[str, tuple[tuple[str, str], ...]]

_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")


class Fact(NamedTuple):
    field: str
    value: str
    """In the form that is compared."""
    written: str
    block: str | None = None
    page: int | None = None
    literal: str | None = None
    """For an expected fact: the document's own words for it, of which it is the `occurrence`th."""
    occurrence: int = 1

    @property
    def key(self) -> tuple[str, str]:
        return self.field, self.value


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    type: str
    identity: Identity
    facts: tuple[Fact, ...]

    @property
    def bag(self) -> Counter[tuple[str, str]]:
        return Counter(fact.key for fact in self.facts)

    @property
    def name(self) -> str:
        named = [fact.written for fact in self.facts if fact.key in self.identity[1]]
        return f"{self.type} ({', '.join(named)})"


def tidy(text: str) -> str:
    return collapse(unicodedata.normalize("NFC", text))


def folded(text: str) -> str:
    return tidy(text).casefold()


def read_output(path: Path) -> Json:
    output: Json = read_json(path, "bench-records", FORMAT_VERSION)
    ids = Counter(str(block["id"]) for block in output.get("blocks", ()))
    if repeated := [name for name, times in ids.items() if times > 1]:
        raise InputError(f"{path}: has two blocks with the id {repeated[0]}")
    for problem in _misspelt(output, "records"):
        raise InputError(f"{path}: {problem}")
    return output


def read_expected(path: Path) -> Json:
    """A mistake in an answer key would punish every pipeline, so it stops the run."""
    expected = read_output(path)
    for key in ("record_types", "records"):
        if key not in expected:
            raise InputError(f"{path}: has no `{key}`, which expected records need")
    for problem in _problems(expected):
        raise InputError(f"{path}: {problem}")
    return expected


def _misspelt(entry: Json, *names: str) -> Iterator[str]:
    """Keys of other names are free, so a slip in one of ours would drop what it holds in silence."""
    return (f"has the key `{key}`; did you mean `{name}`?" for key, name in misspelt_keys(entry, names))


def _misspelt_anywhere(expected: Json) -> Iterator[str]:
    yield from _misspelt(expected, "fragments", "blocks", "unresolved")
    for block in expected.get("blocks", ()):
        yield from _misspelt(block, "page")
    for passage in expected.get("unresolved", ()):
        yield from _misspelt(passage, "heading")
    for record in expected["records"]:
        for values in record["fields"].values():
            for value in values if isinstance(values, list) else [values]:
                if isinstance(value, dict):
                    yield from _misspelt(value, "block", "page", "text", "occurrence")


def _problems(expected: Json) -> Iterator[str]:
    yield from _misspelt_anywhere(expected)
    types = expected["record_types"]
    for name, declared in types.items():
        for field in (field for field in declared["identity"] if field not in declared["fields"]):
            yield f"the identity of {name} has `{field}`, which is not one of its fields"
    for record in records_in(expected, types):
        if record.type not in types:
            yield f"the record type `{record.type}` is not declared"
            continue
        if (identity := types[record.type]["identity"]) and not record.identity[1]:
            yield f"a {record.type} has nothing in its identity ({', '.join(identity)})"
        for fact in record.facts:
            kind = types[record.type]["fields"].get(fact.field)
            if kind is None:
                yield f"{record.name} has the undeclared field `{fact.field}`"
            elif kind == "date" and not _DATE.fullmatch(fact.value):
                yield f"{record.name} has the date {fact.written}: write YYYY, YYYY-MM or YYYY-MM-DD"
            elif kind == "number" and _number(fact.written) is None:
                yield f"{record.name} has {fact.written} for the number `{fact.field}`"


def records_in(document: Json, types: Mapping[str, Json]) -> list[Record]:
    records = []
    for entry in document.get("records", ()):
        declared = types.get(entry["type"], {"identity": [], "fields": {}})
        facts = tuple(
            fact
            for field, values in entry["fields"].items()
            for value in (values if isinstance(values, list) else [values])
            if (fact := _fact(field, value, declared["fields"].get(field)))
        )
        identity = tuple(sorted({fact.key for fact in facts if fact.field in declared["identity"]}))
        records.append(Record(entry["type"], (entry["type"], identity), facts))
    return records


def _fact(field: str, given: Any, kind: str | None) -> Fact | None:
    """None for a null or blank value, which claims nothing."""
    entry = given if isinstance(given, dict) else {"value": given}
    written = "" if entry["value"] is None else tidy(str(entry["value"]))
    if not written:
        return None
    value = (_number(written) if kind == "number" else None) or written.casefold()
    block = None if entry.get("block") is None else str(entry["block"])
    return Fact(
        field, value, written, block, entry.get("page"), entry.get("text"), entry.get("occurrence", 1)
    )


def _number(text: str) -> str | None:
    try:
        number = Decimal(text)
        return str(number.normalize() or 0) if number.is_finite() else None
    except (InvalidOperation, ArithmeticError):
        return None
