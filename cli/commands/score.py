"""`tagcorpus score`."""

from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.options import PATH, data_options
from tagcorpus.cli.scoring import score_and_print, scoring_options


@click.command("score")
@click.argument("docs", nargs=-1, required=True, type=PATH)
@click.argument("spec", type=PATH)
@data_options
@scoring_options
def command(docs: tuple[Path, ...], spec: Path, **options: Any) -> int:
    """Score documents, or folders of PDFs, against a spec: every assertion, with a reason."""
    return score_and_print("score", docs, str(spec), **options)
