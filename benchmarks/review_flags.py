"""How often review flags are raised on examples that the PDF Association labelled right or wrong.

    python benchmarks/review_flags.py FOLDER

FOLDER holds the PDFs and a manifest.tsv with `name` and `label`. Most wrong examples begin with a large "FAIL",
which looks like a heading. It is taken off the page first, so that it cannot give the answer away.
"""

import argparse
import csv
from collections import Counter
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


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    total, flagged = Counter(), Counter()
    with (folder / "manifest.tsv").open(newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            document = without_verdict(tagcorpus.walk(folder / row["name"]))
            codes = [flag["code"] for flag in tagcorpus.generate_spec(document)["review_flags"]]
            print(f"{row['name']:12} {row['label']:6} {' '.join(codes)}")
            total[row["label"]] += 1
            flagged[row["label"]] += bool(codes)
    for label in sorted(total):
        print(f"{label}: {flagged[label]} of {total[label]} flagged")


if __name__ == "__main__":
    main()
