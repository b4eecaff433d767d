"""How the formats name a judgement, its place and its check."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.findings import REDACTED, JudgedFile, Judgement, Location
from tagcorpus.engine.faults import Fault

LONGEST_REASON = 2_000
_FURTHER_FAULTS = 20

_OUR_OWN = {
    "error": "The work on a file could not be finished.",
    "baseline": "Something got worse since the baseline.",
    "output": "The tagger must not itself report failure.",
}


def clipped(text: str, length: int = LONGEST_REASON) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


class Description(NamedTuple):
    """In Markdown."""

    summary: str
    text: str = ""


def descriptions() -> dict[str, Description]:
    """Of each check, lint code and fault code."""
    from tagcorpus.cli.manual import all_entries
    from tagcorpus.engine.evaluation.registry import default_registry

    # A check comes after a fault code of the same name, and so wins.
    entries = (each for each in reversed(all_entries(default_registry())) if each.kind != "key")
    own = {name: Description(summary) for name, summary in _OUR_OWN.items()}
    return own | {each.name: Description(each.summary, each.text) for each in entries}


def repository_path(file: str) -> Path:
    """From the top of the checkout, where CI services look for it. Absolute if it is outside."""
    here = Path.cwd()
    path, root = Path(os.path.normpath(here / file)), _checkout(here)
    return path.relative_to(root) if path.is_relative_to(root) else path


@cache
def _checkout(here: Path) -> Path:
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)


def file_name(location: Location) -> str:
    if location.store is None:
        return repository_path(location.path).as_posix()
    return "/".join(filter(None, (location.store, location.path)))


def spec_place(file: JudgedFile, judgement: Judgement) -> str:
    numbers = (judgement.line, judgement.columns and judgement.columns[0])
    return ":".join([file_name(file.place_of(judgement)), *(str(number) for number in numbers if number)])


def spec_line(judgement: Judgement) -> str | None:
    return f"{judgement.spec_file or 'spec'} line {judgement.line}" if judgement.line else None


def document_place(judgement: Judgement) -> str:
    return ", ".join(filter(None, (f"page {judgement.page}" if judgement.page else None, judgement.element)))


def explanation(judgement: Judgement) -> Iterator[str]:
    """Lines: the reason, then whatever else is known."""
    first, *others = [told(fault) for fault in judgement.faults[: 1 + _FURTHER_FAULTS]] or [judgement.reason]
    lines = [first or judgement.verdict.label]
    for at, each in enumerate(others, 1):
        word = "standing" if 0 < judgement.regressions <= at else "also"
        lines.append(f"{word}: {each.removeprefix('also ')}")
    if (left_out := len(judgement.faults) - 1 - _FURTHER_FAULTS) > 0:
        lines.append(f"and {left_out} more")
    if judgement.note:
        lines.append(judgement.note)
    if judgement.excuse is not None:
        lines.append(f"known: {judgement.excuse}")
    if place := document_place(judgement):
        lines.append(f"at {place}")
    return (one_line(clipped(line)) for line in lines)


def told(fault: Fault) -> str:
    """Its message. Where that is redacted, the code still says what is wrong."""
    return f"{fault.code} {REDACTED}" if fault.message == REDACTED else fault.message


def qualified(judgement: Judgement) -> str:
    """Its id, and its verdict unless that is plain."""
    plain = judgement.verdict.label in ("failed", "error", "warning")
    return judgement.id if plain else f"{judgement.id} ({judgement.verdict.label})"
