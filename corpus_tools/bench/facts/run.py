"""Pairs expected records with a pipeline's outputs, and sums their marks into a report."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tagcorpus.corpus_tools.bench.facts.layers import Marks, mark, share
from tagcorpus.corpus_tools.bench.facts.records import Json, read_expected, read_output, records_in
from tagcorpus.corpus_tools.bench.manifest import NAME as MANIFEST
from tagcorpus.corpus_tools.bench.manifest import verify_frozen
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import files_under
from tagcorpus.engine.metrics import Score, pooled

FORMAT_VERSION = 1
LAYERS = ("fragment_recall", "facts", "records_complete", "records_exact", "provenance", "abstention")
_SUFFIX = ".records.json"


def score_facts(expected: Path, actual: Path, split: str | None = None) -> Json:
    corpus_hash = verify_frozen(expected)
    all_keys, outputs = _find(expected, actual)
    keys = {name: path for name, path in all_keys.items() if split in (None, path.resolve().parent.name)}
    if not keys:
        splits = ", ".join(sorted({path.resolve().parent.name for path in all_keys.values()}))
        raise UsageError(f"{expected}: has no split `{split}`; it has {splits}")
    read = {name: _read(outputs.get(name)) for name in keys}
    unmeasured = _unmeasured([output for output, error in read.values() if error is None])
    marks = {name: mark(read_expected(path), read[name][0]) for name, path in keys.items()}
    documents = [_document(name, marks[name], read[name][1], unmeasured) for name in keys]
    errors = [f"{entry['id']}: {entry['error']}" for entry in documents if entry["error"]]
    errors += [f"{path}: has no expected records" for name, path in outputs.items() if name not in all_keys]
    totals = {layer: _total(layer, [each.layers[layer] for each in marks.values()]) for layer in LAYERS}
    return {
        "format_version": FORMAT_VERSION,
        "split": split,
        "corpus_sha256": corpus_hash,
        "layers": _layers(totals, unmeasured),
        "fields": {} if "facts" in unmeasured else _fields(list(marks.values())),
        "errors": errors,
        "documents": documents,
    }


def _find(expected: Path, actual: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    if expected.is_file():
        name = _name(expected)
        outputs = {name: actual} if actual.is_file() else _by_name(actual, ".json")
        return {name: expected}, {name: outputs[name]} if name in outputs else {}
    keys = _by_name(expected, _SUFFIX)
    if not keys:
        raise InputError(f"{expected}: has no expected records (NAME{_SUFFIX})")
    return keys, _by_name(actual, ".json")


def _name(path: Path) -> str:
    return path.name.removesuffix(".json").removesuffix(".records")


def _by_name(folder: Path, suffix: str) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in files_under(folder).values():
        if (
            path.name.endswith(suffix)
            and path.name != MANIFEST
            and found.setdefault(_name(path), path) != path
        ):
            raise InputError(f"{path}: is for the same document as {found[_name(path)]}")
    return found


def _read(path: Path | None) -> tuple[Json, str | None]:
    if path is None:
        return {}, "no output"
    try:
        return read_output(path), None
    except InputError as error:
        return {}, str(error)


def _unmeasured(outputs: list[Json]) -> dict[str, tuple[str, str]]:
    """The status and cause of each layer that the pipeline does not attempt in any document."""
    given = {key for output in outputs for key in output}
    if not given & {"text", "blocks", "records", "unresolved"}:
        return {}  # A pipeline that gave nothing has failed every layer.
    unmeasured = {}
    if not given & {"text", "blocks"}:
        unmeasured["fragment_recall"] = ("not run", "no output has `text` or `blocks`")
    facts = (fact for output in outputs for record in records_in(output, {}) for fact in record.facts)
    cited = [fact.block is not None for fact in facts]
    if "records" not in given:
        unmeasured |= dict.fromkeys(LAYERS[1:], ("not run", "no output has `records`"))
    elif cited and not any(cited):
        unmeasured["provenance"] = ("not run", "no fact cites a block")
    elif cited and "blocks" not in given:
        unmeasured["provenance"] = ("blocked", "facts cite blocks, but no output has `blocks`")
    return unmeasured


def _total(layer: str, scores: Sequence[Score]) -> Score:
    total = pooled(scores)
    if layer in ("facts", "abstention"):
        return total
    of = total.found if layer == "records_exact" else total.expected
    return share(total.matched, of, expected=total.expected, found=total.found)


def _with_precision(score: Score) -> Json:
    return {"value": score.value, "precision": score.precision, "recall": score.recall, **score.counts()}


def _layers(scores: dict[str, Score], unmeasured: dict[str, tuple[str, str]]) -> Json:
    layers: Json = {}
    for layer in LAYERS:
        score = scores[layer]
        if layer in unmeasured:
            layers[layer] = {"status": unmeasured[layer][0], "value": None, "cause": unmeasured[layer][1]}
        else:
            figures = _with_precision(score) if layer == "facts" else {"value": score.value, **score.counts()}
            layers[layer] = {"status": "measured", **figures}
    return layers


def _fields(marks: list[Marks]) -> Json:
    scores = defaultdict(list)
    for each in marks:
        for name, score in each.fields.items():
            scores[name].append(score)
    return {name: _with_precision(pooled(scores[name])) for name in sorted(scores)}


def _document(name: str, marks: Marks, error: str | None, unmeasured: dict[str, tuple[str, str]]) -> Json:
    failures = [] if error else [each._asdict() for layer, each in marks.failures if layer not in unmeasured]
    return {"id": name, "error": error, "layers": _layers(marks.layers, unmeasured), "failures": failures}
