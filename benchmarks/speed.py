"""`score` with a default draft, against other programs that read the same PDF.

    python benchmarks/speed.py [--rounds 5] [--pages 10 100 1000] [--real FOLDER]

Whole processes are interleaved, and medians compared. veraPDF takes part if `verapdf` is on the PATH. The real
files, by default `real/` under TAGCORPUS_TEST_DATA, get one process each and one round. Exits 1 if a target is
missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from reports import report

TAGCORPUS = [sys.executable, "-m", "tagcorpus"]
PYMUPDF = "import sys, pymupdf\nfor page in pymupdf.open(sys.argv[1]): page.get_text()"
PLAYA = """
import sys, playa
with playa.open(sys.argv[1]) as pdf:
    waiting = list(pdf.structure or ())
    while waiting:
        kid = waiting.pop()
        if isinstance(kid, playa.structure.Element):
            waiting += reversed(list(kid))
        elif isinstance(kid, playa.structure.ContentItem):
            kid.text
"""
SLOW_PEERS_UP_TO = 100
"""Pages."""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(command, exit_codes):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exit_codes:
        raise subprocess.CalledProcessError(process.returncode, command)
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def contenders(pdf, folder, peers):
    """Each one's command, and the exit codes with which it has done its work."""
    spec = Path(folder, f"{pdf.stem}.yaml")
    subprocess.run([*TAGCORPUS, "spec", pdf, "-o", spec, "--force"], check=True, capture_output=True)
    known = {
        "PyMuPDF": ([sys.executable, "-c", PYMUPDF, pdf], (0,)),
        "playa-pdf": ([sys.executable, "-c", PLAYA, pdf], (0,)),
        "veraPDF": (["verapdf", "-f", "ua1", pdf], (0, 1)),
    }
    return {"score": ([*TAGCORPUS, "score", pdf, spec], (0,))} | {name: known[name] for name in peers}


def medians(commands, rounds):
    for name, command in commands.items():
        if name != "veraPDF":
            cost(*command)  # Writes bytecode, which an installed package has.
    runs = [{name: cost(*command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(*map(median, zip(*(run[name] for run in runs), strict=True))) for name in commands}


def show(title, costs):
    print(title)
    for name, (seconds, cpu, megabytes) in costs.items():
        ratio = seconds / costs["score"].seconds
        print(
            f"  {name:10} {seconds:7.2f} s  {ratio:5.2f}× score's  CPU {cpu:7.2f} s  {megabytes:5.0f} MB",
            flush=True,
        )


def real_files(files, folder, peers):
    totals, compared = {}, 0
    for pdf in files:
        commands = contenders(pdf, folder, peers)
        ours = cost(*commands.pop("score"))
        try:
            costs = {"score": ours} | {name: cost(*command) for name, command in commands.items()}
        except subprocess.CalledProcessError:
            print(f"  {pdf.name} is left out: a peer cannot read it")
            continue
        compared += 1
        for name, each in costs.items():
            so_far = totals.get(name, Cost(0, 0, 0))
            totals[name] = Cost(so_far[0] + each[0], so_far[1] + each[1], max(so_far[2], each[2]))
    show(f"{compared} real files: total time, and the highest peak of memory", totals)


def targets(by_pages):
    """What was measured, its value, and its bound. A negative bound is a least value."""
    short, long = by_pages.get(100, {}), by_pages.get(1000, {})
    for peer, least in (("playa-pdf", 2), ("veraPDF", 3)):
        if peer in short:
            yield f"100 pages: times as fast as {peer}", short[peer].seconds / short["score"].seconds, -least
    if long:
        yield "1,000 pages: times as slow as PyMuPDF", long["score"].seconds / long["PyMuPDF"].seconds, 6
        yield "1,000 pages: peak MB", long["score"].megabytes, 600
    if short and long:
        for what, index in (("time", 0), ("memory", 2)):
            yield f"{what} a page, 1,000 against 100", long["score"][index] / short["score"][index] / 10, 1.2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pages", type=int, nargs="*", default=[10, 100, 1000])
    data = os.environ.get("TAGCORPUS_TEST_DATA")
    parser.add_argument("--real", type=Path, default=Path(data, "real") if data else None)
    options = parser.parse_args()
    peers = ["PyMuPDF", "playa-pdf", *(["veraPDF"] if shutil.which("verapdf") else [])]
    if "veraPDF" not in peers:
        print("veraPDF is left out: `verapdf` is not on the PATH")
    by_pages = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for pages in options.pages:
            # Typst runs apart, since a child's peak of memory starts from its parent's.
            code = f"import reports; reports.report({pages})"
            subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
            chosen = peers if pages <= SLOW_PEERS_UP_TO else peers[:1]
            by_pages[pages] = medians(contenders(report(pages), folder, chosen), options.rounds)
            show(f"{pages:,} pages", by_pages[pages])
        if options.real:
            real_files(sorted(options.real.rglob("*.pdf")), folder, peers[:2])
    missed = False
    for what, value, bound in targets(by_pages):
        met = value >= -bound if bound < 0 else value <= bound
        missed |= not met
        print(
            f"{'ok    ' if met else 'MISSED'} {what}: {value:.2f} (at {'least' if bound < 0 else 'most'} {abs(bound)})"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
