"""One attempt of the tagger on one document, which is kept so that it can be scored again."""

import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tagcorpus.corpus_tools.recording import Plan, open_document
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.run import kept, masking
from tagcorpus.corpus_tools.run.kept import KeptFiles
from tagcorpus.corpus_tools.store import layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.taggers.process import last_words
from tagcorpus.corpus_tools.taggers.tagger import Tagger, read_verdict
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes, write_whole

_OUTPUT, _RESULT, _RECORD = "output.pdf", "result.json", "attempt.json"


class Attempt(NamedTuple):
    run: RunReport
    """The run that made it, with this one document, not yet scored."""
    finished: bool
    """Whether the tagger came to a normal end, with an output to score."""
    reported_failure: bool = False
    pixel_baseline_sha256: str | None = None

    def save(self, files: KeptFiles) -> None:
        record = {**self.run.to_json(), "attempt": self[1:]}
        files.write(files.folder / _RECORD, json.dumps(record).encode())


def last_attempt(files: KeptFiles) -> Attempt | None:
    try:
        record = json.loads((files.folder / _RECORD).read_bytes())
        return Attempt(RunReport.from_json(record), *record["attempt"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


@dataclass(frozen=True, slots=True)
class Tagging:
    """How a run gets its outputs from a tagger."""

    tagger: Tagger
    plan: Plan
    scratch: Path
    run: RunReport
    """With no documents yet."""

    def attempt(self, corpus: Corpus, doc: DocumentReport, given: bytes) -> Attempt:
        """Notes in `doc` all that the tagger did. It sees only a copy of the input, in a folder of its own."""
        files = KeptFiles(corpus, doc.id)
        files.show_as_latest()
        self.scratch.mkdir(parents=True, exist_ok=True)
        attempt = Attempt(replace(self.run, docs=[doc]), finished=False)
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as name:
            private = Path(name)
            write_whole(private / layout.INPUT, given)
            ended_well = self._tag(corpus, doc, private)
            try:
                data = _collect(corpus, doc, private / _OUTPUT)
                if ended_well:
                    attempt = self._concluded(attempt, corpus, private, data)
            except InputError as error:
                doc.fail("output", _without(private, str(error)))
        attempt.save(files)
        return attempt

    def _tag(self, corpus: Corpus, doc: DocumentReport, private: Path) -> bool:
        env = self.tagger.environment()
        with open_document(self.plan, corpus.store, doc.id) as session:
            paths = (private / layout.INPUT, private / _OUTPUT, private / _RESULT)
            finished = self.tagger.run(*paths, session.environment(env))
        usage = session.usage
        doc.live_calls, doc.replayed_calls, doc.cost = usage.live_calls, usage.replayed_calls, usage.cost
        doc.unused_recordings, doc.seconds = usage.unused, round(finished.seconds, 3)
        doc.warnings += usage.warnings
        for message in usage.errors:
            doc.fail("recording", message)
        log = _without(private, masking.scrub(session.scrub(finished.log), env, self.tagger.name))
        if log:
            doc.log = str(KeptFiles(corpus, doc.id).keep(log.encode(errors="backslashreplace"), kept.LOG))
        if finished.failure:
            words = "" if finished.timed_out or usage.errors else last_words(log)
            message = f"the tagger {finished.failure}" + (f": {words}" if words else "")
            doc.fail("timeout" if finished.timed_out else "crash", message)
        return not finished.failure

    def _concluded(self, attempt: Attempt, corpus: Corpus, private: Path, data: bytes | None) -> Attempt:
        (doc,), verdict = attempt.run.docs, read_verdict(private / _RESULT)
        doc.route = verdict.route
        if not data:
            message = "the tagger wrote no output" if data is None else "the tagger's output is empty"
            if verdict.passed is False:
                message += ", and reported failure"
            elif not any("{output}" in word for word in self.tagger.command()):
                message += " (its command has no {output})"
            raise InputError(message)
        if doc.output is None:
            raise InputError("the tagger's output cannot be opened as a PDF")
        digest = None
        if verdict.pixel_baseline is not None:
            digest = self._keep_pixel_baseline(corpus, doc, private, verdict.pixel_baseline)
        return Attempt(attempt.run, True, verdict.passed is False, digest)

    def _keep_pixel_baseline(
        self, corpus: Corpus, doc: DocumentReport, private: Path, name: str
    ) -> str | None:
        """Gives its SHA-256. If there is none, scoring says that the file is missing."""
        doc.pixel_baseline = _without(private, name)
        with suppress(InputError, OSError, StopIteration):
            path = next(filter(Path.is_file, (folder / name for folder in (private, self.tagger.cwd))))
            if path.samefile(private / _OUTPUT):
                doc.pixel_baseline = None
                doc.warnings.append("the pixel_baseline is the output itself, so input.pdf was used instead")
            elif copy := _keep_pdf(
                corpus, doc, read_bytes(path, corpus.config.limits.file_bytes), kept.PIXEL_BASELINE
            ):
                return copy.stem
        return None


def _collect(corpus: Corpus, doc: DocumentReport, path: Path) -> bytes | None:
    if not path.is_file():
        return None
    data = read_bytes(path, corpus.config.limits.file_bytes)
    if copy := _keep_pdf(corpus, doc, data, kept.OUTPUT):
        doc.output, doc.output_sha256 = str(copy), copy.stem
    return data


def _keep_pdf(corpus: Corpus, doc: DocumentReport, data: bytes, suffix: str) -> Path | None:
    """Under the document's password, if it has one; what cannot be put under it is not kept."""
    locked = corpus.locked_for(layout.read_meta(corpus.store, doc.id), data) if corpus.password else data
    return None if locked is None else KeptFiles(corpus, doc.id).keep(locked, suffix)


def _without(private: Path, text: str) -> str:
    """The private folder is gone by the time anyone reads this, and its name differs in every run."""
    return text.replace(str(private / "_")[:-1], "")
