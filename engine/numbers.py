"""Numbers as they are written in cells."""

import re
import unicodedata

_NUMBER = re.compile(
    r"(?:[A-Z]{1,3}(?=[$£€¥])|[A-Z]{3}\s)?"  # US$, CHF
    r"(?P<before>[\W_]*?)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)"
    r"(?:\s*[/⁄]\s*(?P<denominator>\d+)|(?P<exponent>[eE][-−+]?)\d+)?"
    r"(?:\s*°?[^\W\d_]{1,3})?"  # A unit: kg, bn
    r"(?P<after>[\W_]*)"
)
_MINUS = frozenset("-−–")


def _magnitude(text: str) -> tuple[bool, int, int, bool] | None:
    """What squashing loses of a number: its sign, its decimals, a fraction's bar and an exponent's sign."""
    number = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if number is None:
        return None
    before, digits, after = number.group("before", "digits", "after")
    negative = bool(_MINUS.intersection(before + after)) or ("(" in before and ")" in after)
    marks = re.findall(r"[.,]", digits)
    tail = re.split(r"[.,]", digits)[-1]
    groups_thousands = len(set(marks)) == 1 and len(tail) == 3 and (marks[0] == "," or len(marks) > 1)
    decimals = 0 if not marks or (groups_thousands and digits[0] not in "0.,") else len(tail)
    return (
        negative,
        decimals,
        len(number["denominator"] or ""),
        not _MINUS.isdisjoint(number["exponent"] or ""),
    )


def agree_in_value(expected: str, found: str) -> bool:
    """For texts that squash alike: `-5.0`, `5.0` and `50` differ, while `5,000` and `5000` agree."""
    first, second = _magnitude(expected), _magnitude(found)
    return first is None or second is None or first == second
