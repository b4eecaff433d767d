"""`tagcorpus status`"""

from pathlib import Path

import click

from tagcorpus.cli.corpus_options import corpus_from, store_options
from tagcorpus.cli.options import format_option, output_option
from tagcorpus.cli.output import console_for, emit_json


@click.command("status")
@store_options
@format_option()
@output_option
def command(
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """List what in the corpus is waiting, rejected, unreviewed or unrecorded."""
    from tagcorpus.corpus_tools.ingest.status import corpus_status

    status = corpus_status(corpus_from(store, work_dir, config_file, read_only=True))
    if output_format == "json":
        emit_json(status, output)
    else:
        from tagcorpus.cli.formats.text.corpus import print_status

        with console_for(output) as console:
            print_status(console, status)
