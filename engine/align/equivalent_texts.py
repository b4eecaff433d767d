"""Settling which of a block's wordings is compared."""

from collections.abc import Sequence
from dataclasses import replace

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.units import Unit, without_label
from tagcorpus.engine.regexes import lazy_regex

_BULLET = lazy_regex(r"^(?:[•◦‣⁃∙·▪▫■□●○◆◇►▸➢➤*\ue000-\uf8ff]\s*|[-–—+o]\s+)")


def with_shared_wording(expected: Sequence[Unit], actual: Sequence[Unit]) -> tuple[list[Unit], list[Unit]]:
    """Both sides, sharing no object, where a block with several wordings takes one that the other side has."""
    given = {key for unit in actual for key in (unit.key, *unit.other_keys)}
    first = [_worded(unit, given) if unit.other_keys else unit for unit in expected]
    wanted, shared = {unit.key for unit in first}, set(first)
    return first, [_worded(unit, wanted) if unit.other_keys or unit in shared else unit for unit in actual]


def _worded(unit: Unit, keys: set[str]) -> Unit:
    return replace(unit, key=next((key for key in (unit.key, *unit.other_keys) if key in keys), unit.key))


def with_plain_bullets(units: Sequence[Unit]) -> list[Unit]:
    """Items less their bullets, whose shape a format without pages leaves to its renderer."""
    return [_unbulleted(unit) if unit.role == "LI" else unit for unit in units]


def _unbulleted(unit: Unit) -> Unit:
    key = exact_text(_BULLET.sub("", unit.text))
    return replace(unit, key=key) if key else unit


def with_optional_labels(units: Sequence[Unit]) -> list[Unit]:
    """Items that also answer to their text alone, as a person would type it."""
    return [
        replace(unit, other_keys=(*unit.other_keys, exact_text(without_label(unit))))
        if unit.role == "LI"
        else unit
        for unit in units
    ]
