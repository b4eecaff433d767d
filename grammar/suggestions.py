"""The name that a misspelt one most likely stands for."""

from collections.abc import Iterable, Iterator

_LONGEST_NAME = 60


def closest(word: str, names: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in names}
    folded = word[:_LONGEST_NAME].casefold()
    found = get_close_matches(folded, by_folded, n=1, cutoff=0.66)
    if not found and len(folded) > 2:
        found = [name for name in by_folded if folded in name or (len(name) > 2 and name in folded)]
    return by_folded[found[0]] if len(found) == 1 else None


def only_match(word: str, names: Iterable[str]) -> str | None:
    """The name that a word stands for beyond doubt: the only one that differs in case alone, or by one slip."""
    from rapidfuzz.distance import OSA

    distances = {name: OSA.distance(word.casefold(), name.casefold(), score_cutoff=1) for name in names}
    slips = int(len(word) > 3 and 0 not in distances.values())
    near = [name for name, distance in distances.items() if distance <= slips]
    return near[0] if len(near) == 1 else None


def did_you_mean(word: str, names: Iterable[str]) -> str | None:
    name = closest(word, names)
    return name and f"did you mean `{name}`?"


def misspelt_keys(written: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """For a format that allows keys of any name: each that is all but a name which is not there, and that name."""
    from difflib import get_close_matches

    keys, known = list(written), list(names)
    absent = [name for name in known if name not in keys]
    for key in (key for key in keys if key not in known):
        for name in get_close_matches(key[:_LONGEST_NAME].casefold(), absent, n=1, cutoff=0.8):
            yield key, name
