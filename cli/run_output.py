"""A run report in the format that was asked for."""

from pathlib import Path
from typing import Any

from tagcorpus.cli.formats import CI_FORMATS, emit_findings
from tagcorpus.cli.output import console_for, emit, emit_json, warn
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits

RUN_FORMATS = ("csv", "html", *CI_FORMATS)
"""Besides text and json."""

_CSV_COLUMNS = ("document", "type", "reviewed", "check", "id", "page", "reason")


def emit_run(
    report: dict[str, Any], output_format: str, output: Path | None, limits: Limits = DEFAULT_LIMITS
) -> None:
    if output_format == "json":
        emit_json(report, output)
    elif output_format == "csv":
        from tagcorpus.cli.tabular import csv_text
        from tagcorpus.corpus_tools.reports.grouping import failure_rows

        groups = report.get("groups")
        rows = [row for group in groups for row in group["failures"]] if groups else failure_rows(report)
        emit(csv_text([_CSV_COLUMNS, *([row[name] for name in _CSV_COLUMNS] for row in rows)]), output)
    elif output_format != "text":
        from tagcorpus.cli.formats.of_run import run_findings

        if "group_by" in report and output_format != "markdown":
            warn(f"warning: --group-by has no effect on --format {output_format}")
        emit_findings(run_findings(report), output_format, output, limits)
    else:
        from tagcorpus.cli.formats.text.run import print_run

        with console_for(output) as console:
            print_run(console, report)
