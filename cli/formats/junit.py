"""JUnit XML as Jenkins defines it: a suite for each file, and a case for each judgement."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tagcorpus.cli.formats.overview import answer
from tagcorpus.cli.formats.wording import explanation, spec_place
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Judgement, Verdict

_NOT_XML = re.compile("[\ufffe\uffff]")
"""Besides control codes, which are spelled out already."""


def write(findings: Findings) -> str:
    counts = _counts(each for file in findings.files for each in file.judgements)
    del counts["skipped"]  # Only a suite may have it.
    root = Element("testsuites", counts, name=f"tagcorpus {findings.command}")
    # With a baseline, what got worse comes first, and then what was fixed.
    ranked = sorted(findings.files, key=lambda file: (not file.got_worse, not file.fixed))
    root.extend(map(_suite, ranked))
    if findings.baseline and len(root):
        SubElement(root[0], "system-out").text = answer(findings)
    indent(root)
    text = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _outcome(judgement: Judgement) -> str | None:
    """JUnit has no warnings, so what fails without failing the command is skipped."""
    if judgement.verdict.gates:
        return "error" if judgement.verdict is Verdict.ERROR else "failure"
    return None if judgement.passed else "skipped"


def _counts(found: Iterable[Judgement]) -> dict[str, str]:
    counts = Counter(map(_outcome, found))
    return {
        "tests": str(counts.total()),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _suite(file: JudgedFile) -> Element:
    name = one_line(file.title)
    suite = Element("testsuite", {"name": one_line(file.id), **_counts(file.judgements)})
    if file.entry and file.entry.seconds is not None:
        suite.set("time", f"{file.entry.seconds:.3f}")
    if file.type:
        SubElement(SubElement(suite, "properties"), "property", name="type", value=one_line(file.type))
    seen: Counter[str] = Counter()
    for judgement in file.judgements:
        seen[judgement.id] += 1
        # Readers keep only one of the cases that share a name.
        number = f" ({seen[judgement.id]})" if seen[judgement.id] > 1 else ""
        case = SubElement(suite, "testcase", classname=name, name=one_line(judgement.id) + number)
        if outcome := _outcome(judgement):
            lines = [*explanation(judgement), one_line(spec_place(file, judgement))]
            if outcome == "skipped":
                SubElement(case, outcome).text = f"{judgement.verdict.label}: " + "\n".join(lines)
            else:
                SubElement(case, outcome, type=one_line(judgement.check), message=lines[0]).text = "\n".join(
                    lines
                )
    return suite
