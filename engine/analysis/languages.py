"""The language in which each letter is read."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from tagcorpus.engine.analysis.units import Unit, marker
from tagcorpus.engine.model import Piece, Run
from tagcorpus.engine.model.reading import keeps_words
from tagcorpus.engine.model.spacing import join_painted
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import collapse

_TAG = lazy_regex(r"[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*")
_COUNTRIES = frozenset(["at", "cn", "cz", "dk", "gb", "gr", "il", "jp", "ua", "us", "vn"])
"""Codes of countries that are taken for those of their languages, and are no language's."""
_CHINESE_SCRIPTS = {"cn": "hans", "sg": "hans", "tw": "hant", "hk": "hant", "mo": "hant"}


@dataclass(slots=True, eq=False)
class Stretch:
    """Text of one block, on one page, in one language. Digits and signs go with the letters around them."""

    unit: Unit
    lang: str
    """As `language_of` gives it."""
    page: int
    runs: list[Run] = field(default_factory=list)

    @property
    def text(self) -> str:
        return collapse(join_painted(self.runs))


def is_language_tag(lang: str) -> bool:
    return _TAG.fullmatch(lang) is not None


def primary(lang: str | None) -> str:
    return (lang or "").strip(" \0").lower().replace("_", "-").partition("-")[0]


def names_no_language(lang: str) -> bool:
    """Whether a tag picks no voice though its form is right, as with "English", "x-none", "und" and "jp"."""
    first = primary(lang)
    return len(first) not in (2, 3) or first in ("und", "zxx") or first in _COUNTRIES


@lru_cache(256)
def language_of(tag: str | None) -> str:
    """The primary language, with its script if the tag tells that: `en`, `zh-Hant`. Empty if there is none."""
    first, *others = (tag or "").strip(" \0").lower().replace("_", "-").partition("-x-")[0].split("-")
    script = next((each for each in others[:2] if len(each) == 4 and each.isalpha()), None)
    if script is None and first == "zh":
        script = next(filter(None, map(_CHINESE_SCRIPTS.get, others)), None)
    return f"{first}-{script.title()}" if first and script else first


def languages_agree(first: str | None, second: str | None) -> bool:
    """Whether two tags have one primary language, and do not name different scripts."""
    a, b = language_of(first), language_of(second)
    return a == b or a == primary(b) or primary(a) == b


def letters(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    return "".join(filter(str.isalpha, text.casefold()))


def languages_in(pieces: Iterable[Piece]) -> set[str | None]:
    """As written, and quick to find: most blocks have only one."""
    return {piece.lang_of(run) for piece in pieces for run in piece.content.runs or _NO_RUNS}


_NO_RUNS = (Run(""),)


def stretches_of(unit: Unit) -> list[Stretch]:
    stretches: list[Stretch] = []
    for piece, run in _spoken_runs(unit):
        if any(map(str.isalpha, run.text)):
            lang = language_of(piece.lang_of(run))
            if not stretches or (stretches[-1].lang, stretches[-1].page) != (lang, run.page):
                stretches.append(Stretch(unit, lang, run.page))
        elif not stretches or language_of(piece.lang_of(run)) != stretches[-1].lang:
            continue
        stretches[-1].runs.append(run)
    return stretches


def _spoken_runs(unit: Unit) -> Iterator[tuple[Piece, Run]]:
    as_painted = keeps_words(unit.pieces)
    for piece in unit.pieces:
        page = piece.content.page
        if piece.hidden:
            if piece.replacement and piece.node.alt:
                yield piece, Run(f" {marker(piece.node.role)} ", page or unit.page or 0)
        elif piece.replacement is not None and not (as_painted and piece.content.runs):
            yield piece, Run(f"{piece.replacement} ", page or unit.page or 0)
        else:
            for run in piece.content.runs:
                yield piece, run if as_painted or run.actual is None else run._replace(text=run.actual)
