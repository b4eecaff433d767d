"""tagcorpus against other programs that read the same PDFs, and a second corpus run against the first.

    python benchmarks/speed.py [--quick] [--only PART ...] [--rounds N] [--real FOLDER]

Whole processes are interleaved, and medians compared. `score` gets a default draft. veraPDF takes part if `verapdf` is
on the PATH, and page-validation if it is installed. The real files are by default `real/` under TAGCORPUS_TEST_DATA;
`--quick` takes every fourth. Needs an idle machine with Linux, and exits 1 if a target is missed.
"""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from reports import report

TAGCORPUS = [sys.executable, "-m", "tagcorpus"]
PYMUPDF = "import sys, pymupdf\nfor page in pymupdf.open(sys.argv[1]): page.get_text()"
PAGE_VALIDATION = "import sys, page\nfor path in sys.argv[1:]: page.validate_pdf(path, profile='ua1')"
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
PARTS = ("real", "100", "1000", "inspect", "corpus")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Command(NamedTuple):
    words: list
    exit_codes: tuple = (0,)
    """Those with which it has done its work."""


class Cost(NamedTuple):
    seconds: float
    cpu: float


class Target(NamedTuple):
    what: str
    value: float
    least: float = 0
    most: float = float("inf")


def cost(command):
    start = time.perf_counter()
    process = subprocess.Popen(command.words, **QUIET)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in command.exit_codes:
        raise subprocess.CalledProcessError(process.returncode, command.words)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def peak_megabytes(command):
    """Over all its processes, with what they share counted once. Looking takes time, so this run is not timed."""
    peak, process = 0, psutil.Popen(command.words, **QUIET)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.02)
    return peak / 2**20


def peers(path, *names):
    known = {
        "PyMuPDF": Command([sys.executable, "-c", PYMUPDF, path]),
        "playa-pdf": Command([sys.executable, "-c", PLAYA, path]),
    }
    if importlib.util.find_spec("page"):
        known["page-validation"] = Command([sys.executable, "-c", PAGE_VALIDATION, path])
    if shutil.which("verapdf"):
        # 7 and 9: it could not parse one of the files, and went on.
        known["veraPDF"] = Command(["verapdf", "-f", "ua1", path], (0, 1, 7, 9))
    return {name: known[name] for name in names if name in known}


def scoring(pdf, folder):
    spec = folder / f"{pdf.stem}.yaml"
    subprocess.run([*TAGCORPUS, "spec", pdf, "-o", spec, "--force"], check=True, **QUIET)
    return Command([*TAGCORPUS, "score", pdf, spec])


def medians(commands, rounds):
    runs = [{name: cost(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(*map(median, zip(*(run[name] for run in runs), strict=True))) for name in commands}


def show(title, costs):
    """Prints each time as a multiple of the first, and returns those."""
    ours = next(iter(costs.values())).seconds
    print(title)
    for name, (seconds, cpu) in costs.items():
        print(f"  {name:18} {seconds:7.2f} s  {seconds / ours:5.2f}×   CPU {cpu:7.2f} s", flush=True)
    return {name: each.seconds / ours for name, each in costs.items()}


def real_files(files, folder):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        ours = list(pool.map(lambda pdf: scoring(pdf, folder), files))
    rows = []
    for pdf, command in zip(files, ours, strict=True):
        row = {"score": cost(command)}
        try:
            rows.append(row | medians(peers(pdf, "playa-pdf", "PyMuPDF", "page-validation"), 1))
        except subprocess.CalledProcessError:
            print(f"{pdf.name} is left out: a peer cannot read it")
    totals = {name: Cost(*map(sum, zip(*(row[name] for row in rows), strict=True))) for name in rows[0]}
    ratios = show(f"{len(rows)} real files, one process each", totals)
    yield Target("real files: times as fast as playa-pdf", ratios["playa-pdf"], least=1.8)


def long_report(pages, folder, rounds):
    pdf = report(pages)
    ours = scoring(pdf, folder)
    commands = {"score": ours, "score, one core": Command([*ours.words, "--jobs", "1"])}
    # On 1,000 pages playa-pdf takes too long, and page-validation gives an error.
    commands |= peers(pdf, "PyMuPDF", *(["page-validation", "playa-pdf"] if pages <= 100 else []))
    costs = medians(commands, rounds) | medians(peers(pdf, "veraPDF") if pages <= 100 else {}, 1)
    ratios, megabytes = show(f"{pages:,} pages", costs), peak_megabytes(ours)
    print(f"  score's memory     {megabytes:7.0f} MB")
    if pages <= 100:
        yield Target("100 pages: times as fast as playa-pdf", ratios["playa-pdf"], least=4)
    else:
        yield Target("1,000 pages: times as slow as PyMuPDF", 1 / ratios["PyMuPDF"], most=2.5)
        yield Target("1,000 pages: MB over all processes", megabytes, most=350)


def inspection(files, folder, rounds):
    (batch := folder / "batch").mkdir()
    for pdf in files:
        shutil.copy(pdf, batch)
    commands = {"inspect": Command([*TAGCORPUS, "inspect", batch], (0, 1))} | peers(batch, "veraPDF")
    ratios = show(f"A folder of {len(files)} real files, in one call", medians(commands, rounds))
    if "veraPDF" in ratios:
        yield Target("folder: times as fast as veraPDF", ratios["veraPDF"], least=3)


def corpus_runs(files, folder, rounds):
    places = ["--store", folder / "corpus", "--work-dir", folder / "work"]
    cost(Command([*TAGCORPUS, "ingest", *files, "--type", "other", *places], (0, 1)))
    # No spec is reviewed, so the run gates nothing, and says so with 2.
    words = [*TAGCORPUS, "run", "--tagger", "cp {input} {output}", *places, "--report", folder / "run.json"]
    runs = []
    for _ in range(rounds):
        shutil.rmtree(folder / "work", ignore_errors=True)
        runs.append([cost(Command(words, (0, 2))) for _ in range(2)])
    docs = json.loads((folder / "run.json").read_text())["docs"]
    assert docs and not any(doc["error"] for doc in docs)
    first, second = (Cost(*map(median, zip(*column, strict=True))) for column in zip(*runs, strict=True))
    ratios = show(f"A corpus of {len(docs)} real files", {"second run": second, "first run": first})
    yield Target("second corpus run: times as fast as the first", ratios["first run"], least=4)


def measure(options, folder):
    files = sorted(options.real.rglob("*.pdf"))[:: 4 if options.quick else 1] if options.real else []
    rounds = options.rounds or (3 if options.quick else 7)
    few = 1 if options.quick else 3
    # An installed package has its bytecode, and a checkout may not.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    small = report(1)
    medians({"score": scoring(small, folder)} | peers(small, "PyMuPDF", "playa-pdf", "page-validation"), 1)
    parts = {
        "real": lambda: real_files(files, folder) if files else (),
        "100": lambda: long_report(100, folder, rounds),
        "1000": lambda: long_report(1000, folder, options.rounds or few),
        "inspect": lambda: inspection(files, folder, few) if files else (),
        "corpus": lambda: corpus_runs(files, folder, few) if files else (),
    }
    for name in ("page-validation", "veraPDF"):
        if not peers(small, name):
            print(f"{name} is left out: it is not installed")
    if not files:
        print("The real files are left out: give --real, or set TAGCORPUS_TEST_DATA")
    return [target for name in options.only for target in parts[name]()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int)
    data = os.environ.get("TAGCORPUS_TEST_DATA")
    parser.add_argument("--real", type=Path, default=Path(data, "real") if data else None)
    with tempfile.TemporaryDirectory() as folder:
        targets = measure(parser.parse_args(), Path(folder))
    missed = [each for each in targets if not each.least <= each.value <= each.most]
    for each in targets:
        bound = f"at least {each.least}" if each.least else f"at most {each.most}"
        print(f"{'MISSED' if each in missed else 'ok    '} {each.what}: {each.value:.2f} ({bound})")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
