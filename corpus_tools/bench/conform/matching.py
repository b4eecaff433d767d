"""Holds a JSON value against the expected one, with tolerances for numbers."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tagcorpus.engine.text import shorten

_WILDCARDS = {"**.": r"(?:.*\.)?", "**": ".*", "[*]": r"\[\d+\]", "*": r"[^.\[]*"}
_ABSENT = object()


class Tolerance(NamedTuple):
    absolute: float = 0.0
    relative: float = 0.0


BOX_TOLERANCE = Tolerance(absolute=0.5)
SCORE_TOLERANCE = Tolerance(relative=0.001)


class Difference(NamedTuple):
    path: str
    message: str


class Tolerances:
    """A pattern covers the path that it names and all beneath it. The first that matches decides."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._rules = [
            (_compile(path), Tolerance(**rule) if isinstance(rule, dict) else Tolerance(absolute=rule))
            for path, rule in given.items()
        ]

    def allow(self, path: str, expected: float, found: float) -> bool:
        rule = next((rule for pattern, rule in self._rules if pattern.match(path)), None)
        if rule is None:
            whole = isinstance(expected, int) and isinstance(found, int)
            rule = BOX_TOLERANCE if "bbox" in path else Tolerance() if whole else SCORE_TOLERANCE
        return abs(expected - found) <= max(rule.absolute, rule.relative * abs(expected))


def _compile(pattern: str) -> re.Pattern[str]:
    parts = re.split(r"(\*\*\.|\*\*|\[\*\]|\*)", pattern)
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + r"(?:$|[.\[])")


def differences(
    expected: Any, found: Any, tolerances: Tolerances, *, exact: bool = False
) -> Iterator[Difference]:
    """Unless `exact`, an object may have more keys than expected: later versions add fields."""
    pending = [("", expected, found)]
    while pending:
        path, wanted, given = pending.pop()
        if isinstance(wanted, dict) and isinstance(given, dict):
            keys = {**wanted, **given} if exact or not wanted else wanted
            inner = [
                (f"{path}.{k}" if path else k, wanted.get(k, _ABSENT), given.get(k, _ABSENT)) for k in keys
            ]
            pending.extend(reversed(inner))
        elif isinstance(wanted, list) and isinstance(given, list | tuple):
            if len(wanted) != len(given):
                yield Difference(path or "$", f"expected a list of {len(wanted)}, found one of {len(given)}")
            inner = [(f"{path}[{i}]", *pair) for i, pair in enumerate(zip(wanted, given, strict=False))]
            pending.extend(reversed(inner))
        elif not _agree(path, wanted, given, tolerances):
            yield Difference(path or "$", f"expected {_shown(wanted)}, found {_shown(given)}")


def _agree(path: str, wanted: Any, given: Any, tolerances: Tolerances) -> bool:
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in (wanted, given)):
        return tolerances.allow(path, wanted, given)
    return (
        isinstance(given, type(wanted))
        and isinstance(given, bool) == isinstance(wanted, bool)
        and wanted == given
    )


def _shown(value: Any) -> str:
    return "nothing" if value is _ABSENT else shorten(json.dumps(value, ensure_ascii=False, default=str), 80)
