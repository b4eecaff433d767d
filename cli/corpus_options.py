"""Options of the commands that work on a corpus."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagcorpus.cli.options import PATH, Command
from tagcorpus.cli.output_guard import guard_store
from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.store.corpus import Corpus


def store_options(command: Command) -> Command:
    """Gives the arguments of `corpus_from`."""
    store_help = "A folder, s3://bucket/prefix or an rclone REMOTE:bucket/prefix.  [default: ./corpus]"
    for option in (
        click.option("--config", "config_file", type=PATH, help="The settings file, if not the nearest one."),
        click.option("--work-dir", type=PATH, help="Where outputs, reports and caches go.  [default: .work]"),
        click.option("--store", metavar="STORE", help=store_help),
    ):
        command = option(command)
    return command


def jobs_option(command: Command) -> Command:
    text = "How many documents to work on at once.  [default: all cores]"
    option = click.option(
        "-j", "--jobs", type=click.IntRange(1), metavar="N", envvar="TAGCORPUS_JOBS", help=text
    )
    return option(command)


def selection_options(command: Command) -> Command:
    command = click.option("--type", "types", metavar="T", multiple=True, help="Only this type; repeatable.")(
        command
    )
    return click.option(
        "--id", "ids", metavar="ID", multiple=True, help="Only this id or file name; repeatable."
    )(command)


def judging_options(command: Command) -> Command:
    baseline = "Fail only on what got worse since this run report; `store` means the store's own."
    gate = "What counts as worse: a new fault, a fall in mean quality, or a lost pass.  [default: faults]"
    tolerance = "How far a type's mean quality may fall under --gate quality.  [default: 0]"
    for option in (
        click.option("--redact", is_flag=True, help="Keep documents' text out of the report."),
        click.option("--tolerance", type=float, metavar="X", help=tolerance),
        click.option("--gate", type=click.Choice(["faults", "quality", "verdicts"]), help=gate),
        click.option("--baseline", metavar="FILE", help=baseline),
    ):
        command = option(command)
    return command


def corpus_from(
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    *,
    read_only: bool = False,
    password: str | None = None,
) -> "Corpus":
    from tagcorpus.corpus_tools.config import load_config
    from tagcorpus.corpus_tools.store.corpus import open_corpus

    config = load_config(config_file)
    corpus = open_corpus(store, work_dir, config=config, read_only=read_only, password=password)
    guard_store(click.get_current_context(), corpus.store)
    return corpus


def require_baseline(baseline: str | None, gate: str | None, tolerance: float | None) -> None:
    if baseline is None and (gate or tolerance is not None):
        raise UsageError("--gate and --tolerance judge a comparison, so they need --baseline")
