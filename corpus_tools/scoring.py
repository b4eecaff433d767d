"""The one way from files and a spec to scores, for `score` and `inspect` in every format."""

import os
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.reports.evidence import Evidence, read_back
from tagcorpus.corpus_tools.reports.scores import DocumentScore
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.evaluation.evaluator import evaluate, invalid_spec_report
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.memory import collect_new, paused_collection
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import load_source, read_loaded
from tagcorpus.engine.spec.load import load_spec_text


class Scorer:
    """Scores files against one spec, which it compiles once."""

    def __init__(
        self, name: str, text: bytes, limits: Limits, password: str | None, data: Mapping[str, Any] | None
    ) -> None:
        self.spec_name, self.limits, self.password = name, limits, password
        self._text, self._data = text, data
        self._kept: Evidence | None = None
        self.spec: Spec | SpecError
        try:
            self.spec = load_spec_text(text, name, data=data, limits=limits)
        except SpecError as error:
            self.spec = error

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker compiles the spec again, since a plugin's params may not survive pickling."""
        return Scorer, (self.spec_name, self._text, self.limits, self.password, self._data)

    @property
    def doc_type(self) -> str | None:
        return self.spec.data.get("type") if isinstance(self.spec, Spec) else None

    def score_one(self, document: Document, data: bytes) -> DocumentScore:
        """Keeps the document, so that a report shows what was scored even if it came from a pipe."""
        self._kept = Evidence(document, data, self.password)
        return self._score(document, data)

    def score_many(
        self, paths: Sequence[Path], jobs: int | None, progress: Callable[[int, int], None] | None = None
    ) -> list[DocumentScore]:
        """A file that cannot be read is that file's error, and the others are still scored."""
        from tagcorpus.corpus_tools.parallel import Lost, parallel_map

        if isinstance(self.spec, SpecError):
            raise self.spec
        # A long file that began last would leave the other cores idle.
        in_turn = sorted(paths, key=_size, reverse=True)
        scores = parallel_map(self._score_or_fail, in_turn, jobs=jobs, progress=progress)
        by_path = {
            path: _failed(path, f"{path}: its worker process died") if isinstance(each, Lost) else each
            for path, each in zip(in_turn, scores, strict=True)
        }
        return [by_path[path] for path in paths]

    def evidence(self, score: DocumentScore) -> Evidence:
        spec = self.spec
        found = self._kept or read_back(
            [score.path], score.sha256, "The document", self.password, self.limits
        )
        return found.with_spec(self._text, spec if isinstance(spec, Spec) else None)

    def _score(self, document: Document, data: bytes) -> DocumentScore:
        if isinstance(self.spec, SpecError):
            report = invalid_spec_report(self.spec.diagnostics, self.spec_name)
        else:
            report = evaluate(document, self.spec, limits=self.limits)
        return DocumentScore(document.name, report, sha256(data).hexdigest())

    def _score_or_fail(self, path: Path) -> DocumentScore:
        try:
            with paused_collection():
                data, name = load_source(path, self.limits)
                return self._score(read_loaded(data, name, password=self.password, limits=self.limits), data)
        except InputError as error:
            return _failed(path, str(error))
        except Exception as error:
            return _failed(path, f"{path}: unexpected {type(error).__name__}: {error}")
        finally:
            collect_new()  # The command turns collection off, and a document is full of cycles.


def _size(path: Path) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0  # noqa: PTH113, PTH202 (pathlib may raise)


def _failed(path: Path, cause: str) -> DocumentScore:
    return DocumentScore(str(path), Report(()), error=cause)
