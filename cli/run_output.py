"""A run report in the format that was asked for."""

from pathlib import Path
from typing import TYPE_CHECKING

from tagcorpus.cli.formats import CI_FORMATS, emit_findings
from tagcorpus.cli.output import console_for, emit, emit_json, warn
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.grouping import Grouping
    from tagcorpus.corpus_tools.reports.run_report import RunReport

RUN_FORMATS = ("csv", "html", *CI_FORMATS)
"""Besides text and json."""


def emit_run(
    report: "RunReport",
    output_format: str,
    output: Path | None,
    limits: Limits = DEFAULT_LIMITS,
    grouping: "Grouping | None" = None,
    password: str | None = None,
) -> None:
    if output_format == "json":
        emit_json(report.to_json() | (grouping.to_json() if grouping else {}), output)
    elif output_format == "csv":
        from tagcorpus.cli.formats.run_csv import run_csv

        emit(run_csv(report, grouping), output)
    elif output_format != "text":
        from tagcorpus.corpus_tools.reports.of_run import run_findings

        if grouping and output_format != "markdown":
            warn(f"warning: --group-by has no effect on --format {output_format}")
        emit_findings(run_findings(report, grouping, password, limits), output_format, output, limits)
    else:
        from tagcorpus.cli.formats.text.run import print_run

        with console_for(output) as console:
            print_run(console, report, grouping)
