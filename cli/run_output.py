"""A run report in the format that was asked for."""

from pathlib import Path
from typing import Any

from tagcorpus.cli.output import console_for, emit, emit_json
from tagcorpus.engine.errors import UsageError

RUN_FORMATS = ("csv",)
"""Besides text and json."""

_CSV_COLUMNS = ("document", "type", "reviewed", "check", "id", "page", "reason")


def emit_run(report: dict[str, Any], output_format: str, output: Path | None) -> None:
    if output_format == "json":
        emit_json(report, output)
    elif output_format == "csv":
        from tagcorpus.cli.tabular import csv_text
        from tagcorpus.corpus_tools.run.grouping import failure_rows

        groups = report.get("groups")
        rows = [row for group in groups for row in group["failures"]] if groups else failure_rows(report)
        emit(csv_text([_CSV_COLUMNS, *([row[name] for name in _CSV_COLUMNS] for row in rows)]), output)
    elif output_format != "text":
        raise UsageError(f"--format {output_format}: is not a format of run reports")
    else:
        from tagcorpus.cli.render.run import print_run

        with console_for(output) as console:
            print_run(console, report)
