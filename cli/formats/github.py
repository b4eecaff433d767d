"""GitHub Actions' workflow commands, which annotate the spec's lines."""

from tagcorpus.cli.formats.overview import answer, changes_in
from tagcorpus.cli.formats.wording import clipped, explanation, file_name, qualified, spec_place
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Judgement
from tagcorpus.engine.text import counted

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_LONGEST_TITLE, _MOST_FIXED = 255, 20


def write(findings: Findings) -> str:
    """Users' text stands only inside commands: the runner would obey a `##[name]` anywhere in another line."""
    lines = [_annotation(findings, file, judgement) for file, judgement in findings.failures()]
    lines += [f"::warning::{one_line(each).translate(_IN_MESSAGE)}" for each in findings.warnings]
    better = [row.sentence for row in changes_in(findings) if row.is_good]
    if better:
        listed = "\n".join(one_line(clipped(each, 300)) for each in better[:_MOST_FIXED])
        title = f"{counted(len(better), 'document')} got better"
        lines.insert(0, f"::notice title={title}::{listed.translate(_IN_MESSAGE)}")
    if findings.baseline:
        message = answer(findings, by_document=False).translate(_IN_MESSAGE)
        lines.insert(0, f"::notice title=Against the baseline::{message}")
    return "\n".join([*lines, f"{findings.word} {findings.summary}"]) + "\n"


def _annotation(findings: Findings, file: JudgedFile, judgement: Judgement) -> str:
    # The log shows the message alone, so that must say what it is about.
    title = qualified(judgement)
    about = spec_place(file, judgement) if findings.command == "check" else file.title
    lines = list(explanation(judgement))
    properties: dict[str, object] = {}
    if (where := file.place_of(judgement)).store is None:
        properties = {"file": file_name(where), "line": judgement.line}
        if judgement.columns:
            properties |= {"col": judgement.columns[0], "endColumn": judgement.columns[1] - 1}
    else:
        lines.append(one_line(spec_place(file, judgement)))
    properties["title"] = clipped(title, _LONGEST_TITLE)
    listed = ",".join(
        f"{name}={one_line(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    message = one_line(f"{about}: {title}: ") + "\n".join(lines)
    return f"::{_COMMANDS[judgement.verdict.level]} {listed}::{message.translate(_IN_MESSAGE)}"
