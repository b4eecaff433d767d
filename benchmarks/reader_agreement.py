"""Compare the characters painted under each MCID with playa-pdf's.

    python benchmarks/reader_agreement.py [FOLDER...]

The default is `real` and `labelled` under $TAGCORPUS_TEST_DATA. Characters are compared as NFKC multisets without
whitespace, before ActualText. Exits 1 unless 95% of the files agree on 99%, and all are read whole.
"""

import logging
import os
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import playa

from tagcorpus.engine.readers import read_document


def characters(text):
    return [character for character in unicodedata.normalize("NFKC", text) if not character.isspace()]


def ours(document):
    return Counter(
        (page.number, content.mcid, character)
        for page in document.pages
        for content in page.contents
        if content.mcid is not None
        for run in content.runs
        for glyph in run.glyphs()
        for character in characters(glyph.text)
    )


def innermost_mcid(marks):
    for mark in reversed(marks):
        if mark.mcid is not None or mark.tag == "Artifact":
            return mark.mcid
    return None


def theirs(path):
    found = Counter()
    with playa.open(path) as pdf:
        for number, page in enumerate(pdf.pages, 1):
            for text in page.texts:
                if (mcid := innermost_mcid(text.mcstack)) is not None:
                    for glyph in text:
                        found.update((number, mcid, character) for character in characters(glyph.text or ""))
    return found


def sample(counter):
    totals = Counter()
    for (_, _, character), count in counter.items():
        totals[character] += count
    return " ".join(f"{character!a}x{count}" for character, count in totals.most_common(6))


def main(folders):
    logging.disable(logging.CRITICAL)
    paths = [
        path
        for folder in folders
        for path in ([folder] if folder.is_file() else sorted(folder.glob("*.pdf")))
    ]
    agreeing = exact = whole = 0
    for path in paths:
        document = read_document(path)
        whole += not (document.unread or document.tree_problems)
        mine, other = ours(document), theirs(path)
        share = (mine & other).total() / max(mine.total(), other.total()) if mine or other else 1.0
        agreeing += share >= 0.99
        exact += share == 1
        if share < 1:
            print(
                f"{share:7.2%} {path.name}  ours: {sample(mine - other)}  playa: {sample(other - mine)}",
                flush=True,
            )
    print(f"{len(paths)} files: {whole} read whole, {agreeing} agree on 99% or more, {exact} exactly")
    return 0 if paths and whole == len(paths) and agreeing >= 0.95 * len(paths) else 1


if __name__ == "__main__":
    given = [Path(argument) for argument in sys.argv[1:]]
    if not given and "TAGCORPUS_TEST_DATA" not in os.environ:
        sys.exit(__doc__)
    sys.exit(main(given or [Path(os.environ["TAGCORPUS_TEST_DATA"], name) for name in ("real", "labelled")]))
