"""`tagcorpus respec`"""

from pathlib import Path

import click

from tagcorpus.cli.corpus_options import corpus_from, jobs_option, selection_options, store_options
from tagcorpus.cli.options import format_option, output_option, password_option
from tagcorpus.cli.output import console_for, emit_json
from tagcorpus.cli.progress import progress_bar


@click.command("respec")
@selection_options
@click.option("--strict", is_flag=True, help="Draft the whole-document checks too.")
@jobs_option
@store_options
@format_option()
@output_option
@password_option
def command(
    ids: tuple[str, ...],
    types: tuple[str, ...],
    strict: bool,
    jobs: int | None,
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    """Draft the corpus's specs again.

    Each keeps its depth. A spec that someone has reviewed or edited stays as it is, and the draft, made from
    the source as that spec corrects it, goes to spec.generated.yaml.
    """
    from tagcorpus.corpus_tools.ingest.respec import respec

    corpus = corpus_from(store, work_dir, config_file, password=password)
    with progress_bar("Drafting") as progress:
        redrafts = respec(corpus, ids, types, strict=strict, jobs=jobs, progress=progress)
    passed = not any(each.status == "error" for each in redrafts)
    if output_format == "json":
        emit_json({"passed": passed, "docs": [each.to_json() for each in redrafts]}, output)
    else:
        from tagcorpus.cli.formats.text.corpus import print_respec

        with console_for(output) as console:
            print_respec(console, redrafts)
    return 0 if passed else 1
