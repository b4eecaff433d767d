"""The bullets and numbers of list items."""

from collections.abc import Sequence

from tagcorpus.engine.analysis.typography import BULLETS
from tagcorpus.engine.regexes import lazy_regex

_NUMBER = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})[.)]"
_LEADING = lazy_regex(rf"([{BULLETS}\uf000-\uf0ff])\s*(?=\S)|([-–*]|{_NUMBER})\s+(?=\S)")
_SHAPES = {"Disc": "•●∙·\uf0b7", "Circle": "◦○", "Square": "▪■◼\uf0a7"}
_ROMAN = {"i": 1, "v": 5, "x": 10}

ORDERED = ("Decimal", "LowerAlpha", "UpperAlpha", "LowerRoman", "UpperRoman")


def leading_label(text: str) -> str | None:
    match = _LEADING.match(text)
    return (match[1] or match[2]) if match else None


def readings(label: str) -> dict[str, int]:
    """Each ListNumbering that a label could have, with its number then: `i.` is 1 or 9. A bullet's is 0."""
    core = label.strip().strip("().")
    if core.isascii() and core.isdigit() and len(core) < 6:
        return {"Decimal": int(core)}
    found = {name: 0 for name, shapes in _SHAPES.items() if len(core) == 1 and core in shapes}
    if core.isascii() and core.isalpha() and (core.islower() or core.isupper()) and core != label.strip():
        case = "Lower" if core.islower() else "Upper"
        if len(core) == 1:
            found[f"{case}Alpha"] = ord(core.lower()) - ord("a") + 1
        if set(core.lower()) <= set(_ROMAN):
            values = [_ROMAN[letter] for letter in core.lower()]
            found[f"{case}Roman"] = sum(-v if v < max(values[n:]) else v for n, v in enumerate(values))
    return found


def numberings(labels: Sequence[str]) -> set[str]:
    """The ListNumbering values that fit all the labels."""
    return set.intersection(*(set(readings(label)) for label in labels)) if labels else set()


def follows(first: str, second: str) -> bool:
    """Whether the second label is the next after the first: the next number, or the same bullet."""
    before, after = readings(first), readings(second)
    counts_on = any(name in ORDERED and after.get(name) == number + 1 for name, number in before.items())
    return counts_on or (first == second and not any(map(str.isalnum, first)))
