from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.options import (
    PATH,
    configured_limits,
    data_options,
    format_option,
    output_option,
    password_option,
)
from tagcorpus.cli.output import console_for, emit_json


@click.command("audit")
@click.argument("pdf", type=PATH, required=False, metavar="PDF")
@click.argument("spec", type=PATH, required=False)
@click.option("--strict", is_flag=True, help="With no SPEC, audit the strict draft and not the default one.")
@click.option(
    "--kind",
    "patterns",
    multiple=True,
    metavar="KIND",
    help="Try only this: a kind, a wildcard such as 'table*', or default, faults or harmless. Repeatable.",
)
@click.option(
    "--places", type=click.IntRange(1), default=10, show_default=True, help="The most mutants of each kind."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the places.")
@click.option("--write", "folder", type=PATH, metavar="FOLDER", help="Write every mutant here as a PDF.")
@click.option("--list", "list_kinds", is_flag=True, help="List the kinds and exit.")
@data_options
@format_option()
@output_option
@password_option
def command(
    pdf: Path | None,
    spec: Path | None,
    strict: bool,
    patterns: tuple[str, ...],
    places: int,
    seed: int,
    folder: Path | None,
    list_kinds: bool,
    data: Mapping[str, Any] | None,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    """Break a PDF's tree in many ways, and list the faults that its spec lets through.

    With no SPEC, the draft of the PDF is audited. Exits 1 if a fault is missed or a harmless change fails.
    """
    from tagcorpus.cli.progress import progress_bar
    from tagcorpus.corpus_tools.audit.auditor import Auditor, kinds_matching
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.engine.readers import load_source
    from tagcorpus.engine.spec.load import load_spec, load_spec_text

    if list_kinds:
        from tagcorpus.cli.formats.text.audit import emit_kinds

        emit_kinds(output_format, output)
        return 0
    if pdf is None:
        raise click.UsageError("Missing argument 'PDF'.")
    if strict and spec is not None:
        raise click.UsageError("--strict chooses a draft, so it cannot go with SPEC")
    kinds, limits = kinds_matching(patterns), configured_limits()
    auditor = Auditor(*load_source(pdf, limits), password=password, limits=limits)
    if spec is None:
        draft = draft_spec(auditor.source, strict=strict)
        audited = load_spec_text(draft.text, f"the {'strict' if strict else 'default'} draft", limits=limits)
    else:
        audited = load_spec(spec, data=data, limits=limits)
    with progress_bar("Auditing") as progress:
        audit = auditor.audit(
            audited, kinds=kinds, seed=seed, places=places, folder=folder, progress=progress
        )
    if output_format == "json":
        emit_json(audit.to_json(), output)
    else:
        from tagcorpus.cli.formats.text.audit import print_audit

        with console_for(output) as console:
            print_audit(console, audit, audited.file)
    return 0 if audit.passed else 1
