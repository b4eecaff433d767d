"""A run in the terminal: a line for each document, then the rates and the verdict."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from tagcorpus.cli.formats.text.run_wording import HEADLINE_METRICS, calls, percent, run_summary
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.summary import Doc, RunReport, failures, rate
from tagcorpus.engine.text import counted

FAULTS_SHOWN = 3

_GOOD, _BAD, _DRAFT = "green", "bold red", "yellow"


def print_run(console: Console, report: RunReport) -> None:
    docs = report["docs"]
    width = max((len(one_line(doc["id"])) for doc in docs), default=0)
    lines = list(
        _groups(report) if "groups" in report else (line for doc in docs for line in _document(doc, width))
    )
    lines += _rates("Reviewed", report["by_type"], [doc for doc in docs if doc["reviewed"]])
    lines += _rates("Drafts", report["drafts_by_type"], [doc for doc in docs if not doc["reviewed"]])
    lines += [Text(), *_comparison(report["comparison"]), _verdict(report)]
    for line in lines:
        console.print(line)


def _document(doc: Doc, width: int) -> Iterator[Text]:
    failed = _BAD if doc["reviewed"] else _DRAFT
    word = (
        ("ERROR", _BAD)
        if doc["error"] is not None
        else ("PASS ", _GOOD)
        if doc["passed"]
        else ("FAIL ", failed)
    )
    passed = f"{sum(result['passed'] for result in doc['results'])}/{len(doc['results'])}"
    notes = [
        calls(doc),
        "" if doc["reviewed"] else "draft",
        doc["route"] and f"route: {doc['route']}",
        doc["pixel_baseline"] and "pixels against its own pixel_baseline",
        doc["name"],
    ]
    yield Text.assemble(
        word,
        f" {one_line(doc['id']):<{width}} {passed:>7}  ",
        (one_line("  ".join(filter(None, notes))), "dim"),
    )
    faults = (
        [doc["error"]]
        if doc["error"] is not None
        else [f"✗ {each['id']}: {each['reason']}" for each in failures(doc)]
    )
    for fault in faults[:FAULTS_SHOWN]:
        yield Text(f"      {one_line(fault)}")
    asides = [f"and {len(faults) - FAULTS_SHOWN} more"] if len(faults) > FAULTS_SHOWN else []
    if doc["error"] is not None and doc["log"]:
        asides.append(f"log: {doc['log']}")
    if doc["unused_recordings"]:
        asides.append(f"{counted(len(doc['unused_recordings']), 'recording')} went unused")
    for aside in [*asides, *(f"warning: {each}" for each in doc["warnings"])]:
        yield Text(f"      {one_line(aside)}", "dim")


def _groups(report: RunReport) -> Iterator[Text]:
    for group in report["groups"]:
        size = f"{counted(len(group['failures']), 'failure')} in {counted(group['documents'], 'document')}"
        yield Text.assemble((one_line(group["name"]), "bold"), f": {size}")
        for row in group["failures"]:
            where = "" if report["group_by"] == "document" else f"{row['document']}  "
            yield Text(one_line(f"  {where}{row['id']}: {row['reason']}"))


def _rates(title: str, by_type: Mapping[str, Any], docs: Sequence[Doc]) -> Iterator[Text]:
    if not docs:
        return
    rows = [(one_line(name), each) for name, each in by_type.items()]
    rows += [("all", rate(docs))] if len(rows) > 1 else []
    width = max(len(title), *(len(name) + 2 for name, _ in rows))
    headings = "".join(f"{heading:>10}" for heading in HEADLINE_METRICS.values())
    yield Text()
    yield Text.assemble((f"{title:<{width}}{'passed':>11}{'rate':>6}", "bold"), (headings, "dim"))
    for name, each in rows:
        means = (each["metrics"].get(metric) for metric in HEADLINE_METRICS)
        graded = "".join(f"{'-':>10}" if mean is None else f"{mean:>10.2f}" for mean in means)
        share = f"{each['passed']}/{each['total']}"
        whole = percent(each["passed"], each["total"])
        yield Text.assemble(f"{'  ' + name:<{width}}{share:>11}{whole:>5}%", (graded, "dim"))


def _comparison(comparison: Mapping[str, Any] | None) -> Iterator[Text]:
    if comparison:
        for each in comparison["regressions"]:
            yield Text.assemble(("regression ", _BAD), one_line(each["message"]))
        for doc_id in comparison["fixed"]:
            yield Text.assemble(("fixed      ", _GOOD), one_line(doc_id))


def _verdict(report: RunReport) -> Text:
    word = ("PASS", f"bold {_GOOD}") if report["passed"] else ("FAIL", _BAD)
    return Text.assemble(word, f" {run_summary(report)}")
