from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagcorpus.cli.options import PATH, configured_limits, format_option, output_option, password_option
from tagcorpus.cli.output import emit, emit_json, new_console, one_line, warn

if TYPE_CHECKING:
    from tagcorpus.engine.ir import Diagnostic
    from tagcorpus.engine.model import Node


@click.command("query")
@click.argument("doc", type=PATH)
@click.argument("selector")
@format_option()
@output_option
@password_option
def command(doc: Path, selector: str, output_format: str, output: Path | None, password: str | None) -> int:
    """Show the elements that match a selector, such as 'Table TH'. Exits 1 if there are none.

    Given an assertion, such as 'unique H2 by text', it shows where that fails, and exits 1 if it does.
    """
    from tagcorpus.engine.evaluation.evaluator import document_failures
    from tagcorpus.engine.model.dump import node_json
    from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
    from tagcorpus.engine.readers import read_document
    from tagcorpus.engine.selectors import SelectorError, compile_selector, is_assertion, select
    from tagcorpus.engine.selectors.tree import Tree
    from tagcorpus.engine.text import counted, quoted

    if is_assertion(selector):
        return _try_assertion(doc, selector, output_format, output, password)
    try:
        compiled, warnings = compile_selector(selector, DEFAULT_WRAPPERS)
    except SelectorError as error:
        _show(error.diagnostics)
        return error.exit_code
    _show(warnings)
    limits = configured_limits()
    document = read_document(doc, password=password, limits=limits)
    matches = select(document.view(), compiled, limits=limits)
    tree = document.view().derived(Tree)
    if output_format == "json":
        rests = {
            node: {"continued_in": list(map(node_json, tree.rests[node]))}
            for node in matches
            if node in tree.rests
        }
        emit_json({"matches": [node_json(node) | rests.get(node, {}) for node in matches]}, output)
    else:
        rows = (
            [_pages(tree.parts(node)), node.path if node.parent else ":root", quoted(node.text, 80)]
            for node in matches
        )
        emit("".join(one_line("  ".join(row)) + "\n" for row in rows), output)
        warn(counted(len(matches), "match", "matches"))
    for failure in document_failures(document):
        warn(f"{doc}: {failure.reason}")
    return 0 if matches else 1


def _show(diagnostics: "Sequence[Diagnostic]") -> None:
    if diagnostics:
        from tagcorpus.cli.formats.text.diagnostics import print_diagnostics

        print_diagnostics(new_console(stderr=True), diagnostics)


def _pages(parts: "list[Node]") -> str:
    """Where an element starts, and where its last part does if page breaks cut it."""
    pages = dict.fromkeys(str(part.page) for part in (parts[0], parts[-1]) if part.page)
    return f"p{'-'.join(pages)}" if pages else "-"


def _try_assertion(
    doc: Path, text: str, output_format: str, output: Path | None, password: str | None
) -> int:
    from tagcorpus.engine.readers import read_document
    from tagcorpus.engine.selectors import SelectorError, assertion_diagnostics
    from tagcorpus.engine.spec.header import SPEC_VERSION
    from tagcorpus.engine.spec.load import score_document

    diagnostics = assertion_diagnostics(text)
    _show(diagnostics)
    if any(each.severity == "error" for each in diagnostics):
        return SelectorError.exit_code
    limits = configured_limits()
    document = read_document(doc, password=password, limits=limits)
    report = score_document(document, {"spec_version": SPEC_VERSION, "assert": [text]}, limits=limits)
    if output_format == "json":
        emit_json(report.to_json(), output)
    else:
        reasons = [fault.message for result in report.failures for fault in result.faults]
        emit("".join(one_line(each) + "\n" for each in reasons), output)
        warn("it holds" if report.passed else "it does not hold")
    return 0 if report.passed else 1
