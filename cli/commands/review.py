"""`tagcorpus review`"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagcorpus.cli.corpus_options import corpus_from, selection_options, store_options
from tagcorpus.cli.options import PATH, password_option
from tagcorpus.cli.output import warn
from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.review.desk import Desk


@click.command("review")
@click.argument("pdf", type=PATH, required=False)
@click.argument("spec", type=PATH, required=False)
@selection_options
@store_options
@click.option(
    "--reviewer", metavar="NAME", envvar="TAGCORPUS_REVIEWER", default="", help="Fills in your name."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1.  [default: any free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@password_option
def command(
    pdf: Path | None,
    spec: Path | None,
    ids: tuple[str, ...],
    types: tuple[str, ...],
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    reviewer: str,
    port: int,
    no_browser: bool,
    password: str | None,
) -> int:
    """Review specs in a browser, beside their pages and tag trees.

    With no PDF, it goes through the corpus. SPEC is by default the PDF's name with .yaml, and is drafted if
    there is no such file.
    """
    import threading
    import webbrowser

    from tagcorpus.cli.review.server import ReviewServer
    from tagcorpus.corpus_tools.review.desk import Desk
    from tagcorpus.corpus_tools.review.store_shelf import StoreShelf

    if pdf is not None and (store or ids or types):
        raise UsageError("name a PDF, or choose from the corpus with --store, --id and --type, but not both")
    if pdf is None:
        desk = Desk(StoreShelf(corpus_from(store, work_dir, config_file, password=password), ids, types))
    else:
        desk = _desk_with(pdf, spec, config_file, password)
    with ReviewServer(desk, port, reviewer) as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        warn("The review page is at this address. Ctrl+C stops it.")
        if not no_browser:
            # A browser in the terminal holds its caller until it ends.
            threading.Thread(target=webbrowser.open, args=[server.launcher().as_uri()], daemon=True).start()
        server.serve_forever()
    return 0


def _desk_with(pdf: Path, spec: Path | None, config_file: Path | None, password: str | None) -> "Desk":
    """Both files are read now, so that what is wrong with them is said here and not in a browser."""
    from tagcorpus.corpus_tools.config import load_config
    from tagcorpus.corpus_tools.review.desk import Desk
    from tagcorpus.corpus_tools.review.file_shelf import ONLY_ID, FileShelf

    if pdf.is_dir():
        raise UsageError(f"{pdf}: is a folder; a corpus is named with --store")
    desk = Desk(FileShelf(pdf, spec, load_config(config_file).limits, password))
    desk.document(ONLY_ID)
    if (opened := desk.spec(ONLY_ID))["is_new"]:
        warn(f"{opened['place']}: has no spec yet, so the page starts from a draft")
    return desk
