"""Handing each document's untagged copy to a tagger, and scoring what comes back."""

import os
import platform
import shutil
import time
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.recording import Plan, open_run
from tagcorpus.corpus_tools.reports.entry import Entry
from tagcorpus.corpus_tools.reports.selection import EVERYTHING, Selection
from tagcorpus.corpus_tools.reports.summary import RunReport, assemble, fingerprint
from tagcorpus.corpus_tools.run import masking
from tagcorpus.corpus_tools.run.task import Task
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.reviews import review_of
from tagcorpus.corpus_tools.taggers.tagger import Tagger
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import write_whole

_VERSIONED = ("tagcorpus", "pikepdf", "pymupdf", "fonttools", "opendataloader-pdf")


def run_corpus(
    corpus: Corpus,
    tagger: Tagger,
    selection: Selection = EVERYTHING,
    *,
    mode: Literal["replay", "record"] = "replay",
    budget: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> RunReport:
    """The report, judged without a baseline. Only that of a shard can have no documents."""
    started, clock = datetime.now(UTC), time.perf_counter()
    selected = corpus.documents(selection.ids, selection.types)
    if not selected:
        cause = "no document has both that --id and that --type" if selection.ids else "it has no documents"
        raise UsageError(f"{corpus.store.location}: nothing would be scored: {cause}")
    if not scheduler:
        tagger.require_program()
    ids = [each.id for each in selected if selection.holds(each.id, each.type)]
    run_id = f"run-{started:%Y%m%dT%H%M%S.%f}Z"
    scratch = corpus.work.folder("scratch") / f"{run_id}-{os.getpid()}"
    with open_run(
        corpus.config.section("recording"),
        corpus.store,
        mode=mode,
        budget=budget,
        run_id=run_id,
        work_dir=corpus.work.root,
        base_dir=corpus.config.folder,
        pythonpath=list(tagger.pythonpath),
        distributed=bool(scheduler),
    ) as plan:
        task = Task(corpus, tagger, plan, scratch)
        try:
            done = parallel_map(task, ids, jobs=corpus.jobs(jobs), scheduler=scheduler, progress=progress)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    docs = [
        _lost(corpus, doc_id, each) if isinstance(each, Lost) else each
        for doc_id, each in zip(ids, done, strict=True)
    ]
    header = {
        "id": run_id,
        "started_at": started.isoformat(timespec="seconds"),
        "seconds": round(time.perf_counter() - clock, 3),
        "environment": _environment(corpus, tagger, mode, plan),
        "selections": [selection.to_json()],
        "corpus": fingerprint(each.id for each in selected),
        "warnings": list(plan.notes),
    }
    return assemble(header, docs)


def keep_report(corpus: Corpus, report: RunReport) -> Path:
    path = corpus.work.folder("reports") / f"{report['id']}.json"
    write_whole(path, layout.json_bytes(report))
    return path


def _lost(corpus: Corpus, doc_id: str, lost: Lost) -> dict[str, Any]:
    entry = Entry(doc_id, layout.type_of(doc_id))
    entry.fail("worker", lost.reason)
    with suppress(StoreError):
        spec = layout.read_required(corpus.store, layout.document_key(doc_id, layout.SPEC))
        entry.reviewed = review_of(spec, corpus.config.limits).reviewed
    return entry.to_json()


def _environment(corpus: Corpus, tagger: Tagger, mode: str, plan: Plan) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for name in _VERSIONED:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return {
        "versions": versions,
        "platform": f"{platform.system()} {platform.machine()}",
        "store": corpus.store.location,
        "tagger": masking.masked_setting(tagger.name, tagger.variables),
        "timeout": tagger.timeout,
        "pythonpath": [str(each) for each in tagger.pythonpath],
        "variables": masking.masked_variables(tagger.variables),
        "removed_variables": list(tagger.removed),
        "mode": mode,
        "budget": plan.budget if mode == "record" else None,
    }
