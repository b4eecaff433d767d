"""The one way from files and a spec to scores, for `score` and `inspect` in every format."""

import gc
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.reports.evidence import Evidence, read_back
from tagcorpus.corpus_tools.reports.scores import DocumentScore
from tagcorpus.engine.cores import using_cores
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.evaluation.evaluator import evaluate, invalid_spec_report
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.ir import Spec, SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.readers import load_source, read_loaded
from tagcorpus.engine.spec.load import load_spec_text, read_spec

_compiled: dict[object, Spec | SpecError] = {}
"""The last spec, so that a worker compiles it once. A plugin's params may not survive pickling."""


def documents_in(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the PDFs under the folders, each once."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            from tagcorpus.corpus_tools.json_files import files_under

            pdfs = [each for each in files_under(path).values() if each.suffix.lower() == ".pdf"]
            if not pdfs:
                raise InputError(f"{path}: holds no PDF")
            found += pdfs
        else:
            found.append(path)
    return list(dict.fromkeys(found))


@dataclass(eq=False)
class Scorer:
    """Scores files against one spec, which it reads once."""

    spec_name: str
    limits: Limits
    password: str | None = None
    data: Mapping[str, Any] | None = None
    _text: bytes = field(init=False)
    _kept: Evidence | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self._text = read_spec(self.spec_name, self.limits)
        _compiled.clear()

    @property
    def spec(self) -> Spec | SpecError:
        key = self.spec_name, self._text, repr(self.data)
        if key not in _compiled:
            try:
                _compiled[key] = load_spec_text(
                    self._text, self.spec_name, data=self.data, limits=self.limits
                )
            except SpecError as error:
                _compiled[key] = error
        return _compiled[key]

    @property
    def doc_type(self) -> str | None:
        return self.spec.data.get("type") if isinstance(self.spec, Spec) else None

    def score_one(self, path: Path, jobs: int | None = 1) -> DocumentScore:
        """Keeps what it read, so that a report shows what was scored even if it came from a pipe."""
        with using_cores(jobs, meanwhile=lambda: self.spec):
            score, self._kept = self._score(path)
        return score

    def score_many(
        self, paths: Sequence[Path], jobs: int | None, progress: Callable[[int, int], None] | None = None
    ) -> list[DocumentScore]:
        """A file that cannot be read is that file's error, and the others are still scored."""
        from tagcorpus.corpus_tools.parallel import Lost, parallel_map

        if isinstance(self.spec, SpecError):
            raise self.spec
        scores = parallel_map(self._score_or_fail, paths, jobs=jobs, progress=progress)
        return [
            _failed(path, f"{path}: its worker process died") if isinstance(each, Lost) else each
            for path, each in zip(paths, scores, strict=True)
        ]

    def evidence(self, score: DocumentScore) -> Evidence:
        spec = self.spec
        found = self._kept or read_back(
            [score.path], score.sha256, "The document", self.password, self.limits
        )
        return found.with_spec(self._text, spec if isinstance(spec, Spec) else None)

    def _score(self, path: Path) -> tuple[DocumentScore, Evidence]:
        with paused_collection():
            data, name = load_source(path, self.limits)
            document, spec = read_loaded(data, name, password=self.password, limits=self.limits), self.spec
            if isinstance(spec, SpecError):
                report = invalid_spec_report(spec.diagnostics, self.spec_name)
            else:
                report = evaluate(document, spec, limits=self.limits)
        return DocumentScore(name, report, sha256(data).hexdigest()), Evidence(document, data, self.password)

    def _score_or_fail(self, path: Path) -> DocumentScore:
        try:
            return self._score(path)[0]
        except InputError as error:
            return _failed(path, str(error))
        except Exception as error:
            return _failed(path, f"{path}: unexpected {type(error).__name__}: {error}")
        finally:
            gc.collect()  # The command turns collection off, and a document is full of cycles.


def _failed(path: Path, cause: str) -> DocumentScore:
    return DocumentScore(str(path), Report(()), error=cause)
