"""Ingest a folder of real tagged PDFs, run taggers over them, and print the rates by type.

The default folder is $TAGCORPUS_TEST_DATA/real; its manifest.tsv gives each file's kind. The steps:

  ingest    take in what is new, and draft every unreviewed spec afresh
  tag       run opendataloader, keep its outputs, and write WORK/opendataloader.json
  rescore   score the kept outputs again, without Java, to the same report
  baseline  run the baseline tagger, and write WORK/baseline.json
  controls  every draft must fail on its stripped copy, and pass when the source is handed back
"""

import argparse
import csv
import os
import shlex
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path

from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.ingest import ingest
from tagcorpus.corpus_tools.ingest.respec import respec
from tagcorpus.corpus_tools.reports.rates import Tally, by_type
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.run.runner import run_corpus
from tagcorpus.corpus_tools.store import layout
from tagcorpus.corpus_tools.store.corpus import Corpus, open_corpus
from tagcorpus.corpus_tools.store.work import WorkDir
from tagcorpus.corpus_tools.taggers.tagger import resolve_tagger
from tagcorpus.engine.files import write_whole

KINDS_BY_TYPE = {
    "catalog": ["catalog"],
    "checklist": ["checklist"],
    "financial-schedule": ["financial-tables", "invoice", "multipage-table", "table"],
    "flyer": ["brochure", "poster"],
    "form": ["form"],
    "formula-handout": ["formulas"],
    "newsletter": ["newsletter", "multi-column"],
    "policy-manual": ["manual", "legal", "specification", "training"],
    "report": ["report", "paper", "book", "minutes", "transcript"],
    "scanned": ["scanned"],
    "slides-export": ["slides"],
}
METRICS = ("block_f1", "heading_f1", "teds", "reading_order")
# Hands back the file that is kept under the input's hash.
LOOK_UP = """sh -c 'cp "$0/$(sha256sum < "$1" | cut -c1-64)" "$2"' {folder} {{input}} {{output}}"""


def take_in(corpus: Corpus, folder: Path, jobs: int | None) -> None:
    type_of = {kind: name for name, kinds in KINDS_BY_TYPE.items() for kind in kinds}
    files = defaultdict(list)
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            files[type_of.get(row["kind"], "other")].append(folder / row["name"])
    print("respec:", dict(Counter(each.status for each in respec(corpus, jobs=jobs))))
    outcomes = [each for name, paths in files.items() for each in ingest(corpus, paths, name, jobs=jobs)]
    print("ingest:", dict(Counter(each.status for each in outcomes)))
    for each in outcomes:
        if each.reason:
            print(f"  {each.name}: {each.reason}")


def run(corpus: Corpus, tagger: str, jobs: int | None) -> RunReport:
    return run_corpus(corpus, resolve_tagger(tagger, corpus.config), jobs=jobs)


def keep_by_input(corpus: Corpus, folder: Path, files: dict[str, str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for doc_id, file in files.items():
        shutil.copy(file, folder / layout.read_meta(corpus.store, doc_id)["input_sha256"])


def score_opendataloader(corpus: Corpus, jobs: int | None, *, again: bool) -> None:
    kept = corpus.work.root / "tagged"
    report = run(corpus, LOOK_UP.format(folder=shlex.quote(str(kept))) if again else "opendataloader", jobs)
    if not again:
        keep_by_input(corpus, kept, {doc.id: doc.output for doc in report.docs if doc.output})
    show_rates(corpus, "opendataloader", report)


def show_rates(corpus: Corpus, tagger: str, report: RunReport) -> None:
    write_whole(corpus.work.root / f"{tagger}.json", layout.json_bytes(report.to_json()))
    print(tagger)
    print(f"| Type | Passed | Errors | {' | '.join(METRICS)} |\n{'|---' * (3 + len(METRICS))}|")
    for name, docs in (by_type(report.docs) | {"all": report.docs}).items():
        each = Tally.of(docs)
        means = ("-" if (mean := each.metrics.get(metric)) is None else f"{mean:.2f}" for metric in METRICS)
        print(f"| {name} | {each.passed} of {each.total} | {each.errors} | {' | '.join(means)} |")
    results = [result for doc in report.docs for result in doc.results]
    print(f"{sum(result.passed for result in results)} of {len(results)} assertions passed")
    checks = Counter(kind for doc in report.docs for kind in {result.kind for result in doc.failures})
    print("documents that fail each check:", dict(checks.most_common()))


def controls(corpus: Corpus, jobs: int | None) -> bool:
    corpus = Corpus(corpus.store, WorkDir(corpus.work.folder("controls")), corpus.config)
    kept = corpus.work.folder("sources")
    keys = {each.id: layout.document_key(each.id, layout.SOURCE) for each in corpus.documents()}
    keep_by_input(corpus, kept, {doc_id: corpus.store.describe(key) for doc_id, key in keys.items()})
    stripped = run(corpus, "cp {input} {output}", jobs).docs
    failing = sum(not doc.passed and not doc.error for doc in stripped)
    print(f"the stripped copy fails {failing} of {len(stripped)} drafts")
    sources = run(corpus, LOOK_UP.format(folder=shlex.quote(str(kept))), jobs).docs
    print(f"the source passes {sum(doc.passed for doc in sources)} of {len(sources)} drafts")
    for doc in sources:
        if not doc.passed or doc.warnings:
            print(f"  {doc.name}: {doc.error or [each.reason for each in doc.failures] or doc.warnings}")
    return failing == len(stripped) and all(doc.passed for doc in sources)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(os.environ.get("TAGCORPUS_TEST_DATA", ""), "real")
    )
    parser.add_argument("--store", type=Path, default=Path(".work/real/store"))
    parser.add_argument("--work-dir", type=Path, default=Path(".work/real/work"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--steps", default="ingest,tag,baseline,controls", help="default: %(default)s")
    options = parser.parse_args()
    corpus = open_corpus(options.store, options.work_dir, config=Config(Path.cwd()))
    steps = options.steps.split(",")
    if unknown := set(steps) - {"ingest", "tag", "rescore", "baseline", "controls"}:
        parser.error(f"no such step: {', '.join(unknown)}")
    if "ingest" in steps:
        take_in(corpus, options.folder, options.jobs)
    if "tag" in steps or "rescore" in steps:
        score_opendataloader(corpus, options.jobs, again="tag" not in steps)
    if "baseline" in steps:
        show_rates(corpus, "baseline", run(corpus, "baseline", options.jobs))
    return 1 if "controls" in steps and not controls(corpus, options.jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
