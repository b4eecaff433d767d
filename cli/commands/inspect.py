"""`tagcorpus inspect`."""

from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.options import PATH
from tagcorpus.cli.scoring import score_and_print, scoring_options


@click.command("inspect")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@scoring_options
def command(paths: tuple[Path, ...], **options: Any) -> int:
    """Say what is wrong with the tags of PDFs, or folders of them, with no spec.

    Exits with 1 on an error, and with 0 on advisories alone.
    """
    from tagcorpus.engine.spec.files import RECOMMENDED

    return score_and_print("inspect", paths, RECOMMENDED, **options)
