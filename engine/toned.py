"""Text for people to read, in parts that a terminal may colour. Users' text never acts on the terminal."""

from typing import Literal

from tagcorpus.engine.regexes import lazy_regex

Tone = Literal["", "good", "passed", "error", "warning", "excused", "strong", "faint", "gutter"]
Part = tuple[str, Tone]

_CONTROLS = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control codes spelled out, but for tabs and line feeds."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
