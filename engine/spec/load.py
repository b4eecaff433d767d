"""Loading a spec: YAML or a dict, validated and compiled; and scoring against one that may not load."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.evaluation.evaluator import evaluate, invalid_spec_report
from tagcorpus.engine.evaluation.registry import Registry, default_registry
from tagcorpus.engine.evaluation.results import Report, Result, has_empty_spec
from tagcorpus.engine.files import StrPath
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.analysis import analyse, in_file_order
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.extending import ReadBase
from tagcorpus.engine.spec.files import read_spec
from tagcorpus.engine.spec.mapping_reader import read_mapping
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.reader import read_yaml

SpecLike = StrPath | Mapping[str, Any] | Spec


def load_spec(
    spec: SpecLike,
    *,
    data: Data | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> Spec:
    """Load a path, a dict or `tagcorpus:NAME`. Raises `SpecError` with every error if the spec is invalid.

    A wrong value inside one assertion does not make it so: that assertion has `error` set, and fails.
    """
    if isinstance(spec, Spec):
        if data is not None and any(each.is_template for each in (spec, *spec.bases)):
            raise UsageError(
                f"{spec.file}: is loaded, so it has its data already; give its path with other data"
            )
        return spec
    if isinstance(spec, Mapping):
        return _compile(read_mapping(spec, "<spec>", limits), data, None, limits, registry)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a spec is a path, a dict or a loaded spec, not {type(spec).__name__}")
    return load_spec_text(read_spec(spec, limits), str(spec), data=data, limits=limits, registry=registry)


def score_document(
    document: Document,
    spec: SpecLike,
    *,
    data: Data | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> Report:
    """Load a spec and evaluate it. An invalid spec is a failed report, not an error."""
    try:
        loaded = load_spec(spec, data=data, limits=limits, registry=registry)
    except SpecError as error:
        return invalid_spec_report(error.diagnostics, "<spec>" if isinstance(spec, Mapping) else str(spec))
    return evaluate(document, loaded, limits=limits, registry=registry)


def score_with_all(
    document: Document,
    specs: Sequence[SpecLike],
    *,
    data: Data | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Report:
    """One report for several specs. Each result names its file, and an id that is taken gets a number."""
    reports = [score_document(document, each, data=data, limits=limits) for each in specs]
    if len(reports) == 1:
        return reports[0]
    results: dict[str, Result] = {}
    for number, (spec, report) in enumerate(zip(specs, reports, strict=True), 1):
        file = None if isinstance(spec, Mapping) else spec.file if isinstance(spec, Spec) else str(spec)
        for result in report.results:
            if results.get(result.id) != result:  # What is wrong with the document itself is said once.
                name = f"{number}:{result.id}" if result.id in results else result.id
                results[name] = replace(
                    result, id=name, spec_file=result.spec_file or (file if result.spec_line else None)
                )
    if not all(has_empty_spec(report.results) for report in reports):
        results.pop("spec.empty", None)
    return Report(tuple(results.values()), tuple(each for report in reports for each in report.diagnostics))


def load_spec_text(
    text: str | bytes,
    file: str = "<spec>",
    *,
    data: Data | None = None,
    read: ReadBase | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> Spec:
    """As `load_spec`, for the content of a file. What it extends comes from `read`, or from beside `file`."""
    with paused_collection():
        return _compile(read_yaml(text, file, limits), data, read, limits, registry)


def _compile(
    source: SpecSource,
    data: Data | None,
    read: ReadBase | None,
    limits: Limits,
    registry: Registry | None,
) -> Spec:
    analysis = analyse(source, registry or default_registry(), data=data, read=read, limits=limits)
    if analysis.fatal:
        errors = [each for each in analysis.fatal + analysis.local if each.severity == "error"]
        raise SpecError(tuple(in_file_order(errors, source.file)))
    return analysis.spec
