"""How Word spells a list item's number in each format (ECMA-376, 17.18.59)."""

from tagcorpus.engine.readers.numerals import numeral

NUMBERING = {
    "lowerLetter": "LowerAlpha",
    "upperLetter": "UpperAlpha",
    "bullet": "Disc",
    "none": "None",
    "lowerRoman": "LowerRoman",
    "upperRoman": "UpperRoman",
}
"""The formats that PDF's ListNumbering has a name for."""

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
_ALPHABETS = {
    "lowerLetter": _LATIN,
    "upperLetter": _LATIN.upper(),
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "chicago": "*†‡§",
}
"""After the last of these, Word goes on with each one twice."""
_MOST_REPEATS = 30
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
}
_HAN = "〇一二三四五六七八九"
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "hindiNumbers": "०१२३४५६७८९",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "ideographDigital": _HAN,
}
_COUNTING = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting")


def spell_number(number: int, style: str) -> str:
    """In digits, where the format is unknown or cannot spell the number."""
    if style in ("none", "bullet"):
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if number < 1:
        return str(number)
    if style == "ordinal":
        ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}"
    if number <= len(alphabet := _ALPHABETS.get(style, "")) * _MOST_REPEATS:
        rounds, place = divmod(number - 1, len(alphabet))
        return alphabet[place] * (rounds + 1)
    if number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if style in _COUNTING and number < 100:
        tens, units = divmod(number, 10)
        return (_HAN[tens] if tens > 1 else "") + ("十" if tens else "") + (_HAN[units] if units else "")
    if digits := _DIGITS.get("ideographDigital" if style == "chineseCounting" else style):
        return "".join(digits[int(digit)] for digit in str(number))
    return numeral(number, NUMBERING.get(style, "Decimal"))
