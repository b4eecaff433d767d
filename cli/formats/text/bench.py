"""The reports of `bench`, laid out for people."""

from typing import Any

from tagcorpus.cli.formats.sheets import Cell, Sheet, Summary
from tagcorpus.engine.text import counted

Json = dict[str, Any]

_COUNTS = ("expected", "found", "matched")
_RATIOS = ("precision", "recall", "f1")


def _verdict(name: str, value: float | None, errors: int, report: Json) -> str:
    shown = "was not measured" if value is None else f"{value:.3f}"
    bar = "" if report["fail_below"] is None else f", at least {report['fail_below']:g}% required"
    trouble = f", {counted(errors, 'error')}" if errors else ""
    return f"{name} {shown} on {counted(len(report['documents']), 'document')}{bar}{trouble}"


def summarise_icdar(report: Json) -> Summary:
    columns = [*_RATIOS, *_COUNTS]
    rows = [
        [each["id"], *(each[key] for key in columns), each["error"] or ""] for each in report["documents"]
    ]
    documents = Sheet("Documents", ["document", *columns, "error"], rows)
    totals = [[name, *(report[name].get(key) for key in columns)] for name in ("pooled", "averaged")]
    sheets = [documents, Sheet(f"Table adjacency of {report['tagger']}", ["", *columns], totals)]
    errors = [f"{each['id']}: {each['error']}" for each in report["documents"] if each["error"]]
    verdict = _verdict("pooled F1", report["pooled"]["f1"], len(errors), report)
    return Summary(
        sheets, documents, report["passed"], verdict, errors=errors, judged=bool(report["fail_below"])
    )


def summarise_facts(report: Json) -> Summary:
    figures = ["value", "precision", "recall", *_COUNTS]
    rows = [
        [
            name,
            *(layer.get(key) for key in figures),
            f"{layer['status']}: {layer['cause']}" if "cause" in layer else "",
        ]
        for name, layer in report["layers"].items()
    ]
    layers = Sheet("Layers", ["layer", *figures, ""], rows)
    fields = [[name, *(score[key] for key in figures)] for name, score in report["fields"].items()]
    failures = [
        [d["id"], each["kind"], each["message"]] for d in report["documents"] for each in d["failures"]
    ]
    sheets = [
        Sheet("Failures", ["document", "kind", "message"], failures),
        Sheet("Fields", ["field", "f1", *figures[1:]], fields),
        layers,
        Sheet("Errors", ["error"], [[error] for error in report["errors"]]),
    ]
    main = Sheet("", ["name", *figures, "note"], rows + [[*row, ""] for row in fields])
    verdict = _verdict("fact F1", report["layers"]["facts"]["value"], len(report["errors"]), report)
    return Summary(
        sheets, main, report["passed"], verdict, errors=report["errors"], judged=bool(report["fail_below"])
    )


def summarise_conform(report: Json) -> Summary:
    rows: list[list[Cell]] = [
        [case["id"], case["status"], reason]
        for case in report["cases"]
        for reason in [f"{each['path']}: {each['message']}" for each in case["differences"]]
        or [case["reason"] or ""]
    ]
    cases = Sheet("Cases", ["case", "status", "reason"], rows)
    verdict = ", ".join(f"{number} {status}" for status, number in report["counts"].items() if number)
    nothing_ran = ["every case was skipped"] if report["counts"]["skipped"] == len(report["cases"]) else []
    return Summary([cases], cases, report["passed"], verdict, nothing_ran)
