"""Runs conformance cases that are kept as data."""

from collections import Counter
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.bench.conform.matching import Tolerances, differences
from tagcorpus.corpus_tools.bench.conform.methods import METHODS, arguments_of, existing, has_feature
from tagcorpus.corpus_tools.json_files import read_json
from tagcorpus.engine.errors import InputError, TagcorpusError

__all__ = ["load_cases", "run_case", "run_cases"]

FORMAT_VERSION = 1
STATUSES = ("passed", "failed", "broken", "skipped")

Json = dict[str, Any]


def load_cases(path: Path) -> list[Json]:
    """Each has the file's tolerances after its own."""
    data = read_json(path, "bench-conform-cases", FORMAT_VERSION)
    cases, shared = (data, {}) if isinstance(data, list) else (data["cases"], data.get("tolerances", {}))
    for name, times in Counter(case["id"] for case in cases).items():
        if times > 1:
            raise InputError(f"{path}: has {times} cases with the id {name}")
    for case in cases:
        own = case.get("tolerances", {})
        case["tolerances"] = own | {pattern: rule for pattern, rule in shared.items() if pattern not in own}
    return list(cases)


def run_cases(path: Path, library: Any) -> Json:
    """A run in which every case was skipped has shown nothing, and fails."""
    results = [run_case(case, path.parent, library) for case in load_cases(path)]
    counts = {status: sum(result["status"] == status for result in results) for status in STATUSES}
    passed = counts["passed"] > 0 and not counts["failed"] and not counts["broken"]
    return {"format_version": FORMAT_VERSION, "passed": passed, "counts": counts, "cases": results}


def run_case(case: Json, folder: Path, library: Any) -> Json:
    def result(status: str, reason: str | None = None, **more: Any) -> Json:
        return {"id": case["id"], "status": status, "reason": reason, "differences": [], **more}

    if missing := [name for name in case.get("requires", ()) if not has_feature(name)]:
        return result("skipped", f"needs {', '.join(missing)}")
    if case["method"] not in METHODS:
        return result("broken", f"unknown method `{case['method']}`; there are {', '.join(METHODS)}")
    try:
        found = _call(case, folder, library)
    except InputError as error:
        return result("broken", f"broken fixture: {error}")
    except Exception as error:
        # A call with a wrong or missing option is the case's fault.
        wrong_call = isinstance(error, TypeError) and " argument" in str(error)
        return result("broken" if wrong_call else "failed", f"raised {type(error).__name__}: {error}")
    tolerances = Tolerances(case.get("tolerances", {}))
    found_wrong = differences(case["expected"], found, tolerances, exact=case.get("exact", False))
    wrong = [each._asdict() for each in found_wrong]
    return result("failed", "the result differs", differences=wrong) if wrong else result("passed")


def _call(case: Json, folder: Path, library: Any) -> Any:
    fixture, arguments = existing(folder / case["fixture"]), arguments_of(case.get("options", {}), folder)
    try:
        return METHODS[case["method"]](library, fixture, **arguments)
    except TagcorpusError as error:
        if isinstance(case["expected"], dict) and "error" in case["expected"]:
            public = next(kind.__name__ for kind in type(error).__mro__ if kind.__name__ in library.__all__)
            return {"error": public}
        raise
