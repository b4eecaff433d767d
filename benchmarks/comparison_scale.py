"""Comparing two runs of 1,000 documents, with 10,000 faults and with 100,000: whole `report` processes.

A tenth of the faults are new, and a tenth fixed. Exits 1 if a fault costs more in the larger runs.
"""

import json
import sys
import tempfile
from pathlib import Path

from speed import TAGCORPUS, Command, cost

from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Place, fault_of

DOCUMENTS = 1000


def document(number: int, lines: range) -> DocumentReport:
    places = (
        Place(1 + line // 50, (72, 14 * (line % 50), 540, 14 * (line % 50) + 11), "P") for line in lines
    )
    faults = tuple(
        fault_of("text_missing", f"line {line} is missing", ("flow", line), [place])
        for line, place in zip(lines, places, strict=True)
    )
    results = [Result("flow", "flow", False, faults, asks=200 + number)]
    doc_type = f"type{number % 10}"
    return DocumentReport(f"{doc_type}-{number:010x}", doc_type, reviewed=True, scorer="one", results=results)


def seconds(folder: Path, faults_each: int) -> float:
    old, new, compared = (folder / name for name in ("old.json", "new.json", "compared.json"))
    changed = faults_each // 10
    for file, first in ((old, 0), (new, changed)):
        docs = [document(number, range(first, first + faults_each)) for number in range(DOCUMENTS)]
        file.write_text(json.dumps(RunReport(docs).to_json()))
    where = ["--store", folder / "store", "--work-dir", folder / "work"]
    spent = cost(
        Command(
            [*TAGCORPUS, "report", new, "--baseline", old, "--format", "json", "-o", compared, *where], (1,)
        )
    )
    changes = json.loads(compared.read_bytes())["comparison"]["documents"]
    assert [(len(each["regressions"]), len(each["fixed"])) for each in changes] == [
        (changed, changed)
    ] * DOCUMENTS
    compared.unlink()
    print(f"{DOCUMENTS * faults_each:,} faults: {spent.cpu:.1f} s of CPU", flush=True)
    return float(spent.cpu)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        few, many = seconds(Path(name), 10), seconds(Path(name), 100)
    print(f"ten times the faults take {many / few:.1f} times as long (at most 12)")
    return int(many > 12 * few)


if __name__ == "__main__":
    sys.exit(main())
