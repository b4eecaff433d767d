"""A score in the terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from tagcorpus.cli.output import one_line
from tagcorpus.engine.evaluation.results import Report, Result
from tagcorpus.engine.text import counted

FURTHER_FAULTS_SHOWN = 4

_PASS, _FAIL, _EXCUSED = Style(color="green"), Style(color="red", bold=True), Style(color="yellow")
_DIM = Style(dim=True)


def print_report(
    console: Console, report: Report, document_name: str, spec_name: str, *, quiet: bool = False
) -> None:
    if report.diagnostics:
        from tagcorpus.cli.render.diagnostics import print_diagnostics

        print_diagnostics(console, report.diagnostics)
        summary = f"spec.schema: {spec_name} has {counted(len(report.diagnostics), 'error')}"
        console.print(Segments(_verdict(False, document_name, summary)), end="")
        return
    # With no tree everything else fails too, and would bury the one cause.
    untagged = [result for result in report.results if result.id == "document.tagged"]
    shown = [result for result in untagged or report.results if not (quiet and result.passed)]
    lines = [segment for result in shown for segment in _result(result, spec_name)]
    summary = "nothing could be checked" if untagged else _summary(report)
    console.print(Segments([*lines, *_verdict(report.passed, document_name, summary)]), end="")


def _result(result: Result, spec_name: str) -> Iterator[Segment]:
    name = one_line(result.id)
    if result.passed and result.expected_failure is None:
        yield Segment("✓ ", _PASS)
        yield Segment(f"{name}\n")
        return
    note = " (advisory)" if result.advisory else ""
    if result.passed:
        note = f" (known: {one_line(result.expected_failure or '')})"
    yield Segment(f"✗ {name}{note}", _FAIL if result.fails_document else _EXCUSED)
    yield Segment(f": {one_line(result.reason)}\n")
    for reason in result.more[:FURTHER_FAULTS_SHOWN]:
        yield Segment(f"    also: {one_line(reason)}\n")
    if len(result.more) > FURTHER_FAULTS_SHOWN:
        yield Segment("    and more\n")
    where = [f"{spec_name}:{result.spec_line}" if result.spec_line else None, result.element]
    if any(where):
        yield Segment(f"    {one_line('  '.join(filter(None, where)))}\n", _DIM)


def _summary(report: Report) -> str:
    known = sum(result.passed and result.expected_failure is not None for result in report.results)
    passed = sum(result.passed for result in report.results) - known
    advisory = sum(result.advisory and not result.passed for result in report.results)
    parts = [f"{passed} of {counted(len(report.results), 'assertion')} passed"]
    parts += [
        counted(n, name) for n, name in ((advisory, "advisory failure"), (known, "expected failure")) if n
    ]
    return ", ".join(parts)


def _verdict(passed: bool, document_name: str, summary: str) -> list[Segment]:
    word = Segment("PASS", _PASS + Style(bold=True)) if passed else Segment("FAIL", _FAIL)
    return [word, Segment(one_line(f" {document_name}: {summary}") + "\n")]
