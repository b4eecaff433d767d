"""The checks and inspections that are installed. A plugin is validated when it registers."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate, TagcorpusError
from tagcorpus.engine.evaluation.check import Check, Manual
from tagcorpus.engine.evaluation.inspection import KEYS_BESIDE_CODES, InspectCheck, Inspection
from tagcorpus.engine.faults import Code, Impact, builtin_codes
from tagcorpus.engine.faults.catalogue import TOPICS

ENTRY_POINT_GROUP = "tagcorpus.checks"
BUILTIN_ENTRY_POINT = "tagcorpus.checks:builtin_checks"
_NAME = r"[a-z][a-z0-9_]*"

RESERVED_KEYS = frozenset(
    [
        "spec_version",
        "doc",
        "type",
        "source",
        "reviewed_by",
        "reviewed_at",
        "pipeline",
        "invariants",
        "tolerated",
        "corrections",
        "review_flags",
        "id",
        "advisory",
        "expected_failure",
        "extends",
        "vars",
        "spec",
        "output",
    ]
)


class PluginError(TagcorpusError):
    """A check cannot be registered."""


class Registry:
    def __init__(self, checks: Iterable[Check[Any] | Inspection] = ()) -> None:
        self.checks: dict[str, Check[Any]] = {}
        """By key, in the order of a draft."""
        self.problems: list[str] = []
        """Plugins that failed to load or clash. No document passes while there is one."""
        self.inspect = InspectCheck()
        """The check that runs the inspections. It is among `checks` once there is one."""
        for check in checks:
            self.register(check)

    def register(self, check: Check[Any] | Inspection) -> None:
        if isinstance(check, Inspection):
            self._register_inspection(check)
            return
        _validate(check)
        rival = self.checks.get(check.key)
        if rival is not None:
            raise PluginError(f"the key {check.key!r} already belongs to {type(rival).__module__}")
        ordered = sorted([*self.checks.values(), check], key=lambda each: (each.order, each.key))
        self.checks = {each.key: each for each in ordered}

    def _register_inspection(self, added: Inspection) -> None:
        if not added.levels:
            raise PluginError("an inspection needs a code among its `errors` or `advisories`")
        for code in added.codes:
            if not re.fullmatch(_NAME, code.name) or code.topic not in TOPICS:
                raise PluginError(f"the code {code.name!r} needs a name in lower case, and a built-in topic")
            if code.name in KEYS_BESIDE_CODES or self._is_code(code.name):
                raise PluginError(f"the code {code.name!r} is taken")
        if not self.inspect.levels:
            self.register(self.inspect)
        self.inspect.add(added)

    def _is_code(self, name: str) -> bool:
        return name in builtin_codes() or any(code.name == name for code in self.inspect.codes)

    @property
    def codes(self) -> dict[str, Code]:
        """Every fault code by its name, those of plugins too."""
        return {
            **builtin_codes(),
            **{code.name: code for check in self.checks.values() for code in check.codes},
        }

    def code(self, name: str | None, check_key: str) -> Code:
        """The code that a check's violation names. One that names none takes the check's key."""
        check = self.checks[check_key]
        own = next((code for code in check.codes if code.name == (name or check_key)), None)
        if name is None:
            return own or Code(check_key, "document", Impact.SERIOUS, check.manual.summary)
        found = own or builtin_codes().get(name)
        if found is None:
            raise CannotEvaluate(f"the check {check_key} gave the code {name}, which it does not declare")
        return found


def _validate(check: object) -> None:
    if not isinstance(check, Check):
        raise PluginError(f"{check!r} is not a Check")
    name, key = type(check).__name__, getattr(check, "key", None)
    if not isinstance(key, str) or not re.fullmatch(_NAME, key):
        raise PluginError(f"{name} needs a `key` of lower-case letters, digits and underscores")
    if key in RESERVED_KEYS:
        raise PluginError(f"the key {key!r} is reserved")
    if check.section not in ("top", "invariants"):
        raise PluginError(f"{name}.section must be 'top' or 'invariants'")
    for attribute, kind in (("schema", dict), ("manual", Manual), ("order", int)):
        if not isinstance(getattr(check, attribute, None), kind):
            raise PluginError(f"{name}.{attribute} must be a {kind.__name__}")


def _checks_of(exported: Any) -> list[Any]:
    """An entry point names a check or an inspection, a list of them, or a class or function that makes these."""
    made = exported() if callable(exported) else exported
    return list(made) if isinstance(made, Iterable) and not isinstance(made, str) else [made]


def discover() -> Registry:
    from importlib.metadata import entry_points

    registry = Registry()
    points = entry_points(group=ENTRY_POINT_GROUP)
    for point in sorted(points, key=lambda each: (each.value != BUILTIN_ENTRY_POINT, each.name)):
        try:
            checks = _checks_of(point.load())
            if not checks:
                raise PluginError("it offers no check")
            for check in checks:
                registry.register(check)
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            registry.problems.append(f"the plugin {point.name} ({point.value}) could not be loaded: {cause}")
    return registry


@cache
def default_registry() -> Registry:
    return discover()
