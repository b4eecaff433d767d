from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click

from tagcorpus.cli.formats import CI_FORMATS, emit_findings
from tagcorpus.cli.options import (
    PATH,
    configured_limits,
    data_options,
    format_option,
    output_option,
    password_option,
)
from tagcorpus.cli.output import console_for, emit, emit_json, one_line, warn
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import Limits


@click.command("check")
@click.argument("specs", nargs=-1, required=True, type=PATH)
@click.option("--against", type=PATH, help="Also score on this source document.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--fix", is_flag=True, help="Correct in place the mistakes that have one clear answer.")
@data_options
@format_option(*CI_FORMATS)
@output_option
@password_option
def command(
    specs: tuple[Path, ...],
    against: Path | None,
    strict: bool,
    fix: bool,
    data: Mapping[str, Any] | None,
    output_format: str,
    output: Path | None,
    password: str | None,
) -> int:
    """Lint spec files or folders of them, with all problems at once."""
    from tagcorpus.engine.files import read_bytes, write_whole
    from tagcorpus.engine.spec.lint.fixing import fixed
    from tagcorpus.engine.spec.lint.linter import lint_text
    from tagcorpus.engine.text import counted

    limits = configured_limits()
    document = None
    if against is not None:
        from tagcorpus.engine.readers import read_document

        document = read_document(against, password=password, limits=limits)
    files = list(dict.fromkeys(file for given in specs for file in _spec_files(given, limits)))
    diagnostics, unread = [], {}
    for file in files:
        try:
            content = read_bytes(file, limits.spec_bytes)
            lint = partial(lint_text, file=str(file), data=data, limits=limits)
            content, fixes = fixed(content, str(file), lint) if fix else (content, [])
            if fixes:
                write_whole(file, content)
            for each in fixes:
                old, new = each.fix or ("", "")
                warn(one_line(f"{file}:{each.span.line}: changed `{old}` to `{new}`"))
            diagnostics += lint(content, against=document)
        except InputError as error:
            if len(files) == 1:
                raise
            warn(f"error: {error}")
            unread[str(file)] = str(error)
    errors = sum(each.severity == "error" for each in diagnostics)
    warnings = len(diagnostics) - errors
    passed = not (errors or unread or (strict and warnings))
    counts = [
        counted(n, name)
        for n, name in ((errors, "error"), (warnings, "warning"), (len(unread), "unread file"))
        if n
    ]
    subject = one_line(str(files[0])) if len(files) == 1 else counted(len(files), "spec")
    problems = ", ".join(counts) or "no problems"
    fixable = sum(each.fix is not None and Path(each.file) in files for each in diagnostics)
    problems += f", {fixable} that --fix can correct" if fixable else ""
    summary = f"{'PASS' if passed else 'FAIL'} {subject}: {problems}"
    if output_format == "json":
        emit_json({"passed": passed, "diagnostics": [each.to_json() for each in diagnostics]}, output)
    elif output_format in CI_FORMATS:
        from tagcorpus.corpus_tools.reports.of_check import check_findings

        findings = check_findings(files, diagnostics, unread, strict=strict, title=subject, summary=problems)
        emit_findings(findings, output_format, output, limits)
    elif diagnostics:
        from tagcorpus.cli.formats.text.diagnostics import print_diagnostics

        with console_for(output) as console:
            print_diagnostics(console, diagnostics)
            console.print(f"{summary} (`tagcorpus explain {one_line(diagnostics[0].code)}` says more)")
    else:
        emit(summary + "\n", output)
    return InputError.exit_code if unread else 0 if passed else 1


def _spec_files(given: Path, limits: Limits) -> list[Path]:
    if not given.is_dir():
        return [given]
    from tagcorpus.engine.spec.discovery import is_other_file, yaml_files

    found = []
    for file in yaml_files(given):
        if is_other_file(file, limits):
            warn(f"{one_line(str(file))}: skipped, since it has no key of a spec")
        else:
            found.append(file)
    if not found:
        raise InputError(f"{given}: holds no spec (*.yaml or *.yml)")
    return found
