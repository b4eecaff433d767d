"""All the work on one document, the same in a local worker as on a cluster."""

import errno
from dataclasses import dataclass

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.run import kept, pixels
from tagcorpus.corpus_tools.run.attempt import Attempt, Tagging, last_attempt
from tagcorpus.corpus_tools.run.kept import KeptFiles
from tagcorpus.corpus_tools.run.scoring import Scoring, load_stored_spec
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.reviews import review_of
from tagcorpus.engine.errors import InputError, OutputError, PasswordError
from tagcorpus.engine.evaluation.evaluator import invalid_spec_report
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.ir import Spec, SpecError

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_OF_THE_TAGGER = ("error", "error_kind", "route", "pixel_baseline", "output_sha256", "log", "seconds")


@dataclass(frozen=True, slots=True)
class Task:
    corpus: Corpus
    tagging: Tagging | None
    """None to score the last outputs again."""

    def __call__(self, doc_id: str) -> DocumentReport:
        doc = DocumentReport(doc_id, layout.type_of(doc_id))
        try:
            self._work_on(doc, KeptFiles(self.corpus, doc_id))
        except (StoreError, PasswordError) as error:
            doc.fail("store", str(error))
        except Exception as error:
            if isinstance(error, OutputError) or (isinstance(error, OSError) and error.errno in _DISK_FULL):
                raise  # It would fail every document after this one.
            doc.fail("internal", f"unexpected {type(error).__name__}: {error}")
        return doc

    def _work_on(self, doc: DocumentReport, files: KeptFiles) -> None:
        store = self.corpus.store
        files.keep_earlier_output()
        spec_text = layout.read_required(store, layout.document_key(doc.id, layout.SPEC))
        spec = self._load(doc, spec_text)
        meta = layout.read_meta(store, doc.id)
        doc.name = layout.original_name(meta)
        if spec:
            given = self.corpus.read_pdf(doc.id, layout.INPUT, meta)
            attempt = self.tagging.attempt(self.corpus, doc, given) if self.tagging else _recalled(doc, files)
            if not (attempt and attempt.finished and self._scored(doc, spec, attempt, given)):
                Scoring(self.corpus, doc, spec, None).grade()
        doc.spec = str(files.keep(spec_text, kept.SPEC))
        files.show_as_latest(doc.output, doc.spec, doc.log)
        files.prune()

    def _load(self, doc: DocumentReport, text: bytes) -> Spec | None:
        """An invalid spec is an error even in a draft, since it may be a reviewed one with a slip in it."""
        try:
            spec = load_stored_spec(self.corpus, doc, text)
        except SpecError as error:
            doc.results = invalid_spec_report(error.diagnostics).results
            doc.fail("spec", f"{layout.SPEC} is invalid: {doc.results[0].reason}")
        except InputError as error:
            doc.fail("spec", str(error))
        else:
            doc.reviewed = spec.reviewed
            doc.pipeline = None if spec.data.get("pipeline") is None else str(spec.data["pipeline"])
            return spec
        doc.reviewed = review_of(text, self.corpus.config.limits).reviewed
        return None

    def _scored(self, doc: DocumentReport, spec: Spec, attempt: Attempt, given: bytes) -> bool:
        files = KeptFiles(self.corpus, doc.id)
        output = files.read(doc.output_sha256, kept.OUTPUT)
        if output is None:
            doc.fail("output", "the tagger's output is no longer in the work folder, or has changed there")
            return False
        doc.output = str(files.keep(output, kept.OUTPUT))
        scoring = Scoring(self.corpus, doc, spec, output)
        try:
            results = scoring.results()
            if doc.pixel_baseline is None:
                same_pixels = scoring.same_pixels(given, layout.INPUT)
            else:
                baseline = files.read(attempt.pixel_baseline_sha256, kept.PIXEL_BASELINE)
                same_pixels = _against_own_baseline(scoring, doc, baseline)
        except InputError as error:
            doc.fail("output", str(error))
            return False
        doc.results = (*results, same_pixels, _tagger_verdict(doc, attempt))
        scoring.grade()
        return True


def _recalled(doc: DocumentReport, files: KeptFiles) -> Attempt | None:
    attempt = last_attempt(files)
    if attempt is None:
        doc.fail("output", "the work folder has no output of it to score again")
        return None
    for name in _OF_THE_TAGGER:
        setattr(doc, name, getattr(attempt.run.docs[0], name))
    return attempt


def _against_own_baseline(scoring: Scoring, doc: DocumentReport, baseline: bytes | None) -> Result:
    name = f"the tagger's pixel_baseline ({doc.pixel_baseline})"
    if baseline is None:
        return pixels.unproven(f"{name} is missing or cannot be read")
    return scoring.same_pixels(baseline, name, f"compared with {name}, not input.pdf")


def _tagger_verdict(doc: DocumentReport, attempt: Attempt) -> Result:
    if not attempt.reported_failure:
        return Result("output.tagger_verdict", "output", True)
    reason = "the tagger reported failure" + (f" (route: {doc.route})" if doc.route else "")
    return Result.failure("output.tagger_verdict", "output", "tagger_reported_failure", reason)
