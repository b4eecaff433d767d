"""Reading a converter's report, comparing it with an earlier one, and grouping its failures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from tagcorpus.corpus_tools.bench.converters.composite import DIGITS, Timing, composite, mean_of, performance
from tagcorpus.corpus_tools.bench.converters.folders import FORMAT, FORMAT_VERSION
from tagcorpus.corpus_tools.bench.converters.scoring import Json
from tagcorpus.corpus_tools.json_files import read_json
from tagcorpus.engine.errors import InputError

GROUPINGS = ("kind", "document", "metric")


def load_report(path: Path) -> Json:
    value = read_json(path)
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise InputError(f"{path}: is not a converter report, which `diff` on two folders writes as JSON")
    report: Json = read_json(path, "converter-report", FORMAT_VERSION)
    return {key: item for key, item in report.items() if key not in ("comparison", "groups")}


def gated(report: Json, baseline: Json, baseline_name: str) -> Json:
    """The report with its comparison, failed if anything fell. With no bar to clear, the baseline is the bar."""
    comparison = compare(report, baseline, baseline_name)
    cleared = not report["errors"] if report["fail_below"] is None else report["passed"]
    return report | {"comparison": comparison, "passed": cleared and not comparison["fell"]}


def compare(report: Json, baseline: Json, baseline_name: str) -> Json:
    """Like with like: the documents and parts that both runs have, at this run's weights.

    Times vary from run to run, so they stand beside the score and not in it.
    """
    now, before = ({each["name"]: each for each in run["documents"]} for run in (report, baseline))
    shared = [name for name in now if name in before]
    weights = {
        name: part["weight"]
        for name, part in report["parts"].items()
        if name in baseline["parts"] and name != "performance"
    }
    if not shared or not weights:
        raise InputError(
            f"{baseline_name}: has no {'metric' if shared else 'document'} in common with this run"
        )
    old, new = (_values([run[name] for name in shared], weights) for run in (before, now))
    moves = list(_moves(None, old, new))
    for name in shared:
        moves += _moves(name, _values([before[name]], weights), _values([now[name]], weights))
    known = {(error["document"], error["kind"]) for error in baseline["errors"]}
    new_errors = [error for error in report["errors"] if (error["document"], error["kind"]) not in known]
    dropped = [name for name in before if name not in now]
    timings = [Timing(**run["timing"]) for run in (report, baseline) if run["timing"]]
    return {
        "baseline": baseline_name,
        "fell": (new["score"] or 0) < (old["score"] or 0) or bool(dropped or new_errors),
        "score": {"before": old["score"], "after": new["score"]},
        "improved": [move for move in moves if move["change"] > 0],
        "regressed": [move for move in moves if move["change"] < 0],
        "new_errors": new_errors,
        "dropped": dropped,
        "added": [name for name in now if name not in before],
        "timing": {"before": baseline["timing"], "after": report["timing"]},
        "performance": performance(*timings) if len(timings) == 2 else None,
    }


def _values(documents: list[Json], weights: Mapping[str, float]) -> dict[str, float | None]:
    parts = {name: mean_of(each["parts"].get(name) for each in documents) for name in weights}
    metrics = {
        name: mean_of(each["metrics"].get(name) for each in documents) for name in documents[0]["metrics"]
    }
    tree_score = mean_of(each.get("tree_score") for each in documents)
    return {"score": composite(parts, weights, tree_score), **parts, **metrics}


def _moves(
    document: str | None, old: dict[str, float | None], new: dict[str, float | None]
) -> Iterator[Json]:
    for name in (name for name in new if name in old):
        # Null means that neither side has the thing, so an invented table is a fall from null to 0.
        before, after = (
            (100.0 if name == "score" else 1.0) if v is None else v for v in (old[name], new[name])
        )
        if change := round(after - before, DIGITS):
            yield {
                "document": document,
                "metric": name,
                "before": old[name],
                "after": new[name],
                "change": change,
            }


def group_failures(report: Json, by: str) -> list[Json]:
    """The largest group first."""
    groups = defaultdict(list)
    for failure in _shortfalls(report) if by == "metric" else _failures(report):
        groups[failure[by]].append(failure)
    ordered = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    return [{"by": by, "name": name, "count": len(members), "failures": members} for name, members in ordered]


def _failures(report: Json) -> Iterator[Json]:
    faults = [{"document": each["name"], **fault} for each in report["documents"] for fault in each["faults"]]
    for failure in faults + [error for error in report["errors"] if error["kind"] == "unexpected"]:
        # `missing` alone is a kind of change: a block that an output lacks.
        kind = (
            failure["kind"]
            if failure["kind"] in ("crash", "timeout", "plugin")
            else f"{failure['kind']} output"
        )
        yield {"document": failure["document"], "kind": kind, "metric": None, "message": failure["message"]}
    for change in report["changes"]:
        yield {
            "document": change["document"],
            "kind": change["kind"],
            "metric": None,
            "message": change["message"],
        }


def _shortfalls(report: Json) -> Iterator[Json]:
    for each in report["documents"]:
        for name, value in {**each["parts"], **each["metrics"]}.items():
            if value is not None and value < 1:
                counts = ", ".join(
                    f"{number} {what}" for what, number in each["counts"].get(name, {}).items()
                )
                message = f"{value:.3f} ({counts})" if counts else f"{value:.3f}"
                yield {"document": each["name"], "kind": "low score", "metric": name, "message": message}
