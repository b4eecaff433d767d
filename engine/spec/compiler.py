"""From the validated value of each check to assertions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.evaluation.check import Check, Rule
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath
from tagcorpus.engine.spec.naming import Naming, unique_ids
from tagcorpus.engine.spec.repair import UNKNOWN_KEY, repaired
from tagcorpus.engine.spec.source import SpecSource, value_at
from tagcorpus.engine.spec.validation import Fault

_MARK_TYPES = {"id": str, "advisory": bool, "expected_failure": str}


class Section(NamedTuple):
    """The value of one check's key."""

    check: Check[Any]
    path: KeyPath
    faults: list[tuple[Fault, Diagnostic]]
    """Those inside it, and beside an invariant's name."""


@dataclass(slots=True)
class _Compiled:
    kind: str
    name: str
    path: KeyPath
    params: Any = None
    error: str | None = None


def crash_message(check: Check[Any], error: BaseException) -> str:
    if isinstance(error, TagcorpusError):
        return str(error)
    return f"the check `{check.key}` raised {type(error).__name__}: {error}"


def compile_sections(
    sections: Sequence[Section], data: dict[str, Any], source: SpecSource
) -> tuple[tuple[Assertion[Any], ...], list[Diagnostic]]:
    """The assertions, and the errors of checks that could not compile a valid value."""
    errors: list[Diagnostic] = []
    rules = [rule for section in sections for rule in _compile(section, data, source, errors)]
    marks = [_marks_along(data, rule.path) for rule in rules]
    namings = [
        Naming(rule.path, rule.name, *mark.get("id", ())) for rule, mark in zip(rules, marks, strict=True)
    ]
    assertions = tuple(
        Assertion(
            name,
            rule.kind,
            None if rule.error else rule.params,
            rule.path,
            source.place(rule.path),
            mark.get("advisory", (False,))[0],
            *mark.get("expected_failure", (None, ())),
            error=rule.error,
        )
        for name, rule, mark in zip(unique_ids(namings), rules, marks, strict=True)
    )
    return assertions, errors


def _marks_along(data: Any, path: KeyPath) -> dict[str, tuple[Any, KeyPath]]:
    """The innermost of each common key, with the path of its mapping."""
    marks = {}
    for depth, step in enumerate(path, 1):
        data = value_at(data, (step,))
        if isinstance(data, dict):
            for key, kind in _MARK_TYPES.items():
                if isinstance(data.get(key), kind) and data[key] != "":
                    marks[key] = data[key], path[:depth]
    return marks


def _compile(
    section: Section, data: dict[str, Any], source: SpecSource, errors: list[Diagnostic]
) -> list[_Compiled]:
    check, path = section.check, section.path
    value = value_at(data, path)
    whole = _Compiled(check.key, check.key, path)
    try:
        if inside := [fault for fault, _ in section.faults if fault.path[: len(path)] == path]:
            value = repaired(value, inside, len(path))
        switched_off = value is False and check.section == "invariants"
        rules = [] if switched_off else [_checked(rule, check, path) for rule in check.compile(value) or ()]
        if not rules and not asserts_nothing(value):
            whole.error = f"`{check.key}` asserts nothing: its check made no assertion of this value"
    except (Exception, SystemExit) as error:
        rules, whole.error = [], crash_message(check, error)
    if section.faults:
        whole.error = None
        rules = rules or [whole]
        _blame(rules, section)
    elif whole.error:
        errors.append(source.diagnostic(path, "not-compiled", whole.error))
        rules = [whole]
    return rules


def _checked(rule: object, check: Check[Any], path: KeyPath) -> _Compiled:
    if not isinstance(rule, Rule) or not all(isinstance(step, str | int) for step in rule.path):
        raise TypeError(f"compile must yield Rule objects, not {type(rule).__name__}")
    return _Compiled(check.key, str(rule.name or check.key), (*path, *rule.path), rule.params)


def asserts_nothing(value: Any) -> bool:
    if isinstance(value, dict):
        return all(item is False or key in COMMON_KEYS for key, item in value.items())
    return value is False or value == []


def _blame(rules: list[_Compiled], section: Section) -> None:
    """Fail the rules that a faulty value may have gone into: those of the nearest entry around it."""
    beneath: dict[KeyPath, list[_Compiled]] = defaultdict(list)
    for rule in rules:
        for depth in range(len(rule.path) + 1):
            beneath[rule.path[:depth]].append(rule)
    for fault, diagnostic in section.faults:
        path = fault.path
        if fault.keyword in UNKNOWN_KEY and rules[0].params is not None:
            continue  # The spec is invalid anyway, and what is left of the entry is worth linting.
        while path not in beneath:
            path = path[:-1]
        for rule in beneath[path]:
            rule.error = rule.error or diagnostic.to_json()["message"]
