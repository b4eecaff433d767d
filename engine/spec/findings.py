"""From what a check finds wrong with a spec to diagnostics that point into its file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate, TagcorpusError
from tagcorpus.engine.evaluation.check import Check, Finding
from tagcorpus.engine.ir import Diagnostic, KeyPath, value_at
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.hints import in_quotes

MAX_FINDINGS = 100
"""The most that are kept of one assertion."""

_DEPEND_ON_NUMBERS = ("cannot-fail", "cannot-pass", "never-matches", "unknown-value", "page-out-of-range")


def crash_message(check: Check[Any], error: BaseException) -> str:
    if isinstance(error, TagcorpusError):
        return str(error)
    return f"the check `{check.key}` raised {type(error).__name__}: {error}"


def diagnose(
    check: Check[Any],
    ask: Callable[[], Iterable[Finding]],
    base: KeyPath,
    data: Mapping[str, Any],
    source: SpecSource,
) -> list[Diagnostic]:
    """What a check's hook finds in the assertion at `base`. A crash is one more diagnostic."""
    try:
        findings = islice(ask() or (), MAX_FINDINGS)
        return [placed(each, base, data, source) for each in findings if not is_guesswork(each, base, source)]
    except (Exception, SystemExit) as error:
        code = "cannot-evaluate" if isinstance(error, CannotEvaluate) else "plugin-error"
        return [placed(Finding(code, crash_message(check, error)), base, data, source)]


def is_guesswork(finding: Finding, base: KeyPath, source: SpecSource) -> bool:
    """Whether a finding in a template may be due only to the data that was made up for it."""
    if finding.code in ("contradiction", "duplicate-id"):
        return bool(source.guessed_sizes or source.guessed_values)
    return finding.code in _DEPEND_ON_NUMBERS and any(
        path[: len(base)] == base for path in source.guessed_sizes
    )


def placed(
    finding: Finding, base: KeyPath, data: Mapping[str, Any], source: SpecSource, *, on_key: bool = False
) -> Diagnostic:
    path = (*base, *finding.path)
    value = value_at(data, path)
    if finding.span is not None and isinstance(value, str):
        span = source.span_inside(path, value, finding.span)
        finding = _with_cut_explained(finding, source, path)
    else:
        span = source.span(path, on_key=on_key) if path else None
    if finding.severity not in ("error", "warning"):
        raise TypeError(f"a finding's severity is error or warning, not {finding.severity!r}")
    code, hint = str(finding.code), finding.hint and str(finding.hint)
    return source.diagnostic(span, code, str(finding.message), hint, finding.severity, finding.fix)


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
