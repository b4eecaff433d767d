"""Draft a spec from each real PDF, break the PDF's tree in every way, and count what the draft notices.

    python benchmarks/mutation_sweep.py FOLDER --strict --places 3 --survivors

Each draft is given every kind of fault; "strict kinds" are those that only a strict draft promises to catch.
`settled` is the share caught once the flags are removed, so that no second reading is accepted. Of those caught,
`single` is the share that fail one assertion, and `once` the share for which no check gives more than one reason.
"""

import argparse
import json
import os
import re
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, REWRITES, Latitude, Mutant
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import load_spec_text

SOURCE = "source"
CRASH = "crash"
NEVER_THINNED = re.compile(
    r"combined|formula_|columns_|note_|caption_|contents_|nesting_|block_retagged|language_lost|cut_by_page"
)
"""The combined changes, and kinds that few files have a place for."""


class Trial(NamedTuple):
    judge: str
    """default, strict or diff."""
    file: str
    kind: str
    page: int | None
    message: str
    reasons: list[str]
    named: bool = False
    most_by_one_check: int = 1
    """Reasons. More than one is a cascade, or a fault with several victims."""
    doubted: bool = False
    """It survived only as the second reading that a flag accepts."""

    @property
    def verdict(self) -> str:
        if self.kind in FAULTS:
            return "survived" if not self.reasons else "named" if self.named else "unnamed"
        return "alarm" if self.reasons else "quiet"


def add_selection(parser: argparse.ArgumentParser) -> None:
    data = os.environ.get("TAGCORPUS_TEST_DATA")
    parser.add_argument(
        "folder", type=Path, nargs="?" if data else None, default=data and Path(data) / "real"
    )
    parser.add_argument("--file", action="append", help="only files with this in their name; repeatable")
    parser.add_argument("--kind", action="append", help="only kinds that match, such as 'table*'; repeatable")
    parser.add_argument("--max-pages", type=int, help="skip longer files")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth file")
    parser.add_argument("--seed", type=int, default=0)


def add_sampling(parser: argparse.ArgumentParser, places: int) -> None:
    parser.add_argument("--places", type=int, default=places, help="mutants of each kind in each file")
    parser.add_argument(
        "--thin-over",
        type=int,
        metavar="N",
        help="give a longer file each kind with a chance of N in its pages; combined and rare kinds are always tried",
    )


def selected_files(options: argparse.Namespace) -> list[Path]:
    import pikepdf

    def is_short(path: Path) -> bool:
        with pikepdf.open(path) as pdf:
            return bool(len(pdf.pages) <= options.max_pages)

    files = [
        p for p in sorted(options.folder.glob("*.pdf")) if any(s in p.name for s in options.file or [""])
    ]
    files = [path for path in files if not options.max_pages or is_short(path)][:: options.every]
    if not files:
        sys.exit(f"{options.folder}: no PDF is selected")
    return files


def selected(kinds: Iterable[str], group: str, options: argparse.Namespace) -> list[str]:
    patterns = options.kind or ["faults", "harmless"]
    return [kind for kind in kinds if any(each == group or fnmatch(kind, each) for each in patterns)]


def mutants_of(
    data: bytes, source: Document, latitude: Latitude, options: argparse.Namespace
) -> Iterator[Mutant]:
    view = source.view()
    chance = options.thin_over / len(source.pages) if options.thin_over else 1

    def sampled(kinds: Iterable[str], group: str) -> Iterator[str]:
        for kind in selected(kinds, group, options):
            if NEVER_THINNED.search(kind) or Random(f"{options.seed} {kind} {len(data)}").random() < chance:
                yield kind

    for kind in sampled(FAULTS, "faults"):
        yield from FAULTS[kind].mutants(view, seed=options.seed, places=options.places)
    for kind in sampled(HARMLESS, "harmless"):
        yield from HARMLESS[kind].mutants(view, latitude, seed=options.seed, places=min(options.places, 3))
    for kind in sampled(REWRITES, "rewrites"):
        yield Mutant(kind, None, REWRITES[kind].summary, read_document(REWRITES[kind].apply(data)))


def score(judge: str, file: str, mutant: Mutant, spec: Spec) -> Trial:
    failures = evaluate(mutant.document, spec).failures
    fault = FAULTS.get(mutant.kind)
    named = fault is not None and any(fault.named_by(failure.faults) for failure in failures)
    shown = [f"{failure.id}: {failure.faults[0].code}: {failure.reason}" for failure in failures]
    most = max(Counter(failure.kind for failure in failures for _ in failure.faults).values(), default=0)
    reviewed = replace(spec, data={**spec.data, "review_flags": []})
    doubted = fault is not None and not failures and not evaluate(mutant.document, reviewed).passed
    return Trial(judge, file, mutant.kind, mutant.page, mutant.message, shown, named, most, doubted)


def compare(file: str, mutant: Mutant, source: Document) -> Trial:
    from tagcorpus.engine.diff import diff_documents

    changes = diff_documents(source, mutant.document).changes
    named = mutant.kind in FAULTS and FAULTS[mutant.kind].named_by(changes)
    shown = [f"{change.code}: {change.message}" for change in changes]
    return Trial("diff", file, mutant.kind, mutant.page, mutant.message, shown, named, len(changes))


def sweep_file(path: Path, options: argparse.Namespace) -> list[Trial]:
    trials: list[Trial] = []
    try:
        trials.extend(_trials(path, options))
    except Exception:
        trials.append(Trial(options.judges[0], path.name, CRASH, None, "", [traceback.format_exc(limit=-3)]))
    return trials


def _trials(path: Path, options: argparse.Namespace) -> Iterator[Trial]:
    data = path.read_bytes()
    source = read_document(data)
    specs: dict[str, Spec] = {}
    for judge in (judge for judge in options.judges if judge != "diff"):
        draft = draft_spec(source, strict=judge == "strict")
        spec = load_spec_text(draft.text, f"{path.stem}.yaml")
        trial = score(judge, path.name, Mutant(SOURCE, None, "its own source", source), spec)
        yield trial
        if not trial.reasons:  # A spec that fails already would seem to catch everything.
            specs[judge] = spec
    latitude = Latitude.of(next((spec.data for spec in specs.values()), {}))
    for mutant in mutants_of(data, source, latitude, options):
        for judge, spec in specs.items():
            yield score(judge, path.name, mutant, spec)
        # A spec says which words of alt text matter; diff cannot know.
        if "diff" in options.judges and mutant.kind not in ("alt_reworded", "combined"):
            yield compare(path.name, mutant, source)


def share(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "-"


def print_summary(judge: str, trials: list[Trial]) -> None:
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for trial in trials:
        groups = ["all harmless"]
        if trial.kind in FAULTS:
            groups = ["strict kinds" if FAULTS[trial.kind].strict_only else "default kinds", "all faults"]
        for key in [trial.kind] if trial.kind in (SOURCE, CRASH) else [trial.kind, *groups]:
            tally[key].update([trial.verdict, "tried"])
            tally[key]["single"] += len(trial.reasons) == 1
            tally[key]["doubted"] += trial.doubted
            tally[key]["once"] += trial.most_by_one_check == 1
    print(f"\n{judge.upper():28} mutants  caught settled   named  single    once")
    for kind in filter(tally.__contains__, [*FAULTS, "default kinds", "strict kinds", "all faults"]):
        count = tally[kind]
        caught = count["tried"] - count["survived"]
        shares = [
            share(caught, count["tried"]),
            share(caught + count["doubted"], count["tried"]),
            share(count["named"], count["tried"]),
            share(count["single"], caught),
            share(count["once"], caught),
        ]
        print(f"{kind:28}{count['tried']:8}" + "".join(f"{each:>8}" for each in shares))
    print(f"{'':28}   tried  alarms")
    for kind in filter(tally.__contains__, [*HARMLESS, *REWRITES, "all harmless", SOURCE, CRASH]):
        print(f"{kind:28}{tally[kind]['tried']:8}{tally[kind]['alarm']:8}")


def print_trials(trials: list[Trial], verdicts: set[str], most: int) -> None:
    shown: Counter[tuple[str, str, str]] = Counter()
    for trial in sorted(trials, key=lambda trial: (trial.judge, trial.verdict, trial.kind)):
        key = trial.judge, trial.verdict, trial.kind
        shown[key] += 1
        if trial.verdict in verdicts and shown[key] <= most:
            print(f"{' '.join(key)} {trial.file} p{trial.page or '-'}: {trial.message}")
            for reason in trial.reasons[:3]:
                print(f"      {reason}")


def print_only_by_default(trials: list[Trial]) -> None:
    """Whatever a default draft fails, the strict one must fail too."""
    passed = {trial[1:5] for trial in trials if trial.judge == "strict" and not trial.reasons}
    odd = [trial for trial in trials if trial.judge == "default" and trial.reasons and trial[1:5] in passed]
    print(f"\nfailed by the default draft and not by the strict one: {len(odd)}")
    print_trials(odd, {"named", "unnamed", "alarm"}, len(odd))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="--kind also takes the groups faults, harmless and rewrites; the last is off unless named.",
    )
    add_selection(parser)
    add_sampling(parser, places=2)
    for judge in ("default", "strict", "diff"):
        parser.add_argument(f"--{judge}", dest="judges", action="append_const", const=judge, help="a judge")
    parser.add_argument("--survivors", action="store_true", help="list survivors and false alarms")
    parser.add_argument("--unnamed", action="store_true", help="list faults caught for another reason")
    parser.add_argument("--reasons", action="store_true", help="list faults that were caught and named")
    parser.add_argument("--most", type=int, default=10, help="of each kind in a list")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--save", type=Path, help="keep every trial in this file, as JSON lines")
    parser.add_argument("--load", type=Path, help="report on a file from --save, and run nothing")
    options = parser.parse_args()
    options.judges = options.judges or (["default", "strict", "diff"] if options.load else ["default"])
    return options


def run_sweep(options: argparse.Namespace) -> list[Trial]:
    trials: list[Trial] = []
    files, sweep, started = selected_files(options), partial(sweep_file, options=options), time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool, Path(options.save or os.devnull).open("w") as saved:
        for found in pool.map(sweep, files) if options.jobs > 1 else map(sweep, files):
            trials += found
            saved.writelines(json.dumps(trial) + "\n" for trial in found)
            saved.flush()
    print(f"{len(files)} files in {time.monotonic() - started:.0f} s", file=sys.stderr)
    return trials


def load_sweep(options: argparse.Namespace) -> list[Trial]:
    trials = (Trial(*json.loads(line)) for line in options.load.read_text().splitlines())
    return [
        trial
        for trial in trials
        if trial.judge in options.judges
        and any(fnmatch(trial.kind, pattern) for pattern in options.kind or ["*"])
        and any(part in trial.file for part in options.file or [""])
    ]


def main() -> None:
    options = parse_arguments()
    trials = load_sweep(options) if options.load else run_sweep(options)
    lists = {"survived": options.survivors, "alarm": options.survivors, "unnamed": options.unnamed}
    lists["named"] = options.reasons
    print_trials(trials, {verdict for verdict, wanted in lists.items() if wanted}, options.most)
    for judge in options.judges:
        if judged := [trial for trial in trials if trial.judge == judge]:
            print_summary(judge, judged)
    if {"default", "strict"} <= set(options.judges):
        print_only_by_default(trials)


if __name__ == "__main__":
    main()
