"""Take outputs that already fail their drafts, change them, and count what the gate calls a regression.

    python benchmarks/gate_sweep.py FOLDER --outputs TAGGED --strict --list

A failing output is the source with three seeded faults, or the file of the same name in TAGGED. The changes:

  further fault   one more seeded fault. The spec sees it if it then finds more faults, which needs no subjects
    reworded      the spec finds no more faults, but other ones: a table with three wrong cells is now missing
  partial fix     the same step backward; it may uncover faults that the further one hid
    cancelling    by `tagging_facts`, the further fault put something right by chance, which the step back undoes.
                  A regression is then no mistake, so these have no target
  fix by chance   by the same facts, the seeded fault only puts things right, as when it demotes an invented heading
  trade           one further fault is mended, and another made on other content
  harmless        a harmless change to the tree
  twice           the same bytes, read again
  rewritten       the content streams written anew by MuPDF: with no further fault, and with one
"""

import argparse
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from math import ceil
from pathlib import Path
from random import Random
from typing import NamedTuple

import pymupdf
from mutation_sweep import add_selection, selected, selected_files, share
from tagging_facts import SourceFacts

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude, Mutant
from tagcorpus.corpus_tools.pdf.strip import strip_pdf
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.corpus_tools.reports.departures import Departures, Movement
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault, compare_results, faults_of
from tagcorpus.corpus_tools.run.departures import departures_of
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import load_spec_text

SEEDED = 3
WORSE = ("further", "trade")
WITHOUT_TARGET = ("partial fix, cancelling", "further fault, reworded", "falls, cancelling")


class Trial(NamedTuple):
    output: str
    change: str
    as_it_should: bool | None
    """None for a fault that the spec cannot see."""
    file: str
    message: str = ""
    faults: tuple[str, ...] = ()
    without_key: bool | None = None
    """Whether it is as it should be by the faults alone, as for `score --baseline`."""


class Scored:
    def __init__(self, document: Document, source: Document, spec: Spec) -> None:
        self.report = evaluate(document, spec)
        self._views = [each.view(spec.wrappers) for each in (document, source)]

    @cached_property
    def departures(self) -> Departures:
        return Departures(departures_of(*self._views))


def required(scored: Scored) -> list[AssertionFault]:
    return [each for each in faults_of(scored.report.results) if each.required]


def regressions(before: Scored, now: Scored, *, with_key: bool) -> list[AssertionFault]:
    differ = before.report.faults != now.report.faults
    moved = Movement(before.departures, now.departures) if with_key and differ else None
    changes = compare_results(before.report.results, now.report.results, moved=moved)
    return [each for each in changes.regressions if each.required]


def newly_worded(before: Scored, now: Scored) -> list[AssertionFault]:
    """By their messages, so that the sweep does not lean on the subjects that it tests."""
    known = {(each.assertion, each.fault.message) for each in required(before)}
    return [each for each in required(now) if (each.assertion, each.fault.message) not in known]


def are_apart(one: Mutant, other: Mutant) -> bool:
    contents = [
        {id(piece.content) for part in each.changed for piece in part.pieces} for each in (one, other)
    ]
    return all(contents) and not contents[0] & contents[1]


def described(word: str, faults: list[AssertionFault]) -> tuple[str, ...]:
    return tuple(
        f"{word} {assertion} [{fault.code}, {fault.impact}, {fault.subject}+{len(fault.covers)}] {fault.message[:130]}"
        for assertion, _, _, fault in faults[:3]
    )


def faulty(document: Document, random: Random, options: argparse.Namespace) -> Iterator[Mutant]:
    """One mutant of each kind that the document has a place for, in random order."""
    kinds = selected(FAULTS, "faults", options)
    for kind in random.sample(kinds, len(kinds)):
        yield from FAULTS[kind].mutants(document.view(), seed=random.randrange(2**32), places=1)


def rewritten(data: bytes) -> Document | None:
    """None for a file that is too damaged for MuPDF to write."""
    with suppress(pymupdf.mupdf.FzErrorSyntax), pymupdf.open(stream=data) as pdf:
        for page in pdf:
            page.clean_contents(sanitize=True)
        return read_document(pdf.tobytes(deflate=True))
    return None


class Sweep:
    def __init__(self, path: Path, options: argparse.Namespace) -> None:
        self.name, self.options, self.data = path.name, options, path.read_bytes()
        self.random = Random(f"{options.seed} {path.name}")
        self.source = read_document(self.data)
        self.spec: Spec = load_spec_text(draft_spec(self.source, strict=options.strict).text)
        self.rewrites_well = bool(anew := rewritten(self.data)) and evaluate(anew, self.spec).passed
        """MuPDF drops spaces and text from some files, which no spec should forgive."""
        self.facts = SourceFacts(self.source)
        self.thinning = min(options.thin_over / len(self.source.pages), 1)

    def score(self, document: Document) -> Scored:
        return Scored(document, self.source, self.spec)

    def trials(self) -> Iterator[Trial]:
        document, found = self.source, 0
        yield Trial("quality", "1 for the source", evaluate(document, self.spec).quality == 1, self.name)
        yield Trial("source", "rewritten", self.rewrites_well or None, self.name)
        if self.options.stripped:
            stripped = evaluate(read_document(strip_pdf(self.data, self.name).data), self.spec)
            yield Trial("quality", "0 when stripped", stripped.quality == 0, self.name)
        for _ in range(SEEDED):
            for mutant in islice(faulty(document, self.random, self.options), 10):
                if (
                    now := sum(len(each.faults) for each in evaluate(mutant.document, self.spec).failures)
                ) > found:
                    document, found = mutant.document, now
                    break
        yield from self.changed("seeded", write_tagged(self.data, document))
        if self.options.outputs and (tagged := self.options.outputs / self.name).exists():
            yield from self.changed("tagger's", tagged.read_bytes())

    def judged(self, output: str, change: str, old: Scored, new: Scored, message: str = "") -> Trial:
        found, alone = (regressions(old, new, with_key=each) for each in (True, False))
        is_worse = change.startswith(WORSE)
        shown = described("now", found or newly_worded(old, new)) + described("was", newly_worded(new, old))
        return Trial(
            output, change, bool(found) == is_worse, self.name, message, shown, bool(alone) == is_worse
        )

    def changed(self, output: str, data: bytes) -> Iterator[Trial]:
        document = read_document(data)
        before, judged = self.score(document), partial(self.judged, output)
        if before.report.passed or not before.report.quality:
            return
        yield judged("twice", before, self.score(read_document(data)))
        if anew := self.rewrites_well and rewritten(data):
            yield judged("rewritten", before, self.score(anew))
        kinds, latitude = selected(HARMLESS, "harmless", self.options), Latitude.of(self.spec.data)
        for kind in self.random.sample(kinds, min(ceil(self.options.harmless * self.thinning), len(kinds))):
            for mutant in HARMLESS[kind].mutants(document.view(), latitude, seed=self.options.seed, places=1):
                yield judged("harmless", before, self.score(mutant.document), f"{kind}: {mutant.message}")
        last: tuple[Mutant, Scored] | None = None
        wrong = self.facts.wrong_in(document)
        count = ceil(self.options.faults * self.thinning)
        for mutant in islice(faulty(document, self.random, self.options), count):
            now, message = self.score(mutant.document), f"{mutant.kind}: {mutant.message}"
            if not newly_worded(before, now):
                yield Trial(output, "further fault", None, self.name, message)
                continue
            if (wrong_now := self.facts.wrong_in(mutant.document)) < wrong:
                yield judged("fix by chance", before, now, message)
                continue
            cancels = not wrong <= wrong_now
            kind = ", cancelling" if cancels else ", uncovering" if newly_worded(now, before) else ""
            yield judged(f"partial fix{kind}", now, before, message)
            if len(required(now)) <= len(required(before)):
                yield judged("further fault, reworded", before, now, message)
                continue
            yield (trial := judged("further fault", before, now, message))
            change = f"falls, {'cancelling' if cancels else output}"
            falls = now.report.quality < before.report.quality
            yield trial._replace(output="quality", change=change, as_it_should=falls, without_key=None)
            if last is None and anew:
                written = self.score(rewritten(write_tagged(data, mutant.document)))
                yield judged("further fault, rewritten", before, written, message)
            elif last and are_apart(last[0], mutant):
                yield judged("trade", last[1], now, f"{message}, for {last[0].kind}: {last[0].message}")
            last = mutant, now


def sweep_file(path: Path, options: argparse.Namespace) -> list[Trial]:
    trials: list[Trial] = []
    try:
        trials.extend(Sweep(path, options).trials())
    except Exception:
        trials.append(Trial("sweep", "crashed", False, path.name, traceback.format_exc(limit=-3)))
    for trial in (trial for trial in trials if options.list and trial.as_it_should is False):
        print(
            f"{trial.output}, {trial.change}, {trial.file}: {trial.message}",
            *trial.faults,
            sep="\n    ",
            flush=True,
        )
    return trials


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_selection(parser)
    parser.add_argument("--outputs", type=Path, help="a folder with a real tagger's output for each file")
    parser.add_argument("--strict", action="store_true", help="use strict drafts")
    parser.add_argument("--faults", type=int, default=10, help="further faults for each output")
    parser.add_argument("--harmless", type=int, default=6, help="kinds of harmless change for each output")
    parser.add_argument(
        "--thin-over", type=int, default=4, metavar="N", help="fewer changes for a file of over N pages"
    )
    parser.add_argument("--stripped", action="store_true", help="also score each stripped copy")
    parser.add_argument("--list", action="store_true", help="list the trials that went wrong")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    files = selected_files(options)
    tally: dict[tuple[str, str], Counter[bool | None]] = defaultdict(Counter)
    without_key: Counter[tuple[str, str]] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for trials in pool.map(partial(sweep_file, options=options), files):
            for trial in trials:
                tally[trial.output, trial.change][trial.as_it_should] += 1
                without_key[trial.output, trial.change] += bool(trial.without_key)
    print(f"\n{f'{len(files)} files':38}  tried  right   share  right without the key  unseen by the spec")
    missed = False
    for (output, change), count in sorted(tally.items()):
        right, tried = count[True], count[True] + count[False]
        others = f"{without_key[output, change] or '':>23}{count[None] or '':>20}"
        print(f"{output:10}{change:28}{tried:7}{right:7}{share(right, tried):>8}{others}")
        missed |= change not in WITHOUT_TARGET and right < tried * (0.99 if change.startswith(WORSE) else 1)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
