"""A score laid out as text, for the terminal and for a failed test alike."""

from collections.abc import Iterator

from tagcorpus.engine.evaluation.excerpts import diagnostic_parts
from tagcorpus.engine.evaluation.results import Report, Result, is_untagged, telling
from tagcorpus.engine.text import counted
from tagcorpus.engine.toned import Part, one_line

FURTHER_FAULTS_SHOWN = 4


def report_parts(
    report: Report, document_name: str, spec_name: str, *, quiet: bool = False
) -> Iterator[Part]:
    """Every result, or with `quiet` those that failed; then the verdict, on one line."""
    if report.diagnostics:
        for diagnostic in report.diagnostics:
            yield from diagnostic_parts(diagnostic)
        summary = f"spec.schema: {spec_name} has {counted(len(report.diagnostics), 'error')}"
    else:
        for result in telling(report.results):
            if not (quiet and result.passed):
                yield from _result(result, spec_name)
        summary = summary_of(report)
    yield ("PASS", "passed") if report.passed else ("FAIL", "error")
    yield one_line(f" {document_name}: {summary}") + "\n", ""


def _result(result: Result, spec_name: str) -> Iterator[Part]:
    name = one_line(result.id)
    if result.passed and result.expected_failure is None:
        yield "✓ ", "good"
        yield f"{name}\n", ""
        return
    note = " (advisory)" if result.advisory else ""
    if result.passed:
        note = f" (known: {one_line(result.expected_failure or '')})"
    yield f"✗ {name}{note}", "error" if result.fails_document else "excused"
    yield f": {one_line(result.reason)}\n", ""
    for reason in result.more[:FURTHER_FAULTS_SHOWN]:
        yield f"    also: {one_line(reason.removeprefix('also '))}\n", ""
    if len(result.more) > FURTHER_FAULTS_SHOWN:
        yield f"    and {len(result.more) - FURTHER_FAULTS_SHOWN} more\n", ""
    where = [
        f"{result.spec_file or spec_name}:{result.spec_line}" if result.spec_line else None,
        result.element,
    ]
    if any(where):
        yield f"    {one_line('  '.join(filter(None, where)))}\n", "faint"


def summary_of(report: Report) -> str:
    if is_untagged(report.results):
        return "nothing could be checked"
    known = sum(result.passed and result.expected_failure is not None for result in report.results)
    passed = sum(result.passed for result in report.results) - known
    advisory = sum(result.advisory and not result.passed for result in report.results)
    parts = [f"{passed} of {counted(len(report.results), 'assertion')} passed"]
    parts += [
        counted(n, name) for n, name in ((advisory, "advisory failure"), (known, "expected failure")) if n
    ]
    return ", ".join(parts)
