"""One pass over a spec that finds all its errors and compiles whatever it can."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.evaluation.check import Check
from tagcorpus.engine.evaluation.registry import Checks, Registry
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath, Spec, SpecError, value_at, wrappers_of
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.spec.compiler import Compiled, Section, compile_sections
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.extending import ReadBase, extended_sources, inherited
from tagcorpus.engine.spec.findings import crash_message
from tagcorpus.engine.spec.header import review_errors, version_error
from tagcorpus.engine.spec.repair import UNKNOWN_KEY
from tagcorpus.engine.spec.source import Spans, SpecSource
from tagcorpus.engine.spec.templates import expanded, variables_of
from tagcorpus.engine.spec.validation import Mismatch, TooManyMismatches, Use, Validator
from tagcorpus.engine.spec.wording import describe, known_keys, shown
from tagcorpus.engine.spec.yaml.reader import MAX_ERRORS
from tagcorpus.grammar.suggestions import closest
from tagcorpus.schemas import load_schema


class Analysis(NamedTuple):
    source: SpecSource
    spec: Spec
    fatal: list[Diagnostic]
    """Errors that make the whole spec invalid."""
    local: list[Diagnostic]
    """Errors that fail only the assertions that they are in, and warnings."""
    sections: list[Section]
    uses: list[Use]
    compiled: list[Compiled]
    """The assertions of this file alone."""
    bases: "Sequence[Analysis]" = ()
    """Those of the extended specs. Their problems are among this one's."""

    def part_with(self, assertion: Assertion[Any]) -> "Analysis":
        """The analysis of the file that an assertion is written in."""
        return next((base for base in self.bases if base.spec is assertion.base), self)


def in_file_order(diagnostics: list[Diagnostic], first_file: str = "") -> list[Diagnostic]:
    """Each diagnostic once, however many aliases or turns of a loop lead to it."""
    return sorted(dict.fromkeys(diagnostics), key=lambda each: (each.file != first_file, each.span[:3]))


def analyse(
    source: SpecSource,
    registry: Registry,
    *,
    data: Data | None = None,
    guessing: bool = False,
    read: ReadBase | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Analysis:
    """Raises `SpecError` only if there is nothing to go on with. `guessing` makes up a template's missing data."""
    if data is not None and not isinstance(data, Mapping):
        raise UsageError(f"data is a mapping of names to values, not {type(data).__name__}")
    sources, fatal = extended_sources(source, read, limits)
    variables, unknown = variables_of([*sources, source], data)
    fatal += unknown
    parts: list[Analysis] = []
    tolerated = None
    for each in [*sources, source]:
        try:
            plain, errors = expanded(each, variables, limits, guessing=guessing)
            fatal += errors
            parts.append(_analyse_file(plain, registry, tolerated))
            tolerated = parts[-1].spec.data.get("tolerated", tolerated)
        except SpecError as error:
            if each is source:
                raise
            fatal += error.diagnostics
    *bases, own = parts
    assertions, repeats = inherited([(part.source, part.spec, part.compiled) for part in parts])
    return own._replace(
        spec=replace(own.spec, assertions=assertions, bases=tuple(base.spec for base in bases)),
        fatal=[*fatal, *repeats, *(each for part in parts for each in part.fatal)],
        local=[each for part in parts for each in part.local],
        bases=bases,
    )


def _analyse_file(source: SpecSource, registry: Registry, tolerated: object) -> Analysis:
    """`tolerated` is that of the specs before it, which holds unless it has its own."""
    if not isinstance(source.value, dict):
        found = "this file is empty" if source.value is None else f"this is {shown(source.value)}"
        message, hint = f"a spec is a mapping of keys, and {found}", "start it with `spec_version: 1`"
        raise SpecError((source.diagnostic((), "wrong-type", message, hint),))
    if error := version_error(source):
        raise SpecError((error,))
    reader = _Reader(source, registry)
    try:
        data = reader.read()
    except TooManyMismatches:
        so_far = [describe(mismatch, source) for mismatch in reader.validator.mismatches]
        stop = source.diagnostic(so_far[-1].span, "too-many-errors", f"stopped after {MAX_ERRORS} errors")
        raise SpecError(tuple(in_file_order([*so_far, stop]))) from None
    in_effect = data if tolerated is None else {"tolerated": tolerated, **data}
    compiled, problems = compile_sections(reader.sections, in_effect, source)
    spec = Spec(
        (), data, wrappers_of(in_effect), source.file, source.text, Spans(source), (), source.is_template
    )
    fatal = [*source.repeated_keys, *reader.fatal, *review_errors(data, source)]
    local = reader.local + problems
    return Analysis(source, spec, fatal, local, reader.sections, reader.validator.uses, compiled)


class _Reader:
    """Validates the header and then each check's value against that check's own schema."""

    def __init__(self, source: SpecSource, registry: Registry) -> None:
        self.source = source
        self.top, self.invariants = Checks(registry, "top"), Checks(registry, "invariants")
        self.validator = Validator(source)
        self.sections: list[Section] = []
        self.fatal: list[Diagnostic] = []
        self.local: list[Diagnostic] = []
        self._entry_schema = {
            "type": "object",
            "properties": {**dict.fromkeys(self.invariants.names, True), **COMMON_KEYS},
            "additionalProperties": False,
        }

    def read(self) -> dict[str, Any]:
        schema = load_schema("spec")
        schema["properties"].update(dict.fromkeys(self.top.names, True))
        checked, mismatches = self._validate(self.source.value, schema, ())
        data: dict[str, Any] = checked
        self.fatal += [diagnostic for each, diagnostic in mismatches if not self._is_guessed(each)]
        for key, value in data.items():
            if key in self.top:
                data[key] = self._read_section(self.top[key], value, (key,), [])
            elif key == "invariants" and isinstance(value, list):
                data[key] = [self._read_invariant(entry, (key, index)) for index, entry in enumerate(value)]
        return data

    def _validate(
        self, value: Any, schema: dict[str, Any], path: KeyPath
    ) -> tuple[Any, list[tuple[Mismatch, Diagnostic]]]:
        before = len(self.validator.mismatches)
        value = self.validator.validate(value, schema, path)
        mismatches = self.validator.mismatches[before:]
        causes = _causes(mismatches)
        described = {index: self._describe(mismatches[index]) for index in set(causes)}
        return value, [
            (mismatch, described[cause]) for mismatch, cause in zip(mismatches, causes, strict=True)
        ]

    def _describe(self, mismatch: Mismatch) -> Diagnostic:
        path, hint = mismatch.path, None
        if mismatch.keyword not in UNKNOWN_KEY:
            return describe(mismatch, self.source)
        among_invariants = len(path) == 3 and path[0] == "invariants"
        if path[-1] in self.invariants and len(path) == 1:
            hint = f"it is an invariant: write `- {path[-1]}:` under `invariants`"
        elif among_invariants and path[-1] in self.top:
            hint = "it stands at the top of the spec, not under `invariants`"
        elif among_invariants and any(
            path[-1] in known_keys(self.invariants[name].schema) for name in self._names(path[:2])
        ):
            hint = "indent it further, so that it stands inside the invariant"
        elif (among_invariants or len(path) == 1) and _is_strange(str(path[-1]), mismatch.schema):
            hint = "`tagcorpus explain` lists the checks; one from a plugin needs its package installed"
        if hint is None:
            return describe(mismatch, self.source)
        place = self.source.span(path, on_key=True) or path[:-1]
        return self.source.diagnostic(place, "unknown-key", f"unknown key `{path[-1]}`", hint)

    def _is_guessed(self, mismatch: Mismatch) -> bool:
        """Whether it is only the stand-in for a template's data that does not fit."""
        if mismatch.keyword in ("minItems", "maxItems"):
            return mismatch.path in self.source.guessed_sizes
        return mismatch.path in self.source.guessed_values and mismatch.keyword not in UNKNOWN_KEY

    def _names(self, path: KeyPath) -> list[str]:
        return [key for key in value_at(self.source.value, path) if key in self.invariants]

    def _read_invariant(self, entry: Any, path: KeyPath) -> Any:
        if isinstance(entry, str) and entry in self.invariants:
            message = f"the invariant `{entry}` has no value"
            self.fatal.append(
                self.source.diagnostic(path, "empty-value", message, f"write `- {entry}: true`")
            )
            return entry
        entry, mismatches = self._validate(entry, self._entry_schema, path)
        beside = [pair for pair in mismatches if pair[0].path[-1] in COMMON_KEYS]
        self.fatal += [
            diagnostic for mismatch, diagnostic in mismatches if mismatch.path[-1] not in COMMON_KEYS
        ]
        if not isinstance(entry, dict):
            return entry
        names = self._names(path)
        if not names and len(beside) == len(mismatches):
            self.fatal.append(self.source.diagnostic(path, "missing-key", "this entry names no invariant"))
        for name in names[1:]:
            place = self.source.span((*path, name), on_key=True) or path
            message = f"one entry names both `{names[0]}` and `{name}`"
            self.fatal.append(self.source.diagnostic(place, "bad-value", message, "start each with `- `"))
        for name in names:
            entry[name] = self._read_section(self.invariants[name], entry[name], (*path, name), beside)
        return entry

    def _read_section(
        self, check: Check[Any], value: Any, path: KeyPath, beside: list[tuple[Mismatch, Diagnostic]]
    ) -> Any:
        try:
            value, mismatches = self._validate(value, check.schema, path)
        except TooManyMismatches:
            raise
        except Exception as error:  # A plugin's schema may have a dead reference or a bad pattern.
            broken = self.source.diagnostic(path, "not-compiled", crash_message(check, error))
            mismatches = [(Mismatch("jsonschema", path, value, {}), broken)]
        for mismatch, diagnostic in mismatches + beside:
            empty = (
                mismatch.value is None
                if mismatch.path == path
                else _is_empty_required(mismatch, check.schema, len(path))
            )
            is_fatal = mismatch.keyword in (*UNKNOWN_KEY, "required") or empty
            if not self._is_guessed(mismatch):
                (self.fatal if is_fatal else self.local).append(diagnostic)
        self.sections.append(Section(check, path, mismatches + beside))
        return value


def _is_strange(key: str, schema: dict[str, Any]) -> bool:
    return key.isidentifier() and not closest(key, known_keys(schema))


def _causes(mismatches: list[Mismatch]) -> list[int]:
    """For each mismatch, the one to report: a misspelt key also leaves a key missing, or a mapping too long."""
    unknown = {
        mismatch.path[:-1]: index
        for index, mismatch in enumerate(mismatches)
        if mismatch.keyword in UNKNOWN_KEY
    }
    first: dict[KeyPath, int] = {}
    causes = []
    for index, mismatch in enumerate(mismatches):
        cause = first.setdefault(mismatch.path, index)
        if mismatch.keyword in ("maxProperties", "minProperties", "jsonschema"):
            cause = unknown.get(mismatch.path, cause)
        elif mismatch.keyword == "required" and mismatch.path[:-1] in unknown:
            other = unknown[mismatch.path[:-1]]
            key = str(mismatches[other].path[-1])
            if " " in key or closest(key, known_keys(mismatch.schema)) == mismatch.path[-1]:
                cause = other
        causes.append(cause)
    return causes


def _is_empty_required(mismatch: Mismatch, schema: dict[str, Any], depth: int) -> bool:
    if mismatch.value not in (None, "", [], {}) or len(mismatch.path) <= depth:
        return False
    holders = _alternatives([schema])
    for step in mismatch.path[depth:-1]:
        holders = _alternatives([_inner(holder, step) for holder in holders])
    return any(mismatch.path[-1] in holder.get("required", ()) for holder in holders)


def _inner(schema: dict[str, Any], step: str | int) -> Any:
    if isinstance(step, int):
        return schema.get("items")
    return schema.get("properties", {}).get(step, schema.get("additionalProperties"))


def _alternatives(schemas: list[Any]) -> list[dict[str, Any]]:
    found = [schema for schema in schemas if isinstance(schema, dict)]
    branches = [branch for schema in found for branch in (*schema.get("anyOf", ()), *schema.get("oneOf", ()))]
    return found + _alternatives(branches) if branches else found
