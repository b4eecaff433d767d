"""A score, a check or a run as findings, and one writer for each format. Only the chosen one is imported."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tagcorpus.cli.output import emit
from tagcorpus.engine.limits import Limits

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.findings import Findings

CI_FORMATS = ("junit", "sarif", "markdown", "github")


def emit_findings(
    findings: "Findings", output_format: str, output: Path | None, limits: Limits, *, quiet: bool = False
) -> None:
    if output_format == "html":
        from tagcorpus.cli.formats.html.page import html_page

        text = html_page(findings, limits, quiet=quiet)
    else:
        text = import_module(f"{__name__}.{output_format}").write(findings)
    emit(text, output)
