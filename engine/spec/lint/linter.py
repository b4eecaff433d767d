"""Every problem of a spec in one pass: its errors, and what its schema cannot see."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from tagcorpus.engine.evaluation.check import Check, Context, Finding
from tagcorpus.engine.evaluation.registry import Registry, default_registry
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.ir import Assertion, Diagnostic, Span, SpecError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.analysis import Analysis, analyse, in_file_order
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.extending import ReadBase
from tagcorpus.engine.spec.findings import diagnose, is_guesswork, placed
from tagcorpus.engine.spec.lint.counts import contradictions
from tagcorpus.engine.spec.lint.values import use_findings
from tagcorpus.engine.spec.lint.whole_spec import emptiness, file_findings
from tagcorpus.engine.spec.yaml.reader import read_yaml


def lint_text(
    text: str | bytes,
    file: str = "<spec>",
    *,
    against: Document | None = None,
    data: Data | None = None,
    read: ReadBase | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> list[Diagnostic]:
    """The problems in the order of the file, then those of what it extends. Raises only `LimitError`.

    `against` is the source document, which the spec must pass on. Without it, a template needs no `data`.
    """
    registry = registry or default_registry()
    guessing = data is None and against is None
    try:
        with paused_collection():
            source = read_yaml(text, file, limits)
            analysis = analyse(source, registry, data=data, guessing=guessing, read=read, limits=limits)
    except SpecError as error:
        return [*_plugin_errors(registry, file), *error.diagnostics]
    found: list[Diagnostic] = []
    if against is not None and not analysis.fatal:
        from tagcorpus.engine.edit.corrections import answer_key

        try:
            against = answer_key(against, analysis.spec)
        except SpecError as error:
            found, against = list(error.diagnostics), None
    return in_file_order(found + lint_analysis(analysis, key=against, limits=limits, registry=registry), file)


def lint_analysis(
    analysis: Analysis,
    *,
    key: Document | None = None,
    report: Report | None = None,
    limits: Limits = DEFAULT_LIMITS,
    registry: Registry | None = None,
) -> list[Diagnostic]:
    """As `lint_text`, for a caller that has the analysis, the answer key and perhaps the spec's `report` on it."""
    registry, file = registry or default_registry(), analysis.spec.file
    found = [*_plugin_errors(registry, file), *analysis.fatal, *analysis.local]
    found += [placed(each, (), analysis.spec.data, analysis.source) for each in emptiness(analysis)]
    for part in (*analysis.bases, analysis):
        found += _file_diagnostics(part, key if part is analysis else None)
    found += _ask_checks(analysis, registry, lambda check, each, spec: check.lint(each.params, spec))
    found += contradictions(analysis, registry)
    if key is not None and not analysis.fatal:
        from tagcorpus.engine.evaluation.evaluator import evaluate

        if report is None:
            report = evaluate(key, analysis.spec, limits=limits, registry=registry)
        faulty = {each.span[:2] for each in found if each.severity == "error"}
        found += _against(analysis, key, report, limits, registry, faulty)
    return in_file_order(found, file)


def _plugin_errors(registry: Registry, file: str) -> list[Diagnostic]:
    return [Diagnostic(Span(file), "error", "plugin-error", problem) for problem in registry.problems]


def _file_diagnostics(part: Analysis, against: Document | None) -> Iterator[Diagnostic]:
    data, source = part.spec.data, part.source
    for use in part.uses:
        for finding in use_findings(use, data, against):
            yield placed(finding, use.path, data, source, on_key=use.is_key)
    for finding in file_findings(part):
        if not is_guesswork(finding, (), source):
            yield placed(finding, (), data, source)


def _ask_checks(
    analysis: Analysis,
    registry: Registry,
    ask: Callable[[Check[Any], Assertion[Any], Any], Iterable[Finding]],
) -> Iterator[Diagnostic]:
    for assertion in analysis.spec.assertions:
        if assertion.error is None:
            check, part = registry.checks[assertion.kind], analysis.part_with(assertion)
            data = part.spec.data
            yield from diagnose(
                check, partial(ask, check, assertion, data), assertion.path, data, part.source
            )


def _against(
    analysis: Analysis,
    document: Document,
    report: Report,
    limits: Limits,
    registry: Registry,
    faulty: set[tuple[str, int]],
) -> Iterator[Diagnostic]:
    spec = analysis.spec
    context = Context(document.view(spec.wrappers), spec.assertions, limits)
    # A shared spec speaks of many documents, so what this one lacks is no sign of a mistake in it.
    asked = _ask_checks(
        analysis,
        registry,
        lambda check, each, _: () if each.base else check.lint_against(each.params, context),
    )
    found = [each for each in asked if each.code != "cannot-evaluate"]
    yield from found
    faulty |= {each.span[:2] for each in found if each.severity == "error"}
    assertions = {assertion.id: assertion for assertion in spec.assertions}
    for result in report.results:
        assertion = assertions.get(result.id)
        source = (analysis.part_with(assertion) if assertion else analysis).source
        reported = not result.evaluated and (
            (source.file, result.spec_line) in faulty
            or (assertion is not None and assertion.error is not None)
        )
        if result.passed or result.kind == "spec" or reported:
            continue
        span = assertion.span if assertion else None
        if result.spec_line and (span is None or span.line != result.spec_line):
            span = source.whole_line(result.spec_line)
        message = f"{result.id} fails on {document.name}: {result.reason}"
        yield source.diagnostic(
            span, "fails-on-source", message, None, "warning" if result.advisory else "error"
        )
