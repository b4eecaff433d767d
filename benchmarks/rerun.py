"""A corpus run whose outputs have not changed, against the first run, with `cp` as the tagger.

    python benchmarks/rerun.py [FOLDER] [--every 4] [--rounds 3]

One tagger hands back each real file's source, and the other its untagged input. Whole processes are interleaved,
and medians compared. Both runs must give the same results. Exits 1 if the second is not 4 times as fast.
"""

import argparse
import json
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from speed import TAGCORPUS, cost

TARGET = 4
# `cp` cannot know which document it was given, so the input's size picks the file.
TAGGER = """sh -c 'cp "$0/$(wc -c < "$1" | tr -d " ")" "$2"' {folder} {{input}} {{output}}"""


def ratio(title: str, command: list[str | Path], work: Path, rounds: int) -> float:
    report, pairs = work.with_name("run.json"), []
    for _ in range(rounds):
        shutil.rmtree(work, ignore_errors=True)
        costs, docs = [], []
        for _ in ("cold", "warm"):
            costs.append(cost([*command, "--report", report], (2,)))  # No spec is reviewed.
            docs.append([doc | {"seconds": None} for doc in json.loads(report.read_bytes())["docs"]])
        assert docs[0] == docs[1] and docs[0]
        pairs.append(costs)
    cold, warm = ([median(values) for values in zip(*runs, strict=True)] for runs in zip(*pairs, strict=True))
    times = float(cold[0] / warm[0])
    print(
        f"{'ok    ' if times >= TARGET else 'MISSED'} a second run of {len(docs[0])} real files, {title}: {times:.1f}× "
        f"as fast (at least {TARGET}); {cold[0]:.1f} s and {warm[0]:.1f} s, CPU {cold[1]:.1f} s and {warm[1]:.1f} s",
        flush=True,
    )
    return times


def ratios(files: list[Path], rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as name:
        store, work, sources = (Path(name, each) for each in ("store", "work", "sources"))
        where = ["--store", store, "--work-dir", work]
        cost([*TAGCORPUS, "ingest", *files, "--type", "other", *where], (0, 1))
        sources.mkdir()
        for folder in (store / "docs").iterdir():
            shutil.copy(folder / "source.pdf", sources / str((folder / "input.pdf").stat().st_size))
        taggers = {
            "tagged": TAGGER.format(folder=shlex.quote(str(sources))),
            "untagged": "cp {input} {output}",
        }
        return [
            ratio(title, [*TAGCORPUS, "run", "--tagger", tagger, *where], work, rounds)
            for title, tagger in taggers.items()
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(os.environ.get("TAGCORPUS_TEST_DATA", ""), "real")
    )
    parser.add_argument("--every", type=int, default=4, metavar="N", help="only every Nth file")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.pdf"))[:: options.every]
    if not files:
        print(f"the second run is left out: {options.folder} has no PDFs")
    return int(bool(files) and min(ratios(files, options.rounds)) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
