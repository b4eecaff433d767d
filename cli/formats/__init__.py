"""A score, a check or a run as findings, and one writer for each format. Only the chosen one is imported."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tagcorpus.cli.output import emit
from tagcorpus.engine.limits import Limits

if TYPE_CHECKING:
    from tagcorpus.cli.formats.findings import Findings

CI_FORMATS = ("junit", "sarif", "markdown", "github")


def emit_findings(
    findings: "Findings", output_format: str, output: Path | None, limits: Limits, *, quiet: bool = False
) -> None:
    if output_format == "html":
        from tagcorpus.cli.formats.html.page import html_page

        text = html_page(findings, limits, quiet=quiet)
    else:
        text = import_module(f"{__name__}.{output_format}").write(findings)
    if output is None and hasattr(sys.stdout, "reconfigure"):
        # These formats are UTF-8 whatever the terminal's code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    emit(text, output)
