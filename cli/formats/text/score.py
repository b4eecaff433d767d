"""A score in the terminal."""

from typing import TYPE_CHECKING

from tagcorpus.cli.formats.text.toned import print_parts
from tagcorpus.engine.evaluation.report_text import report_parts
from tagcorpus.engine.evaluation.results import Report

if TYPE_CHECKING:
    from rich.console import Console


def print_report(
    console: "Console", report: Report, document_name: str, spec_name: str, *, quiet: bool = False
) -> None:
    print_parts(console, report_parts(report, document_name, spec_name, quiet=quiet))
