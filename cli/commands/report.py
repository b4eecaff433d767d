"""`tagcorpus report`"""

from pathlib import Path

import click

from tagcorpus.cli.corpus_options import corpus_from, judging_options, store_options
from tagcorpus.cli.options import PATH, format_option, output_option
from tagcorpus.cli.output import refuse_to_overwrite, warn
from tagcorpus.cli.run_output import RUN_FORMATS, emit_run
from tagcorpus.engine.errors import UsageError


@click.command("report")
@click.argument("files", nargs=-1, required=True, type=PATH)
@judging_options
@click.option(
    "--group-by",
    type=click.Choice(["check", "kind", "type", "document", "metric"]),
    help="Group the failures. `kind` is another word for `check`; `metric` is for converter reports.",
)
@click.option("--accept", is_flag=True, help="Make this run the store's baseline.")
@click.option("--partial", is_flag=True, help="Go on although some shards are missing.")
@store_options
@format_option(*RUN_FORMATS)
@output_option
def command(
    files: tuple[Path, ...],
    baseline: str | None,
    redact: bool,
    group_by: str | None,
    accept: bool,
    partial: bool,
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Merge run reports, compare them with a baseline, and group their failures.

    Exits as the run would have, or with 0 once it is accepted. Also takes `diff`'s converter reports.
    """
    from tagcorpus.cli.converters import is_converter_report, report_converters

    refuse_to_overwrite(output, *files)
    if any(map(is_converter_report, files)):
        if accept or redact:
            raise UsageError("--accept and --redact are for run reports, not those of converters")
        return report_converters(
            files, baseline=baseline, group_by=group_by, output_format=output_format, output=output
        )
    if group_by == "metric":
        raise UsageError("--group-by metric is for converter reports; a run's go by check, type or document")
    from tagcorpus.corpus_tools.reports import comparison, grouping, loading, merging, redaction

    report = merging.merge([(str(file), loading.load_report(file)) for file in files], partial=partial)
    if baseline == loading.STORE_BASELINE:
        earlier = loading.load_baseline(baseline, corpus_from(store, work_dir, config_file).store)
        report = comparison.compared(report, earlier, baseline)
    elif baseline is not None:
        report = comparison.compared(report, loading.load_report(Path(baseline)), baseline)
    if redact:
        report = redaction.redacted(report)
    if accept:
        target = corpus_from(store, work_dir, config_file).store
        loading.accept(report, target)
    shown = grouping.grouped(report, "check" if group_by == "kind" else group_by) if group_by else report
    if output_format == "html":  # The only one that reads documents.
        from tagcorpus.corpus_tools.config import load_config

        emit_run(shown, output_format, output, load_config(config_file).limits)
    else:
        emit_run(shown, output_format, output)
    if accept:
        warn(f"accepted as the baseline of {target.location}")
    return 0 if accept or report["passed"] else 1
