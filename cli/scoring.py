"""What the commands `score` and `inspect` share: their options, and printing in each format."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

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
from tagcorpus.engine.cores import using_cores
from tagcorpus.engine.files import documents_in
from tagcorpus.engine.readers import load_source, read_loaded
from tagcorpus.engine.spec.files import read_spec

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.scores import Baseline
    from tagcorpus.corpus_tools.scoring import Scorer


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
    files, limits = documents_in(paths), configured_limits()
    earlier = _baseline(baseline, command, files) if baseline else None
    spec_text = read_spec(spec, limits)

    @cache
    def scorer() -> "Scorer":
        """Importing it and compiling the spec take as long as reading a short file, so the two go on together."""
        from tagcorpus.corpus_tools.scoring import Scorer

        return Scorer(spec, spec_text, limits, password, data)

    alone = len(paths) == 1 and list(paths) == files
    if alone:
        with using_cores(jobs, meanwhile=scorer):
            content, name = load_source(files[0], limits)
            document = read_loaded(content, name, password=password, limits=limits)
            docs = [scorer().score_one(document, content)]
    else:
        with progress_bar("Scoring" if command == "score" else "Inspecting") as progress:
            docs = scorer().score_many(files, jobs, progress)
    from tagcorpus.corpus_tools.reports.scores import Scores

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
            score_findings(scores, scorer().doc_type, scorer().evidence),
            output_format,
            output,
            limits,
            quiet=quiet,
        )
    return scores.exit_code


def _baseline(path: Path, command: Literal["score", "inspect"], files: Sequence[Path]) -> "Baseline":
    from tagcorpus.corpus_tools.reports.scores import Baseline

    return Baseline(path, command, files)
