"""Numbers as they are written in cells."""

import re

_NUMBER = re.compile(r"(?P<before>[\W_]*?)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?P<after>[\W_]*)")
_MINUS = frozenset("-−–")


def _magnitude(text: str) -> tuple[bool, int] | None:
    """What squashing loses of a number: whether it is negative, and how many decimals it has."""
    number = _NUMBER.fullmatch(text.strip())
    if number is None:
        return None
    before, digits, after = number.group("before", "digits", "after")
    negative = bool(_MINUS.intersection(before + after)) or ("(" in before and ")" in after)
    marks = re.findall(r"[.,]", digits)
    tail = re.split(r"[.,]", digits)[-1]
    groups_thousands = len(set(marks)) == 1 and len(tail) == 3 and (marks[0] == "," or len(marks) > 1)
    return negative, 0 if not marks or (groups_thousands and digits[0] not in "0.,") else len(tail)


def agree_in_value(expected: str, found: str) -> bool:
    """For texts that squash alike: `-5.0`, `5.0` and `50` differ, while `5,000` and `5000` agree."""
    first, second = _magnitude(expected), _magnitude(found)
    return first is None or second is None or first == second
