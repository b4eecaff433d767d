"""Scores a folder of outputs against a folder of gold Markdown."""

import shutil
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.bench.converters.composite import (
    Timing,
    composite,
    mean_of,
    performance,
    timing_of,
)
from tagcorpus.corpus_tools.bench.converters.scoring import Json, Pair, Setup, lost_pair, run_pair
from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.taggers.process import split_command
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import files_under

FORMAT = "tagcorpus-converter-report"
FORMAT_VERSION = 1
GOLD = ".gold.md"


def converter_command(command: str) -> tuple[str, ...]:
    words = split_command(command)
    for name in ("{input}", "{output}"):
        if not any(name in word for word in words):
            raise UsageError(f"--convert has no {name}; write it as 'tool {{input}} {{output}}'")
    if {">", "|", "&&"} & set(words):
        raise UsageError(
            '--convert is not given to a shell; write sh -c \'tool "$0" > "$1"\' {input} {output}'
        )
    if not shutil.which(words[0]):
        raise UsageError(f"{words[0]}: no such program")
    return words


def baseline_timing(baseline: Json | None, settings: Mapping[str, Any]) -> Timing | None:
    """From an earlier report, else from the config."""
    if baseline and baseline["timing"]:
        return Timing(**baseline["timing"])
    if "baseline_median_ms" in settings:
        return Timing(settings["baseline_median_ms"], settings["baseline_p95_ms"])
    return None


def score_folders(
    expected: Path,
    actual: Path,
    setup: Setup,
    *,
    fail_below: float | None = None,
    baseline: Timing | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Json:
    pairs, strays = _pair_files(expected, actual, converting=bool(setup.command))
    # Converters that run side by side would slow one another, and blur their times.
    done = parallel_map(
        partial(run_pair, setup), pairs, jobs=jobs or (1 if setup.command else None), progress=progress
    )
    documents = [
        lost_pair(setup, pair, entry.reason) if isinstance(entry, Lost) else entry
        for pair, entry in zip(pairs, done, strict=True)
    ]
    # A converter that crashes at once is not a quick one.
    timed = (
        each for each in documents if not {"crash", "missing"} & {fault["kind"] for fault in each["faults"]}
    )
    timing = timing_of([each["seconds"] for each in timed if each["seconds"] is not None])
    parts = {name: _part(name, weight, documents) for name, weight in setup.parts.weights.items()}
    if "performance" in parts:
        parts["performance"] |= _performance(timing, baseline, converting=bool(setup.command))
    tree_score = mean_of(each["tree_score"] for each in documents)
    score = composite({name: part["value"] for name, part in parts.items()}, setup.parts.weights, tree_score)
    errors = _errors(documents, strays)
    same = not errors and all(each["same"] for each in documents)
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "passed": same if fail_below is None else not errors and score is not None and score >= fail_below,
        "same": same,
        "score": score,
        "fail_below": fail_below,
        "parts": parts,
        **_metrics(documents),
        "timing": timing and timing._asdict(),
        "baseline_timing": baseline and baseline._asdict(),
        "errors": errors,
        "changes": [
            {"document": each["name"], **change} for each in documents for change in each.pop("changes")
        ],
        "documents": documents,
    }


def _pair_files(expected: Path, actual: Path, *, converting: bool) -> tuple[list[Pair], dict[str, Path]]:
    """Also gives the outputs, and the PDFs to convert, that have no gold file."""
    for folder in (expected, actual):
        if folder.is_file():
            raise UsageError(f"{folder}: is a file; give two files or two folders")
    sources = files_under(expected)
    names = [name.removesuffix(GOLD) for name in sources if name.endswith(GOLD)]
    if not names:
        raise InputError(f"{expected}: has no gold Markdown (NAME{GOLD})")
    pairs = [Pair(name, expected / f"{name}{GOLD}", actual / f"{name}.md") for name in names]
    if converting:
        pairs = [pair._replace(pdf=_pdf_of(pair.name, expected, actual)) for pair in pairs]
    present = files_under(actual) if actual.exists() or not converting else {}
    outputs = {name.removesuffix(".md"): path for name, path in present.items() if _is_output(path)}
    if converting:  # A misnamed gold file must not take its document out of the score.
        pdfs = {name[:-4]: path for name, path in sources.items() if path.suffix.lower() == ".pdf"}
        outputs = pdfs | outputs
    return pairs, {name: outputs[name] for name in sorted(outputs.keys() - set(names))}


def _is_output(path: Path) -> bool:
    return path.suffix == ".md" and not path.name.endswith(GOLD) and path.name != "README.md"


def _pdf_of(name: str, expected: Path, actual: Path) -> Path:
    for path in (folder / f"{name}{suffix}" for folder in (expected, actual) for suffix in (".pdf", ".PDF")):
        if path.is_file():
            return path
    raise InputError(f"{expected / name}.pdf: no such file, and --convert needs one for each gold file")


def _part(name: str, weight: float, documents: list[Json]) -> Json:
    values = [each["parts"][name] for each in documents]
    part = {"value": mean_of(values), "weight": weight, "documents": len(values) - values.count(None)}
    if part["value"] is None:
        return {**part, "status": "not run", "cause": "no document has anything to measure"}
    return {**part, "status": "measured", "cause": None}


def _performance(timing: Timing | None, baseline: Timing | None, *, converting: bool) -> Json:
    if not converting:
        return {"cause": "nothing is timed without --convert"}
    if baseline is None:
        return {
            "status": "blocked",
            "cause": "there are no baseline times (--baseline, or [metrics] in the config)",
        }
    return {"value": performance(timing, baseline) if timing else 0.0, "status": "measured", "cause": None}


def _metrics(documents: list[Json]) -> Json:
    """Each metric's mean, and its counts with the number of documents that had something to measure."""
    means, counts = {}, {}
    for name in documents[0]["metrics"]:
        values = [each["metrics"][name] for each in documents]
        total: Counter[str] = Counter()
        for each in documents:
            total.update(each["counts"][name])
        means[name], counts[name] = mean_of(values), {**total, "documents": len(values) - values.count(None)}
    return {"metrics": means, "counts": counts}


def _errors(documents: list[Json], strays: dict[str, Path]) -> list[Json]:
    """What fails the run whatever its score. An empty output only scores badly."""
    faults = [{"document": each["name"], **fault} for each in documents for fault in each["faults"]]
    unexpected = [
        {"document": name, "kind": "unexpected", "message": f"{path} has no {name}{GOLD}"}
        for name, path in strays.items()
    ]
    return [fault for fault in faults if fault["kind"] != "empty"] + unexpected
