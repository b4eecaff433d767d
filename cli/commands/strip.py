"""`tagcorpus strip`."""

from pathlib import Path

import click

from tagcorpus.cli.options import PATH, configured_limits, format_option, password_option
from tagcorpus.cli.output import emit, emit_json
from tagcorpus.cli.output_guard import guarded
from tagcorpus.engine.files import read_bytes, write_whole


@click.command("strip")
@click.argument("pdf", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="Where to write the stripped PDF.")
@click.option("--drop-metadata", is_flag=True, help="Remove the title and language too.")
@password_option
@format_option()
@guarded
def command(pdf: Path, output: Path, drop_metadata: bool, password: str | None, output_format: str) -> int:
    """Remove all tagging, and prove that no tag is left and no pixel changed.

    If either proof fails, nothing is written and the exit code is 1.
    """
    from tagcorpus.cli.formats.text.strip import describe_strip
    from tagcorpus.corpus_tools.pdf.strip import strip_pdf

    limits = configured_limits()
    data = read_bytes(pdf, limits.file_bytes)
    stripped = strip_pdf(data, str(pdf), drop_metadata=drop_metadata, password=password, limits=limits)
    write_whole(output, stripped.data)
    if output_format == "json":
        emit_json(stripped.report, None)
    else:
        emit(describe_strip(stripped.report, str(output)), None)
    return 0
