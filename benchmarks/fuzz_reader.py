"""Fuzz the content interpreter, the CMap parser, the tree reader, and whole files.

python benchmarks/fuzz_reader.py [--cases 100000] [--first 0] [--kind content]
"""

import sys
from pathlib import Path

from fuzzing import fuzz

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.pdf_fuzzing import KINDS, run_case

if __name__ == "__main__":
    sys.exit(fuzz(KINDS, run_case))
