"""Taking tagged PDFs into the corpus."""

from collections.abc import Sequence
from pathlib import Path

from tagcorpus.corpus_tools.ingest.candidates import Candidate, inbox_candidates, local_candidates
from tagcorpus.corpus_tools.ingest.intake import Intake, Outcome
from tagcorpus.corpus_tools.ingest.preparing import Recipe
from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.store import layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import UsageError

__all__ = ["Outcome", "ingest"]

_README = """\
This is a tagcorpus corpus: well-tagged PDFs, each with a spec of what its tags must say.

A customer's file needs their written approval before it goes in here. Keep this corpus out of git.

To add a document:

1. Put it at inbox/<type>/<name>.pdf. The types are:
   {types}
2. Put any notes beside it as <name>.txt. Say where it came from in one of these lines:
     source: synthetic
     source: public:<url>
     source: approved-customer:<reference to the approval>
3. Run `tagcorpus ingest`. The file moves to docs/<id>/, or to rejected/ with the reason.
4. Check docs/<id>/spec.yaml against the pages, then fill in reviewed_by and reviewed_at.

Never change source.pdf or input.pdf. `tagcorpus status` lists what still needs doing.
"""


def ingest(
    corpus: Corpus,
    files: Sequence[Path] = (),
    doc_type: str | None = None,
    *,
    strict: bool = False,
    drop_metadata: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """Take in these files, or else the inbox (all of it, or one type's folder)."""
    store, types = corpus.store, corpus.config.types
    if doc_type is not None and doc_type not in types:
        raise UsageError(
            f"--type {doc_type}: is not one of {', '.join(types)}; the config's `types` adds more"
        )
    if not files:
        candidates = [
            each for each in inbox_candidates(store, corpus.config) if doc_type in (None, each.type)
        ]
    elif doc_type:
        candidates = local_candidates(files, doc_type)
    else:
        raise UsageError(f"local files need --type, one of {', '.join(types)}")
    intake = Intake.begin(corpus, Recipe(strict, drop_metadata))
    if store.read(layout.README) is None:
        store.create(layout.README, _README.format(types=", ".join(types)).encode())
    outcomes = parallel_map(intake, candidates, jobs=corpus.jobs(jobs), progress=progress)
    return [_settled(*pair) for pair in zip(candidates, outcomes, strict=True)]


def _settled(candidate: Candidate, outcome: Outcome | Lost) -> Outcome:
    return Outcome("left", candidate.place, reason=outcome.reason) if isinstance(outcome, Lost) else outcome
