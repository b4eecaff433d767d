"""`tagcorpus demo`."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import click

from tagcorpus.cli.options import PATH, format_option, output_option
from tagcorpus.cli.output import console_for, emit_json
from tagcorpus.engine.errors import UsageError


@click.command("demo")
@click.option(
    "--keep", type=PATH, metavar="FOLDER", help="Leave the examples and their corpus in a new folder."
)
@format_option()
@output_option
def command(keep: Path | None, output_format: str, output: Path | None) -> int:
    """Score right and wrong example PDFs, then run the baseline tagger over them.

    It needs no network, reads no settings, and leaves nothing behind without --keep.
    """
    from tagcorpus.cli.formats.text.demo import print_demo
    from tagcorpus.cli.progress import progress_bar
    from tagcorpus.corpus_tools.demo.tour import run_demo

    if keep and keep.exists() and not (keep.is_dir() and not any(keep.iterdir())):
        raise UsageError(f"{keep}: already exists; --keep takes a new or empty folder")
    place = nullcontext(str(keep)) if keep else tempfile.TemporaryDirectory(prefix="tagcorpus-demo-")
    with place as folder, progress_bar("Tagging") as progress:
        demo = run_demo(Path(folder), progress)
    if output_format == "json":
        emit_json(demo.to_json(), output)
    else:
        with console_for(output) as console:
            print_demo(console, demo, keep)
    return 0 if demo.passed else 1
