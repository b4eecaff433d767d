"""How often diff reports a single fault by its right name and nothing else, and a harmless change not at all.

python benchmarks/diff_naming.py FOLDER [--by-text]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mutation_sweep import add_sampling, add_selection, mutants_of, selected_files, share

from tagcorpus.corpus_tools.mutation import FAULTS, Latitude
from tagcorpus.engine.diff import diff_documents
from tagcorpus.engine.model import Document, Page
from tagcorpus.engine.readers import read_document


def around_longest_words(source: Document) -> Latitude:
    """With no spec to say what alt text must mention, a rewording keeps its longest word."""
    alts = (node.alt for role in ("Figure", "Formula") for node in source.view().with_role(role) if node.alt)
    return Latitude(tuple(dict.fromkeys(max(re.findall(r"\w+", alt) or [alt], key=len) for alt in alts)))


def with_a_page_more(document: Document) -> Document:
    return replace(document, pages=(*document.pages, Page(len(document.pages) + 1, 612, 792)))


def trials(path: Path, options: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    data = path.read_bytes()
    source = read_document(data)
    for mutant in mutants_of(data, source, around_longest_words(source), options):
        diff = diff_documents(
            source, with_a_page_more(mutant.document) if options.by_text else mutant.document
        )
        if mutant.kind in FAULTS:
            kind = FAULTS[mutant.kind]
            right = [each.kind in kind.diff_kinds and each.code in kind.codes for each in diff.changes] == [
                True
            ]
        else:
            right = diff.same and set(diff.metrics.values()) <= {1, None}
        if options.misses and not right:
            print(f"{mutant.kind} {path.name}: {mutant.message}")
            for line in [f"{each.kind}, {each.code}: {each.message}" for each in diff.changes[:3]] or [
                diff.metrics
            ]:
                print(f"      {line}", flush=True)
        yield mutant.kind, right


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_selection(parser)
    add_sampling(parser, places=1)
    parser.add_argument("--by-text", action="store_true", help="align by text, as for a rebuilt PDF")
    parser.add_argument("--misses", action="store_true", help="list what was named wrongly")
    options = parser.parse_args()
    options.judges, options.kind = ["diff"], options.kind or ["faults", "harmless", "rewrites"]
    tried: Counter[str] = Counter()
    right: Counter[str] = Counter()
    files = selected_files(options)
    for path in files:
        for kind, is_right in trials(path, options):
            keys = [kind, "all faults" if kind in FAULTS else "all harmless"]
            tried.update(keys)
            right.update(keys * is_right)
    print(f"{f'{len(files)} files':28}{'tried':>8}{'right':>8}")
    for kind in sorted(tried, key=lambda kind: (kind.startswith("all "), kind not in FAULTS)):
        print(f"{kind:28}{tried[kind]:8}{right[kind]:8}{share(right[kind], tried[kind]):>8}")


if __name__ == "__main__":
    main()
