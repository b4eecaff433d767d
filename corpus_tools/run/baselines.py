"""The store's baseline, the runs that were accepted before it, and their outputs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.loading import load_report, parse_report
from tagcorpus.corpus_tools.reports.run_changes import STORE_BASELINE
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.reports.selection import EVERYTHING
from tagcorpus.corpus_tools.run import kept
from tagcorpus.corpus_tools.run.kept import KeptFiles, read_unchanged, versions_kept
from tagcorpus.corpus_tools.store import Store, StoreError, layout
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.evaluation.results import is_untagged
from tagcorpus.engine.text import counted

_SHORTEST_COMMIT = 4


def load_baseline(name: str, store: Store) -> RunReport:
    if name != STORE_BASELINE:
        return load_report(Path(name))
    baseline = current_baseline(store)
    if baseline is None:
        raise InputError(f"{store.location}: has no baseline yet; `tagcorpus report FILE --accept` makes one")
    return baseline


def current_baseline(store: Store) -> RunReport | None:
    data = store.read(layout.BASELINE)
    return None if data is None else parse_report(data, store.describe(layout.BASELINE))


def accepted_runs(store: Store) -> Iterator[RunReport]:
    """One at a time, the newest first, since there may be hundreds."""
    keys = _history(store)
    for key in keys:
        yield parse_report(layout.read_required(store, key), store.describe(key))
    if (current := current_baseline(store)) and _history_key(current) not in keys:
        yield current  # It was accepted before there was a history.


def accepted_run(store: Store, name: str) -> RunReport:
    """The newest with this id, label or commit."""
    for run in accepted_runs(store):
        if name in (run.id, run.label) or (
            len(name) >= _SHORTEST_COMMIT and (run.commit or "").startswith(name)
        ):
            return run
    raise UsageError(f"{name}: is no id, label or commit of an accepted run; `tagcorpus trend` lists them")


def output_of(corpus: Corpus, doc: DocumentReport) -> bytes | None:
    """An earlier run's output, from where that run left it, the work folder or the store."""
    digest = doc.output_sha256
    if digest is None:
        return None
    paths = doc.output, KeptFiles(corpus, doc.id).path(digest, kept.OUTPUT)
    if found := read_unchanged(paths, digest, corpus.config.limits.file_bytes):
        return found[1]
    data = corpus.store.read(_output_key(digest))
    return data if data is not None and sha256(data) == digest else None


def accept(report: RunReport, corpus: Corpus) -> list[str]:
    """Makes a run the baseline, and keeps the one that it replaces. Gives warnings."""
    store, report = corpus.store, replace(report, comparison=None)
    _require_same_corpus(report, store)
    earlier = store.read(layout.BASELINE)
    try:
        current = None if earlier is None else parse_report(earlier, layout.BASELINE)
    except InputError:
        current = None  # Accepting is how a damaged baseline is mended. It is kept all the same.
    _require_a_guard(report, current)
    if earlier is not None:
        store.create(
            _history_key(current) if current else f"{layout.HISTORY}{sha256(earlier)}.unread", earlier
        )
    data = layout.json_bytes(report.to_json())
    store.put(_history_key(report), data)
    lacking = _keep_outputs(report, corpus)
    store.put(layout.BASELINE, data)
    with suppress(StoreError, InputError):  # A key that may write need not be allowed to delete.
        _drop_old_outputs(report, corpus)
    errors = sum(doc.error is not None for doc in report.reviewed)
    warnings = {
        f"{counted(errors, 'reviewed document')} had an error, and any tagging will count as better": errors,
        f"the outputs of {counted(lacking, 'document')} are not here to be kept, so they cannot be compared "
        "once a spec has changed": lacking,
    }
    return [warning for warning, count in warnings.items() if count]


def _require_same_corpus(report: RunReport, store: Store) -> None:
    if EVERYTHING not in report.selections:
        raise UsageError("only a run of the whole corpus can be the baseline: the rest would go unguarded")
    stored = {each.id for each in layout.list_documents(store)}
    if not stored:
        raise UsageError(f"{store.location}: has no documents, so it is not the store of this run")
    if absent := [doc for doc in report.docs if doc.id not in stored]:
        raise UsageError(
            f"{store.location}: lacks {absent[0].title}, so this is a run of another store, or out of date"
        )
    # The same corpus may be mounted, copied or named in more than one way.
    if report.environment.store != store.location and not (
        len(stored) == len(report.docs) and all(_has_spec_of(doc, store) for doc in report.docs)
    ):
        raise UsageError(
            f"{store.location}: this is a run of another store, {report.environment.store}, whose documents "
            "or specs differ"
        )


def _has_spec_of(doc: DocumentReport, store: Store) -> bool:
    return sha256(store.read(layout.document_key(doc.id, layout.SPEC)) or b"") == doc.spec_sha256


def _require_a_guard(report: RunReport, current: RunReport | None) -> None:
    refusal = "this run cannot be the baseline"
    if not report.reviewed and current and current.reviewed:
        raise UsageError(f"{refusal}: no spec in it is reviewed, so it would guard nothing")
    # A first baseline of drafts turns no gate green, and shows a tagger's progress.
    docs, what = (report.reviewed, "reviewed document") if report.reviewed else (report.docs, "document")
    if all(doc.error is not None for doc in docs):
        raise UsageError(f"{refusal}: every {what} had an error, so it would guard nothing")
    if all(doc.error is not None or is_untagged(doc.results) for doc in docs):
        raise UsageError(f"{refusal}: no {what} was tagged, so it would guard nothing")
    guarded = {doc.id for doc in current.reviewed if doc.error is None} if current else set()
    if lost := [doc for doc in report.docs if doc.error is not None and doc.id in guarded]:
        raise UsageError(f"{refusal}: {lost[0].title} had an error, and would no longer be guarded")


def _keep_outputs(report: RunReport, corpus: Corpus) -> int:
    """Gives the number that are not to be had."""
    present, lacking = {each.key for each in corpus.store.entries(layout.ACCEPTED_OUTPUTS)}, 0
    for doc in report.docs:
        if doc.error is None and (key := _output_key(doc.output_sha256)) not in present:
            if (data := output_of(corpus, doc)) is None:
                lacking += 1
            else:
                corpus.store.put(key, data)
    return lacking


def _drop_old_outputs(baseline: RunReport, corpus: Corpus) -> None:
    store, count = corpus.store, versions_kept(corpus)
    if len(_history(store)) > count:
        present = {each.key for each in store.entries(layout.ACCEPTED_OUTPUTS)}
        for run in chain([baseline], islice(accepted_runs(store), count)):
            present -= {_output_key(doc.output_sha256) for doc in run.docs}
        for key in present:
            store.delete(key)


def _history(store: Store) -> list[str]:
    return [each.key for each in reversed(store.entries(layout.HISTORY)) if each.key.endswith(".json")]


def _history_key(report: RunReport) -> str:
    """A run's id begins with its time, so the keys are in order."""
    name = (
        report.id if re.fullmatch(r"[\w.-]{1,80}", report.id) else sha256(layout.json_bytes(report.to_json()))
    )
    return f"{layout.HISTORY}{name}.json"


def _output_key(digest: str | None) -> str:
    return f"{layout.ACCEPTED_OUTPUTS}{digest}.pdf"
