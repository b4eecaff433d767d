"""Review flags: places where a source looks wrong, since a wrong source makes a wrong answer key."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tagcorpus.checks.inspections import boundaries, content, headings, integrity, lists, order
from tagcorpus.checks.inspections.manual import FLAGS
from tagcorpus.engine.evaluation.check import Flag
from tagcorpus.engine.model import View

__all__ = ["FLAGS", "find_flags", "grouped"]

PAGES_NAMED = 8

_FINDERS = (
    *integrity.FINDERS,
    *headings.FINDERS,
    *lists.FINDERS,
    *order.FINDERS,
    *boundaries.FINDERS,
    *content.FINDERS,
)


def find_flags(view: View) -> Iterator[Flag]:
    """Those that need no check. The others are raised as each check drafts itself."""
    for finder in _FINDERS:
        yield from finder(view)


def grouped(flags: Iterable[Flag]) -> list[Flag]:
    """One flag for each kind: its first place, and the pages of the others."""
    kinds: dict[str, list[Flag]] = defaultdict(list)
    for flag in flags:
        kinds[flag.code].append(flag)
    return sorted(map(_as_one, kinds.values()), key=lambda flag: (flag.page or 0, flag.code))


def _as_one(flags: list[Flag]) -> Flag:
    first, *others = sorted(flags, key=lambda flag: flag.page or 0)
    if not others:
        return first
    pages = sorted({flag.page for flag in others if flag.page})
    named = ", ".join(f"p{page}" for page in pages[:PAGES_NAMED]) + ", …" * (len(pages) > PAGES_NAMED)
    return first._replace(
        message=f"{first.message} (and {len(others)} more{f', on {named}' if named else ''})"
    )
