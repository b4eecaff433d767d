"""`tagcorpus trend`"""

from pathlib import Path

import click

from tagcorpus.cli.corpus_options import corpus_from, store_options
from tagcorpus.cli.options import PATH, format_option, output_option
from tagcorpus.cli.output import console_for, emit, emit_json


@click.command("trend")
@click.argument("reports", nargs=-1, type=PATH)
@store_options
@format_option("csv", "html")
@output_option
def command(
    reports: tuple[Path, ...],
    store: str | None,
    work_dir: Path | None,
    config_file: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Show quality, pass rate and faults by topic over the accepted runs, or over these run reports."""
    from tagcorpus.cli.formats import trend as formats
    from tagcorpus.corpus_tools.reports.loading import load_report
    from tagcorpus.corpus_tools.reports.run_changes import STORE_BASELINE
    from tagcorpus.corpus_tools.reports.trend import trend_of
    from tagcorpus.corpus_tools.run.baselines import accepted_runs, load_baseline

    if reports:
        trend = trend_of(map(load_report, reports))
    else:
        opened = corpus_from(store, work_dir, config_file, read_only=True).store
        trend = trend_of(accepted_runs(opened), load_baseline(STORE_BASELINE, opened).id)
    if output_format == "json":
        emit_json(trend.to_json(), output)
    elif output_format == "csv":
        emit(formats.trend_csv(trend), output)
    elif output_format == "html":
        from tagcorpus.cli.formats.html.trend_page import trend_page

        emit(trend_page(trend), output)
    else:
        with console_for(output) as console:
            formats.print_trend(console, trend)
