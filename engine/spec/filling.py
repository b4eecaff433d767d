"""Writing data into a template's texts so that a value stays a value, whatever the text is for."""

import re
from collections.abc import Sequence

from tagcorpus.engine.ir import Verbatim
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.spec.data import Datum
from tagcorpus.engine.spec.yaml.reader import resolve
from tagcorpus.engine.text import squash

_GAP = "\0"
"""Stands for a value while an assertion's own text is scanned."""
_QUOTED_OR_GAP = lazy_regex(
    r""" "(?:[^"\\]|\\.)*"? | '(?:[^'\\]|\\.)*'? | /(?:[^/\\\[]|\\.|\[(?:[^\]\\]|\\.)*\]?)*/?
       | (?:\[\s*(?P<attribute>\w+)\s*[!^$*~|<>=]{1,2}\s*)?\0 """,
    re.VERBOSE | re.DOTALL,
)
_NUMBER = lazy_regex(r"-?[0-9]+(?:\.[0-9]+)?")
_CUT_MARKS = ("...", "…")


class Unfilled:
    """A text with `${…}` in it. How its values are written in depends on its schema, so validation does it."""

    def __init__(self, parts: Sequence[str | Datum]) -> None:
        self.parts = [part for part in parts if part != ""]
        self.values = [part for part in parts if isinstance(part, Datum)]
        self.guessed_number = False
        """Filling it made up something other than prose, for data that the linter was not given."""

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    def filled(self, types: Sequence[str], purpose: str | None) -> object:
        """The value for a schema with these types and this `format`."""
        if purpose == "assertion":
            return self._assertion()
        if purpose in ("pattern", "squashed-pattern"):
            fold = str if purpose == "pattern" else squash
            return "".join(
                part if isinstance(part, str) else _literal(fold(part.text)) for part in self.parts
            )
        text = str(self)
        if types and "string" not in types:
            return text if (value := resolve(text)) is None else value
        ends_in_data = isinstance(self.parts[-1], Datum) and text.rstrip().endswith(_CUT_MARKS)
        return Verbatim(text) if ends_in_data else text

    def _assertion(self) -> str:
        from tagcorpus.engine.selectors.attributes import ATTRIBUTES

        values = iter(self.values)

        def in_string(gap: re.Match[str]) -> str:
            # A backslash right before a value must not take the value's first escape for its own.
            return gap[0] if _GAP not in gap[0] else gap[0][:-1] * 2 + _escaped(next(values).text)

        def fill(token: re.Match[str]) -> str:
            if token[0][0] in "\"'":
                return re.sub(r"\\.|\0", in_string, token[0], flags=re.DOTALL)
            if token[0][0] == "/":
                return re.sub(_GAP, lambda _: _literal(next(values).text).replace("/", r"\/"), token[0])
            value, definition = next(values), ATTRIBUTES.get(token["attribute"])
            kind = definition.kind if definition else "number"
            self.guessed_number |= value.value is None and kind != "prose"
            text = "1" if value.value is None and kind == "number" else value.text
            is_number = kind == "number" and _NUMBER.fullmatch(text)
            return token[0][:-1] + (f" {text} " if is_number else f'"{_escaped(text)}"')

        own_text = (part.replace(_GAP, " ") if isinstance(part, str) else _GAP for part in self.parts)
        return _QUOTED_OR_GAP.sub(fill, "".join(own_text))


def _escaped(text: str) -> str:
    return re.sub(r"""[\\"'${]""", r"\\\g<0>", text)


def _literal(text: str) -> str:
    """A pattern that matches just this text, and that a quantifier after it repeats whole."""
    return text and f"(?:{re.escape(text)})"
