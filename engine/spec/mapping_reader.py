"""From a spec that a program built to plain JSON values, within the same limits as a file."""

import datetime
import math
import os
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.reader import too_deep

_LARGEST_INTEGER = 10**18


def read_mapping(data: Mapping[Any, Any], file: str, limits: Limits) -> SpecSource:
    source = SpecSource(file)
    try:
        source.value = _Copier(source, limits).copy(data, 0)[0]
    except RecursionError:
        raise too_deep(file, limits) from None
    return source


class _Copier:
    def __init__(self, source: SpecSource, limits: Limits) -> None:
        self.source = source
        self.limits = limits
        self.done: dict[tuple[int, int], tuple[Any, int, Any]] = {}
        """By identity and depth, so that a shared value costs no more than an alias does in a file."""

    def copy(self, value: Any, depth: int) -> tuple[Any, int]:
        """The plain value, and about how long it would be as YAML."""
        if not isinstance(value, Mapping | list | tuple):
            plain = _scalar(value)
            return plain, 2 + (len(plain) if isinstance(plain, str) else 1)
        if depth >= self.limits.spec_depth:
            raise too_deep(self.source.file, self.limits)
        if (id(value), depth) not in self.done:
            plain, size = self._container(value, depth + 1)
            if size > self.limits.spec_bytes:
                limit = f"{self.limits.spec_bytes:,} bytes (spec_bytes)"
                raise LimitError(f"{self.source.file}: is larger than the limit of {limit}")
            self.done[id(value), depth] = plain, size, value
        return self.done[id(value), depth][:2]

    def _container(self, value: Any, depth: int) -> tuple[Any, int]:
        if not isinstance(value, Mapping):
            items = [self.copy(item, depth) for item in value]
            return [plain for plain, _ in items], 2 + sum(size for _, size in items)
        mapping: dict[str, Any] = {}
        total = 2
        for key, item in value.items():
            name = str(_scalar(key))
            if name in mapping:
                repeated = self.source.diagnostic(None, "duplicate-key", f"the key `{name}` is repeated")
                self.source.repeated_keys.append(repeated)
            mapping[name], size = self.copy(item, depth)
            total += len(name) + size
        return mapping, total


def _scalar(value: Any) -> Any:
    """What JSON cannot hold is left as it is, for validation to refuse."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < _LARGEST_INTEGER else math.inf
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
