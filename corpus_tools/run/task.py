"""All the work on one document, the same in a local worker as on a cluster."""

import errno
import shutil
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.recording import Plan, open_document
from tagcorpus.corpus_tools.reports.entry import Entry
from tagcorpus.corpus_tools.run import masking, pixels
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.reviews import review_of
from tagcorpus.corpus_tools.taggers.process import last_words
from tagcorpus.corpus_tools.taggers.tagger import Tagger, Verdict, read_verdict
from tagcorpus.engine.errors import InputError, OutputError
from tagcorpus.engine.evaluation.evaluator import evaluate, invalid_spec_report
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.files import read_bytes, write_whole
from tagcorpus.engine.metrics.documents import score_documents
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf import read_pdf
from tagcorpus.engine.spec.ir import Spec, SpecError
from tagcorpus.engine.spec.load import load_spec_text

OUTPUT = "output.pdf"
_RESULT = "result.json"
_LOG = "tagger.log"
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True, slots=True)
class Task:
    corpus: Corpus
    tagger: Tagger
    plan: Plan
    scratch: Path

    def __call__(self, doc_id: str) -> dict[str, Any]:
        entry = Entry(doc_id, layout.type_of(doc_id))
        try:
            _Attempt(self, entry).make()
        except StoreError as error:
            entry.fail("store", str(error))
        except Exception as error:
            if isinstance(error, OutputError) or (isinstance(error, OSError) and error.errno in _DISK_FULL):
                raise  # It would fail every document after this one.
            entry.fail("internal", f"unexpected {type(error).__name__}: {error}")
        return entry.to_json()


class _Attempt:
    def __init__(self, task: Task, entry: Entry) -> None:
        self.task, self.entry = task, entry
        self.corpus, self.limits = task.corpus, task.corpus.config.limits
        self.kept = task.corpus.work.folder("outputs") / entry.id

    def make(self) -> None:
        store, entry = self.corpus.store, self.entry
        if self.kept.exists():
            shutil.rmtree(self.kept)
        spec_text = layout.read_required(store, layout.document_key(entry.id, layout.SPEC))
        spec = self._load(spec_text)
        meta = layout.read_meta(store, entry.id)
        entry.name = layout.original_name(meta)
        if spec:
            output = self._tag_and_score(spec, self.corpus.read_pdf(entry.id, layout.INPUT, meta))
            self._grade(meta, output)
        entry.spec = self._keep(layout.SPEC, spec_text)  # Not while the tagger runs.
        entry.spec_sha256 = sha256(spec_text)

    def _load(self, text: bytes) -> Spec | None:
        """An invalid spec is an error even in a draft, since it may be a reviewed one with a slip in it."""
        try:
            spec = load_spec_text(text, layout.SPEC, limits=self.limits)
        except SpecError as error:
            self.entry.results = invalid_spec_report(error.diagnostics).results
            self.entry.fail("spec", f"{layout.SPEC} is invalid: {self.entry.results[0].reason}")
        except InputError as error:
            self.entry.fail("spec", str(error))
        else:
            self.entry.reviewed = spec.reviewed
            self.entry.pipeline = None if spec.data.get("pipeline") is None else str(spec.data["pipeline"])
            return spec
        self.entry.reviewed = review_of(text, self.limits).reviewed
        return None

    def _tag_and_score(self, spec: Spec, given: bytes) -> Document | None:
        self.task.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.task.scratch, ignore_cleanup_errors=True) as name:
            private = Path(name)
            write_whole(private / layout.INPUT, given)
            finished = self._tag(private)
            try:
                data = self._collect(private / OUTPUT)
                if not finished:
                    return None
                verdict = read_verdict(private / _RESULT)
                self.entry.route = verdict.route
                output = self._read(data, verdict)
                assert data is not None
                same_pixels = self._compare_pixels(given, data, output, verdict, private)
            except InputError as error:
                self.entry.fail("output", _without(private, str(error)))
                return None
        scored = evaluate(output, spec, limits=self.limits)
        self.entry.results = (*scored.results, same_pixels, _verdict_result(verdict))
        return output

    def _tag(self, private: Path) -> bool:
        """Whether the tagger came to a normal end."""
        tagger, entry = self.task.tagger, self.entry
        env = tagger.environment()
        with open_document(self.task.plan, self.corpus.store, entry.id) as session:
            paths = (private / layout.INPUT, private / OUTPUT, private / _RESULT)
            finished = tagger.run(*paths, session.environment(env))
        usage = session.usage
        entry.live_calls, entry.replayed_calls, entry.cost = (
            usage.live_calls,
            usage.replayed_calls,
            usage.cost,
        )
        entry.unused_recordings, entry.seconds = usage.unused, round(finished.seconds, 3)
        entry.warnings += usage.warnings
        for message in usage.errors:
            entry.fail("recording", message)
        log = _without(private, masking.scrub(session.scrub(finished.log), env, tagger.name))
        if log:
            entry.log = self._keep(_LOG, log)
        if finished.failure:
            words = "" if finished.timed_out or usage.errors else last_words(log)
            message = f"the tagger {finished.failure}" + (f": {words}" if words else "")
            entry.fail("timeout" if finished.timed_out else "crash", message)
        return not finished.failure

    def _collect(self, path: Path) -> bytes | None:
        if not path.is_file():
            return None
        data = read_bytes(path, self.limits.file_bytes)
        self.entry.output, self.entry.output_sha256 = self._keep(OUTPUT, data), sha256(data)
        return data

    def _read(self, data: bytes | None, verdict: Verdict) -> Document:
        if data:
            return read_pdf(data, "the tagger's output", limits=self.limits)
        message = "the tagger wrote no output" if data is None else "the tagger's output is empty"
        if verdict.passed is False:
            message += ", and reported failure"
        elif not any("{output}" in word for word in self.task.tagger.command()):
            message += " (its command has no {output})"
        raise InputError(message)

    def _compare_pixels(
        self, given: bytes, output: bytes, document: Document, verdict: Verdict, private: Path
    ) -> Result:
        compare = partial(pixels.compare, self.corpus.work, limits=self.limits, unread=document.unread)
        if verdict.pixel_baseline is None:
            return compare(given, layout.INPUT, output)
        self.entry.pixel_baseline = _without(private, verdict.pixel_baseline)
        name = f"the tagger's pixel_baseline ({self.entry.pixel_baseline})"
        paths = [folder / verdict.pixel_baseline for folder in (private, self.task.tagger.cwd)]
        try:
            baseline = next(
                (read_bytes(each, self.limits.file_bytes) for each in paths if each.is_file()), None
            )
        except (InputError, OSError):
            baseline = None
        if baseline is None:
            return pixels.unproven(f"{name} is missing or cannot be read")
        note = "; that is the output itself, so nothing is proven" if baseline == output else ""
        return compare(baseline, name, output, if_same=f"compared with {name}, not input.pdf{note}")

    def _grade(self, meta: dict[str, Any], output: Document | None) -> None:
        """Metrics do not gate, so their failure is a warning. No output counts as an empty one."""
        try:
            data = self.corpus.read_pdf(self.entry.id, layout.SOURCE, meta)
            source = read_pdf(data, layout.SOURCE, limits=self.limits)
            scores = score_documents(source, output or Document(None))
        except OutputError:
            raise
        except Exception as error:
            self.entry.warnings.append(f"no metrics: {error}")
        else:
            self.entry.metrics = {name: score.value for name, score in scores.items()}
            self.entry.metric_counts = {name: score.counts() for name, score in scores.items()}

    def _keep(self, name: str, data: bytes | str) -> str:
        write_whole(self.kept / name, data)
        return str(self.kept / name)


def _verdict_result(verdict: Verdict) -> Result:
    route = f" (route: {verdict.route})" if verdict.route else ""
    if verdict.passed is not False:
        return Result("output.tagger_verdict", "output", True)
    reason = f"the tagger reported failure{route}"
    return Result.failure("output.tagger_verdict", "output", "tagger_reported_failure", reason)


def _without(private: Path, text: str) -> str:
    """The private folder is gone by the time anyone reads this, and its name differs in every run."""
    return text.replace(str(private / "_")[:-1], "")
