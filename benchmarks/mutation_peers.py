"""Give the same mutants, as real PDFs, to our drafts, to the inspections, to veraPDF and to outloud.

    python benchmarks/mutation_peers.py FOLDER --max-pages 4 --per-kind 8

A peer notices a mutant if it reports any rule more often than on the unchanged file, at any severity
but `info`. The unchanged file goes through the same writer, so that only the mutation differs.
Needs `verapdf` and `outloud` on PATH.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from inspect_seeded import inspected, new_faults
from mutation_sweep import add_selection, selected, selected_files

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude, Mutant
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import load_spec_text

JUDGES = ("default", "strict", "inspect", "veraPDF", "outloud")

Findings = dict[str, Counter[str]]
"""For each file, how often each rule is broken."""


class Case(NamedTuple):
    kind: str
    file: Path
    unchanged: Path
    message: str

    @property
    def key(self) -> str:
        return f"{self.file.name}: {self.message}"


def first_mutant(kind: str, source: Document, latitude: Latitude, seed: int) -> Mutant | None:
    if kind in FAULTS:
        return next(FAULTS[kind].mutants(source.view(), seed=seed), None)
    return next(HARMLESS[kind].mutants(source.view(), latitude, seed=seed), None)


def sample(sources: dict[Path, Document], options: argparse.Namespace) -> dict[Path, list[str]]:
    """For each kind, a seeded choice of the files that have a place for it."""
    kinds_of = defaultdict(list)
    for kind in [*selected(FAULTS, "faults", options), *selected(HARMLESS, "harmless", options)]:
        paths = Random(f"{options.seed} {kind}").sample(list(sources), len(sources))
        able = (path for path in paths if first_mutant(kind, sources[path], Latitude(), options.seed))
        for _, path in zip(range(options.per_kind), able, strict=False):
            kinds_of[path].append(kind)
    return kinds_of


def write_and_score(
    path: Path, source: Document, kinds: Sequence[str], folder: Path, seed: int
) -> Iterator[tuple[Case, dict[str, bool]]]:
    data, unchanged = path.read_bytes(), folder / path.name
    unchanged.write_bytes(write_tagged(data, source))
    specs = {judge: load_spec_text(draft_spec(source, strict=judge == "strict").text) for judge in JUDGES[:2]}
    if not all(evaluate(read_document(unchanged), spec) for spec in specs.values()):
        sys.exit(f"{path.name}: fails its own draft once written again")
    known = inspected(read_document(unchanged))
    for kind in kinds:
        if mutant := first_mutant(kind, source, Latitude.of(specs["default"].data), seed):
            file = folder / f"{path.stem}.{kind}.pdf"
            file.write_bytes(write_tagged(data, mutant.document))
            written = read_document(file)
            yield (
                Case(kind, file, unchanged, mutant.message),
                {judge: not evaluate(written, spec) for judge, spec in specs.items()}
                | {"inspect": bool(new_faults(written, known))},
            )


def run_verapdf(cases: Sequence[Case]) -> Findings:
    """All files in one JVM."""
    files = dict.fromkeys(str(file) for case in cases for file in (case.unchanged, case.file))
    command = ["verapdf", "--flavour", "ua1", "--format", "json", "--maxfailuresdisplayed", "1", *files]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    findings: Findings = {}
    for job in report["report"]["jobs"]:
        if "validationResult" in job:
            rules = job["validationResult"][0]["details"]["ruleSummaries"]
            counts = {f"{rule['clause']}-{rule['testNumber']}": rule["failedChecks"] for rule in rules}
            findings[Path(job["itemDetails"]["name"]).name] = Counter(counts)
    return findings


def run_outloud(cases: Sequence[Case]) -> Findings:
    findings: Findings = {}
    for unchanged in dict.fromkeys(case.unchanged for case in cases):
        files = [str(unchanged), *(str(case.file) for case in cases if case.unchanged == unchanged)]
        command = ["outloud", *files, "--source", str(unchanged), "--json", "-", "--quiet"]
        output = subprocess.run(command, capture_output=True, check=False, text=True).stdout
        for result in json.JSONDecoder().raw_decode(output[output.index("{") :])[0]["results"]:
            if result["error"] is None:
                counts = findings[Path(result["path"]).name] = Counter()
                for finding in result["findings"]:
                    counts[finding["rule"]] += finding["count"] if finding["severity"] != "info" else 0
    return findings


def add_peers(verdicts: dict[Case, dict[str, bool]], cache: Path | None) -> None:
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    for judge, run in (("veraPDF", run_verapdf), ("outloud", run_outloud)):
        new_rules = known.setdefault(judge, {})
        unknown = [case for case in verdicts if case.key not in new_rules]
        findings = run(unknown) if unknown else {}
        for case in unknown:
            if case.file.name not in findings or case.unchanged.name not in findings:
                sys.exit(f"{judge} could not check {case.file.name} or its source")
            new_rules[case.key] = sorted(findings[case.file.name] - findings[case.unchanged.name])
        if cache:
            cache.write_text(json.dumps(known, indent=1))
        for case, verdict in verdicts.items():
            verdict[judge] = bool(new_rules[case.key])


def print_table(verdicts: dict[Case, dict[str, bool]]) -> None:
    groups = {
        "**Faults of a default draft**": [kind for kind, fault in FAULTS.items() if not fault.strict_only],
        "**Faults of a strict draft only**": [kind for kind, fault in FAULTS.items() if fault.strict_only],
        "**Harmless changes**": list(HARMLESS),
    }
    rows: dict[str, list[str]] = {"**All faults**": list(FAULTS)}
    for title, kinds in groups.items():
        rows |= {title: kinds} | {f"`{kind}`": [kind] for kind in kinds}
    print(f"| Kind | Mutants | {' | '.join(JUDGES)} |\n|---|{'--:|' * (len(JUDGES) + 1)}")
    for title, kinds in rows.items():
        if found := [verdict for case, verdict in verdicts.items() if case.kind in kinds]:
            counts = [sum(verdict[judge] for verdict in found) for judge in JUDGES]
            cells = [f"{n} ({n / len(found):.0%})" if len(kinds) > 1 else str(n) for n in counts]
            print(f"| {title} | {len(found)} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_selection(parser)
    parser.add_argument("--per-kind", type=int, default=8, help="mutants of each kind, each in another file")
    parser.add_argument(
        "--cache", type=Path, help="keep the rules that the peers report here, and reuse them"
    )
    options = parser.parse_args()
    if missing := [program for program in ("verapdf", "outloud") if not shutil.which(program)]:
        sys.exit(f"{' and '.join(missing)} must be on PATH")
    sources = {path: read_document(path) for path in selected_files(options)}
    kinds_of = sample(sources, options)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        verdicts = {
            case: verdict
            for path, kinds in kinds_of.items()
            for case, verdict in write_and_score(path, sources[path], kinds, folder, options.seed)
        }
        add_peers(verdicts, options.cache)
    print(f"{len(verdicts)} mutants of {len(kinds_of)} files\n")
    print_table(verdicts)


if __name__ == "__main__":
    main()
