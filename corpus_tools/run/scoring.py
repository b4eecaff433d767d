"""Scoring one output of a corpus document. What was worked out before, from the same things, is not done again."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from tagcorpus.corpus_tools.pdf.passwords import decrypted
from tagcorpus.corpus_tools.reports.departures import Departures
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.fault_changes import compare_results
from tagcorpus.corpus_tools.run import pixels
from tagcorpus.corpus_tools.run.cache import Cache
from tagcorpus.corpus_tools.run.departures import departures_of
from tagcorpus.corpus_tools.run.kept import KeptFiles
from tagcorpus.corpus_tools.run.scorer import has_plugins, library_versions, scorer_id
from tagcorpus.corpus_tools.store import layout
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine import rendering
from tagcorpus.engine.edit.corrections import answer_key
from tagcorpus.engine.errors import InputError, OutputError
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.results import Result, is_untagged
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.metrics.documents import score_documents
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.spec.load import load_spec_text

_OUTPUT = "the tagger's output"


def load_stored_spec(corpus: Corpus, doc: DocumentReport, text: bytes) -> Spec:
    """Also notes in `doc` which spec it is."""
    doc.spec_sha256 = sha256(text)
    read = partial(layout.read_extended, corpus.store, doc.id)
    spec = load_spec_text(text, layout.SPEC, read=read, limits=corpus.config.limits)
    doc.spec_digest = spec.digest
    return spec


class Scoring:
    """Fills in a document's report. No output counts as an empty one in the metrics."""

    def __init__(self, corpus: Corpus, doc: DocumentReport, spec: Spec, output: bytes | None) -> None:
        self._corpus, self._doc, self._spec, self._data = corpus, doc, spec, output
        self._limits = corpus.config.limits
        self._spec_key = doc.spec_sha256, doc.spec_digest
        doc.scorer = scorer_id(self._limits)
        self._cache = Cache(KeptFiles(corpus, doc.id), (doc.scorer, library_versions()))

    def results(self) -> list[Result]:
        """Raises `InputError` if the output cannot be read."""
        return self._judged("results", self._output_key, lambda: self._output)

    def same_pixels(self, expected: bytes, name: str, if_same: str = "") -> Result:
        def compare() -> list[Result]:
            compared = self._opened(expected, name), name, self._opened(self._data or b"", _OUTPUT)
            unread = self._output.unread
            return [
                pixels.compare(self._cache, *compared, limits=self._limits, unread=unread, if_same=if_same)
            ]

        key = self._output_key, sha256(expected), name, if_same, rendering.renderer_version()
        return self._results("pixels", key, compare)[0]

    def grade(self) -> None:
        """Holds the output against the answer key. That fails nothing, so its failure is a warning."""
        doc = self._doc
        doc.departures = None
        try:
            source_key = sha256(self._source)
            key = self._output_key, source_key, self._spec_key
            doc.metrics, doc.metric_counts = self._cache.value(
                "metrics", key, self._metrics, self._both_are_read
            )
            if doc.failures and not is_untagged(doc.results):
                of_key = self._judged("key", source_key, lambda: self._key)
                shared = compare_results(of_key, doc.results).standing
                doc.key_fails = list(dict.fromkeys(each.assertion for each in shared if each.required))
                pages = self._cache.value("departures", key, self._departures, self._both_are_read)
                doc.departures = Departures(pages, [each.id for each in of_key if each.faults])
        except SpecError as error:
            doc.fail("spec", f"{layout.SPEC} is invalid: {error.diagnostics[0].message}")
        except OutputError:
            raise
        except Exception as error:
            doc.warnings.append(f"no metrics: {error}")

    @cached_property
    def _output_key(self) -> object:
        """Has whether the password opens it. The password itself could be guessed from an entry's name."""
        if not self._data:
            return None
        if not (password := self._corpus.password):
            return sha256(self._data)
        try:
            with open_pdf(self._data, _OUTPUT, password=password, limits=self._limits):
                return sha256(self._data), True
        except InputError:
            return sha256(self._data), False

    def _both_are_read(self, _: object) -> bool:
        """The reader may have run out of time, and may not the next time."""
        return not (self._output.unread or self._key.unread)

    @cached_property
    def _output(self) -> Document:
        if not self._data:
            return Document(None)
        return read_pdf(self._data, _OUTPUT, password=self._corpus.password, limits=self._limits)

    def _opened(self, data: bytes, name: str) -> bytes:
        password = self._corpus.password
        return decrypted(data, name, password, self._limits) if password else data

    @cached_property
    def _source(self) -> bytes:
        meta = layout.read_meta(self._corpus.store, self._doc.id)
        return self._corpus.read_pdf(self._doc.id, layout.SOURCE, meta)

    @cached_property
    def _key(self) -> Document:
        read = partial(read_pdf, self._source, layout.SOURCE, limits=self._limits)
        # A password is there to keep a document from lying on the disk in the clear.
        source = read() if self._corpus.password else self._cache.document(sha256(self._source), read)
        return answer_key(source, self._spec)

    def _judged(self, kind: str, key: object, read: Callable[[], Document]) -> list[Result]:
        def evaluated() -> list[Result]:
            return list(evaluate(read(), self._spec, limits=self._limits).results)

        # No key can hold all that a plugin reads, such as a word list or another package.
        return evaluated() if has_plugins() else self._results(kind, (key, self._spec_key), evaluated)

    def _metrics(self) -> tuple[Any, Any]:
        scores = score_documents(self._key, self._output)
        values = {name: score.value for name, score in scores.items()}
        return values, {name: score.counts() for name, score in scores.items()}

    def _departures(self) -> object:
        return departures_of(*(each.view(self._spec.wrappers) for each in (self._output, self._key)))

    def _results(self, kind: str, key: object, work: Callable[[], list[Result]]) -> list[Result]:
        found = self._cache.value(kind, key, lambda: [each.to_json() for each in work()], _lasts)
        return [Result.from_json(each) for each in found]


def _lasts(results: list[Any]) -> bool:
    """What could not be read or evaluated may have run out of time, and may not the next time."""
    codes = {fault["code"] for result in results for fault in result["faults"]}
    return not codes & {"could_not_evaluate", "content_unread"}
