"""`tagcorpus report`"""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tagcorpus.cli.corpus_options import corpus_from, judging_options, require_baseline, store_options
from tagcorpus.cli.options import PATH, format_option, output_option, password_option
from tagcorpus.cli.output import warn
from tagcorpus.cli.run_output import RUN_FORMATS, emit_run
from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.grouping import GroupBy
    from tagcorpus.corpus_tools.reports.run_changes import GateName


@click.command("report")
@click.argument("files", nargs=-1, type=PATH)
@judging_options
@click.option(
    "--group-by",
    type=click.Choice(["code", "check", "kind", "type", "document", "metric"]),
    help="Group the failures; `code` ranks what to mend first. `kind` is `check`; `metric` is for converters.",
)
@click.option("--accept", is_flag=True, help="Make this run the store's baseline.")
@click.option(
    "--restore", metavar="RUN", help="Accept an earlier baseline again, by its id, label or commit."
)
@click.option("--partial", is_flag=True, help="Go on although some shards are missing.")
@store_options
@password_option
@format_option(*RUN_FORMATS)
@output_option
def command(
    files: tuple[Path, ...],
    baseline: str | None,
    gate: "GateName | None",
    tolerance: float | None,
    redact: bool,
    group_by: "GroupBy | Literal['kind', 'metric'] | None",
    accept: bool,
    restore: str | None,
    partial: bool,
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    password: str | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Merge run reports, compare them with a baseline, and group their failures.

    Exits as the run would have, or with 0 once it is accepted. Also takes `diff`'s converter reports.
    """
    from tagcorpus.cli.converters import is_converter_report, report_converters

    if bool(files) == (restore is not None):
        raise UsageError("give the files of a run's report, or else --restore")
    if any(map(is_converter_report, files)):
        if accept or redact:
            raise UsageError("--accept and --redact are for run reports, not those of converters")
        return report_converters(
            files, baseline=baseline, group_by=group_by, output_format=output_format, output=output
        )
    if group_by == "metric":
        raise UsageError("--group-by metric is for converter reports; a run's go by check, type or document")
    from tagcorpus.corpus_tools.reports import grouping, loading, merging, redaction
    from tagcorpus.corpus_tools.run import baselines

    require_baseline(baseline, gate, tolerance)
    corpus = corpus_from(store, work_dir, config_file, password=password)
    if restore is None:
        report = merging.merge([(str(file), loading.load_report(file)) for file in files], partial=partial)
    else:
        report, accept = baselines.accepted_run(corpus.store, restore), True
    if baseline is not None:
        from tagcorpus.corpus_tools.run.judging import judged, resolve_gate

        rule = resolve_gate(gate, tolerance, corpus.config)
        report = judged(report, baselines.load_baseline(baseline, corpus.store), baseline, rule, corpus)
    if redact:
        report = redaction.redacted(report)
    warnings = baselines.accept(report, corpus) if accept else []
    groups = grouping.grouped(report, "check" if group_by == "kind" else group_by) if group_by else None
    emit_run(report, output_format, output, corpus.config.limits, groups, corpus.password)
    for warning in warnings:
        warn(f"warning: {warning}")
    if accept:
        warn(f"accepted as the baseline of {corpus.store.location}")
    return 0 if accept else report.outcome.value
