"""Scores and inspections in the terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault
from tagcorpus.corpus_tools.reports.scores import DocumentScore, Scores, code_counts, count_codes, tally
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.evaluation.report_text import report_parts, summary_of
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.text import counted
from tagcorpus.engine.toned import Part, one_line

_FAULTS_SHOWN = 5
"""Of one code in one document."""
_WIDTH = 110


def score_parts(scores: Scores, *, quiet: bool = False) -> Iterator[Part]:
    first, *others = scores.docs
    if scores.command == "score" and not (others or first.error or scores.baseline):
        yield from report_parts(first.report, first.path, scores.spec, quiet=quiet)
        return
    if scores.baseline:
        yield from _changes(scores, quiet)
    elif others or first.error:
        yield from _documents(scores, quiet)
    else:
        yield from _faults([each for each in first.faults if each.required or not quiet], explained=True)
    yield ("PASS", "passed") if scores.passed else ("FAIL", "error")
    yield one_line(f" {scores.title}: {scores.summary}") + "\n", ""


def _faults(faults: Sequence[AssertionFault], *, explained: bool) -> Iterator[Part]:
    for code, required, impact, counts in count_codes(("", each) for each in faults):
        yield (f"✗ {one_line(code)}", "error") if required else (f"! {one_line(code)}", "excused")
        yield (
            f" ({'advisory, ' * (not required)}{impact}{f', {counts.total()} faults' * (counts.total() > 1)})\n",
            "",
        )
        own = [each.fault for each in faults if (each.fault.code, each.required) == (code, required)]
        for fault in own[:_FAULTS_SHOWN]:
            yield f"    {one_line(fault.message)}", ""
            yield f"{one_line(_place(fault))}\n", "faint"
        if own[_FAULTS_SHOWN:]:
            yield f"    and {len(own) - _FAULTS_SHOWN} more{_pages(own[_FAULTS_SHOWN:])}\n", ""
        entry = default_registry().codes.get(code) if explained else None
        advice = (
            {"Why": entry.effect, "Mend": entry.remedy, "See": "; ".join(entry.references)} if entry else {}
        )
        for label, text in advice.items():
            if text:
                lines = textwrap.wrap(one_line(f"{label}: {text}"), _WIDTH, break_on_hyphens=False)
                yield "    " + "\n      ".join(lines) + "\n", "faint"


def _place(fault: Fault) -> str:
    place = " ".join(filter(None, (f"p{fault.page}" if fault.page else None, fault.path)))
    return place and f"  [{place}]"


def _pages(faults: Iterable[Fault]) -> str:
    pages = sorted({fault.page for fault in faults if fault.page})
    return f", on {', '.join(f'p{page}' for page in pages[:8])}{', …' * (len(pages) > 8)}" if pages else ""


def _changes(scores: Scores, quiet: bool) -> Iterator[Part]:
    for doc in scores.docs:
        new = [each for each in doc.changes.regressions if each.required or not quiet] if doc.changes else []
        fixed = doc.changes.fixed if doc.changes and not quiet else []
        if not doc.checked:
            yield from _line(doc, scores)
        elif new or fixed:
            yield one_line(doc.path), "strong"
            yield f": {counted(len(new), 'new fault')}, {len(fixed)} fixed\n", ""
            yield from _faults(new, explained=len(scores.docs) == 1)
            if fixed:
                yield "✓ fixed", "good"
                yield f" {code_counts(fixed)}\n", ""


def _documents(scores: Scores, quiet: bool) -> Iterator[Part]:
    """A line for each document, and then the table of codes by documents."""
    from tagcorpus.cli.formats.code_table import code_table

    table = code_table(
        ((doc.path, each) for doc in scores.docs for each in doc.faults if each.required or not quiet),
        len(scores.docs),
    )
    numbers = {path: number for number, path in enumerate(table.documents, 1)}
    for doc in scores.docs:
        if doc.gates or not quiet:
            yield from _line(doc, scores, f"[{numbers[doc.path]}] " if doc.path in numbers else "")
    if table.rows:
        head = [*table.head, *(f"[{number}]" for number in numbers.values())]
        rows = [head, *([one_line(cell) for cell in row] for row in table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield "\n", ""
        for row in rows:
            cells = (
                cell.ljust(width) if at < table.TEXT_COLUMNS else cell.rjust(width)
                for at, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            yield "  ".join(cells).rstrip() + "\n", "strong" if row is head else ""
        yield "\n", ""


def _line(doc: DocumentScore, scores: Scores, number: str = "") -> Iterator[Part]:
    yield ("✗ ", "error") if doc.gates else ("✓ ", "good")
    if doc.error:
        yield f"{one_line(doc.error)}\n", ""
        return
    summary = tally(doc.faults) if scores.command == "inspect" else summary_of(doc.report)
    failing = [each for each in doc.faults if each.required]
    yield one_line(f"{number}{doc.path}: {summary}"), ""
    yield f" ({code_counts(failing)})\n" if failing else "\n", "faint"
