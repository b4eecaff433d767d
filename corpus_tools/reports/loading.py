"""Reading run reports, and the store's baseline."""

import json
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.reports.entry import Entry
from tagcorpus.corpus_tools.reports.selection import EVERYTHING, selections_of
from tagcorpus.corpus_tools.reports.summary import RunReport, assemble, fingerprint
from tagcorpus.corpus_tools.store import Store, layout
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.schemas import load_schema

STORE_BASELINE = "store"
"""What `--baseline` takes to mean the store's own."""


def load_report(path: Path) -> RunReport:
    return parse_report(read_bytes(path), str(path))


def load_baseline(name: str, store: Store) -> RunReport:
    if name != STORE_BASELINE:
        return load_report(Path(name))
    data = store.read(layout.BASELINE)
    if data is None:
        raise InputError(f"{store.location}: has no baseline yet; `tagcorpus report FILE --accept` makes one")
    return parse_report(data, store.describe(layout.BASELINE))


def accept(report: RunReport, store: Store) -> None:
    if EVERYTHING not in selections_of(report):
        raise UsageError("only a run of the whole corpus can be the baseline: the rest would go unguarded")
    store.put(layout.BASELINE, layout.json_bytes(assemble(report, report["docs"])))


def parse_report(data: bytes, name: str) -> RunReport:
    """A report with only the original few fields gets the defaults of the others."""
    try:
        value = json.loads(decode_text(data, name), parse_constant=_refuse)
    except (ValueError, RecursionError, InputError) as error:
        raise InputError(f"{name}: is not a run report: it is not JSON") from error
    if isinstance(value, dict):
        layout.require_known_version(value, name)
    if problem := _problem(value):
        raise InputError(f"{name}: is not a run report: {problem}")
    docs = [_completed(doc) for doc in value["docs"]]
    defaults = {
        "environment": {},
        "selections": [EVERYTHING.to_json()],
        "corpus": fingerprint(doc["id"] for doc in docs),
        "warnings": [],
    }
    header = {key: each for key, each in value.items() if key not in ("group_by", "groups")}
    report = assemble(defaults | header, docs)
    # A report keeps the verdict that its own baseline gave it.
    return (
        report | {"passed": value["passed"], "comparison": value["comparison"]}
        if _was_compared(value)
        else report
    )


def _was_compared(value: dict[str, Any]) -> bool:
    return bool(value.get("comparison")) and "passed" in value


def _completed(doc: dict[str, Any]) -> dict[str, Any]:
    results = [{"kind": "", "advisory": False, **each} for each in doc.get("results", ())]
    results = [{**each, "reason": each.get("reason") or ""} for each in results]
    return {**Entry(doc["id"], doc["type"]).to_json(), **doc, "results": results}


def _problem(value: Any) -> str | None:
    from jsonschema import Draft202012Validator

    error = next(Draft202012Validator(load_schema("run-report")).iter_errors(value), None)
    if error is not None:
        # jsonschema's other messages quote the value, which may be the whole file.
        return error.message if error.validator == "required" else f"{error.json_path} is not as it should be"
    ids = [doc["id"] for doc in value["docs"]]
    if not ids and not value.get("selections"):
        return "it has no documents"
    return None if len(ids) == len(set(ids)) else "it has a document twice"


def _refuse(constant: str) -> None:
    raise ValueError(constant)
