"""Giving each assertion an id that is unique, and stable from run to run."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tagcorpus.engine.ir import KeyPath


class Naming(NamedTuple):
    path: KeyPath
    name: str
    """From its check, perhaps with a `#`."""
    given: str | None = None
    given_at: KeyPath = ()
    """The mapping that holds the `id`."""


def unique_ids(namings: Sequence[Naming]) -> list[str]:
    wanted = _wanted_ids(namings)
    ids = list(wanted)
    taken: set[str] = set()
    reserved = set(wanted)
    repeats: Counter[str] = Counter()
    # An id that the spec gives is never the one that gets a number.
    for index in sorted(range(len(wanted)), key=lambda index: namings[index].given is None):
        name = wanted[index]
        while ids[index] in taken or (ids[index] != name and ids[index] in reserved):
            repeats[name] += 1
            ids[index] = f"{name}-{repeats[name] + 1}"
        taken.add(ids[index])
    return ids


def _wanted_ids(namings: Sequence[Naming]) -> list[str]:
    sharing = Counter(naming.given_at for naming in namings if naming.given)
    numbers: Counter[str] = Counter()
    ids: list[str] = []
    outer: tuple[Naming, str] | None = None
    for naming in namings:
        numbers[naming.name] += 1
        if outer and naming.name.startswith(f"{outer[0].name}.") and _is_part_of(naming, outer[0]):
            ids.append(outer[1] + naming.name.removeprefix(outer[0].name))
            continue
        if naming.given is None:
            ids.append(naming.name.replace("#", str(numbers[naming.name])))
        elif sharing[naming.given_at] > 1:
            keys = [step for step in naming.path[len(naming.given_at) :] if isinstance(step, str)]
            ids.append(".".join([naming.given, *keys]))
        else:
            ids.append(naming.given)
        outer = naming, ids[-1]
    return ids


def _is_part_of(inner: Naming, outer: Naming) -> bool:
    """As `table-#.cells` is of `table-#`, whose number it takes."""
    return inner.path[: len(outer.path)] == outer.path and inner.given_at == outer.given_at
