"""`tagcorpus ingest`"""

from pathlib import Path

import click

from tagcorpus.cli.corpus_options import corpus_from, jobs_option, store_options
from tagcorpus.cli.options import PATH, format_option, output_option, password_option
from tagcorpus.cli.output import console_for, emit_json
from tagcorpus.cli.progress import progress_bar


@click.command("ingest")
@click.argument("files", nargs=-1, type=PATH)
@click.option("--type", "doc_type", metavar="T", help="The type of FILES, or the one inbox folder to take.")
@click.option("--strict", is_flag=True, help="Draft the whole-document checks too.")
@click.option("--drop-metadata", is_flag=True, help="Strip title and language, so the tagger must find them.")
@password_option
@jobs_option
@store_options
@format_option()
@output_option
def command(
    files: tuple[Path, ...],
    doc_type: str | None,
    strict: bool,
    drop_metadata: bool,
    password: str | None,
    jobs: int | None,
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Add the inbox's tagged PDFs, or FILES, to the corpus.

    Each gets a stripped copy and a drafted spec. Exits with 1 if a PDF was rejected or left where it was.
    """
    from tagcorpus.corpus_tools.ingest import ingest

    corpus = corpus_from(store, work_dir, config_file, password=password)
    with progress_bar("Ingesting") as progress:
        outcomes = ingest(
            corpus,
            files,
            doc_type,
            strict=strict,
            drop_metadata=drop_metadata,
            jobs=jobs,
            progress=progress,
        )
    passed = not any(each.status in ("rejected", "left") for each in outcomes)
    if output_format == "json":
        listed = [each.to_json() for each in outcomes]
        emit_json({"passed": passed, "store": corpus.store.location, "files": listed}, output)
    else:
        from tagcorpus.cli.formats.text.corpus import print_ingest

        with console_for(output) as console:
            print_ingest(console, outcomes, corpus.store.location)
    return 0 if passed else 1
