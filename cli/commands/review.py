"""`tagcorpus review`"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagcorpus.cli.corpus_options import corpus_from, selection_options, store_options
from tagcorpus.cli.options import PATH, data_options, password_option
from tagcorpus.cli.output import warn
from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.review.service import ReviewService
    from tagcorpus.engine.spec.data import Data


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
@data_options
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
    data: "Data | None",
) -> int:
    """Review specs in a browser, beside their pages and tag trees.

    With no PDF, it goes through the corpus. SPEC is by default the PDF's name with .yaml, and is drafted if
    there is no such file.
    """
    import threading
    import webbrowser

    from tagcorpus.cli.review.server import ReviewServer
    from tagcorpus.corpus_tools.review.corpus_storage import CorpusStorage
    from tagcorpus.corpus_tools.review.service import ReviewService

    if pdf is not None and (store or ids or types):
        raise UsageError("name a PDF, or choose from the corpus with --store, --id and --type, but not both")
    if pdf is None:
        service = ReviewService(
            CorpusStorage(corpus_from(store, work_dir, config_file, password=password), ids, types), data
        )
    else:
        service = _service_for(pdf, spec, config_file, password, data)
    with ReviewServer(service, port, reviewer) as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        warn("The review page is at this address. Ctrl+C stops it.")
        if not no_browser:
            # A browser in the terminal holds its caller until it ends.
            threading.Thread(target=webbrowser.open, args=[server.launcher().as_uri()], daemon=True).start()
        server.serve_forever()
    return 0


def _service_for(
    pdf: Path, spec: Path | None, config_file: Path | None, password: str | None, data: "Data | None"
) -> "ReviewService":
    """Both files are read now, so that what is wrong with them is said here and not in a browser."""
    from tagcorpus.corpus_tools.config import load_config
    from tagcorpus.corpus_tools.review.file_storage import ONLY_ID, FileStorage
    from tagcorpus.corpus_tools.review.service import ReviewService

    if pdf.is_dir():
        raise UsageError(f"{pdf}: is a folder; a corpus is named with --store")
    service = ReviewService(FileStorage(pdf, spec, load_config(config_file).limits, password), data)
    service.document(ONLY_ID)
    if (opened := service.spec(ONLY_ID))["is_new"]:
        warn(f"{opened['place']}: has no spec yet, so the page starts from a draft")
    return service
