"""The parts of `diff` and `report` that serve the converter benchmark."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagcorpus.cli.options import PATH, Command
from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.engine.diff import Diff
    from tagcorpus.engine.model import Document

SHEET_FORMATS = ("markdown", "csv")
_DEFAULT_TIMEOUT = 600.0


def timeout_option(command: Command) -> Command:
    seconds = click.FloatRange(0, 1_000_000, min_open=True)
    return click.option(
        "--timeout", type=seconds, metavar="S", help="Seconds for one document.  [default: 600]"
    )(command)


def converter_options(command: Command) -> Command:
    """Gives the keywords that `diff_folders` and `pair_score` share."""
    jobs = "Folders: documents at once.  [default: all cores, or 1 with --convert]"
    for option in (
        click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help=jobs),
        timeout_option,
        click.option("--baseline", type=PATH, help="Folders: an earlier JSON report to compare with."),
        click.option("--metrics", metavar="A,B", help="The parts of the score, such as table,style."),
        click.option(
            "--convert", metavar="CMD", help="Folders: first run 'tool {input} {output}' on each PDF."
        ),
    ):
        command = option(command)
    return command


def pair_score(
    expected: "Document",
    actual: "Document",
    diff: "Diff",
    *,
    metrics: str | None = None,
    **folder_options: object,
) -> float | None:
    from tagcorpus.corpus_tools.bench.converters.parts import choose_parts
    from tagcorpus.corpus_tools.bench.converters.scoring import score_of_pair
    from tagcorpus.corpus_tools.config import load_config

    for name in (name for name, value in folder_options.items() if value is not None):
        raise UsageError(f"--{name} needs two folders, not two files")
    return score_of_pair(expected, actual, diff, choose_parts(metrics, load_config().section("metrics")))


def diff_folders(
    expected: Path,
    actual: Path,
    *,
    output_format: str,
    output: Path | None,
    fail_below: float | None = None,
    convert: str | None = None,
    metrics: str | None = None,
    baseline: Path | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
) -> int:
    from tagcorpus.cli.progress import progress_bar
    from tagcorpus.corpus_tools.bench.converters import comparison, folders
    from tagcorpus.corpus_tools.bench.converters.parts import choose_parts
    from tagcorpus.corpus_tools.bench.converters.scoring import Setup
    from tagcorpus.corpus_tools.config import load_config

    _require_format(output_format)
    config = load_config()
    settings = config.section("metrics")
    command = () if convert is None else folders.converter_command(convert)
    seconds = timeout or config.values.get("timeout", _DEFAULT_TIMEOUT)
    setup = Setup(choose_parts(metrics, settings), config.limits, command, seconds)
    earlier = None if baseline is None else comparison.load_report(baseline)
    times = folders.baseline_timing(earlier, settings)
    with progress_bar("Converting" if command else "Scoring") as progress:
        report = folders.score_folders(
            expected, actual, setup, fail_below=fail_below, baseline=times, jobs=jobs, progress=progress
        )
    if earlier:
        report["comparison"] = comparison.compare(report, earlier, str(baseline))
    return _emit(report, output_format, output)


def is_converter_report(path: Path) -> bool:
    try:
        # A pipe can be read only once, and that is left to the command.
        data = path.read_bytes() if path.is_file() else b""
        is_ours = b"tagcorpus-converter-report" in data.replace(b"\0", b"")
        return is_ours and json.loads(data).get("format") == "tagcorpus-converter-report"
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


def report_converters(
    files: Sequence[Path],
    *,
    baseline: str | Path | None,
    group_by: str | None,
    output_format: str,
    output: Path | None,
) -> int:
    """`OLD NEW` is the same as `NEW --baseline OLD`."""
    from tagcorpus.corpus_tools.bench.converters import comparison

    _require_format(output_format)
    paths = [*([] if baseline is None else [Path(baseline)]), *files]
    if len(paths) > 2:
        raise UsageError("converter reports are not merged: give one, or two to compare")
    by = "kind" if group_by == "check" else group_by
    if by is not None and by not in comparison.GROUPINGS:
        raise UsageError(f"a converter's failures go by kind, document or metric, not by {by}")
    report = comparison.load_report(paths[-1])
    if len(paths) == 2:
        report = comparison.gated(report, comparison.load_report(paths[0]), str(paths[0]))
    if by is not None:
        report["groups"] = comparison.group_failures(report, by)
    return _emit(report, output_format, output)


def _require_format(output_format: str) -> None:
    if output_format not in ("text", "json", *SHEET_FORMATS):
        raise UsageError(f"a converter's report is text, json, markdown or csv, not {output_format}")


def _emit(report: dict[str, Any], output_format: str, output: Path | None) -> int:
    from tagcorpus.cli.formats.sheets import emit_report
    from tagcorpus.cli.formats.text.converters import summarise

    return emit_report(report, summarise(report), output_format, output)
