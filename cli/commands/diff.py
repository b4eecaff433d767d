"""`tagcorpus diff`."""

from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.converters import SHEET_FORMATS, converter_options, diff_folders, pair_score
from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import console_for, emit, emit_json
from tagcorpus.engine.errors import UsageError

DEFAULT_BAR = "75"


def _bar(context: click.Context, parameter: click.Parameter, value: str | None) -> float | None:
    try:
        if value is None or 0 <= float(value) <= 100:
            return None if value is None else float(value)
    except ValueError:
        raise click.BadParameter(
            f"{value} is not a number; without one, put the option after both paths"
        ) from None
    raise click.BadParameter(f"{value} is not from 0 to 100")


@click.command("diff")
@click.argument("expected", type=PATH)
@click.argument("actual", type=PATH)
@click.option(
    "--fail-below",
    is_flag=False,
    flag_value=DEFAULT_BAR,
    callback=_bar,
    metavar="[N]",
    help=f"Fail only if the score, from 0 to 100, is under N ({DEFAULT_BAR} if no number is given).",
)
@converter_options
@format_option("html", *SHEET_FORMATS)
@output_option
@password_option
def command(
    expected: Path,
    actual: Path,
    fail_below: float | None,
    output_format: str,
    output: Path | None,
    password: str | None,
    **converter: Any,
) -> int:
    """Show what differs between two trees, with graded scores.

    Each side is a PDF, Markdown, HTML or DOCX file. Exits 1 if they differ. Given two folders, it scores each
    NAME.md against NAME.gold.md.
    """
    if expected.is_dir() or actual.is_dir():
        return diff_folders(
            expected, actual, fail_below=fail_below, output_format=output_format, output=output, **converter
        )
    if output_format in SHEET_FORMATS:
        raise UsageError(f"--format {output_format} needs two folders; two files give text, json or html")

    from tagcorpus.cli.formats.text.diff import Outcome, print_diff
    from tagcorpus.engine.diff import diff_documents
    from tagcorpus.engine.readers import load_source, read_loaded

    limits = configured_limits()
    files = [load_source(path, limits) for path in (expected, actual)]
    first, second = (read_loaded(*each, password=password, limits=limits) for each in files)
    diff = diff_documents(first, second)
    score = pair_score(first, second, diff, **converter)
    outcome = Outcome(diff, str(expected), str(actual), score, fail_below)
    if output_format == "json":
        emit_json(
            {**diff.to_json(), "score": outcome.score, "fail_below": fail_below, "passed": outcome.passed},
            output,
        )
    elif output_format == "html":
        from tagcorpus.cli.formats.html.diff_page import diff_page
        from tagcorpus.corpus_tools.reports.evidence import Evidence

        sides = Evidence(first, files[0][0], password), Evidence(second, files[1][0], password)
        emit(diff_page(outcome, *sides, limits), output)
    else:
        with console_for(output) as console:
            print_diff(console, outcome)
    return 0 if outcome.passed else 1
