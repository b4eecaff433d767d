"""`tagcorpus run`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tagcorpus.cli.corpus_options import (
    corpus_from,
    jobs_option,
    judging_options,
    require_baseline,
    selection_options,
    store_options,
)
from tagcorpus.cli.options import PATH, format_option, output_option, password_option
from tagcorpus.cli.output import warn
from tagcorpus.cli.progress import progress_bar
from tagcorpus.cli.run_output import RUN_FORMATS, emit_run
from tagcorpus.engine.errors import OutputError, UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.run_changes import GateName


@click.command("run")
@click.option(
    "--tagger",
    "tagger_name",
    metavar="T",
    help="baseline, opendataloader, 'mytool {input} -o {output}' or python:package.module:function.",
)
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="The tagger's time for one document.  [default: 600]"
)
@click.option("--rescore", is_flag=True, help="Score the last outputs again, without running the tagger.")
@click.option("--label", metavar="TEXT", help="What to call this run in reports and in `trend`.")
@selection_options
@judging_options
@click.option("--report", "report_file", type=PATH, help="Write the JSON report here too.")
@click.option(
    "--mode",
    type=click.Choice(["replay", "record"]),
    default="replay",
    show_default=True,
    help="Whether model calls that have no recording are errors, or are paid for and recorded.",
)
@click.option("--budget", type=float, metavar="USD", help="The most that recording may spend.  [default: 5]")
@jobs_option
@click.option("--shard", metavar="I/N", help="Only the Ith of N parts of the corpus, from 1.")
@click.option("--scheduler", metavar="ADDRESS", help="Send the documents to this Dask cluster.")
@store_options
@password_option
@format_option(*RUN_FORMATS)
@output_option
def command(
    tagger_name: str | None,
    timeout: float | None,
    rescore: bool,
    label: str | None,
    ids: tuple[str, ...],
    types: tuple[str, ...],
    baseline: str | None,
    gate: "GateName | None",
    tolerance: float | None,
    redact: bool,
    report_file: Path | None,
    mode: Literal["replay", "record"],
    budget: float | None,
    jobs: int | None,
    shard: str | None,
    scheduler: str | None,
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    password: str | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Run a tagger over the corpus, and give a pass rate for each type of document.

    Exits with 1 if any document had an error, or a reviewed one failed. With --baseline, a failure counts
    only if it is a regression. Exits with 2 if nothing was gated, as when no spec is reviewed.
    """
    from tagcorpus.corpus_tools.reports.redaction import redacted
    from tagcorpus.corpus_tools.reports.selection import Selection, Shard
    from tagcorpus.corpus_tools.run.baselines import load_baseline
    from tagcorpus.corpus_tools.run.judging import judged, resolve_gate
    from tagcorpus.corpus_tools.run.runner import keep_report, rescore_corpus, run_corpus
    from tagcorpus.corpus_tools.taggers.tagger import resolve_tagger

    if rescore and (tagger_name or scheduler or mode == "record"):
        raise UsageError("--rescore runs no tagger, so it takes no --tagger, --scheduler or --mode record")
    require_baseline(baseline, gate, tolerance)
    selection = Selection(ids, types, None if shard is None else Shard.parse(shard))
    corpus = corpus_from(store, work_dir, config_file, read_only=mode == "replay", password=password)
    rule = resolve_gate(gate, tolerance, corpus.config)
    accepted = None if baseline is None else load_baseline(baseline, corpus.store)
    if scheduler is None and jobs is None:
        scheduler = os.environ.get("TAGCORPUS_SCHEDULER") or corpus.config.values.get("scheduler")
    with progress_bar("Running") as progress:
        if rescore:
            report = rescore_corpus(corpus, selection, label=label, jobs=jobs, progress=progress)
        else:
            report = run_corpus(
                corpus,
                resolve_tagger(tagger_name, corpus.config, timeout=timeout),
                selection,
                label=label,
                mode=mode,
                budget=budget,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
            )
    if accepted and baseline:
        report = judged(report, accepted, baseline, rule, corpus, jobs)
    if redact:
        report = redacted(report)
    kept = keep_report(corpus, report)
    try:
        if report_file:
            emit_run(report, "json", report_file)
        if not report.docs:
            raise UsageError(f"--shard {shard}: nothing would be scored: no document falls in this shard")
        for warning in report.warnings:
            warn(f"warning: {warning}")
        emit_run(report, output_format, output, corpus.config.limits, password=corpus.password)
    except OutputError as error:
        raise OutputError(f"{error}; the run is kept in {kept}") from error
    warn(f"report: {report_file or kept}")
    return report.outcome.value
