"""Changes random entries of real tag trees, and lists what the strict drafts let through.

python benchmarks/object_sweep.py FOLDER [--changes N] [--seed N] [--most-pages N]

Each line of the list is one sort of entry. Whether a listener could notice is for whoever reads it to judge.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from tagcorpus.corpus_tools.audit.auditor import RANDOM_ENTRY, Auditor
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.errors import UntaggedError
from tagcorpus.engine.spec.load import load_spec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--changes", type=int, default=30, help="in each file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most-pages", type=int, default=4, help="since each change reads the file again")
    options = parser.parse_args()
    files = tried = 0
    passed = defaultdict(list)
    for number, path in enumerate(sorted(options.folder.rglob("*.pdf"))):
        if page_count(path) > options.most_pages:
            continue
        try:
            auditor = Auditor(path.read_bytes(), path.name)
        except UntaggedError:
            continue
        spec = load_spec(draft_spec(auditor.source, strict=True).data)
        seed = 1000 * options.seed + number
        probes = auditor.audit(spec, kinds=[RANDOM_ENTRY], seed=seed, places=options.changes).probes
        files, tried = files + 1, tried + len(probes)
        for probe in (each for each in probes if each.passed):
            told = f" [diff: {probe.difference}]" if probe.difference else ""
            passed[probe.entry].append(f"{path.stem} p{probe.page}: {probe.message}{told}")
    for entry, lines in sorted(passed.items()):
        print(f"{entry} ({len(lines)})", *lines, sep="\n    ")
    print(f"{files} files, {tried} changes, {sum(map(len, passed.values()))} let through")


def page_count(path: Path) -> int:
    import pikepdf

    with pikepdf.open(path) as pdf:
        return len(pdf.pages)


if __name__ == "__main__":
    main()
