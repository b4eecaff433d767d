"""A converter's report, laid out for people."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from tagcorpus.cli.formats.sheets import Cell, Sheet, Summary
from tagcorpus.engine.text import counted

Json = dict[str, Any]

_MOVE = ("metric", "before", "after", "change")
_COUNTS = ("expected", "found", "matched")


def summarise(report: Json) -> Summary:
    main = _documents(report)
    sheets = [main, _metrics(report), _parts(report), _errors(report["errors"])]
    if comparison := report.get("comparison"):
        sheets = [_parts(report), *_comparison(comparison), _errors(report["errors"])]
        rows = [
            [side, m["document"], *(m[key] for key in _MOVE)]
            for side in ("regressed", "improved")
            for m in comparison[side]
        ]
        rows += [
            [side, name, None, None, None, None] for side in ("dropped", "added") for name in comparison[side]
        ]
        main = Sheet("Changes", ["direction", "document", *_MOVE], rows)
    if "groups" in report:
        sheets += [_group(group) for group in report["groups"]]
        columns = ["document", "kind", "metric", "message"]
        rows = [
            [g["name"], *(each[key] for key in columns)] for g in report["groups"] for each in g["failures"]
        ]
        main = Sheet("Failures", ["group", *columns], rows)
    errors = [f"{error['document']}: {error['message']}" for error in report["errors"]]
    judged = report["fail_below"] != 0 or bool(report.get("comparison"))
    return Summary(sheets, main, report["passed"], _verdict(report), list(_warnings(report)), errors, judged)


def _documents(report: Json) -> Sheet:
    parts = [name for name in report["parts"] if name != "performance"]
    timed = ["seconds"] if any(each["seconds"] is not None for each in report["documents"]) else []
    changes = Counter(change["document"] for change in report["changes"])
    rows = [
        [
            each["name"],
            each["score"],
            *(each["parts"].get(name) for name in parts),
            *(each[name] for name in timed),
            changes[each["name"]],
            ", ".join(fault["kind"] for fault in each["faults"]),
        ]
        for each in report["documents"]
    ]
    return Sheet("Documents", ["document", "score", *parts, *timed, "changes", "faults"], rows)


def _coverage(measured: int, report: Json) -> str:
    left_out = len(report["documents"]) - measured
    return f"leaves out {counted(left_out, 'document')} with nothing to measure" if left_out else ""


def _metrics(report: Json) -> Sheet:
    rows = [
        [
            name,
            report["metrics"].get(name),
            *(counts[key] for key in _COUNTS),
            _coverage(counts["documents"], report),
        ]
        for name, counts in report["counts"].items()
    ]
    return Sheet("Metrics", ["metric", "mean", *_COUNTS, ""], rows)


def _parts(report: Json) -> Sheet:
    rows: list[list[Cell]] = []
    for name, part in report["parts"].items():
        note = f"{part['status']}: {part['cause']}" if part["cause"] else _coverage(part["documents"], report)
        if name == "performance" and report["timing"]:
            note = f"{_times(report['timing'])}; " + (
                note if part["cause"] else f"baseline {_times(report['baseline_timing'])}"
            )
        elif name == "performance" and not part["cause"]:
            note = "no conversion finished"
        rows.append([name, part["value"], float(part["weight"]), note])
    return Sheet("Composite", ["part", "value", "weight", ""], rows)


def _times(timing: Json | None) -> str:
    return (
        f"median {timing['median_ms']:.0f} ms, 95th percentile {timing['p95_ms']:.0f} ms"
        if timing
        else "not timed"
    )


def _errors(errors: list[Json]) -> Sheet:
    columns = ["document", "kind", "message"]
    return Sheet("Errors", columns, [[error[key] for key in columns] for error in errors])


def _comparison(comparison: Json) -> Iterator[Sheet]:
    for side in ("improved", "regressed"):
        moves = comparison[side]
        whole = [[move[key] for key in _MOVE] for move in moves if move["document"] is None]
        yield Sheet(f"{side.capitalize()} since {comparison['baseline']}", _MOVE, whole)
        scores = sorted(
            (m for m in moves if m["document"] and m["metric"] == "score"), key=lambda m: -abs(m["change"])
        )
        rows = [[move["document"], *(move[key] for key in _MOVE[1:])] for move in scores]
        yield Sheet(f"Documents that {side}", ["document", *_MOVE[1:]], rows)
    if comparison["performance"] is not None:
        times = [[when, _times(timing)] for when, timing in comparison["timing"].items()]
        yield Sheet(f"Times (performance {comparison['performance']:.3f})", ["run", "time"], times)


def _group(group: Json) -> Sheet:
    other = "kind" if group["by"] == "document" else "document"
    rows = [[failure[other], failure["message"]] for failure in group["failures"]]
    return Sheet(f"{group['name']} ({group['count']})", [other, "message"], rows)


def _warnings(report: Json) -> Iterator[str]:
    comparison = report.get("comparison")
    if comparison and comparison["fell"]:
        before, after = comparison["score"]["before"] or 0, comparison["score"]["after"] or 0
        causes = [
            f"the score fell from {before:.2f} to {after:.2f}" * (after < before),
            counted(len(comparison["new_errors"]), "new error") * bool(comparison["new_errors"]),
            f"no longer scored: {', '.join(comparison['dropped'])}" * bool(comparison["dropped"]),
        ]
        yield f"regressed against {comparison['baseline']}: {'; '.join(filter(None, causes))}"


def _verdict(report: Json) -> str:
    score, bar, documents = report["score"], report["fail_below"], report["documents"]
    parts = [
        f"{'no score' if score is None else f'score {score:.2f}'} on {counted(len(documents), 'document')}"
    ]
    if bar is not None:
        parts.append(f"at least {bar:g} required")
    elif differing := sum(not each["same"] for each in documents):
        parts.append(
            f"{differing} unlike the gold" + " (--fail-below sets a bar instead)" * (not report["passed"])
        )
    if report["errors"]:
        parts.append(counted(len(report["errors"]), "error"))
    return ", ".join(parts)
