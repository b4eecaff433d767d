"""Scoring a spec again and again as it is typed, without repeating the checks whose entries did not change."""

import copy
import json
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from tagcorpus.engine.evaluation.check import Check, Context, Violation
from tagcorpus.engine.evaluation.registry import Registry
from tagcorpus.engine.spec.analysis import Analysis
from tagcorpus.engine.spec.source import value_at

_Faults = dict[int, list[Violation] | None]
"""By the assertion's place among those of its check."""


class Remembering:
    """For one document. A check's entries compete for elements, so they are remembered all or none."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._known: dict[str, tuple[object, _Faults]] = {}

    def registry_for(self, analysis: Analysis) -> Registry:
        """Checks that answer from memory, good for this spec only."""
        values = defaultdict(list)
        for section in analysis.sections:
            values[section.check.key].append(value_at(analysis.spec.data, section.path))
        # A check may ask whether another is in use, as `flow` does.
        sound = frozenset(each.kind for each in analysis.spec.assertions if each.error is None)
        registry = copy.copy(self._registry)
        registry.checks = dict(registry.checks)
        for kind, own in values.items():
            consulted = [values.get(other) for other in registry.checks[kind].consults]
            inputs = json.dumps([own, consulted]), analysis.spec.wrappers, sound
            if kind not in self._known or self._known[kind][0] != inputs:
                self._known[kind] = inputs, {}
            twin: Any = copy.copy(registry.checks[kind])
            vars(twin)["evaluate"] = partial(_evaluate, registry.checks[kind], self._known[kind][1])
            registry.checks[kind] = twin
        return registry


def _evaluate(
    check: Check[Any], faults: _Faults, params: Any, context: Context
) -> Iterable[Violation] | None:
    place = context.shared(_places)[check.key, id(params)]
    if place not in faults:
        found: Any = check.evaluate(params, context)
        if found is None or isinstance(found, str):
            return None  # A plugin's mistake, which the evaluator reports.
        faults[place] = list(found)
    return faults[place]


def _places(context: Context) -> dict[tuple[str, int], int]:
    counts: dict[str, int] = defaultdict(int)
    places = {}
    for each in context.assertions:
        places[each.kind, id(each.params)] = counts[each.kind]
        counts[each.kind] += 1
    return places
