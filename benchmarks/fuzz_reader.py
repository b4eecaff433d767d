"""Fuzz the content interpreter, the CMap parser, the tree reader, and whole files.

    python benchmarks/fuzz_reader.py [--cases 100000] [--first 0] [--kind content]

A case is a kind and a seed, so `--kind K --first N --cases 1` repeats one. Exits 1 if any case fails or hangs.
"""

import argparse
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.pdf_fuzzing import KINDS, run_case

CPU_SECONDS = 10


class Hang(BaseException):
    """Not an Exception, so that nothing in the reader can swallow it."""


def stop(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kind", choices=KINDS)
    options = parser.parse_args()
    kinds = [options.kind] if options.kind else list(KINDS)
    failures, slowest = Counter(), 0.0
    signal.signal(signal.SIGPROF, stop)
    for seed in range(options.first, options.first + options.cases):
        kind, start = kinds[seed % len(kinds)], time.process_time()
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            run_case(kind, seed)
        except (Exception, Hang) as error:
            places = [
                f"{Path(frame.filename).name}:{frame.lineno}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
            failures[places[-1]] += 1
            if failures[places[-1]] <= 3:
                print(f"{kind} {seed}: {' '.join(places[-3:])}: {error!r:.200}", flush=True)
        slowest = max(slowest, time.process_time() - start)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{options.cases:,} cases, {failures.total()} failed, the slowest took {slowest:.2f} s of CPU")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
