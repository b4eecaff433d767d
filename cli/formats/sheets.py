"""A benchmark's report as titled tables and a verdict, for the terminal, Markdown or CSV."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagcorpus.cli.formats.markdown_syntax import escaped, table
from tagcorpus.cli.output import console_for, emit, emit_json, one_line, warn
from tagcorpus.cli.tabular import csv_text

Cell = str | int | float | None


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Summary(NamedTuple):
    sheets: Sequence[Sheet]
    main: Sheet
    """The one that CSV holds."""
    passed: bool
    verdict: str
    warnings: Sequence[str] = ()
    errors: Sequence[str] = ()


def emit_report(report: dict[str, Any], summary: Summary, output_format: str, output: Path | None) -> int:
    """Returns the exit code. What went wrong also goes to standard error, unless it is on show already."""
    if output_format == "json":
        emit_json(report, output)
    elif output_format == "csv":
        emit(csv_text([summary.main.columns, *summary.main.rows]), output)
    elif output_format == "markdown":
        emit(_as_markdown(summary), output)
    else:
        _print(summary, output)
    if output is not None or output_format in ("json", "csv"):
        for level, messages in (("warning", summary.warnings), ("error", summary.errors)):
            for message in messages:
                warn(f"{level}: {one_line(message)}")
    return 0 if summary.passed else 1


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "–" if cell is None else one_line(str(cell)).replace("\t", " ")


def _numeric_columns(sheet: Sheet) -> list[bool]:
    return [not any(isinstance(cell, str) for cell in column) for column in zip(*sheet.rows, strict=True)]


def _print(summary: Summary, output: Path | None) -> None:
    from rich.text import Text

    with console_for(output) as console:
        for sheet in (sheet for sheet in summary.sheets if sheet.rows):
            header, *lines = _aligned(sheet)
            console.print(Text(one_line(sheet.title), "bold"))
            console.print(Text(header, "dim"))
            console.print("\n".join(lines) + "\n")
        for warning in summary.warnings:
            console.print(Text(f"! {one_line(warning)}", "yellow"))
        word = ("PASS", "bold green") if summary.passed else ("FAIL", "bold red")
        console.print(Text.assemble(word, f" {one_line(summary.verdict)}"))


def _aligned(sheet: Sheet) -> list[str]:
    from rich.cells import cell_len

    rows = [[_shown(cell) for cell in row] for row in (sheet.columns, *sheet.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    layout = list(zip(widths, _numeric_columns(sheet), strict=True))

    def pad(text: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(text))
        return gap + text if right else text + gap

    return [
        "".join(f"  {pad(text, *how)}" for text, how in zip(row, layout, strict=True)).rstrip()
        for row in rows
    ]


def _as_markdown(summary: Summary) -> str:
    blocks = [f"**{'PASS' if summary.passed else 'FAIL'}** {escaped(summary.verdict)}"]
    blocks += [f"**Warning:** {escaped(warning)}" for warning in summary.warnings]
    for sheet in (sheet for sheet in summary.sheets if sheet.rows):
        header, *rows = ([escaped(_shown(cell)) for cell in row] for row in (sheet.columns, *sheet.rows))
        blocks += [f"## {escaped(sheet.title)}", table(header, rows, _numeric_columns(sheet))]
    return "\n\n".join(blocks) + "\n"
