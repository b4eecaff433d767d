"""The built-in inspections: rules that need no spec. Each module here holds those of one subject."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Container, Iterable

from tagcorpus.engine.evaluation.check import Flag
from tagcorpus.engine.evaluation.inspection import Inspection

PAGES_NAMED = 8
ONLY_ADVICE = frozenset(
    [
        "boundaries",
        "captions",
        "formulas",
        "heading_levels",
        "headings",
        "house_rules",
        "look_alikes",
        "order",
        "order_inside",
        "table_layout",
        "untagged_tables",
    ]
)
"""The modules that have none of the codes of `no_new_faults`, which every draft has. It does not import them."""


def builtin_inspections(without: Container[str] = ()) -> list[Inspection]:
    names = (each.name for each in pkgutil.iter_modules(__path__) if each.name not in without)
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names)
    found = (value for module in modules for value in vars(module).values() if isinstance(value, Inspection))
    return list(dict.fromkeys(found))


def grouped(flags: Iterable[Flag]) -> list[Flag]:
    """One flag for each code: its first place, and the pages of the others."""
    kinds: dict[str, list[Flag]] = defaultdict(list)
    for flag in flags:
        kinds[flag.code].append(flag)
    return sorted(map(_as_one, kinds.values()), key=lambda flag: (flag.page or 0, flag.code))


def _as_one(flags: list[Flag]) -> Flag:
    first, *others = sorted(flags, key=lambda flag: flag.page or 0)
    doubts = [doubt for flag in flags for doubt in flag.doubts]
    first = first._replace(corrections=list(first.corrections), doubts=doubts)
    if not others:
        return first
    pages = sorted({flag.page for flag in others if flag.page})
    named = ", ".join(f"p{page}" for page in pages[:PAGES_NAMED]) + ", …" * (len(pages) > PAGES_NAMED)
    return first._replace(
        message=f"{first.message} (and {len(others)} more{f', on {named}' if named else ''})"
    )
