from pathlib import Path

import click

from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import emit_json, warn


@click.command("walk")
@click.argument("doc", type=PATH)
@format_option()
@output_option
@password_option
def command(doc: Path, output_format: str, output: Path | None, password: str | None) -> int:
    """Show the tag tree as it is in the file, with each element's text."""
    from tagcorpus.cli.formats.text.walk import print_tree
    from tagcorpus.engine.evaluation.evaluator import document_failures
    from tagcorpus.engine.model.dump import document_json
    from tagcorpus.engine.readers import read_document

    document = read_document(doc, password=password, limits=configured_limits())
    tree = document_json(document)
    if output_format == "json":
        emit_json(tree, output)
    elif document.root is not None:
        print_tree(tree, str(doc), output)
    failures = list(document_failures(document))
    for failure in failures:
        warn(f"{doc}: {failure.reason}")
    return 1 if failures else 0
