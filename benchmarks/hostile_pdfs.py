"""Read each hostile PDF in a process with 2 GiB of address space, and report its CPU time and peak memory.

    python benchmarks/hostile_pdfs.py

Exits 1 unless each gets the expected answer within 10 seconds.
"""

import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import hostile_pdfs as hostile

SECONDS, MEMORY = 10, 2 << 30
READ = """
import sys, time
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.readers import read_document
try:
    document = read_document(sys.argv[1])
    answer = document.unread[0].message if document.unread else "read whole"
except TagcorpusError as error:
    answer = str(error).partition(": ")[2]
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.process_time(), int(peak) // 1024, answer)
"""
CASES = {
    **{f"4 GiB by {kind}": (partial(hostile.inflation_bomb, kind, 4096), "limit") for kind in hostile.BOMBS},
    "the same on 1,000 pages": (partial(hostile.inflation_bomb, "Flate", 4096, 1000), "limit"),
    "Flate in the xref": (partial(hostile.object_stream_bomb, "Flate", 4096), "damaged"),
    "LZW in the xref": (partial(hostile.object_stream_bomb, "LZW", 4096), "limit"),
    "forms 2^30": (partial(hostile.nested_forms, 31, 2), "limit"),
    "forms 10^9 of paths": (partial(hostile.nested_forms, 10, 10, "0 0 1 1 re f " * 50), "limit"),
    "forms 10^9, 1,000 pages": (partial(hostile.nested_forms, 10, 10, pages=1000), "limit"),
    "tree 100,000 deep": (partial(hostile.deep_tree, 100_000), "limit"),
    "CMap of 2^32 codes": (hostile.endless_cmap, "read whole"),
    "page of 10,000 elements": (partial(hostile.crowded_page, 10_000), "read whole"),
    "page of 100,000 elements": (partial(hostile.crowded_page, 100_000), "read whole"),
}


def main():
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hostile.pdf")
        for name, (make, expected) in CASES.items():
            path.write_bytes(make())
            done = subprocess.run(
                [sys.executable, "-c", READ, path],
                capture_output=True,
                text=True,
                timeout=30 * SECONDS,
                preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY, MEMORY)),
            )
            seconds, peak, answer = (done.stdout.strip() or f"inf 0 {done.stderr[-200:]}").split(" ", 2)
            good = float(seconds) < SECONDS and expected in answer
            failed += not good
            print(
                f"{'ok' if good else 'FAILED':6} {name:26} {float(seconds):5.1f} s {peak:>5} MB  {answer}",
                flush=True,
            )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
