"""The checks and inspections that are installed. A plugin is validated when it registers."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tagcorpus.engine.errors import CannotEvaluate, TagcorpusError
from tagcorpus.engine.evaluation.check import Check, Manual
from tagcorpus.engine.evaluation.inspection import KEYS_BESIDE_CODES, InspectCheck, Inspection
from tagcorpus.engine.evaluation.plugins import plugin_entry_points
from tagcorpus.engine.faults import Code, Impact, builtin_codes
from tagcorpus.engine.faults.catalogue import TOPICS

_BUILT_IN = "tagcorpus.checks:builtin_checks"
"""Named, not imported: the checks stand above the engine."""
_NAME = r"[a-z][a-z0-9_]*"
_loading = threading.RLock()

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


class Promised(NamedTuple):
    """A check, or the inspections, to be imported when first needed."""

    key: str
    section: str
    load: Callable[[], Iterable[Check[Any] | Inspection]]


class Checks(Mapping[str, Check[Any]]):
    """Checks by key. To look one up imports only that one; to list them, in the order of a draft, imports all."""

    def __init__(self, registry: "Registry", section: str | None = None) -> None:
        self._registry = registry
        self.names = [key for key, its in registry.sections.items() if section in (None, its)]
        """The keys in no particular order, which imports nothing."""

    def __getitem__(self, key: str) -> Check[Any]:
        if key not in self.names:
            raise KeyError(key)
        return self._registry.load(key)

    def __contains__(self, key: object) -> bool:
        return key in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.names, key=lambda key: (self[key].order, key)))

    def __len__(self) -> int:
        return len(self.names)


class Registry:
    def __init__(self, checks: Iterable[Check[Any] | Inspection | Promised] = ()) -> None:
        self.sections: dict[str, str] = {}
        """The section of each key."""
        self.checks = Checks(self)
        self.problems: list[str] = []
        """Plugins that failed to load or clash. No document passes while there is one."""
        self.plugin_keys: set[str] = set()
        """The checks that run a plugin's code."""
        self._loaded: dict[str, Check[Any]] = {}
        self._promised: dict[str, Promised] = {}
        self._inspect = InspectCheck()
        for check in checks:
            self.register(check)

    def register(self, check: Check[Any] | Inspection | Promised) -> None:
        if isinstance(check, Inspection):
            self._register_inspection(check)
            return
        if not isinstance(check, Promised):
            _validate(check)
        if check.key in self.sections:
            raise PluginError(
                f"the key {check.key!r} already belongs to {type(self.load(check.key)).__module__}"
            )
        if isinstance(check, Promised):
            self._promised[check.key] = check
        else:
            self._loaded[check.key] = check
        self.sections[check.key] = check.section
        self.checks = Checks(self)

    def load(self, key: str) -> Check[Any]:
        with _loading:
            if key in self._promised:
                found = list(self._promised[key].load())
                del self._promised[key]
                for each in found:
                    if isinstance(each, Inspection):
                        self._register_inspection(each)
                    self._loaded[key] = self._inspect if isinstance(each, Inspection) else each
            return self._loaded[key]

    @property
    def inspect(self) -> InspectCheck:
        """The check that runs the inspections. It is among `checks` once there is one."""
        with _loading:
            if InspectCheck.key in self._promised:
                self.load(InspectCheck.key)
            return self._inspect

    def _register_inspection(self, added: Inspection) -> None:
        if not added.levels:
            raise PluginError("an inspection needs a code among its `errors` or `advisories`")
        for code in added.codes:
            if not re.fullmatch(_NAME, code.name) or code.topic not in TOPICS:
                raise PluginError(f"the code {code.name!r} needs a name in lower case, and a built-in topic")
            if code.name in KEYS_BESIDE_CODES or self._is_code(code.name):
                raise PluginError(f"the code {code.name!r} is taken")
        if InspectCheck.key not in self.sections:
            self.register(self._inspect)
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
    return list(made) if isinstance(made, Iterable) and not isinstance(made, str | Promised) else [made]


def discover() -> Registry:
    registry = Registry(resolve_name(_BUILT_IN)())
    for point in plugin_entry_points():
        try:
            checks = _checks_of(point.load())
            if not checks:
                raise PluginError("it offers no check")
            for check in checks:
                registry.register(check)
                registry.plugin_keys.add(InspectCheck.key if isinstance(check, Inspection) else check.key)
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            registry.problems.append(f"the plugin {point.name} ({point.value}) could not be loaded: {cause}")
    return registry


@cache
def default_registry() -> Registry:
    return discover()
