"""What the inspections say of files that others have labelled right or wrong.

    python benchmarks/inspect_labelled.py FOLDER

With a manifest.tsv that has `name` and `label`, FOLDER holds the PDF Association's examples, and any fault counts.
Most wrong ones begin with a large "FAIL", which looks like a heading. It is taken off the page first, so that it
cannot give the answer away. Otherwise FOLDER holds veraPDF's corpus, whose names say `pass` or `fail`, and only
errors count.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tagcorpus
from tagcorpus.engine.model import Content, Document, Element


def without_verdict(document: Document) -> Document:
    def is_verdict(item: object) -> bool:
        texts = item.contents() if isinstance(item, Element) else [item] if isinstance(item, Content) else []
        return "".join(content.painted for content in texts).strip().lower() == "fail"

    def pruned(element: Element) -> Element:
        kids = [kid for kid in element.kids if not is_verdict(kid) or element is document.root]
        kids = kids or list(element.kids)
        return replace(element, kids=tuple(pruned(kid) if isinstance(kid, Element) else kid for kid in kids))

    root = pruned(document.root)
    gone = set(document.root.contents()) - set(root.contents())
    pages = tuple(replace(p, contents=tuple(c for c in p.contents if c not in gone)) for p in document.pages)
    return replace(document, root=root, pages=pages)


def codes(document: Document, *, errors_only: bool) -> list[str]:
    report = tagcorpus.score(document, "tagcorpus:recommended")
    results = report.failures if errors_only else report.results
    return sorted({fault.code for result in results for fault in result.faults})


def judged(folder: Path) -> Iterator[tuple[str, str, list[str]]]:
    if not (folder / "manifest.tsv").exists():
        for path in sorted(folder.rglob("*.pdf")):
            label = "wrong" if "-fail" in path.stem else "right"
            yield path.name, label, codes(tagcorpus.walk(path), errors_only=True)
        return
    with (folder / "manifest.tsv").open(newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            document = without_verdict(tagcorpus.walk(folder / row["name"]))
            yield row["name"], row["label"], codes(document, errors_only=False)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    total, faulted = Counter(), Counter()
    for name, label, found in judged(parser.parse_args().folder):
        print(f"{' ' if bool(found) == (label == 'wrong') else '!'} {name:34} {label:6} {' '.join(found)}")
        total[label] += 1
        faulted[label] += bool(found)
    for label in sorted(total):
        print(f"{label}: {faulted[label]} of {total[label]} have a fault")


if __name__ == "__main__":
    main()
