"""`tagcorpus bench`"""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.converters import SHEET_FORMATS, timeout_option
from tagcorpus.cli.corpus_options import jobs_option
from tagcorpus.cli.formats.sheets import emit_report
from tagcorpus.cli.formats.text import bench as render
from tagcorpus.cli.options import PATH, format_option, output_option
from tagcorpus.cli.output import emit, emit_json, one_line
from tagcorpus.engine.errors import OutputError, UsageError

Json = dict[str, Any]

_fail_below = click.option(
    "--fail-below", type=click.FloatRange(0, 100), metavar="N", help="Exit 1 if F1, in percent, is under N."
)


@click.group("bench")
def command() -> None:
    """Benchmarks: tables, a synthetic corpus, extracted facts and conformance cases."""


@command.command("icdar")
@click.argument("folder", type=PATH)
@click.option("--tagger", metavar="T", help="As for `run`: baseline, opendataloader, a command or python:…")
@click.option("--keep", type=PATH, metavar="DIR", help="Keep the tagged PDFs in this folder.")
@_fail_below
@timeout_option
@jobs_option
@format_option(*SHEET_FORMATS)
@output_option
def icdar(
    folder: Path,
    tagger: str | None,
    keep: Path | None,
    fail_below: float | None,
    timeout: float | None,
    jobs: int | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Score a tagger's tables against the ICDAR 2013 truth in FOLDER."""
    from tagcorpus.cli.progress import progress_bar
    from tagcorpus.corpus_tools.bench.icdar import load_samples, run_icdar
    from tagcorpus.corpus_tools.config import load_config
    from tagcorpus.corpus_tools.taggers.tagger import resolve_tagger

    if keep is not None and keep.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"{keep}: is in {folder}, whose PDFs must stay as they are")
    config = load_config()
    samples, chosen = load_samples(folder), resolve_tagger(tagger, config, timeout=timeout)
    with progress_bar("Tagging") as progress:
        report = run_icdar(samples, chosen, limits=config.limits, keep=keep, jobs=jobs, progress=progress)
    errors = any(each["error"] for each in report["documents"])
    report = _judged(report, errors, report["pooled"]["f1"], fail_below)
    return emit_report(report, render.summarise_icdar(report), output_format, output)


@command.command("synth")
@click.option(
    "-o", "--output", "folder", type=PATH, required=True, metavar="DIR", help="A new or empty folder."
)
@click.option("--untagged", is_flag=True, help="Strip the PDFs, for a converter that would read their tags.")
@format_option()
def synth(folder: Path, untagged: bool, output_format: str) -> int:
    """Write a synthetic corpus: PDF, DOCX, gold Markdown, a spec and records for each case."""
    from tagcorpus.corpus_tools.bench.synth import write_corpus

    manifest = write_corpus(folder, untagged=untagged)
    if output_format == "json":
        emit_json(manifest, None)
    else:
        splits = Counter(case["split"] for case in manifest["cases"])
        cases = " and ".join(f"{number} {split}" for split, number in splits.items())
        emit(
            one_line(f"Wrote {cases} cases to {folder} (corpus {manifest['corpus_sha256'][:12]})") + "\n",
            None,
        )
    return 0


@command.command("facts")
@click.argument("expected", type=PATH)
@click.argument("actual", type=PATH)
@click.option("--split", metavar="S", help="Only the cases in this subfolder, such as development or frozen.")
@_fail_below
@format_option(*SHEET_FORMATS)
@output_option
def facts(
    expected: Path,
    actual: Path,
    split: str | None,
    fail_below: float | None,
    output_format: str,
    output: Path | None,
) -> int:
    """Score the records in ACTUAL against those in EXPECTED. A result is never overwritten."""
    from tagcorpus.corpus_tools.bench.facts.run import score_facts

    _refuse_existing(output)
    report = score_facts(expected, actual, split)
    _refuse_existing(output)  # Another run may have finished meanwhile.
    report = _judged(report, bool(report["errors"]), report["layers"]["facts"]["value"], fail_below)
    return emit_report(report, render.summarise_facts(report), output_format, output)


@command.command("conform")
@click.argument("cases", type=PATH)
@format_option(*SHEET_FORMATS)
@output_option
def conform(cases: Path, output_format: str, output: Path | None) -> int:
    """Run the conformance cases in a JSON file against the library."""
    import tagcorpus
    from tagcorpus.corpus_tools.bench.conform import run_cases

    report = run_cases(cases, tagcorpus)
    return emit_report(report, render.summarise_conform(report), output_format, output)


def _refuse_existing(output: Path | None) -> None:
    if output is not None and os.path.lexists(output) and not (output.is_char_device() or output.is_fifo()):
        raise OutputError(f"{output}: exists, and a result is never overwritten")


def _judged(report: Json, errors: bool, f1: float | None, fail_below: float | None) -> Json:
    cleared = fail_below is None or (f1 is not None and round(100 * f1, 6) >= fail_below)
    return {"passed": cleared and not errors, "fail_below": fail_below, **report}
