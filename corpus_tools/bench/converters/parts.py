"""The parts of the composite: which are chosen, their weights, and those of other packages."""

import difflib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.model import Document

PLUGIN_GROUP = "tagcorpus.metrics"
DEFAULT_WEIGHTS = {"table": 0.4, "style": 0.4, "robustness": 0.1, "performance": 0.1}
OPTIONAL_PARTS = (
    *("table_adjacency", "teds", "teds_structure", "reading_order", "heading_f1", "block_f1", "list_f1"),
    *("figure_f1", "artifact_f1", "fragment_recall"),
)
"""The metrics of `diff`, which count only when they are given a weight or picked."""
OPTIONAL_WEIGHT = 0.1

Measure = Callable[[Document, Document], object]


@dataclass(frozen=True, slots=True)
class Parts:
    weights: dict[str, float]
    plugins: dict[str, EntryPoint]
    """Not yet loaded, so that they can be sent to a worker."""
    chosen: bool = False
    """Whether an option, the config or a plugin has had a say in them."""

    def measures(self) -> dict[str, Measure]:
        return {name: _load(entry)[0] for name, entry in self.plugins.items()}


def choose_parts(picked: str | None, settings: Mapping[str, Any]) -> Parts:
    """`picked` is the value of `--metrics`, and `settings` the `[metrics]` table of the config."""
    plugins = _installed_plugins()
    configured: Mapping[str, float] = settings.get("weights", {})
    if picked is None:
        names = [*DEFAULT_WEIGHTS, *plugins, *configured]
    else:
        names = [name.strip() for name in picked.split(",") if name.strip()]
    known = [*DEFAULT_WEIGHTS, *OPTIONAL_PARTS, *plugins]
    for name in (name for name in [*names, *configured] if name not in known):
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"there are {', '.join(known)}"
        raise UsageError(
            f"unknown metric `{name}` in {'[metrics]' if name in configured else '--metrics'}; {hint}"
        )
    weights = {}
    for name in (name for name in names if configured.get(name) != 0):
        default = _load(plugins[name])[1] if name in plugins else DEFAULT_WEIGHTS.get(name, OPTIONAL_WEIGHT)
        weights[name] = float(configured.get(name, default))
    if not any(weights.values()):
        raise UsageError("no metric with a weight above 0 is chosen")
    chosen = picked is not None or bool(configured or plugins)
    return Parts(weights, {name: entry for name, entry in plugins.items() if name in weights}, chosen)


def measure_with(measure: Measure, expected: Document, actual: Document) -> float | None:
    """A plugin's value. Raises `ValueError` for one that is no ratio."""
    value = measure(expected, actual)
    if value is None:
        return None
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"it returned {value!r}, not a number from 0 to 1 or None")
    return float(value)


def _installed_plugins() -> dict[str, EntryPoint]:
    found: dict[str, EntryPoint] = {}
    for entry in sorted(entry_points(group=PLUGIN_GROUP), key=lambda entry: entry.name):
        if entry.name in (*DEFAULT_WEIGHTS, *OPTIONAL_PARTS, *found):
            raise UsageError(
                f"the metric plugin {entry.value} takes the name `{entry.name}`, which is in use"
            )
        found[entry.name] = EntryPoint(entry.name, entry.value, entry.group)
    return found


def _load(entry: EntryPoint) -> tuple[Measure, float]:
    """A plugin is a function, or an object or class with a `measure` method. Either may have a `weight`."""
    called = f"the metric plugin `{entry.name}` ({entry.value})"
    try:
        plugin = entry.load()
        plugin = plugin() if isinstance(plugin, type) else plugin
    except (Exception, SystemExit) as error:
        raise UsageError(f"{called} cannot be loaded: {type(error).__name__}: {error}") from error
    measure, weight = getattr(plugin, "measure", plugin), getattr(plugin, "weight", OPTIONAL_WEIGHT)
    if not callable(measure):
        raise UsageError(f"{called} is neither a function nor has a `measure` method")
    if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
        raise UsageError(f"{called} has the weight {weight!r}, not a number from 0 up")
    return measure, float(weight)
