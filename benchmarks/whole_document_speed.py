"""What diff costs beside reading a PDF, and a strict score beside a default one, in CPU time.

    python benchmarks/whole_document_speed.py [PDF...]

With no file, Typst sets a report of 100 pages and a table of 2,000 rows.
"""

import gc
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tagcorpus
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS
from tagcorpus.corpus_tools.pdf.writer import write_tagged

ROUNDS = 3
SEEDED_FAULTS = (
    "blocks_merged",
    "block_dropped",
    "blocks_swapped",
    "cells_fused",
    "row_dropped",
    "items_merged",
)
WORDS = "ferry harbour island crossing ticket morning winter deck pier tide the of and a to runs waits sails".split()  # noqa: SIM905


def sentence(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def table(rng: random.Random, rows: int, columns: int = 4) -> str:
    header = ", ".join(f"[Fare {column}]" for column in range(columns))
    cells = ", ".join(f"[{rng.randrange(10_000)}]" for _ in range(rows * columns))
    return f"#table(columns: {columns}, table.header({header}), {cells})"


def report(rng: random.Random) -> str:
    def page(number: int) -> str:
        paragraphs = [sentence(rng, 70) for _ in range(5)]
        items = "\n".join(f"- {sentence(rng, 8)}" for _ in range(4))
        link = f'See #link("https://example.org/{number}")[the times].'
        return "\n\n".join([f"= Route {number}", *paragraphs, items, link, table(rng, 5)])

    return '#set page(numbering: "1")\n' + "\n#pagebreak()\n".join(map(page, range(100)))


def typeset(source: str) -> bytes:
    import typst

    return bytes(typst.compile(source.encode()))


def damaged(data: bytes) -> bytes:
    document = tagcorpus.walk(data)
    for name in SEEDED_FAULTS:
        document = next((each.document for each in FAULTS[name].mutants(document.view())), document)
    return write_tagged(data, document)


def fastest(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The jobs take turns, so that a busy spell of the machine falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            gc.collect()  # Or it would pay for the garbage of the job before.
            start = time.process_time()
            job()
            times[name].append(time.process_time() - start)
    return {name: min(each) for name, each in times.items()}


def measure(name: str, data: bytes, folder: Path) -> None:
    document, wrong = tagcorpus.walk(data), damaged(data)
    specs = {strict: folder / f"{strict}.yaml" for strict in (False, True)}
    for strict, path in specs.items():
        path.write_text(draft_spec(document, strict=strict).text, "utf-8")
    pages = len(document.pages)
    del document
    seconds = fastest(
        {
            "read": lambda: tagcorpus.walk(data).view(),
            "same": lambda: tagcorpus.diff(data, data),
            "faults": lambda: tagcorpus.diff(data, wrong),
            "default": lambda: tagcorpus.score(data, specs[False]),
            "strict": lambda: tagcorpus.score(data, specs[True]),
        }
    )
    read, default = seconds["read"], seconds["default"]
    print(f"{name}, {pages} pages: reading {read:.2f} s, default score {default:.2f} s")
    print(f"  diff with itself   {seconds['same'] / read:.2f} x reading")
    print(f"  diff with faults   {seconds['faults'] / read:.2f} x reading")
    print(f"  strict score       {seconds['strict'] / default:.2f} x default score", flush=True)


def main() -> None:
    rng = random.Random(0)
    inputs = {Path(name).name: Path(name).read_bytes() for name in sys.argv[1:]}
    inputs = inputs or {"report": typeset(report(rng)), "table of 2,000 rows": typeset(table(rng, 2000))}
    with tempfile.TemporaryDirectory() as folder:
        for name, data in inputs.items():
            measure(name, data, Path(folder))


if __name__ == "__main__":
    main()
