from pathlib import Path

import click

from tagcorpus.cli.formats import CI_FORMATS, emit_findings
from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import console_for, emit_json, refuse_to_overwrite


@click.command("score")
@click.argument("doc", type=PATH)
@click.argument("spec", type=PATH)
@click.option("-q", "--quiet", is_flag=True, help="Show only what failed.")
@format_option("html", *CI_FORMATS)
@output_option
@password_option
def command(
    doc: Path, spec: Path, quiet: bool, output_format: str, output: Path | None, password: str | None
) -> int:
    """Score a document against a spec: every assertion, with a reason."""
    from tagcorpus.engine.readers import read_document
    from tagcorpus.engine.spec.load import score_document

    refuse_to_overwrite(output, doc, spec)
    limits = configured_limits()
    if output_format not in ("text", "json"):
        from tagcorpus.cli.formats.of_score import score_findings

        findings = score_findings(doc, spec, password, limits)
        emit_findings(findings, output_format, output, limits, quiet=quiet)
        return 0 if findings.passed else 1
    report = score_document(read_document(doc, password=password, limits=limits), spec, limits=limits)
    if output_format == "json":
        emit_json(report.to_json(), output)
    else:
        from tagcorpus.cli.formats.text.score import print_report

        with console_for(output) as console:
            print_report(console, report, str(doc), str(spec), quiet=quiet)
    return 0 if report.passed else 1
