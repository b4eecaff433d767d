"""From the validated value of each check to assertions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Check, Rule
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath, value_at
from tagcorpus.engine.spec.findings import crash_message, diagnose
from tagcorpus.engine.spec.naming import Naming, unique_ids
from tagcorpus.engine.spec.repair import UNKNOWN_KEY, repaired
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.validation import Mismatch
from tagcorpus.engine.spec.yaml.hints import means_no

_MARK_TYPES = {"id": str, "advisory": bool, "expected_failure": str, "message": str}


class Section(NamedTuple):
    """The value of one check's key."""

    check: Check[Any]
    path: KeyPath
    mismatches: list[tuple[Mismatch, Diagnostic]]
    """Those inside it, and beside an invariant's name."""


@dataclass(slots=True)
class _Draft:
    kind: str
    name: str
    path: KeyPath
    params: Any = None
    error: str | None = None
    advisory: bool = False
    setting: bool = False


class Compiled(NamedTuple):
    """An assertion, with what decides how it stands beside those of other files."""

    assertion: Assertion[Any]
    id_at: KeyPath | None
    """The mapping that gives its id; None if the id was made up."""
    setting: bool


def compile_sections(
    sections: Sequence[Section], data: dict[str, Any], source: SpecSource
) -> tuple[list[Compiled], list[Diagnostic]]:
    """The assertions, and the problems of checks that could not compile a valid value or that vetted it."""
    problems: list[Diagnostic] = []
    rules = [rule for section in sections for rule in _compile(section, data, source, problems)]
    marks = [_marks_along(data, rule.path) for rule in rules]
    namings = [
        Naming(rule.path, rule.name, *mark.get("id", ())) for rule, mark in zip(rules, marks, strict=True)
    ]
    compiled = []
    for name, rule, mark in zip(unique_ids(namings), rules, marks, strict=True):
        assertion = Assertion(
            name,
            rule.kind,
            None if rule.error else rule.params,
            rule.path,
            source.span(rule.path),
            rule.advisory or mark.get("advisory", (False,))[0],
            *mark.get("expected_failure", (None, ())),
            error=rule.error,
            message=mark.get("message", (None,))[0],
        )
        compiled.append(Compiled(assertion, mark["id"][1] if "id" in mark else None, rule.setting))
    return compiled, problems


def _marks_along(data: Any, path: KeyPath) -> dict[str, tuple[Any, KeyPath]]:
    """The innermost of each common key, with the path of its mapping."""
    marks = {}
    for depth, step in enumerate(path, 1):
        data = value_at(data, (step,))
        if isinstance(data, dict):
            for key, kind in _MARK_TYPES.items():
                if isinstance(data.get(key), kind) and data[key] != "":
                    marks[key] = data[key], path[:depth]
    if means_no(marks.get("expected_failure", ("a reason",))[0]):
        del marks["expected_failure"]  # Validation reports it, and the assertion stays required.
    return marks


def _compile(
    section: Section, data: dict[str, Any], source: SpecSource, errors: list[Diagnostic]
) -> list[_Draft]:
    check, path = section.check, section.path
    value = value_at(data, path)
    whole, code = _Draft(check.key, check.key, path), "not-compiled"
    try:
        if inside := [mismatch for mismatch, _ in section.mismatches if mismatch.path[: len(path)] == path]:
            value = repaired(value, inside, len(path))
        switched_off = value is False and check.section == "invariants"
        rules = [] if switched_off else [_checked(rule, check, path) for rule in check.compile(value) or ()]
        if not rules and not asserts_nothing(value):
            whole.error = f"`{check.key}` asserts nothing: its check made no assertion of this value"
    except (Exception, SystemExit) as error:
        rules, whole.error = [], crash_message(check, error)
        code = "cannot-evaluate" if isinstance(error, CannotEvaluate) else code
    if section.mismatches:
        whole.error = None
        rules = rules or [whole]
        _blame(rules, section)
    elif whole.error:
        errors.append(source.diagnostic(path, code, whole.error))
        rules = [whole]
    for rule in rules:
        if rule.error is None and not (rule.setting and rule.params is None):
            found = diagnose(check, partial(check.vet, rule.params, data), rule.path, data, source)
            rule.error = next((each.with_hint for each in found if each.severity == "error"), None)
            errors += found
    return rules


def _checked(rule: object, check: Check[Any], path: KeyPath) -> _Draft:
    if not isinstance(rule, Rule) or not all(isinstance(step, str | int) for step in rule.path):
        raise TypeError(f"compile must yield Rule objects, not {type(rule).__name__}")
    return _Draft(
        check.key,
        str(rule.name or check.key),
        (*path, *rule.path),
        rule.params,
        None,
        rule.advisory,
        rule.setting,
    )


def asserts_nothing(value: Any) -> bool:
    if isinstance(value, dict):
        return all(item is False or key in COMMON_KEYS for key, item in value.items())
    return value is False or value == []


def _blame(rules: list[_Draft], section: Section) -> None:
    """Fail the rules that a faulty value may have gone into: those of the nearest entry around it."""
    beneath: dict[KeyPath, list[_Draft]] = defaultdict(list)
    for rule in rules:
        for depth in range(len(rule.path) + 1):
            beneath[rule.path[:depth]].append(rule)
    for mismatch, diagnostic in section.mismatches:
        path = mismatch.path
        if mismatch.keyword in UNKNOWN_KEY and rules[0].params is not None:
            continue  # The spec is invalid anyway, and what is left of the entry is worth linting.
        while path not in beneath:
            path = path[:-1]
        for rule in beneath[path]:
            rule.error = rule.error or diagnostic.with_hint
