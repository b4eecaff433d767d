"""What a spec expects: a text or a pattern for it, and in a sequence, `...` for any further things."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Context, Schema
from tagcorpus.engine.ir import is_rest
from tagcorpus.engine.model import Passage
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.text import key_of, quoted

T = TypeVar("T")


class Matches(NamedTuple):
    source: str


Text = str | Matches

MATCHES = shapes.pattern("A pattern that is found in the text as it is read.", squashed=False)


def or_pattern(schema: Schema) -> Schema:
    """The schema of a text, for which `{matches: PATTERN}` may stand."""
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    pattern = shapes.mapping(schema["description"], {"matches": MATCHES}, ["matches"])
    return {**schema, **pattern, "type": [*types, "object"]}


def or_rest(schema: Schema) -> Schema:
    """The schema of an item that is no text, for which `...` may stand."""
    return {**schema, "type": [schema["type"], "string"], "pattern": r"^\.\.\.$"}


def text_from(value: str | Mapping[str, Any]) -> Text:
    return value if isinstance(value, str) else Matches(value["matches"])


def split_rest(values: Sequence[T]) -> tuple[list[tuple[int, T]], frozenset[int]]:
    """The listed things with their places in the spec, and for each `...` the number of the thing after it."""
    listed: list[tuple[int, T]] = []
    gaps = set()
    for line, value in enumerate(values):
        if is_rest(value):
            gaps.add(len(listed))
        else:
            listed.append((line, value))
    return listed, frozenset(gaps)


def literal(text: Text | None) -> str:
    """The words that it gives, of which a pattern has none."""
    return text if isinstance(text, str) else ""


def shown(text: Text, length: int = 60) -> str:
    return quoted(text, length) if isinstance(text, str) else f"/{text.source}/"


@lru_cache(1024)
def phrase_of(text: str) -> Phrase:
    return Phrase(text)


def matches(context: Context, pattern: Matches, passage: Passage) -> bool:
    return any(map(context.pattern(pattern.source).search, passage.forms))


def reads(context: Context, text: Text, passage: Passage) -> bool:
    """Whether it is all of a passage's text. A text of symbols alone is compared on those."""
    if isinstance(text, Matches):
        return matches(context, text, passage)
    wanted = phrase_of(text)
    if not wanted.squashed:
        return key_of(text) in map(key_of, passage.forms)
    return any(wanted.equals(phrase_of(form)) for form in passage.forms)


def holds(context: Context, text: Text, passage: Passage) -> bool:
    """Whether it is some of a passage's text."""
    if isinstance(text, Matches):
        return matches(context, text, passage)
    return any(phrase_of(text).is_in(phrase_of(form)) for form in passage.forms)
