"""How many of `audit`'s faults the inspections notice with no spec, and how many harmless changes.

    python benchmarks/inspect_seeded.py FOLDER --thin-over 4 --misses

A mutant is noticed if it has a fault, by code and subject, that the unchanged file lacks.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mutation_sweep import add_sampling, add_selection, mutants_of, selected_files

from tagcorpus.corpus_tools.mutation import FAULTS, Latitude
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import read_document


class Trial(NamedTuple):
    kind: str
    where: str
    new: list[Fault]


def inspected(document: Document) -> dict[tuple[str, str], Fault]:
    with paused_collection():
        return {
            (each.code, each.subject): each for each in default_registry().inspect.faults(document.view())
        }


def new_faults(document: Document, known: dict[tuple[str, str], Fault]) -> list[Fault]:
    return [fault for key, fault in inspected(document).items() if key not in known]


def trials(path: Path, options: argparse.Namespace) -> Iterator[Trial]:
    source = read_document(path)
    known = inspected(source)
    for mutant in mutants_of(path.read_bytes(), source, Latitude(), options):
        where = f"{path.stem} p{mutant.page}: {mutant.message}"
        yield Trial(mutant.kind, where, new_faults(mutant.document, known))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_selection(parser)
    add_sampling(parser, places=1)
    parser.add_argument("--misses", action="store_true", help="list each fault that is not noticed")
    options = parser.parse_args()
    by_kind = defaultdict(list)
    for path in selected_files(options):
        for trial in trials(path, options):
            by_kind[trial.kind].append(trial)
            if trial.kind not in FAULTS and trial.new:
                print(
                    f"ALARM {trial.kind} {trial.where}: {trial.new[0].code}: {trial.new[0].message}",
                    flush=True,
                )
            elif trial.kind in FAULTS and not trial.new and options.misses:
                print(f"MISS {trial.kind} {trial.where}", flush=True)
    print("| Kind | Mutants | Noticed | Most often as |\n|---|--:|--:|---|")
    groups = {f"`{kind}`": by_kind[kind] for kind in FAULTS if kind in by_kind}
    for title, is_fault in (("**All faults**", True), ("**Harmless changes**", False)):
        groups[title] = [
            each for kind, found in by_kind.items() if (kind in FAULTS) is is_fault for each in found
        ]
    for title, found in groups.items():
        noticed = sum(bool(each.new) for each in found)
        codes = Counter(code for each in found for code in {fault.code for fault in each.new})
        usual = " ".join(f"`{code}`" for code, _ in codes.most_common(2))
        print(f"| {title} | {len(found)} | {noticed} ({noticed / max(len(found), 1):.1%}) | {usual} |")


if __name__ == "__main__":
    main()
