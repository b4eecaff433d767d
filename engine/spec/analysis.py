"""One pass over a spec that finds all its errors and compiles whatever it can."""

from typing import TYPE_CHECKING, Any, NamedTuple

from tagcorpus.engine.evaluation.check import Check
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import Diagnostic, KeyPath, Spec, SpecError
from tagcorpus.engine.spec.compiler import Section, compile_sections, crash_message
from tagcorpus.engine.spec.header import review_errors, version_error, wrappers_of
from tagcorpus.engine.spec.repair import UNKNOWN_KEY
from tagcorpus.engine.spec.schema import checks_in
from tagcorpus.engine.spec.source import Places, SpecSource, value_at
from tagcorpus.engine.spec.validation import Fault, TooManyFaults, Use, Validator
from tagcorpus.engine.spec.wording import describe, known_keys, shown
from tagcorpus.engine.spec.yaml.reader import MAX_ERRORS
from tagcorpus.grammar.suggestions import closest
from tagcorpus.schemas import load_schema

if TYPE_CHECKING:
    from tagcorpus.engine.evaluation.registry import Registry


class Analysis(NamedTuple):
    source: SpecSource
    spec: Spec
    fatal: list[Diagnostic]
    """Errors that make the whole spec invalid."""
    local: list[Diagnostic]
    """Errors that fail only the assertions that they are in."""
    sections: list[Section]
    uses: list[Use]


def in_file_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Each once, however many aliases lead to it."""
    return sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.place[:2])


def analyse(source: SpecSource, registry: "Registry") -> Analysis:
    """Raises `SpecError` only if there is nothing to go on with."""
    if not isinstance(source.value, dict):
        found = "this file is empty" if source.value is None else f"this is {shown(source.value)}"
        message, hint = f"a spec is a mapping of keys, and {found}", "start it with `spec_version: 1`"
        raise SpecError((source.diagnostic((), "wrong-type", message, hint),))
    if error := version_error(source):
        raise SpecError((error,))
    reader = _Reader(source, registry)
    try:
        data = reader.read()
    except TooManyFaults:
        found_so_far = [describe(fault, source) for fault in reader.validator.faults]
        stop = source.diagnostic(
            found_so_far[-1].place, "too-many-errors", f"stopped after {MAX_ERRORS} errors"
        )
        raise SpecError(tuple(in_file_order([*found_so_far, stop]))) from None
    assertions, errors = compile_sections(reader.sections, data, source)
    spec = Spec(assertions, data, wrappers_of(data), source.file, source.text, Places(source))
    fatal = [*source.repeated_keys, *reader.fatal, *review_errors(data, source)]
    return Analysis(source, spec, fatal, reader.local + errors, reader.sections, reader.validator.uses)


class _Reader:
    """Validates the header and then each check's value against that check's own schema."""

    def __init__(self, source: SpecSource, registry: "Registry") -> None:
        self.source = source
        self.top, self.invariants = checks_in(registry, "top"), checks_in(registry, "invariants")
        self.validator = Validator(source)
        self.sections: list[Section] = []
        self.fatal: list[Diagnostic] = []
        self.local: list[Diagnostic] = []
        self._entry_schema = {
            "type": "object",
            "properties": {**dict.fromkeys(self.invariants, True), **COMMON_KEYS},
            "additionalProperties": False,
        }

    def read(self) -> dict[str, Any]:
        schema = load_schema("spec")
        schema["properties"].update(dict.fromkeys(self.top, True))
        checked, faults = self._validate(self.source.value, schema, ())
        data: dict[str, Any] = checked
        self.fatal += [diagnostic for _, diagnostic in faults]
        for key, value in data.items():
            if key in self.top:
                data[key] = self._read_section(self.top[key], value, (key,), [])
            elif key == "invariants" and isinstance(value, list):
                data[key] = [self._read_invariant(entry, (key, index)) for index, entry in enumerate(value)]
        return data

    def _validate(
        self, value: Any, schema: dict[str, Any], path: KeyPath
    ) -> tuple[Any, list[tuple[Fault, Diagnostic]]]:
        before = len(self.validator.faults)
        value = self.validator.validate(value, schema, path)
        faults = self.validator.faults[before:]
        causes = _causes(faults)
        described = {index: self._describe(faults[index]) for index in set(causes)}
        return value, [(fault, described[cause]) for fault, cause in zip(faults, causes, strict=True)]

    def _describe(self, fault: Fault) -> Diagnostic:
        path, hint = fault.path, None
        if fault.keyword not in UNKNOWN_KEY:
            return describe(fault, self.source)
        among_invariants = len(path) == 3 and path[0] == "invariants"
        if path[-1] in self.invariants and len(path) == 1:
            hint = f"it is an invariant: write `- {path[-1]}:` under `invariants`"
        elif among_invariants and path[-1] in self.top:
            hint = "it stands at the top of the spec, not under `invariants`"
        elif among_invariants and any(
            path[-1] in known_keys(self.invariants[name].schema) for name in self._names(path[:2])
        ):
            hint = "indent it further, so that it stands inside the invariant"
        elif (among_invariants or len(path) == 1) and _is_strange(str(path[-1]), fault.schema):
            hint = "`tagcorpus explain` lists the checks; one from a plugin needs its package installed"
        if hint is None:
            return describe(fault, self.source)
        place = self.source.place(path, on_key=True) or path[:-1]
        return self.source.diagnostic(place, "unknown-key", f"unknown key `{path[-1]}`", hint)

    def _names(self, path: KeyPath) -> list[str]:
        return [key for key in value_at(self.source.value, path) if key in self.invariants]

    def _read_invariant(self, entry: Any, path: KeyPath) -> Any:
        if isinstance(entry, str) and entry in self.invariants:
            message = f"the invariant `{entry}` has no value"
            self.fatal.append(
                self.source.diagnostic(path, "empty-value", message, f"write `- {entry}: true`")
            )
            return entry
        entry, faults = self._validate(entry, self._entry_schema, path)
        beside = [pair for pair in faults if pair[0].path[-1] in COMMON_KEYS]
        self.fatal += [diagnostic for fault, diagnostic in faults if fault.path[-1] not in COMMON_KEYS]
        if not isinstance(entry, dict):
            return entry
        names = self._names(path)
        if not names and len(beside) == len(faults):
            self.fatal.append(self.source.diagnostic(path, "missing-key", "this entry names no invariant"))
        for name in names[1:]:
            place = self.source.place((*path, name), on_key=True) or path
            message = f"one entry names both `{names[0]}` and `{name}`"
            self.fatal.append(self.source.diagnostic(place, "bad-value", message, "start each with `- `"))
        for name in names:
            entry[name] = self._read_section(self.invariants[name], entry[name], (*path, name), beside)
        return entry

    def _read_section(
        self, check: Check[Any], value: Any, path: KeyPath, beside: list[tuple[Fault, Diagnostic]]
    ) -> Any:
        try:
            value, faults = self._validate(value, check.schema, path)
        except TooManyFaults:
            raise
        except Exception as error:  # A plugin's schema may have a dead reference or a bad pattern.
            broken = self.source.diagnostic(path, "not-compiled", crash_message(check, error))
            faults = [(Fault("jsonschema", path, value, {}), broken)]
        for fault, diagnostic in faults + beside:
            empty = (
                fault.value is None
                if fault.path == path
                else _is_empty_required(fault, check.schema, len(path))
            )
            is_fatal = fault.keyword in (*UNKNOWN_KEY, "required") or empty
            (self.fatal if is_fatal else self.local).append(diagnostic)
        self.sections.append(Section(check, path, faults + beside))
        return value


def _is_strange(key: str, schema: dict[str, Any]) -> bool:
    return key.isidentifier() and not closest(key, known_keys(schema))


def _causes(faults: list[Fault]) -> list[int]:
    """For each fault, the one to report: a misspelt key also leaves a key missing, or a mapping too long."""
    unknown = {fault.path[:-1]: index for index, fault in enumerate(faults) if fault.keyword in UNKNOWN_KEY}
    first: dict[KeyPath, int] = {}
    causes = []
    for index, fault in enumerate(faults):
        cause = first.setdefault(fault.path, index)
        if fault.keyword in ("maxProperties", "minProperties", "jsonschema"):
            cause = unknown.get(fault.path, cause)
        elif fault.keyword == "required" and fault.path[:-1] in unknown:
            other = unknown[fault.path[:-1]]
            key = str(faults[other].path[-1])
            if " " in key or closest(key, known_keys(fault.schema)) == fault.path[-1]:
                cause = other
        causes.append(cause)
    return causes


def _is_empty_required(fault: Fault, schema: dict[str, Any], depth: int) -> bool:
    if fault.value not in (None, "", [], {}) or len(fault.path) <= depth:
        return False
    holders = _alternatives([schema])
    for step in fault.path[depth:-1]:
        holders = _alternatives([_inner(holder, step) for holder in holders])
    return any(fault.path[-1] in holder.get("required", ()) for holder in holders)


def _inner(schema: dict[str, Any], step: str | int) -> Any:
    if isinstance(step, int):
        return schema.get("items")
    return schema.get("properties", {}).get(step, schema.get("additionalProperties"))


def _alternatives(schemas: list[Any]) -> list[dict[str, Any]]:
    found = [schema for schema in schemas if isinstance(schema, dict)]
    branches = [branch for schema in found for branch in (*schema.get("anyOf", ()), *schema.get("oneOf", ()))]
    return found + _alternatives(branches) if branches else found
