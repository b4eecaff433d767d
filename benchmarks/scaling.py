"""What an element costs in a large document, against a small one of the same shape.

    python benchmarks/scaling.py [--small 1000] [--large 10000] [--shape NAME ...]

Each step is timed in CPU seconds, in this process. Exits 1 if an element of the large document costs more than twice
as much at any step.
"""

import argparse
import gc
import sys
import time
from pathlib import Path

import tagcorpus
from tagcorpus.engine.readers import read_loaded

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.large_pdfs import SHAPES

STEPS = ("read", "draft", "score", "strict draft", "strict score", "diff", "wrong score")
MOST = 2.0


def read(data):
    return read_loaded(data, "shape.md")


def all_wrong(data):
    """Other words everywhere, and each picture moved and without its alt text."""
    return data.replace(b"Stop", b"Halt").replace(b"/Alt (", b"/Tla (").replace(b" 4 0.5 re", b" 1 0.1 re")


def costs(data):
    seconds = []

    def timed(work, *arguments, **options):
        start = time.process_time()
        made = work(*arguments, **options)
        seconds.append(time.process_time() - start)
        return made

    source = timed(read, data)
    specs = []
    for strict in (False, True):
        specs.append(timed(tagcorpus.generate_spec, source, strict=strict))
        report = timed(tagcorpus.score, read(data), specs[-1])
        assert report.passed, report.failures[0]
    assert timed(tagcorpus.diff, source, read(data)).same
    timed(tagcorpus.score, read(all_wrong(data)), specs[0])
    gc.collect()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=1000)
    parser.add_argument("--large", type=int, default=10_000)
    parser.add_argument("--shape", choices=SHAPES, nargs="*", default=list(SHAPES))
    options = parser.parse_args()
    gc.disable()  # As the commands do.
    print(f"{'large ÷ small (seconds)':29}", *(f"{step:>13}" for step in STEPS))
    worst = 0.0
    for name in options.shape:
        costs(SHAPES[name](10))  # Imports.
        small, large = (costs(SHAPES[name](count)) for count in (options.small, options.large))
        ratios = [b / a * options.small / options.large for a, b in zip(small, large, strict=True)]
        worst = max(worst, *ratios)
        print(f"{name:29}", *(f"{r:6.2f} ({s:4.1f})" for r, s in zip(ratios, large, strict=True)), flush=True)
    return int(worst > MOST)


if __name__ == "__main__":
    sys.exit(main())
