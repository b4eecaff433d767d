"""Writes the synthetic corpus."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.bench import manifest
from tagcorpus.corpus_tools.bench.synth import answers, picture
from tagcorpus.corpus_tools.bench.synth.content import Case, Picture, load_cases, load_record_types
from tagcorpus.corpus_tools.bench.synth.layout import write_pdf
from tagcorpus.corpus_tools.bench.synth.markdown import write_markdown
from tagcorpus.corpus_tools.bench.synth.word import write_docx
from tagcorpus.engine.errors import OutputError
from tagcorpus.engine.files import write_whole

__all__ = ["write_corpus"]


def write_corpus(folder: Path, *, untagged: bool = False) -> dict[str, Any]:
    """Fill a new or empty folder, and return the manifest."""
    _require_empty(folder)
    cases, record_types = load_cases(), load_record_types()
    files = {
        f"{case.split}/{case.id}.{suffix}": data
        for case in cases
        for suffix, data in _files_of(case, record_types, untagged).items()
    }
    described = [
        {
            "id": case.id,
            "split": case.split,
            "type": case.type,
            "lang": case.lang,
            "features": [*case.features],
        }
        for case in cases
    ]
    contents = manifest.make_manifest(files, _generator_files(), described)
    _publish(folder, {**files, manifest.NAME: _json(contents)})
    return contents


def _files_of(case: Case, record_types: dict[str, Any], untagged: bool) -> dict[str, bytes]:
    from tagcorpus.engine.spec.yaml.writer import dump_spec

    pdf, pages = write_pdf(case)
    if untagged:
        from tagcorpus.corpus_tools.pdf.strip import strip_pdf

        pdf = strip_pdf(pdf, f"{case.id}.pdf").data
    files = {
        "pdf": pdf,
        "docx": write_docx(case),
        "gold.md": write_markdown(case),
        "spec.yaml": dump_spec(answers.spec_of(case)).encode(),
        "records.json": _json(answers.records_of(case, pages, record_types)),
    }
    return {**files, "png": picture.png()} if any(isinstance(b, Picture) for b in case.blocks) else files


def _json(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def _generator_files() -> dict[str, bytes]:
    sources = (path for path in Path(__file__).parent.iterdir() if path.suffix in (".py", ".yaml"))
    return {path.name: path.read_bytes() for path in sources}


def _require_empty(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"{folder}: exists and is not an empty folder, and a corpus is never overwritten")


def _publish(folder: Path, files: dict[str, bytes]) -> None:
    """Each split appears whole, and the manifest last. A rename onto a folder that has files fails."""
    staging = folder / f".{os.urandom(8).hex()}.partial"
    try:
        for path, data in files.items():
            write_whole(staging / path, data)
        for name in dict.fromkeys(path.partition("/")[0] for path in files):
            (staging / name).rename(folder / name)
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror or error}") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
