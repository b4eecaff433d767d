"""The command line that the fuzzers share.

A case is a kind and a seed, so `--kind K --first N --cases 1` repeats one. Exits 1 if any case fails or hangs.
"""

import argparse
import signal
import time
import traceback
from collections import Counter
from pathlib import Path

CPU_SECONDS = 10


class Hang(BaseException):
    """Not an Exception, so that nothing in the product can swallow it."""


def _stop(*_):
    raise Hang


def fuzz(kinds, run_case):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kind", choices=kinds)
    options = parser.parse_args()
    kinds = [options.kind] if options.kind else list(kinds)
    failures, slowest = Counter(), 0.0
    signal.signal(signal.SIGPROF, _stop)
    for seed in range(options.first, options.first + options.cases):
        kind, start = kinds[seed % len(kinds)], time.process_time()
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            run_case(kind, seed)
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
            failures[places[-1]] += 1
            if failures[places[-1]] <= 6:
                print(f"{kind} {seed}: {' '.join(places[-3:])}: {error!r:.200}", flush=True)
        slowest = max(slowest, time.process_time() - start)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{options.cases:,} cases, {failures.total()} failed, the slowest took {slowest:.2f} s of CPU")
    return 1 if failures else 0
