"""A tagger's tables against the cell truth of the ICDAR 2013 Table Competition."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from tagcorpus.corpus_tools.parallel import Lost, Progress, parallel_map
from tagcorpus.corpus_tools.taggers.process import last_words
from tagcorpus.corpus_tools.taggers.tagger import Tagger
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import files_under, read_bytes, write_whole
from tagcorpus.engine.limits import DEFAULT_LIMITS, MIB, Limits
from tagcorpus.engine.metrics import GridCell, Score, averaged, cells_of, grid_adjacency, pooled
from tagcorpus.engine.model import Document
from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.readers import read_document

FORMAT_VERSION = 1
_TRUTH = "-str.xml"
_SECOND_READING = re.compile(r"(?<=\d)[b-z]$")

Json = dict[str, Any]
Tables = list[list[GridCell]]


class Sample(NamedTuple):
    name: str
    pdf: Path
    readings: dict[str, Tables]
    """Each valid reading, by the name of its file."""


class Attempt(NamedTuple):
    tables: Tables
    error: str | None = None


def load_samples(folder: Path) -> list[Sample]:
    files = files_under(folder)
    readings: dict[str, dict[str, Tables]] = defaultdict(dict)
    for path, file in files.items():
        if path.endswith(_TRUTH):
            name = path.removesuffix(_TRUTH)
            owner = name if f"{name}.pdf" in files else _SECOND_READING.sub("a", name)
            if f"{owner}.pdf" not in files:
                raise InputError(f"{file}: has no {Path(name).name}.pdf beside it")
            readings[owner][file.name] = read_truth(file)
    if not readings:
        raise InputError(f"{folder}: has no ICDAR 2013 truth (NAME{_TRUTH})")
    for path, file in files.items():
        if path.endswith(".pdf") and path.removesuffix(".pdf") not in readings:
            raise InputError(f"{file}: has no {file.stem}{_TRUTH} beside it")
    return [Sample(name, files[f"{name}.pdf"], each) for name, each in readings.items()]


def read_truth(path: Path) -> Tables:
    """Coordinates are not read: the metric has no use for them, and some are misspelt."""
    try:
        root = etree.fromstring(read_bytes(path, 256 * MIB), etree.XMLParser(resolve_entities=False))
        if root.tag != "document":
            raise ValueError("its root is not <document>")
        return [
            [_cell(cell, region) for region in table.iter("region") for cell in region.iter("cell")]
            for table in root.iter("table")
        ]
    except (etree.LxmlError, ValueError) as error:
        raise InputError(f"{path}: is not ICDAR 2013 structure XML: {error}") from error


def _cell(cell: etree._Element, region: etree._Element) -> GridCell:
    def extent(axis: str) -> tuple[int, int]:
        written = cell.get(f"start-{axis}")
        if written is None:
            raise ValueError(f"the cell on line {cell.sourceline} has no start-{axis}")
        start = int(written)
        return start + int(region.get(f"{axis}-increment", "0")), max(
            int(cell.get(f"end-{axis}", written)) - start, 0
        ) + 1

    (row, rows), (column, columns) = extent("row"), extent("col")
    return GridCell(cell.findtext("content") or "", row, column, rows, columns)


def tables_of(document: Document) -> Tables:
    """The truth has a table for each page, so one Table over two pages scores as two Tables would."""
    tables: Tables = []
    for node in document.view().with_role("Table"):
        grid, by_page, page = grid_of(node), defaultdict(list), node.page
        for cell, plain in zip(grid.cells, cells_of(grid), strict=True):
            page = cell.node.page or page
            by_page[page].append(plain)
        tables += by_page.values()
    return tables


def run_icdar(
    samples: Sequence[Sample],
    tagger: Tagger,
    *,
    limits: Limits = DEFAULT_LIMITS,
    keep: Path | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Json:
    tagger.require_program()
    done = parallel_map(partial(_attempt, tagger, limits, keep), samples, jobs=jobs, progress=progress)
    attempts = [Attempt([], each.reason) if isinstance(each, Lost) else each for each in done]
    return score_attempts(
        samples, dict(zip((sample.name for sample in samples), attempts, strict=True)), tagger.name
    )


def _attempt(tagger: Tagger, limits: Limits, keep: Path | None, sample: Sample) -> Attempt:
    """The tagger gets a copy in a folder of its own, away from the truth."""
    with tempfile.TemporaryDirectory(prefix="tagcorpus-") as folder:
        given, output = Path(folder, "input.pdf"), Path(folder, "output.pdf")
        write_whole(given, read_bytes(sample.pdf, limits.file_bytes))
        finished = tagger.run(given, output, Path(folder, "result.json"))
        if finished.failure:
            said = last_words(finished.log)
            return Attempt([], f"the tagger {finished.failure}{said and ': '}{said}")
        if not output.is_file():
            return Attempt([], "the tagger wrote no output")
        try:
            if keep is not None:
                write_whole(keep / f"{sample.name}.pdf", read_bytes(output, limits.file_bytes))
            return Attempt(tables_of(read_document(output, limits=limits)))
        except InputError as error:
            return Attempt([], str(error).replace(f"{output}:", "the output"))


def score_attempts(samples: Sequence[Sample], attempts: Mapping[str, Attempt], tagger_name: str) -> Json:
    scores, documents = [], []
    for sample in samples:
        tables, error = attempts[sample.name]
        by_reading = {name: grid_adjacency(truth, tables) for name, truth in sample.readings.items()}
        best = max(by_reading, key=lambda name: by_reading[name].value or 0)
        scores.append(by_reading[best])
        counts = {"expected": len(sample.readings[best]), "found": len(tables)}
        documents.append(
            {"id": sample.name, "truth": best, "error": error, "tables": counts, **_figures(scores[-1])}
        )
    means = averaged(scores) or (None, None, None)
    return {
        "format_version": FORMAT_VERSION,
        "tagger": tagger_name,
        "pooled": _figures(pooled(scores)),
        "averaged": dict(zip(("precision", "recall", "f1"), means, strict=True)),
        "documents": documents,
    }


def _figures(score: Score) -> Json:
    return {"precision": score.precision, "recall": score.recall, "f1": score.value, **score.counts()}
