"""Scoring a spec on the mutants of its source."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from tagcorpus.corpus_tools.audit.findings import Audit, Probe, Trial
from tagcorpus.corpus_tools.audit.suggestions import Suggester
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, REWRITES, Latitude, Mutant
from tagcorpus.engine.edit.corrections import answer_key
from tagcorpus.engine.errors import InputError, TagcorpusError, UntaggedError, UsageError
from tagcorpus.engine.evaluation.doubts import doubts_of
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.files import write_whole
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.grammar.suggestions import did_you_mean

HARMLESS_ROUNDS = 3
"""A harmless mutant is changed throughout, so a few of each kind are enough."""

RANDOM_ENTRY = "random_entry"
RANDOM_ENTRY_SUMMARY = "A random entry of the tree's PDF objects is changed, deleted or given another type."
KINDS = (*FAULTS, *HARMLESS, *REWRITES)
"""Those that are tried unless others are named."""
GROUPS = {
    RANDOM_ENTRY: [RANDOM_ENTRY],
    "default": [name for name, fault in FAULTS.items() if not fault.strict_only],
    "faults": list(FAULTS),
    "harmless": [*HARMLESS, *REWRITES],
}


class SourceFails(TagcorpusError):
    """The spec fails before anything is broken, so it would seem to catch every fault."""

    exit_code = 1


def kinds_matching(patterns: Sequence[str]) -> list[str]:
    """The kinds that names, groups and wildcards stand for; all of them if none is given."""
    wanted: set[str] = set()
    for pattern in patterns or ["*"]:
        found = GROUPS.get(pattern) or [kind for kind in KINDS if fnmatchcase(kind, pattern)]
        if not found:
            hint = did_you_mean(pattern, [*KINDS, *GROUPS]) or "--list shows them"
            raise UsageError(f"no kind of change is called {pattern}; {hint}")
        wanted.update(found)
    return [kind for kind in (*KINDS, RANDOM_ENTRY) if kind in wanted]


class Auditor:
    """Audits specs on one PDF."""

    def __init__(
        self, data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self._data, self._password, self._limits = data, password, limits
        self.source = read_pdf(data, name, password=password, limits=limits)
        if not self.source.is_tagged:
            raise UntaggedError(f"{name}: is not tagged, so there is no tree to break")

    def audit(
        self,
        spec: Spec,
        *,
        kinds: Sequence[str] = KINDS,
        seed: int = 0,
        places: int = 10,
        folder: Path | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Audit:
        """Try each kind at up to `places` places. With `folder`, write every mutant there as a PDF."""
        key = answer_key(self.source, spec)
        self._require_a_pass(key, spec)
        suggester = Suggester(key, spec, self._limits)
        trials: list[Trial] = []
        numbers: Counter[str] = Counter()
        probes = self._probes(key, spec, seed, places, folder) if RANDOM_ENTRY in kinds else ()
        kinds = [kind for kind in kinds if kind != RANDOM_ENTRY]
        for done, kind in enumerate(kinds, 1):
            for mutant, data in self._mutants(key, kind, spec, seed, places):
                numbers[kind] += 1
                path = folder and folder / f"{kind}-{numbers[kind]}.pdf"
                file = self._write(path, mutant.document, data) if path else None
                failures = tuple(evaluate(mutant.document, spec, limits=self._limits).failures)
                harmless = kind not in FAULTS
                message, suggestion = mutant.message, None
                if not (harmless or failures):
                    if self._is_second_reading(mutant, spec):
                        message += ", which an open flag accepts: settle that"
                    else:
                        suggestion = suggester.suggest(mutant)
                trials.append(Trial(kind, mutant.page, message, harmless, failures, suggestion, file))
            if progress:
                progress(done, len(kinds))
        return Audit(tuple(trials), seed, tuple(probes))

    def _probes(
        self, key: Document, spec: Spec, seed: int, places: int, folder: Path | None
    ) -> Iterator[Probe]:
        from tagcorpus.corpus_tools.mutation.random_entries import random_changes
        from tagcorpus.engine.diff import diff_documents

        name, password, limits = self.source.name, self._password, self._limits
        written = self._data if key is self.source else self._bytes_of(key)
        changes = random_changes(written, name, seed=seed, password=password, limits=limits)
        for number, change in enumerate(islice(changes, places), 1):
            file = self._write(folder / f"{RANDOM_ENTRY}-{number}.pdf", key, change.data) if folder else None
            try:
                document = read_pdf(change.data, name, password=password, limits=limits)
            except InputError:
                document = None
            passed = document is not None and evaluate(document, spec, limits=limits).passed
            differences = diff_documents(key, document).changes if document and passed else ()
            told = differences[0].message if differences else None
            yield Probe(change.entry, change.page, change.message, passed, told, file)

    def _is_second_reading(self, mutant: Mutant, spec: Spec) -> bool:
        settled = replace(spec, data={**spec.data, "review_flags": []})
        return (
            any(doubts_of(spec.data)) and not evaluate(mutant.document, settled, limits=self._limits).passed
        )

    def _require_a_pass(self, key: Document, spec: Spec) -> None:
        failures = evaluate(key, spec, limits=self._limits).failures
        if failures:
            raise SourceFails(
                f"{spec.file}: cannot be audited, since {self.source.name} fails it unchanged "
                f"({failures[0].id}: {failures[0].reason})"
            )

    def _mutants(
        self, key: Document, kind: str, spec: Spec, seed: int, places: int
    ) -> Iterator[tuple[Mutant, bytes | None]]:
        """Each with its bytes, if it was made from the file and not in memory."""
        view = key.view(spec.wrappers)
        if kind in FAULTS:
            yield from ((each, None) for each in FAULTS[kind].mutants(view, seed=seed, places=places))
        elif kind in HARMLESS:
            rounds = min(places, HARMLESS_ROUNDS)
            mutants = HARMLESS[kind].mutants(
                view, Latitude.of(spec.data, *(base.data for base in spec.bases)), seed=seed, places=rounds
            )
            yield from ((each, None) for each in mutants)
        else:
            name = self.source.name
            written = self._data if key is self.source else self._bytes_of(key)
            data = REWRITES[kind].apply(written, name, password=self._password, limits=self._limits)
            document = read_pdf(data, name, password=self._password, limits=self._limits)
            yield Mutant(kind, None, REWRITES[kind].summary, document), data

    def _write(self, path: Path, document: Document, data: bytes | None) -> str:
        write_whole(path, data or self._bytes_of(document))
        return str(path)

    def _bytes_of(self, document: Document) -> bytes:
        from tagcorpus.corpus_tools.pdf.writer import write_tagged

        return write_tagged(self._data, document, password=self._password, limits=self._limits)
