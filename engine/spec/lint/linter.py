"""Every problem of a spec in one pass: its errors, and what its schema cannot see."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Check, Context, Finding
from tagcorpus.engine.evaluation.registry import Registry, default_registry
from tagcorpus.engine.ir import Diagnostic, KeyPath, Place, SpecError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.analysis import Analysis, analyse, in_file_order
from tagcorpus.engine.spec.compiler import crash_message
from tagcorpus.engine.spec.lint.values import use_findings
from tagcorpus.engine.spec.lint.whole_spec import spec_findings
from tagcorpus.engine.spec.source import SpecSource, value_at
from tagcorpus.engine.spec.yaml.hints import in_quotes
from tagcorpus.engine.spec.yaml.reader import read_yaml

MAX_FINDINGS = 100
"""Of one assertion."""


def lint_text(
    text: str | bytes,
    file: str = "<spec>",
    *,
    against: Document | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> list[Diagnostic]:
    """In the order of the file. `against` is the source document, which the spec must pass on.

    Raises only `LimitError`.
    """
    registry = registry or default_registry()
    found = [Diagnostic(file, Place(1, 1), "error", "plugin-error", problem) for problem in registry.problems]
    try:
        with paused_collection():
            analysis = analyse(read_yaml(text, file, limits), registry)
    except SpecError as error:
        return [*found, *error.diagnostics]
    found += [*analysis.fatal, *analysis.local, *_value_diagnostics(analysis)]
    found += [_placed(finding, (), analysis) for finding in spec_findings(analysis)]
    data = analysis.spec.data
    found += _ask_checks(analysis, registry, lambda check, params: check.lint(params, data))
    if against is not None and not analysis.fatal:
        found += _against(
            analysis,
            against,
            limits,
            registry,
            {each.place.line for each in found if each.severity == "error"},
        )
    return in_file_order(found)


def _value_diagnostics(analysis: Analysis) -> Iterator[Diagnostic]:
    for use in analysis.uses:
        for finding in use_findings(use, analysis.spec.data):
            yield _placed(finding, use.path, analysis, on_key=use.is_key)


def _ask_checks(
    analysis: Analysis, registry: Registry, lint: Callable[[Check[Any], Any], Iterable[Finding]]
) -> Iterator[Diagnostic]:
    for assertion in analysis.spec.assertions:
        if assertion.error is not None:
            continue
        check, place = (
            registry.checks[assertion.kind],
            partial(_placed, base=assertion.path, analysis=analysis),
        )
        try:
            yield from [
                place(finding) for finding in islice(lint(check, assertion.params) or (), MAX_FINDINGS)
            ]
        except (Exception, SystemExit) as error:
            code = "cannot-evaluate" if isinstance(error, CannotEvaluate) else "plugin-error"
            yield place(Finding(code, crash_message(check, error)))


def _against(
    analysis: Analysis, document: Document, limits: Limits, registry: Registry, faulty_lines: set[int]
) -> Iterator[Diagnostic]:
    from tagcorpus.engine.evaluation.evaluator import evaluate

    spec, source = analysis.spec, analysis.source
    assertions = {assertion.id: assertion for assertion in spec.assertions}
    for result in evaluate(document, spec, limits=limits, registry=registry).results:
        assertion = assertions.get(result.id)
        reported = not result.evaluated and (
            result.spec_line in faulty_lines or (assertion is not None and assertion.error is not None)
        )
        if result.passed or result.kind == "spec" or reported:
            continue
        place = assertion.place if assertion else None
        if result.spec_line and (place is None or place.line != result.spec_line):
            place = source.whole_line(result.spec_line)
        message = f"{result.id} fails on {document.name}: {result.reason}"
        yield source.diagnostic(
            place, "fails-on-source", message, None, "warning" if result.advisory else "error"
        )
    context = Context(document.view(spec.wrappers), spec.assertions, limits)
    found = _ask_checks(analysis, registry, lambda check, params: check.lint_against(params, context))
    yield from (each for each in found if each.code != "cannot-evaluate")


def _placed(finding: Finding, base: KeyPath, analysis: Analysis, *, on_key: bool = False) -> Diagnostic:
    source, path = analysis.source, (*base, *finding.path)
    value = value_at(analysis.spec.data, path)
    if finding.span is not None and isinstance(value, str):
        place = source.place_inside(path, value, finding.span)
        finding = _with_cut_explained(finding, source, path)
    else:
        place = source.place(path, on_key=on_key) if path else None
    if finding.severity not in ("error", "warning"):
        raise TypeError(f"a finding's severity is error or warning, not {finding.severity!r}")
    hint = finding.hint and str(finding.hint)
    return source.diagnostic(place, str(finding.code), str(finding.message), hint, finding.severity)


def _with_cut_explained(finding: Finding, source: SpecSource, path: KeyPath) -> Finding:
    """An error at the very end of a text that a comment follows is most likely from the comment's #."""
    spot = source.spot(path)
    if spot is None or not spot.spelling or finding.span is None or finding.span[1] < len(spot.spelling):
        return finding
    rest = source.text[spot.end : source.line_span(spot.end)[1]].rstrip()
    if finding.code != "syntax" or not rest.lstrip().startswith("#") or "never closed" not in finding.message:
        return finding
    return replace(
        finding, hint=f"YAML cuts the line at the #; put it in quotes: {in_quotes(spot.spelling + rest)}"
    )
