"""Table adjacency on ICDAR 2013: the truth itself, pdfplumber's default finder, and taggers end to end.

    python benchmarks/icdar_tables.py [FOLDER] [--tagger opendataloader]...

FOLDER defaults to $TAGCORPUS_TEST_DATA/icdar2013. The truth and pdfplumber check the ruler: they must give 1, and
about 0.37 pooled (as published) and 0.53 averaged.
"""

import argparse
import os
import sys
from pathlib import Path

import pdfplumber

from tagcorpus.corpus_tools.bench.icdar import Attempt, load_samples, run_icdar, score_attempts
from tagcorpus.corpus_tools.config import load_config
from tagcorpus.corpus_tools.taggers.tagger import resolve_tagger
from tagcorpus.engine.metrics import GridCell

REFERENCE = {"truth": (1.0, 1.0, 0.0), "pdfplumber": (0.37, 0.53, 0.02)}
"""Pooled F1, averaged F1, and how far a result may be from each."""


def pdfplumber_tables(path):
    with pdfplumber.open(path) as pdf:
        return [list(cells_with_spans(table)) for page in pdf.pages for table in page.find_tables()]


def cells_with_spans(table):
    """A cell spans each column and row that starts inside its box."""
    lefts, tops = (sorted({box[side] for box in table.cells}) for side in (0, 1))
    for row, texts in zip(table.rows, table.extract(), strict=True):
        for box, text in zip(row.cells, texts, strict=True):
            if box is not None:
                left, top, right, bottom = box
                spans = sum(top <= y < bottom for y in tops), sum(left <= x < right for x in lefts)
                yield GridCell(text or "", tops.index(top), lefts.index(left), *spans)


def reports(samples, taggers, jobs):
    yield score_attempts(
        samples, {s.name: Attempt(next(iter(s.readings.values()))) for s in samples}, "truth"
    )
    yield score_attempts(samples, {s.name: Attempt(pdfplumber_tables(s.pdf)) for s in samples}, "pdfplumber")
    for name in taggers:
        yield run_icdar(samples, resolve_tagger(name, load_config()), jobs=jobs)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--tagger", action="append", default=[])
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    samples = load_samples(options.folder or Path(os.environ.get("TAGCORPUS_TEST_DATA", "."), "icdar2013"))
    print(f"{len(samples)} documents. Precision, recall and F1, pooled and then averaged; errors")
    bent = []
    for report in reports(samples, options.tagger, options.jobs):
        name, totals = report["tagger"], (report["pooled"], report["averaged"])
        figures = "  ".join(f"{total[key]:.3f}" for total in totals for key in ("precision", "recall", "f1"))
        print(f"{name:16} {figures}  {sum(bool(each['error']) for each in report['documents'])}", flush=True)
        *wanted, margin = REFERENCE.get(name, (0, 0, 1))
        bent += [
            name for total, value in zip(totals, wanted, strict=True) if abs(total["f1"] - value) > margin
        ]
    return f"off the reference: {', '.join(dict.fromkeys(bent))}" if bent else 0


if __name__ == "__main__":
    sys.exit(main())
