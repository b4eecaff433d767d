"""Lowering a template to a plain spec: `for` and `when` are carried out, and each `${…}` is looked up.

Every value that results keeps the spot of the text that made it, so later stages point at the template.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.ir import Diagnostic, Fix, KeyPath, value_at
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.spec.data import Data, Datum, GivenData, as_spelt, datum_of, field_of, is_list
from tagcorpus.engine.spec.filling import Unfilled
from tagcorpus.engine.spec.source import SpecSource, Spot
from tagcorpus.engine.spec.yaml.reader import MAX_ERRORS, too_deep
from tagcorpus.engine.text import shorten
from tagcorpus.grammar.suggestions import closest, only_match

BYTES_PER_VALUE = 128
"""What each value counts against `spec_bytes`, beside its text, so that a runaway loop is refused at once."""

DIRECTIVES = {"for": ("for", "in", "do"), "when": ("when", "then", "else")}
NEVER_FILLED = ("spec_version", "vars", "extends", "source", "reviewed_by", "reviewed_at", "review_flags")

_NAME = lazy_regex(r"[^\W\d][\w-]*")
# `${2}` is a pattern's quantifier, and `${this.…}` belongs to `each`.
_REFERENCE = lazy_regex(r"\$\{(?![\d,]|this\.)([^{}]*)(\}?)")
_PATH = lazy_regex(rf"{_NAME.pattern}(?:\.[\w-]+)*")
_FALSE_WORDS = ("false", "no", "off", "null", "none", "0")
"""As texts they are not empty, and so would be true."""
_TRUE_WORDS = ("yes", "on")
_UNKNOWN = object()
"""The value of what is missing or was not given, with which the rest of the template can still be checked."""

Scope = Mapping[str, Any]


def is_template(source: SpecSource) -> bool:
    return isinstance(value_at(source.value, ("vars",)), dict)


def variables_of(sources: Sequence[SpecSource], data: Data | None) -> tuple[Scope, list[Diagnostic]]:
    """The value of each name that these files declare: from the data, else the default of the last that has it."""
    values: dict[str, Any] = {}
    for source in filter(is_template, sources):
        values |= as_spelt(source.value["vars"], source.spot(("vars",)))
    errors = []
    for name in sorted(data.named - set(values)) if isinstance(data, GivenData) else ():
        meant = closest(name, values)
        hint = f"did you mean `{meant}`?" if meant else "declare it under `vars`"
        errors.append(sources[-1].diagnostic(("vars",), "unknown-variable", f"no variable is `{name}`", hint))
    given = {name: data[name] for name in values if data and name in data}
    missing = {name for name, default in values.items() if default is None and given.get(name) is None}
    return values | given | dict.fromkeys(missing, _UNKNOWN), errors


def expanded(
    source: SpecSource, variables: Scope, limits: Limits, *, guessing: bool
) -> tuple[SpecSource, list[Diagnostic]]:
    """The plain spec, and the errors that make it invalid.

    With `guessing`, as the linter does without data, nothing is missing and every branch is taken.
    """
    if not is_template(source):
        return source, []
    expander = _Expander(source, limits, guessing)
    try:
        return expander.expand(variables), list(expander.errors)
    except RecursionError:
        raise too_deep(source.file, limits) from None


class _Expander:
    def __init__(self, source: SpecSource, limits: Limits, guessing: bool) -> None:
        self._source, self._limits, self._guessing = source, limits, guessing
        self._result = SpecSource(source.file, source.text)
        self._left = limits.spec_bytes
        self.errors: dict[Diagnostic, None] = {}

    def expand(self, variables: Scope) -> SpecSource:
        source, result = self._source, self._result
        scope = {name: variables[name] for name in source.value["vars"]}
        for name, value in scope.items():
            if not _NAME.fullmatch(name) or name == "this":
                self._error(("vars", name), "bad-template", f"`{shorten(name)}` cannot be a variable's name")
            elif value is _UNKNOWN and not self._guessing:
                hint = f"give it with --data FILE, --var {name}=VALUE or data="
                self._error(("vars", name), "missing-data", f"no value was given for `{name}`", hint)
        result.value, result.root = {}, _like(source.root, {})
        result.repeated_keys, result.is_template = source.repeated_keys, True
        for key, value in source.value.items():
            spot = source.spot((key,))
            if key not in NEVER_FILLED:
                value, spot = self._value(value, (key,), (key,), scope)
            if key != "vars":
                result.value[key] = value
            if result.root:
                result.root.kids[key] = spot
        return result

    def _error(self, at: KeyPath, code: str, message: str, hint: str | None = None) -> None:
        if len(self.errors) < MAX_ERRORS:
            self.errors[self._source.diagnostic(at, code, message, hint)] = None

    def _spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            limit = (
                f"{self._limits.spec_bytes:,} bytes (spec_bytes), where each value counts {BYTES_PER_VALUE}"
            )
            raise LimitError(
                f"{self._source.file}: with its data filled in it is larger than the limit of {limit}"
            )

    def _value(self, value: Any, at: KeyPath, to: KeyPath, scope: Scope) -> tuple[Any, Spot | None]:
        """What the value written `at` becomes, which will stand at `to`; and its spot."""
        self._spend(BYTES_PER_VALUE + (len(value) if isinstance(value, str) else 0))
        spot = self._source.spot(at)
        if isinstance(value, dict):
            pairs = {key: self._value(item, (*at, key), (*to, key), scope) for key, item in value.items()}
            kids = {key: kid for key, (_, kid) in pairs.items()}
            return {key: item for key, (item, _) in pairs.items()}, _like(spot, kids)
        if isinstance(value, list):
            items: list[tuple[Any, Spot | None]] = []
            for item, item_at, item_scope in self._items(value, at, to, scope):
                items.append(self._value(item, item_at, (*to, len(items)), item_scope))
            return [item for item, _ in items], _like(spot, [kid for _, kid in items])
        if not isinstance(value, str) or not _REFERENCE.search(value):
            return value, spot
        if whole := _REFERENCE.fullmatch(value):
            return self._whole(self._look_up(whole, at, scope), whole[1], at, to)
        parts: list[str | Datum] = []
        end = 0
        for reference in _REFERENCE.finditer(value):
            datum = self._datum(self._look_up(reference, at, scope), reference[1], at, to)
            parts += value[end : reference.start()], datum
            end = reference.end()
        return Unfilled([*parts, value[end:]]), _like(spot, None)

    def _whole(self, value: Any, name: str, at: KeyPath, to: KeyPath) -> tuple[Any, Spot | None]:
        """A reference that is all of its text may also stand for a list of values."""
        if not is_list(value):
            return Unfilled([self._datum(value, name, at, to)]), _like(self._source.spot(at), None)
        if len(to) >= self._limits.spec_depth:
            raise too_deep(self._source.file, self._limits)
        self._spend(BYTES_PER_VALUE * len(value))
        items = [self._whole(item, f"{name}.{index}", at, (*to, index)) for index, item in enumerate(value)]
        return [item for item, _ in items], _like(self._source.spot(at), [kid for _, kid in items])

    def _datum(self, value: Any, name: str, at: KeyPath, to: KeyPath) -> Datum:
        if datum := datum_of(value):
            self._spend(len(datum.text))
            return datum
        if value is None:
            self._error(at, "missing-data", f"`{shorten(name)}` is null", "guard it with `when`")
        elif value is not _UNKNOWN:
            kind = "a list" if is_list(value) else "a mapping" if isinstance(value, Mapping) else "an object"
            message = f"`{shorten(name)}` is {kind}, where a text or a number is wanted"
            self._error(at, "bad-template", message, "name one of its fields, or go through it with `for`")
        self._result.guessed_values.add(to)
        return Datum(f"value{crc32(name.encode(errors='replace'))}", None)

    def _look_up(self, reference: re.Match[str], at: KeyPath, scope: Scope) -> Any:
        if not (reference[2] and _PATH.fullmatch(reference[1])):
            message = f"`{shorten(reference[0])}` is no reference"
            self._error(
                at, "bad-template", message, "write ${name} or ${name.field}, and compute in the data"
            )
            return _UNKNOWN
        name, *fields = reference[1].split(".")
        if name not in scope:
            self._undeclared(name, reference, at, scope)
            return _UNKNOWN
        value = scope[name]
        for field in fields:
            try:
                value = value if value is _UNKNOWN else field_of(value, field)
            except LookupError:
                meant = closest(field, map(str, value)) if isinstance(value, Mapping) else None
                message = f"the data has no `{shorten(reference[1])}`"
                self._error(at, "missing-data", message, meant and f"did you mean `{meant}`?")
                return _UNKNOWN
        return value

    def _undeclared(self, name: str, reference: re.Match[str], at: KeyPath, scope: Scope) -> None:
        meant, start = closest(name, scope), reference.start(1)
        span = self._source.span_inside(at, reference.string, (start, start + len(name))) or at
        hint = f"did you mean `{meant}`?" if meant else "declare it under `vars`"
        fix = Fix(name, meant) if meant and meant == only_match(name, scope) else None
        message = f"no variable is `{shorten(name)}`"
        self.errors[self._source.diagnostic(span, "unknown-variable", message, hint, fix=fix)] = None

    def _items(
        self, items: Any, at: KeyPath, to: KeyPath, scope: Scope
    ) -> Iterator[tuple[Any, KeyPath, Scope]]:
        """The items of a list with its directives carried out, each with where it is written and its names."""
        if not isinstance(items, list):
            self._error(
                at, "bad-template", f"`{at[-1]}` takes a list of entries", "put it in square brackets"
            )
            return
        for index, item in enumerate(items):
            here = (*at, index)
            if not isinstance(item, dict) or not ("for" in item or "when" in item):
                yield item, here, scope
            elif self._is_complete(item, here):
                turns = self._turns if "for" in item else self._branches
                for key, inner in turns(item, here, to, scope):
                    yield from self._items(item[key], (*here, key), to, inner)

    def _is_complete(self, directive: dict[str, Any], at: KeyPath) -> bool:
        keys = DIRECTIVES["for" if "for" in directive else "when"]
        form = "{for: NAME, in: LIST, do: […]}" if "for" in directive else "{when: VALUE, then: […]}"
        strays = [key for key in directive if key not in keys]
        absent = [key for key in keys if key not in directive and key != "else"]
        for key in strays:
            self._error((*at, key), "bad-template", f"`{keys[0]}` takes no `{shorten(key)}`", f"write {form}")
        if absent and not strays:
            self._error(at, "bad-template", f"this `{keys[0]}` has no `{absent[0]}`", f"write {form}")
        return not (strays or absent)

    def _operand(self, directive: dict[str, Any], key: str, at: KeyPath, scope: Scope) -> Any:
        written, at = directive[key], (*at, key)
        if isinstance(written, str) and (reference := _REFERENCE.fullmatch(written)):
            return self._look_up(reference, at, scope)
        if isinstance(written, list if key == "in" else bool):
            return as_spelt(written, self._source.spot(at))
        self._error(at, "bad-template", f"`{key}` takes one reference", 'write it as "${name}"')
        return _UNKNOWN

    def _turns(
        self, loop: dict[str, Any], at: KeyPath, to: KeyPath, scope: Scope
    ) -> Iterator[tuple[str, Scope]]:
        name, values = loop["for"], self._operand(loop, "in", at, scope)
        if not isinstance(name, str) or not _NAME.fullmatch(name) or name == "this":
            self._error((*at, "for"), "bad-template", "`for` takes a name, such as row")
            return
        if values is not _UNKNOWN and not is_list(values):
            self._error((*at, "in"), "bad-template", f"`{shorten(loop['in'])}` is not a list")
            values = _UNKNOWN
        if values is _UNKNOWN or (self._guessing and not values):
            self._result.guessed_sizes.add(to)
            values = [_UNKNOWN]
        self._spend(BYTES_PER_VALUE * len(values))
        for value in values:
            yield "do", {**scope, name: value}

    def _branches(
        self, choice: dict[str, Any], at: KeyPath, to: KeyPath, scope: Scope
    ) -> Iterator[tuple[str, Scope]]:
        self._spend(BYTES_PER_VALUE)
        value = self._operand(choice, "when", at, scope)
        if (datum := datum_of(value)) and _is_ambiguous(datum):
            text = shorten(datum.text)
            message = f"`{shorten(choice['when'])}` is the text `{text}`, which is neither true nor false"
            hint = "write true or false in the data, without quotes"
            self._error((*at, "when"), "bad-template", message, hint)
        holds = bool(value.value if isinstance(value, Datum) else value)
        if value is _UNKNOWN or self._guessing:
            self._result.guessed_sizes.add(to)
            # A branch that the defaults rule out is checked without them: they are what it guards against.
            unknown = dict.fromkeys(scope, _UNKNOWN)
            yield "then", scope if holds else unknown
            yield from [("else", unknown)] * ("else" in choice)
        elif holds or "else" in choice:
            yield "then" if holds else "else", scope


def _is_ambiguous(datum: Datum) -> bool:
    """Whether it is a text that may have been meant as a switch."""
    word = datum.text.strip().lower()
    return isinstance(datum.value, str) and (word in _FALSE_WORDS or (datum.bare and word in _TRUE_WORDS))


def _like(spot: Spot | None, kids: Any) -> Spot | None:
    """A spot on the same characters, for a value that differs from what is written there."""
    if spot is None:
        return None
    copy = Spot(spot.start, spot.end)
    copy.key, copy.kids, copy.filled = spot.key, kids, kids is None
    return copy
