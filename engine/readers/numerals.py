"""The labels of list items, for formats that leave the counting to their reader."""

BULLET = "•"

_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)
_LARGEST_SPELLED = 3999


def numeral(number: int, numbering: str) -> str:
    """A number in one of PDF's ListNumbering styles; in digits where the style cannot spell it."""
    if not 0 < number <= _LARGEST_SPELLED or not numbering.endswith(("Roman", "Alpha")):
        return str(number)
    text = _roman(number) if numbering.endswith("Roman") else _letters(number)
    return text.lower() if numbering.startswith("Lower") else text


def whole_number(text: str | None, default: int) -> int:
    """An attribute's number, or the default where it holds none."""
    try:
        return int(text or "")
    except ValueError:
        return default


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        times, number = divmod(number, value)
        text += letters * times
    return text


def _letters(number: int) -> str:
    text = ""
    while number:
        number, place = divmod(number - 1, 26)
        text = chr(ord("A") + place) + text
    return text
