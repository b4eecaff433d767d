"""Handing each document's untagged copy to a tagger, and scoring what comes back."""

import json
import os
import platform
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.recording import Plan, open_run
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_report import Environment, Fingerprint, RunReport
from tagcorpus.corpus_tools.reports.selection import EVERYTHING, Selection
from tagcorpus.corpus_tools.run import masking
from tagcorpus.corpus_tools.run.attempt import Tagging, last_attempt
from tagcorpus.corpus_tools.run.kept import KeptFiles
from tagcorpus.corpus_tools.run.scorer import library_versions, scorer_id
from tagcorpus.corpus_tools.run.task import Task
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.reviews import review_of
from tagcorpus.corpus_tools.taggers.tagger import Tagger
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import write_whole

_REPORTS_KEPT = 50
_ABANDONED_AFTER = 2 * 24 * 3600
"""Seconds in which a run has not started or ended any document."""


def run_corpus(
    corpus: Corpus,
    tagger: Tagger,
    selection: Selection = EVERYTHING,
    *,
    label: str | None = None,
    mode: Literal["replay", "record"] = "replay",
    budget: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> RunReport:
    """The report, judged without a baseline. Only that of a shard can have no documents."""
    clock = time.perf_counter()
    run, ids = _begin(corpus, selection)
    if not scheduler:
        tagger.require_program()
    scratch = corpus.work.folder("scratch") / f"{run.id}-{os.getpid()}"
    with open_run(
        corpus.config.section("recording"),
        corpus.store,
        mode=mode,
        budget=budget,
        run_id=run.id,
        work_dir=corpus.work.root,
        base_dir=corpus.config.folder,
        pythonpath=list(tagger.pythonpath),
        distributed=bool(scheduler),
    ) as plan:
        environment = _environment(corpus, tagger, mode, plan)
        run = replace(run, label=label, commit=_commit(tagger.cwd), environment=environment)
        try:
            docs = _work(Task(corpus, Tagging(tagger, plan, scratch, run)), ids, jobs, scheduler, progress)
        finally:
            _clear_scratch(scratch)
    _drop_deleted(corpus)
    return replace(run, docs=docs, warnings=list(plan.notes), seconds=round(time.perf_counter() - clock, 3))


def rescore_corpus(
    corpus: Corpus,
    selection: Selection = EVERYTHING,
    *,
    label: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> RunReport:
    """Each document's last output in the work folder, held to today's spec."""
    clock = time.perf_counter()
    run, ids = _begin(corpus, selection)
    origins = [attempt.run for doc_id in ids if (attempt := last_attempt(KeptFiles(corpus, doc_id)))]
    if ids and not origins:
        raise UsageError(f"{corpus.work.root}: has no outputs to score again; run the tagger first")
    last = max(origins, key=lambda origin: origin.id, default=run)
    environment = replace(last.environment, store=corpus.store.location, versions=library_versions())
    run = replace(run, label=label or last.label, commit=last.commit, environment=environment)
    if len({(origin.environment.tagger, origin.label, origin.commit) for origin in origins}) > 1:
        warning = (
            "the outputs come from runs of different taggers, labels or commits; the report names the last"
        )
        run = replace(run, warnings=[warning])
    docs = _work(Task(corpus, None), ids, jobs, None, progress)
    return replace(run, docs=docs, seconds=round(time.perf_counter() - clock, 3))


def keep_report(corpus: Corpus, report: RunReport) -> Path:
    folder = corpus.work.folder("reports")
    path = folder / f"{report.id}.json"
    write_whole(path, json.dumps(report.to_json(), allow_nan=False))
    for old in sorted(folder.glob("run-????????T??????.??????Z.json"))[:-_REPORTS_KEPT]:
        if old != path:
            old.unlink(missing_ok=True)
    return path


def _clear_scratch(own: Path) -> None:
    """A run that was killed leaves its folder, with a tagger's input in it."""
    shutil.rmtree(own, ignore_errors=True)
    for other in own.parent.glob("run-*"):
        with suppress(OSError):
            if _is_abandoned(other):
                shutil.rmtree(other)


def _is_abandoned(folder: Path) -> bool:
    return time.time() - folder.stat().st_mtime > _ABANDONED_AFTER


def _drop_deleted(corpus: Corpus) -> None:
    """Removes what is kept of documents that the store no longer has. Other stores may share the work folder."""
    with suppress(OSError, StoreError):
        stored = {each.id for each in layout.list_documents(corpus.store)}
        for files in KeptFiles.of_all(corpus, but=stored):
            attempt = last_attempt(files)
            if (
                attempt.run.environment.store == corpus.store.location
                if attempt
                else _is_abandoned(files.folder)
            ):
                shutil.rmtree(files.folder, ignore_errors=True)
    corpus.work.prune_downloads()


def _begin(corpus: Corpus, selection: Selection) -> tuple[RunReport, list[str]]:
    """A report with no documents yet, and the ids of those that it is to have."""
    started = datetime.now(UTC)
    selection = replace(selection, ids=corpus.ids_of(selection.ids))
    selected = corpus.documents(selection.ids, selection.types)
    if not selected:
        cause = "no document has both that --id and that --type" if selection.ids else "it has no documents"
        raise UsageError(f"{corpus.store.location}: nothing would be scored: {cause}")
    run = RunReport(
        (),
        f"run-{started:%Y%m%dT%H%M%S.%f}Z",
        started.isoformat(timespec="seconds"),
        selections=[selection],
        corpus=Fingerprint.of(each.id for each in selected),
    )
    return run, [each.id for each in selected if selection.holds(each.id, each.type)]


def _work(
    task: Task, ids: list[str], jobs: int | None, scheduler: str | None, progress: Progress | None
) -> list[DocumentReport]:
    corpus = task.corpus
    scorer_id(corpus.config.limits)  # Once, and not in every worker.
    done = parallel_map(task, ids, jobs=corpus.jobs(jobs), scheduler=scheduler, progress=progress)
    return [
        _lost(corpus, doc_id, each) if isinstance(each, Lost) else each
        for doc_id, each in zip(ids, done, strict=True)
    ]


def _lost(corpus: Corpus, doc_id: str, lost: Lost) -> DocumentReport:
    doc = DocumentReport(doc_id, layout.type_of(doc_id))
    doc.fail("worker", lost.reason)
    with suppress(StoreError):
        spec = layout.read_required(corpus.store, layout.document_key(doc_id, layout.SPEC))
        doc.reviewed = review_of(spec, corpus.config.limits).reviewed
        doc.name = layout.original_name(layout.read_meta(corpus.store, doc_id))
    return doc


def _commit(folder: Path) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        words = ["git", "rev-parse", "--verify", "HEAD"]
        return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()
    return None


def _environment(corpus: Corpus, tagger: Tagger, mode: str, plan: Plan) -> Environment:
    return Environment(
        versions=library_versions(),
        platform=f"{platform.system()} {platform.machine()}",
        store=corpus.store.location,
        tagger=masking.masked_setting(tagger.name, tagger.variables),
        timeout=tagger.timeout,
        pythonpath=[str(each) for each in tagger.pythonpath],
        variables=masking.masked_variables(tagger.variables),
        removed_variables=list(tagger.removed),
        mode=mode,
        budget=plan.budget if mode == "record" else None,
    )
