"""Naming the differences between the rows or items of a spec and those of a document."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.text import quoted

Difference = tuple[Literal["changed", "moved", "missing", "extra"], int, int]
"""With its place among the expected and among the found."""


def differences(expected: Sequence[Hashable], found: Sequence[Hashable]) -> Iterator[Difference]:
    if expected == found:
        return
    from rapidfuzz.distance import Indel

    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(each, len(numbers)) for each in side] for side in (expected, found))
    gaps, next_e, next_f = [], 0, 0
    for match in Indel.editops(a, b).as_matching_blocks():
        gaps.append((range(next_e, match.a), range(next_f, match.b)))
        next_e, next_f = match.a + match.size, match.b + match.size
    strays: dict[int, deque[int]] = defaultdict(deque)
    for f in (f for _, extra in gaps for f in extra):
        strays[b[f]].append(f)
    moved = {e: strays[a[e]].popleft() for lost, _ in gaps for e in lost if strays[a[e]]}
    arrived = set(moved.values())
    for lost, extra in gaps:
        yield from (("moved", e, moved[e]) for e in lost if e in moved)
        gone, new = [e for e in lost if e not in moved], [f for f in extra if f not in arrived]
        yield from (("changed", e, f) for e, f in zip(gone, new, strict=False))
        yield from (("missing", e, extra.stop) for e in gone[len(new) :])
        yield from (("extra", lost.stop, f) for f in new[len(gone) :])


def text_difference(expected: str, found: str) -> str:
    """How a text differs from the expected one, quoted from where they part."""
    pairs = enumerate(zip(expected, found, strict=False))
    start = max(next((n for n, (a, b) in pairs if a != b), min(len(expected), len(found))) - 15, 0)
    lead = "…" if start else ""
    sides = f"{quoted(lead + found[start:])}, expected {quoted(lead + expected[start:])}"
    wanted, got = Counter(exact_text(expected)), Counter(exact_text(found))
    if wanted == got:
        return f"is reordered inside: {sides}"
    return (
        f"has missing text: {sides}"
        if got < wanted
        else f"has extra text: {sides}"
        if wanted < got
        else f"is {sides}"
    )
