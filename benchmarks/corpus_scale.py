"""How `tagcorpus run` scales with jobs, with the number of documents and with their size.

Each figure is a ratio of two whole processes in this run. The tagger is `cp`, handing back a tagged file, so
all of the time is the runner's own: reading, scoring, rendering and grading. Needs two idle cores, on Linux.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.ingest import ingest
from tagcorpus.corpus_tools.store.corpus import open_corpus

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.pdfs import PdfBuilder, element, marked, show

# The command, and then the peak memory of its own process and of its largest child, in KiB.
MEASURED = """
import re, resource, sys
from tagcorpus.cli.main import run
code = run(sys.argv[1:])
own = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    runner_mb: float
    worker_mb: float


def document(pages: int, padding: int = 0) -> bytes:
    pdf, tree = PdfBuilder(), []
    for page in range(1, pages + 1):
        lines = [("H1" if page == 1 else "H2", f"Route {page}")]
        lines += [
            ("P", f"Boat {number} of route {page} leaves the north quay on the hour.") for number in range(10)
        ]
        pdf.page("".join(marked(n, show(text, y=700 - 30 * n), role) for n, (role, text) in enumerate(lines)))
        tree += [element(role, n, page=page) for n, (role, _) in enumerate(lines)]
    return pdf.build(
        element("Document", *tree), catalog=f"/Lang (en) /Padding {pdf.stream(os.urandom(padding))}"
    )


def corpus_of(folder: Path, source: bytes, count: int) -> Path:
    """One document ingested, and its folder copied under more ids."""
    folder.mkdir()
    (folder / "source.pdf").write_bytes(source)
    corpus = open_corpus(folder / "corpus", folder / ".work", config=Config(folder))
    (outcome,) = ingest(corpus, [folder / "source.pdf"], "report")
    docs = folder / "corpus/docs"
    for number in range(1, count):
        shutil.copytree(docs / str(outcome.id), docs / f"report-{number:010x}", copy_function=os.link)
    return folder


def run(folder: Path, jobs: int) -> Cost:
    shutil.rmtree(folder / ".work", ignore_errors=True)
    command = [
        sys.executable,
        "-c",
        MEASURED,
        "run",
        "--tagger",
        "cp source.pdf {output}",
        "--jobs",
        str(jobs),
    ]
    command += ["--store", "corpus", "--work-dir", ".work", "--report", "run.json"]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    assert done.returncode == 2, done.stderr  # No spec is reviewed, so nothing is gated.
    docs = json.loads((folder / "run.json").read_bytes())["docs"]
    assert len(docs) == len(list((folder / "corpus/docs").iterdir()))
    assert all(doc["passed"] and doc["metrics"] for doc in docs)
    return Cost(seconds, *(int(word) / 1024 for word in done.stdout.split()[-2:]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of documents")
    scale = parser.parse_args().scale
    some, few, many, handful = (max(2, round(count * scale)) for count in (120, 100, 1000, 16))
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        reports = corpus_of(root / "reports", document(10), some)
        one, two = run(reports, 1), run(reports, 2)
        short, long = (run(corpus_of(root / f"count-{n}", document(1), n), 2) for n in (few, many))
        light = run(corpus_of(root / "light", document(1), handful), 2)
        heavy = run(corpus_of(root / "heavy", document(30, padding=20_000_000), handful), 2)
    speed_up, cost_each = one.seconds / two.seconds, (long.seconds / many) / (short.seconds / few)
    growth = heavy.runner_mb / light.runner_mb
    print(f"two jobs against one, {some} documents of 10 pages: {speed_up:.2f}× as fast (goal: at least 1.7)")
    print(f"  {one.seconds:.1f} s and {two.seconds:.1f} s")
    print(f"time per document, {many:,} against {few}: {cost_each:.2f}× (goal: at most 1)")
    print(f"  {1000 * long.seconds / many:.0f} ms and {1000 * short.seconds / few:.0f} ms")
    print(
        f"the runner's peak memory, 30 pages and 20 MB each against one page: {growth:.2f}× (goal: at most 1.05)"
    )
    for label, cost in (("heavy", heavy), ("light", light), (f"{many:,} light", long)):
        print(f"  {label}: runner {cost.runner_mb:.0f} MB, largest worker {cost.worker_mb:.0f} MB")
    return 0 if speed_up >= 1.7 and cost_each <= 1 and growth <= 1.05 else 1


if __name__ == "__main__":
    sys.exit(main())
