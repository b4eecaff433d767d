"""A benchmark's report as titled tables and a verdict, for the terminal, Markdown or CSV."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tagcorpus.cli.formats.markdown_syntax import escaped, table
from tagcorpus.cli.output import console_for, emit, emit_json, one_line, warn
from tagcorpus.cli.tabular import csv_text

if TYPE_CHECKING:
    from rich.console import Console

Cell = str | int | float | None
_STYLES = {"PASS": "bold green", "FAIL": "bold red", "MEASURED": "bold"}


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
    judged: bool = True
    """False if there was no bar to clear."""

    @property
    def word(self) -> str:
        return "FAIL" if not self.passed else "PASS" if self.judged else "MEASURED"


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


def print_sheets(console: "Console", sheets: Sequence[Sheet]) -> None:
    for sheet in (sheet for sheet in sheets if sheet.rows):
        header, *lines = _aligned(sheet)
        console.print(one_line(sheet.title), style="bold")
        console.print(header, style="dim")
        console.print("\n".join(lines) + "\n")


def _print(summary: Summary, output: Path | None) -> None:
    from rich.text import Text

    with console_for(output) as console:
        print_sheets(console, summary.sheets)
        for warning in summary.warnings:
            console.print(Text(f"! {one_line(warning)}", "yellow"))
        word = summary.word, _STYLES[summary.word]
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
    blocks = [f"**{summary.word}** {escaped(summary.verdict)}"]
    blocks += [f"**Warning:** {escaped(warning)}" for warning in summary.warnings]
    for sheet in (sheet for sheet in summary.sheets if sheet.rows):
        header, *rows = ([escaped(_shown(cell)) for cell in row] for row in (sheet.columns, *sheet.rows))
        blocks += [f"## {escaped(sheet.title)}", table(header, rows, _numeric_columns(sheet))]
    return "\n\n".join(blocks) + "\n"
