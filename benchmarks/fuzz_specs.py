"""Fuzz the spec loader, the linter and the assertion language with damaged examples from the manual.

python benchmarks/fuzz_specs.py [--cases 100000] [--first 0] [--kind text]
"""

import sys
from pathlib import Path

from fuzzing import fuzz

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.spec_fuzzing import KINDS, run_case

if __name__ == "__main__":
    sys.exit(fuzz(KINDS, run_case))
