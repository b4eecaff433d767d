"""`tagcorpus spec`"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagcorpus.cli.options import (
    PATH,
    configured_limits,
    data_options,
    format_option,
    output_option,
    password_option,
)
from tagcorpus.cli.output import emit, emit_json, printable, warn
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.text import counted

if TYPE_CHECKING:
    from tagcorpus.engine.model import Document


@click.command("spec")
@click.argument("pdf", type=PATH)
@click.option("--type", "doc_type", help="The type of document, such as newsletter.")
@click.option("--source", help="Where it is from: synthetic, public:<url> or approved-customer:<reference>.")
@click.option("--strict", is_flag=True, help="Add the whole-document checks.")
@click.option(
    "--portable",
    is_flag=True,
    help="Leave out pages and boxes, so that it passes the same content in another layout.",
)
@click.option("--force", is_flag=True, help="Overwrite a draft. A reviewed spec is never overwritten.")
@click.option(
    "--update",
    type=PATH,
    metavar="SPEC",
    help="Draft this spec again from the source as it corrects it. What a person wrote or changed stays.",
)
@data_options
@format_option()
@output_option
@password_option
def command(
    pdf: Path,
    doc_type: str | None,
    source: str | None,
    strict: bool,
    portable: bool,
    force: bool,
    update: Path | None,
    data: Mapping[str, Any] | None,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    """Draft a spec from a well-tagged PDF."""
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.engine.evaluation.evaluator import document_failures
    from tagcorpus.engine.readers import read_document

    if update and (doc_type or source or output_format == "json"):
        raise UsageError(
            "--update keeps the spec's header and its YAML, so it takes no --type, --source or --format"
        )
    if data is not None and not update:
        raise UsageError("--data and --var fill a template, so they go with --update")
    if update and output and output.resolve() == update.resolve():
        output = None
    _refuse_to_overwrite(output, force)
    document = read_document(pdf, password=password, limits=configured_limits())
    if update:
        return _update(document, update, output, data, strict=strict, portable=portable)
    draft = draft_spec(document, strict=strict, portable=portable, doc_type=doc_type, source=source)
    _refuse_to_overwrite(output, force)  # Someone may have reviewed it meanwhile.
    if output_format == "json":
        emit_json(draft.data, output)
    else:
        emit(draft.text, output)
    for failure in document_failures(document):
        warn(f"warning: {pdf} will fail its own draft ({failure.id}): {failure.reason}")
    if output is not None:
        warn(f"wrote {output}, with {counted(len(draft.flags), 'review flag')}")
    return 0


def _update(
    source: "Document",
    spec: Path,
    output: Path | None,
    data: Mapping[str, Any] | None,
    *,
    strict: bool,
    portable: bool,
) -> int:
    from difflib import unified_diff

    from tagcorpus.corpus_tools.drafting.checksums import without_checksums
    from tagcorpus.corpus_tools.drafting.replacing import update_file
    from tagcorpus.corpus_tools.drafting.updating import Depth
    from tagcorpus.engine.edit.corrections import answer_key
    from tagcorpus.engine.evaluation.evaluator import evaluate
    from tagcorpus.engine.spec.load import load_spec

    limits = configured_limits()
    file, old, new = update_file(spec, source, Depth(strict, portable), limits, output, data)
    before, after = (without_checksums(text).splitlines() for text in (old, new))
    changes = list(unified_diff(before, after, str(spec), str(file), n=1, lineterm=""))
    emit("".join(f"{printable(line)}\n" for line in changes), None)
    written = load_spec(file, data=data, limits=limits)
    for failure in evaluate(answer_key(source, written), written, limits=limits).failures:
        warn(
            f"warning: {file}:{failure.spec_line or 1}: the corrected source fails {failure.id}: {failure.reason}"
        )
    if file != spec:
        warn(f"wrote {file}" + f"; {spec} is reviewed, and stays as it is" * (output is None))
    else:
        warn(f"updated {spec}" if changes else f"{spec} is up to date")
    return 0


def _refuse_to_overwrite(output: Path | None, force: bool) -> None:
    if output is None or not output.is_file():
        return
    from tagcorpus.engine.spec.protection import is_protected

    existing = read_bytes(output)
    if not existing.strip():
        return
    if is_protected(existing):
        raise UsageError(f"{output}: is reviewed or does not parse as a spec, so it is never overwritten")
    if not force:
        raise UsageError(f"{output}: exists already; --force overwrites a draft")
