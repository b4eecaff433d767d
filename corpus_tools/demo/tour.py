"""A tour on the shipped examples: score right and wrong versions, then run a tagger over a corpus of them."""

from pathlib import Path
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.demo.examples import EXAMPLES, Example
from tagcorpus.corpus_tools.ingest import ingest
from tagcorpus.corpus_tools.parallel import Progress
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.run.runner import keep_report, run_corpus
from tagcorpus.corpus_tools.store.corpus import open_corpus
from tagcorpus.corpus_tools.taggers.tagger import resolve_tagger
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.files import write_whole
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import score_document

REPORT_VERSION = 1


class Scored(NamedTuple):
    example: Example
    right: Report
    wrong: Report


class Demo(NamedTuple):
    scored: list[Scored]
    run: RunReport

    @property
    def passed(self) -> bool:
        """Whether all went as it should. The baseline tagger is meant to fail specs, but not to break."""
        told_apart = all(each.right.passed and not each.wrong.passed for each in self.scored)
        return told_apart and all(doc.error is None for doc in self.run.docs)

    def to_json(self) -> dict[str, Any]:
        examples = [
            {
                "name": example.name,
                "producer": example.producer,
                "fault": example.fault,
                "right": right.to_json(),
                "wrong": wrong.to_json(),
            }
            for example, right, wrong in self.scored
        ]
        return {
            "format_version": REPORT_VERSION,
            "passed": self.passed,
            "examples": examples,
            "run": self.run.to_json(),
        }


def run_demo(folder: Path, progress: Progress | None = None) -> Demo:
    """Everything is written under `folder`, whatever store or tagger the user's settings name."""
    folder = folder.absolute()
    scored = [_score(example, folder) for example in EXAMPLES]
    corpus = open_corpus(folder / "corpus", folder / ".work", config=Config(folder))
    for example in EXAMPLES:
        corpus.store.put(f"inbox/{example.doc_type}/{example.name}.pdf", example.read(".pdf"))
        corpus.store.put(f"inbox/{example.doc_type}/{example.name}.txt", b"source: synthetic\n")
    for outcome in ingest(corpus):
        if outcome.reason:
            raise TagcorpusError(f"{outcome.name}: was not ingested: {outcome.reason}")
    report = run_corpus(corpus, resolve_tagger("baseline", corpus.config), progress=progress)
    keep_report(corpus, report)
    return Demo(scored, report)


def _score(example: Example, folder: Path) -> Scored:
    spec, right, wrong = (folder / (example.name + suffix) for suffix in (".yaml", ".pdf", "-wrong.pdf"))
    write_whole(spec, example.read(".yaml"))
    write_whole(right, example.read(".pdf"))
    write_whole(wrong, example.wrong_version())
    return Scored(example, *(score_document(read_document(path), spec) for path in (right, wrong)))
