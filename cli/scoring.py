"""What the commands `score` and `inspect` share: their options, and printing in each format."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import click

from tagcorpus.cli.formats import CI_FORMATS, emit_findings
from tagcorpus.cli.options import (
    PATH,
    Command,
    configured_limits,
    format_option,
    output_option,
    password_option,
)
from tagcorpus.cli.output import emit, emit_json
from tagcorpus.cli.progress import progress_bar


def scoring_options(command: Command) -> Command:
    options = (
        click.option("-q", "--quiet", is_flag=True, help="Show only what failed."),
        click.option(
            "--baseline",
            type=PATH,
            metavar="FILE",
            help="Fail only on faults that this earlier JSON report lacks.",
        ),
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(min=1),
            metavar="N",
            help="How many cores to use.  [default: all cores]",
        ),
        format_option("csv", "html", *CI_FORMATS),
        output_option,
        password_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


def score_and_print(
    command: Literal["score", "inspect"],
    paths: Sequence[Path],
    spec: str,
    *,
    data: Mapping[str, Any] | None = None,
    quiet: bool,
    baseline: Path | None,
    jobs: int | None,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    from tagcorpus.corpus_tools.reports.scores import Baseline, Scores
    from tagcorpus.corpus_tools.scoring import Scorer, documents_in

    files, limits = documents_in(paths), configured_limits()
    earlier = Baseline(baseline, command, files) if baseline else None
    scorer = Scorer(spec, limits, password, data)
    alone = len(paths) == 1 and list(paths) == files
    if alone:
        docs = [scorer.score_one(files[0], jobs)]
    else:
        with progress_bar("Scoring" if command == "score" else "Inspecting") as progress:
            docs = scorer.score_many(files, jobs, progress)
    scores = Scores(command, docs, spec).compared_with(earlier)
    if output_format == "json":
        emit_json(scores.one_to_json() if alone and command == "score" else scores.to_json(), output)
    elif output_format == "csv":
        from tagcorpus.cli.formats.scores_csv import scores_csv

        emit(scores_csv(scores), output)
    elif output_format == "text":
        from tagcorpus.cli.formats.text.score import score_parts
        from tagcorpus.cli.formats.text.toned import emit_parts

        emit_parts(score_parts(scores, quiet=quiet), output)
    else:
        from tagcorpus.corpus_tools.reports.of_scores import score_findings

        emit_findings(
            score_findings(scores, scorer.doc_type, scorer.evidence),
            output_format,
            output,
            limits,
            quiet=quiet,
        )
    return scores.exit_code
