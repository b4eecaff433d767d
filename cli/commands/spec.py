from pathlib import Path

import click

from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import emit, emit_json, warn
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.text import counted


@click.command("spec")
@click.argument("pdf", type=PATH)
@click.option("--type", "doc_type", help="The type of document, such as newsletter.")
@click.option("--source", help="Where it is from: synthetic, public:<url> or approved-customer:<reference>.")
@click.option("--strict", is_flag=True, help="Add the whole-document checks.")
@click.option("--force", is_flag=True, help="Overwrite a draft. A reviewed spec is never overwritten.")
@format_option()
@output_option
@password_option
def command(
    pdf: Path,
    doc_type: str | None,
    source: str | None,
    strict: bool,
    force: bool,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    """Draft a spec from a well-tagged PDF."""
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.engine.evaluation.evaluator import document_failures
    from tagcorpus.engine.readers import read_document

    _refuse_to_overwrite(output, force)
    document = read_document(pdf, password=password, limits=configured_limits())
    draft = draft_spec(document, strict=strict, doc_type=doc_type, source=source)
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
