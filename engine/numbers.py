"""What squashing loses of a text's numbers: their signs, decimal marks, bounds and units."""

import re
import unicodedata
from enum import Flag, auto
from typing import NamedTuple

from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import squash


class Link(Flag):
    """How digits are tied to those before them. Punctuation that can be read in several ways has several."""

    APART = auto()
    JOINED = auto()
    DECIMAL = auto()
    RAISED = auto()


class Sign(Flag):
    PLUS = auto()
    MINUS = auto()


class Digits(NamedTuple):
    """Digits with nothing between them."""

    start: int
    end: int
    """Both are places in the squashed text."""
    link: Link
    sign: Sign
    units: frozenset[str]
    """The currency, percent and comparison signs that stand beside them."""


_CHAIN = lazy_regex(r"\d+(?:[.,'’]\d+)*")
_RAISED = lazy_regex("(?<=[0-9])(?=[¹²³⁰⁴-⁹¼-¾⅐-⅞])")
_LIFT = "\x1f"
"""It keeps the place of a raised digit through NFKC, and counts as whitespace."""
_DIGITS = lazy_regex(r"\d+")
_GROUPED = lazy_regex(
    r"(?!0)(?:\d+(?:(,)\d{2,3})*(,)\d{3}(?:\.\d+)?|\d{1,3}(?:(\.)\d{3})+,\d+|\d{1,3}(?:(\.)\d{3}){2,})"
)
_BEFORE = lazy_regex(r"[\W_]{0,8}$")
_AFTER = lazy_regex(r"[\W_]{0,8}")
_WHOLE_NUMBER = lazy_regex(
    r"(?:[a-z]{1,3}(?=[$£€¥])|[a-z]{3}\s)?[\W_]*\d[\d.,'’\s]*(?:°?[^\W\d_]{1,3})?[\W_]*"
)
_MINUS = lazy_regex(r"[-−–‐][^\w\s.,:;()]?\s?[.,]?$|−\s*$")
_MINUS_AND_CURRENCY = lazy_regex(
    r"(?<![\w−–-])[-−–](?:[a-z]{1,3}[$£€¥]|kr\.?|rs\.?|aed|aud|brl|cad|chf|cny|czk|dkk|eur|gbp|hkd|huf|idr|ils|inr"
    r"|jpy|krw|mxn|myr|nok|nzd|pln|ron|rub|sar|sek|sgd|thb|twd|uah|usd|zar)\s?$"
)
"""A currency in letters stands between the sign and the digits: "-US$5", "-CHF 5"."""
_DASHES = frozenset("-−–‐")
_SHARES = frozenset("%‰")
_BOUNDS = frozenset("<>≤≥±")
_EITHER = Sign.PLUS | Sign.MINUS


def digits_in(text: str, *, is_excerpt: bool = False) -> list[Digits]:
    """An excerpt that is only a number may be an amount or stand in prose: "(4)" is -4, or an equation's label."""
    if text.isascii():
        folded = text.lower()
    else:
        folded = unicodedata.normalize("NFKC", _RAISED.sub(_LIFT, text)).casefold()
        folded = folded.replace("٫", ".").replace("٬", ",").replace("٪", "%")
    found: list[Digits] = []
    alone = len(folded) < 40 and _WHOLE_NUMBER.fullmatch(folded.strip()) is not None
    has_dash = any(map(folded.__contains__, _DASHES))
    done = place = 0
    for chain in _CHAIN.finditer(folded):
        start, end = chain.span()
        place += len(squash(folded[done:start]))
        before = _BEFORE.search(folded, max(start - 8, 0), start)
        after = _AFTER.match(folded, end)
        lead, trail = before[0] if before else "", after[0] if after else ""
        previous = folded[max(start - len(lead) - 2, 0) : start - len(lead)]
        units = _units(lead, trail, previous[-1:].isdigit(), folded[end + len(trail) :][:1].isdigit())
        is_amount = alone or bool(units) or not chain[0].isdigit()
        following = folded[end + len(trail) : end + len(trail) + 1]
        sign = _sign(previous, lead, trail, alone, is_amount, following)
        if alone and is_excerpt:
            sign |= _sign(previous, lead, trail, False, bool(units) or not chain[0].isdigit(), following)
        if has_dash and _MINUS_AND_CURRENCY.search(folded, max(start - 6, 0), start):
            sign = Sign.MINUS
        link = _link_over(lead, previous[-1:], bool(found) and found[-1].end == place, chain[0])
        for run in _DIGITS.finditer(chain[0]):
            if run.start():
                link, sign = _link_within(chain[0], chain[0][run.start() - 1]), _EITHER
            found.append(Digits(place, place + len(run[0]), link, sign, units))
            place += len(run[0])
        done = end
    return found


def _link_within(chain: str, mark: str) -> Link:
    grouped = _GROUPED.fullmatch(chain)
    if mark in "'’" or (grouped and mark in grouped.groups()):
        return Link.JOINED
    # Several marks make a date, a section number or a list.
    return Link.DECIMAL if grouped or len(re.findall("[.,]", chain)) == 1 else Link.DECIMAL | Link.APART


def _link_over(lead: str, previous: str, after_digits: bool, chain: str) -> Link:
    """Whitespace is not to be relied on, so it only adds readings."""
    if not after_digits:
        if lead.rstrip()[-1:] != "." or lead.rstrip()[-2:] == "..":
            return Link.APART
        is_clear = lead.endswith(".") and ((len(lead) > 1 and lead[-2] not in ")]") or not previous)
        return Link.DECIMAL if is_clear else Link.DECIMAL | Link.APART
    if lead == _LIFT:
        return Link.APART | Link.JOINED | Link.RAISED
    if lead.strip() in (".", ","):
        return Link.APART | Link.DECIMAL | (Link.JOINED if re.match(r"\d{3}(?!\d)", chain) else Link.APART)
    return Link.APART if lead.strip(" \u00ad\u200b\u200e\u200f") else Link.APART | Link.JOINED


def _sign(previous: str, lead: str, trail: str, alone: bool, is_amount: bool, following: str) -> Sign:
    if _DASHES.isdisjoint(lead + trail) and "(" not in lead:
        return Sign.PLUS
    bare_lead, bare_trail = (re.sub(r"[^-−–‐()]", "", each) for each in (lead, trail))
    if is_amount and bare_lead.endswith("(") and bare_trail.startswith(")"):
        return Sign.MINUS
    dashed = not _DASHES.isdisjoint(lead)
    if dashed and trail.strip()[:1] in _DASHES and not following:
        return _EITHER  # A page number: "- 5 -".
    if not dashed:
        is_trailing = is_amount and trail[:1] in _DASHES and (not following or trail[1:2].isspace())
        return Sign.MINUS if is_trailing or (alone and not _DASHES.isdisjoint(trail)) else Sign.PLUS
    if alone or (re.fullmatch(r"\de", previous) and len(lead) == 1) or re.search(r":\s*[-−–]", lead):
        return Sign.MINUS
    minus = _MINUS.search(lead)
    if minus and minus[0][0] != "−" and minus[0][1:].isspace():
        return _EITHER
    # Right after a word or number, a dash is more often a hyphen or a range.
    return Sign.MINUS if minus and (minus.start() or not previous or "−" in lead) else _EITHER


def _units(lead: str, trail: str, after_digits: bool, before_digits: bool) -> frozenset[str]:
    """Between two numbers, a sign goes with the one that it touches."""
    if not (lead + trail).strip(" .,:;"):
        return frozenset()
    if after_digits and " " in lead and not lead.startswith(" "):
        lead = lead.partition(" ")[2]
    if before_digits and " " in trail and not trail.endswith(" "):
        trail = trail.rpartition(" ")[0]
    currencies = {sign for sign in lead + trail if unicodedata.category(sign) == "Sc"}
    return frozenset(currencies | _BOUNDS.intersection(lead) | _SHARES.intersection(trail))


def agree(expected: Digits, found: Digits, *, is_first: bool, is_last: bool) -> bool:
    """Whether the same digits have the same value. A text that is looked for may stop short of a unit."""
    unasked = found.units - expected.units
    return (
        bool(expected.link & found.link)
        and bool(expected.sign & found.sign)
        and expected.units <= found.units
        and (is_last or _SHARES.isdisjoint(unasked))
        and (is_first or _BOUNDS.isdisjoint(unasked))
    )
