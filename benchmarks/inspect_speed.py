"""What inspecting costs beside scoring with a default draft, and in a large document beside a small one.

    python benchmarks/inspect_speed.py [FOLDER] [--small 500] [--large 5000]

Both read the file, and are timed in CPU seconds in this process. Exits 1 if either ratio is over 2.
"""

import argparse
import gc
import sys
import time
from pathlib import Path

import tagcorpus

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.large_pdfs import SHAPES

RECOMMENDED = "tagcorpus:recommended"
MOST = 2.0


def seconds(source, spec):
    gc.collect()
    start = time.process_time()
    tagcorpus.score(source, spec)
    return time.process_time() - start


def beside_score(folder):
    times = {}
    for path in sorted(folder.glob("*.pdf")):
        times[path.stem] = seconds(path, tagcorpus.generate_spec(path)), seconds(path, RECOMMENDED)
    score, inspect = map(sum, zip(*times.values(), strict=True))
    ratios = sorted((b / a, name) for name, (a, b) in times.items())
    print(f"{len(times)} files: score {score:.1f} s, inspect {inspect:.1f} s, ratio {inspect / score:.2f}")
    print(
        f"median ratio {ratios[len(ratios) // 2][0]:.2f}; highest:", *(f"{n} {r:.2f}" for r, n in ratios[-3:])
    )
    return inspect / score


def growth(name, small, large):
    few, many = (seconds(SHAPES[name](count), RECOMMENDED) for count in (small, large))
    ratio = many / few * small / large
    print(f"{name:32} {ratio:5.2f} for each element ({many:.1f} s)", flush=True)
    return ratio


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, nargs="?", help="compare with score on these files, not by size")
    parser.add_argument("--small", type=int, default=500)
    parser.add_argument("--large", type=int, default=5000)
    options = parser.parse_args()
    gc.disable()  # As the commands do.
    seconds(SHAPES["paragraphs"](10), RECOMMENDED)  # Imports.
    if options.folder:
        return int(beside_score(options.folder) > MOST)
    of_pdfs = [name for name, shape in SHAPES.items() if shape(1).startswith(b"%PDF")]
    return int(max(growth(name, options.small, options.large) for name in of_pdfs) > MOST)


if __name__ == "__main__":
    sys.exit(main())
