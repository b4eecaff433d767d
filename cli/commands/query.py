from pathlib import Path

import click

from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import emit, emit_json, new_console, one_line, refuse_to_overwrite, warn


@click.command("query")
@click.argument("doc", type=PATH)
@click.argument("selector")
@format_option()
@output_option
@password_option
def command(doc: Path, selector: str, output_format: str, output: Path | None, password: str | None) -> int:
    """Show the elements that match a selector, such as 'Table TH'. Exits 1 if there are none."""
    from tagcorpus.engine.evaluation.evaluator import document_failures
    from tagcorpus.engine.model.dump import node_json
    from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
    from tagcorpus.engine.readers import read_document
    from tagcorpus.engine.selectors import SelectorError, compile_selector, select
    from tagcorpus.engine.text import counted, quoted

    try:
        compiled = compile_selector(selector, DEFAULT_WRAPPERS)
    except SelectorError as error:
        from tagcorpus.cli.formats.text.diagnostics import print_diagnostics

        print_diagnostics(new_console(stderr=True), error.diagnostics)
        return error.exit_code
    refuse_to_overwrite(output, doc)
    limits = configured_limits()
    document = read_document(doc, password=password, limits=limits)
    matches = select(document.view(), compiled, limits=limits)
    if output_format == "json":
        emit_json({"matches": [node_json(node) for node in matches]}, output)
    else:
        rows = ([f"p{node.page}" if node.page else "-", node.path, quoted(node.text, 80)] for node in matches)
        emit("".join(one_line("  ".join(row)) + "\n" for row in rows), output)
        warn(counted(len(matches), "match", "matches"))
    for failure in document_failures(document):
        warn(f"{doc}: {failure.reason}")
    return 0 if matches else 1
