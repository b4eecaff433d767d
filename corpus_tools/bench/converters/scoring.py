"""Converts and scores one document."""

import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.bench.converters.composite import composite, mean_of
from tagcorpus.corpus_tools.bench.converters.parts import Parts, measure_with
from tagcorpus.corpus_tools.bench.converters.styles import style_scores
from tagcorpus.corpus_tools.bench.converters.tables import table_scores
from tagcorpus.corpus_tools.taggers.process import Finished, fill_command, last_words, run_process
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.diff import Diff, diff_documents
from tagcorpus.engine.errors import InputError, OutputError, UsageError
from tagcorpus.engine.files import read_bytes, write_whole
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.metrics import Score
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.markdown import read_markdown

Json = dict[str, Any]

_PANDOC_SECONDS = 60.0
_ROBUSTNESS = {"crash": 0.0, "timeout": 0.0, "missing": 0.0, "invalid": 2 / 3, "empty": 2 / 3}
"""Each is the mean of three marks: it did not crash, its output is valid, and that is not empty."""


class Pair(NamedTuple):
    name: str
    gold: Path
    output: Path
    pdf: Path | None = None


class Mishap(NamedTuple):
    """What went wrong in a conversion, apart from its content."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True)
class Setup:
    parts: Parts
    limits: Limits = DEFAULT_LIMITS
    command: tuple[str, ...] = ()
    timeout: float = 600.0


@dataclass(slots=True)
class Measured:
    parts: dict[str, float | None] = field(default_factory=dict)
    scores: dict[str, Score] = field(default_factory=dict)
    faults: list[Mishap] = field(default_factory=list)


def measure(expected: Document, actual: Document, parts: Parts, known: dict[str, Score]) -> Measured:
    """The chosen parts that two documents decide. `known` holds the metrics of their diff."""
    views = expected.view(), actual.view()
    groups = {"table": table_scores(*views), "style": style_scores(*views)}
    measured = Measured(scores={**known, **groups["table"], **groups["style"]})
    values = {name: score.value for name, score in known.items()}
    values |= {name: mean_of(score.value for score in scores.values()) for name, scores in groups.items()}
    values["robustness"] = _ROBUSTNESS["empty"] if _is_empty(actual) else 1.0
    for name, plugin in parts.measures().items():
        try:
            values[name] = measure_with(plugin, expected, actual)
        except (Exception, SystemExit) as error:
            values[name] = 0.0
            measured.faults.append(
                Mishap("plugin", f"the metric `{name}` failed: {type(error).__name__}: {error}")
            )
    measured.parts = {name: values.get(name) for name in parts.weights}
    return measured


def score_of_pair(expected: Document, actual: Document, diff: Diff, parts: Parts) -> float | None:
    """The diff's own score, unless the user has chosen the parts of a composite."""
    if not parts.chosen:
        return diff.score
    measured = measure(expected, actual, parts, dict(diff.scores))
    for fault in measured.faults:
        raise UsageError(fault.message)
    return composite(measured.parts, parts.weights, diff.score)


def run_pair(setup: Setup, pair: Pair) -> Json:
    """A document's entry in the report."""
    gold = _read_gold(pair, setup)
    finished = _convert(setup, pair) if setup.command else None
    if finished and finished.failure:
        said = last_words(finished.log)
        kind = "timeout" if finished.timed_out else "crash"
        actual, fault = None, Mishap(kind, f"the converter {finished.failure}{said and ': '}{said}")
        entry = _entry(setup, pair, gold, actual, fault)
    else:
        entry = _entry(setup, pair, gold, *_read_output(pair.output, setup.limits))
    return {**entry, "seconds": finished and round(finished.seconds, 4)}


def lost_pair(setup: Setup, pair: Pair, reason: str) -> Json:
    """The entry of a document whose worker died. Plugins may have been the cause, so they score 0 unasked."""
    plain = replace(setup, parts=replace(setup.parts, plugins={}))
    entry = _entry(plain, pair, _read_gold(pair, setup), None, Mishap("crash", reason))
    entry["parts"] |= dict.fromkeys(setup.parts.plugins, 0.0)
    return {
        **entry,
        "score": composite(entry["parts"], setup.parts.weights, entry["tree_score"]),
        "seconds": None,
    }


def _entry(setup: Setup, pair: Pair, gold: Document, actual: Document | None, fault: Mishap | None) -> Json:
    shown = actual or read_markdown(b"", str(pair.output))
    diff = diff_documents(gold, shown)
    measured = measure(gold, shown, setup.parts, dict(diff.scores))
    if fault and "robustness" in measured.parts:
        measured.parts["robustness"] = _ROBUSTNESS[fault.kind]
    faults = [*filter(None, [fault]), *measured.faults]
    changes = diff.to_json()["changes"] if actual and not _is_empty(actual) else []
    return {
        "name": pair.name,
        "same": diff.same and not faults,
        "score": composite(measured.parts, setup.parts.weights, diff.score),
        "tree_score": diff.score,
        "parts": measured.parts,
        "metrics": {name: score.value for name, score in measured.scores.items()},
        "counts": {name: score.counts() for name, score in measured.scores.items()},
        "faults": [each._asdict() for each in faults],
        "changes": [{key: change[key] for key in ("kind", "page", "message")} for change in changes],
    }


def _read_gold(pair: Pair, setup: Setup) -> Document:
    gold = read_markdown(read_bytes(pair.gold, setup.limits.file_bytes), str(pair.gold), limits=setup.limits)
    if _is_empty(gold):
        raise InputError(f"{pair.gold}: has no content to compare with")
    return gold


def _is_empty(document: Document) -> bool:
    return not any(block.text or block.role == "Figure" for block in document.view().blocks)


def _convert(setup: Setup, pair: Pair) -> Finished:
    assert pair.pdf is not None
    try:
        pair.output.parent.mkdir(parents=True, exist_ok=True)
        pair.output.unlink(missing_ok=True)  # An earlier output must not stand in for a missing one.
    except OSError as error:
        raise OutputError(f"{pair.output}: cannot be written: {error.strerror}") from error
    words = fill_command(setup.command, input=pair.pdf.absolute(), output=pair.output.absolute())
    return run_process(words, timeout=setup.timeout)


def _read_output(path: Path, limits: Limits) -> tuple[Document | None, Mishap | None]:
    if not path.is_file():
        return None, Mishap("missing", f"there is no {path}")
    try:
        data = read_bytes(path, limits.file_bytes)
        text = decode_text(data, str(path))
        if "\0" in text:
            raise InputError(f"{path}: holds NUL bytes, so it is not text")
        document = read_markdown(data, str(path), limits=limits)
    except InputError as error:
        return None, Mishap("invalid", str(error))
    if _is_empty(document):
        return document, Mishap("empty", f"{path}: has no content")
    verdict = _pandoc_verdict(text)
    return document, Mishap("invalid", f"{path}: {verdict}") if verdict else None


def _pandoc_verdict(text: str) -> str | None:
    """Why pandoc rejects the Markdown; None if it accepts it, or is not installed."""
    pandoc = shutil.which("pandoc")
    if pandoc is None:
        return None
    with tempfile.TemporaryDirectory(prefix="tagcorpus-") as folder:
        source = Path(folder, "output.md")
        write_whole(source, text)
        words = [pandoc, "--from=gfm", "--to=json", f"--output={source.with_suffix('.json')}", str(source)]
        finished = run_process(words, timeout=_PANDOC_SECONDS)
    said = last_words(finished.log)
    return finished.failure and f"pandoc {finished.failure}{said and ': '}{said}"
