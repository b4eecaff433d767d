"""Loading a spec: YAML or a dict, validated and compiled."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import StrPath, read_bytes
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.spec.analysis import analyse, in_file_order
from tagcorpus.engine.spec.mapping_reader import read_mapping
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.reader import read_yaml

if TYPE_CHECKING:
    from tagcorpus.engine.evaluation.registry import Registry

SpecLike = StrPath | Mapping[str, Any] | Spec


def load_spec(spec: SpecLike, *, limits: Limits = DEFAULT_LIMITS, registry: "Registry | None" = None) -> Spec:
    """Raises `SpecError` with every error if the spec is invalid.

    A wrong value inside one assertion does not make it so: that assertion has `error` set, and fails.
    """
    if isinstance(spec, Spec):
        return spec
    if isinstance(spec, Mapping):
        return _compile(read_mapping(spec, "<spec>", limits), registry)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a spec is a path, a dict or a loaded spec, not {type(spec).__name__}")
    return load_spec_text(read_bytes(spec, limits.spec_bytes), str(spec), limits=limits, registry=registry)


def load_spec_text(
    text: str | bytes,
    file: str = "<spec>",
    *,
    limits: Limits = DEFAULT_LIMITS,
    registry: "Registry | None" = None,
) -> Spec:
    """As `load_spec`, for the content of a file."""
    with paused_collection():
        return _compile(read_yaml(text, file, limits), registry)


def _compile(source: SpecSource, registry: "Registry | None") -> Spec:
    from tagcorpus.engine.evaluation.registry import default_registry

    analysis = analyse(source, registry or default_registry())
    if analysis.fatal:
        raise SpecError(tuple(in_file_order(analysis.fatal + analysis.local)))
    return analysis.spec
