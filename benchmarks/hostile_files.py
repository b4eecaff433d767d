"""Score each hostile PDF or spec in a process with 2 GiB of address space, and report its CPU time and peak memory.

    python benchmarks/hostile_files.py

Exits 1 unless each gets the expected answer within 10 seconds. For Linux.
"""

import re
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import hostile_pdfs as hostile
from support.pdfs import element, marked, paragraphs_pdf, show, simple_pdf

SECONDS, MEMORY = 10, 2 << 30
SCORE = """
import atexit, sys, time
from tagcorpus.cli.main import main
def cost():
    peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(time.process_time(), int(peak) // 1024)
atexit.register(cost)
main()
"""
SPEC = "spec_version: 1\nassert: [exists *]\n"
UNREAD, REFUSED, PASSED = (1, "content_unread: .*limit"), (2, "limit"), (0, "PASS")


def wide_cell():
    cell = element("TD", 0, extra="/A <</O /Table /ColSpan 1000000000>>")
    return simple_pdf(marked(0, show("Wide")), element("Table", element("TR", cell)))


def alias_bomb():
    levels = "".join(f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
    return f"spec_version: 1\nassert:\n  - &a0 exists P\n{levels}"


PDFS = {
    **{f"4 GiB by {kind}": (partial(hostile.inflation_bomb, kind, 4096), UNREAD) for kind in hostile.BOMBS},
    "the same on 1,000 pages": (partial(hostile.inflation_bomb, "Flate", 4096, 1000), UNREAD),
    "Flate in the xref": (partial(hostile.object_stream_bomb, "Flate", 4096), (2, "damaged")),
    "LZW in the xref": (partial(hostile.object_stream_bomb, "LZW", 4096), REFUSED),
    "forms 2^30": (partial(hostile.nested_forms, 31, 2), UNREAD),
    "forms 10^9 of paths": (partial(hostile.nested_forms, 10, 10, "0 0 1 1 re f " * 50), UNREAD),
    "forms 10^9, 1,000 pages": (partial(hostile.nested_forms, 10, 10, pages=1000), UNREAD),
    "tree 100,000 deep": (partial(hostile.deep_tree, 100_000), REFUSED),
    "tree 1,000 deep": (partial(hostile.deep_tree, 1000), PASSED),
    "span of 10^9 columns": (wide_cell, REFUSED),
    "CMap of 2^32 codes": (hostile.endless_cmap, PASSED),
    "page of 100,000 elements": (partial(hostile.crowded_page, 100_000), PASSED),
}
SPECS = {
    "aliases 10^12": (alias_bomb(), REFUSED),
    "spec 100,000 deep": ("spec_version: 1\nassert: " + "[" * 100_000 + "]" * 100_000, REFUSED),
    "endless backtracking": (
        "spec_version: 1\nassert: ['no P[text~=/^(a|aa|a?)+$/]']",
        (1, "pattern_seconds"),
    ),
}


def cases():
    for name, (make, expected) in PDFS.items():
        yield name, make(), SPEC, expected
    for name, (spec, expected) in SPECS.items():
        yield name, paragraphs_pdf("a" * 90 + "!"), spec, expected


def main():
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, pdf, spec, (code, words) in cases():
            Path(folder, "doc.pdf").write_bytes(pdf)
            Path(folder, "spec.yaml").write_text(spec)
            done = subprocess.run(
                [sys.executable, "-c", SCORE, "score", "doc.pdf", "spec.yaml", "--quiet"],
                cwd=folder,
                capture_output=True,
                text=True,
                timeout=30 * SECONDS,
                preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY, MEMORY)),
            )
            *shown, cost = done.stdout.splitlines() or ["inf 0"]
            answer, (seconds, peak) = done.stderr + "\n".join(shown), cost.split()
            good = float(seconds) < SECONDS and done.returncode == code and re.search(words, answer)
            failed += not good
            line = f"{'ok' if good else 'FAILED':6} {name:26} {float(seconds):5.1f} s {peak:>5} MB  {answer}"
            print(line.partition("\n")[0][:160], flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
