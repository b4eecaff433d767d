"""Recognising the ways in which YAML misreads what people type, and offering the line they meant."""

import re
from typing import Any

from tagcorpus.engine.ir import Diagnostic, KeyPath
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.spec.source import SpecSource, Spot

CURLY_PAIRS = {"“": "”“", "”": "”", "‘": "’‘", "’": "’", "„": "“”"}

_LONG_LINE = 500
_NO = lazy_regex(r"no?|off|false|none|null|nil|never|nobody|no one|not yet|n/a|0|[-–—?]+", re.I)
_KEY = r"""(?:[\w-]+|"[\w-]+"|'[\w-]+'): +"""
_BLOCK_VALUE = lazy_regex(rf"( *(?:- +)*(?:{_KEY})?)(.*?)\s*")
_ONE_PAIR = lazy_regex(rf"( *(?:- +)*\{{ *{_KEY})([^\"'{{}}]*?)( *\}})\s*")
_FLOW_ASSERTION = lazy_regex(r"""\bthat: +([^'" ].*?) *(?:, *(?:id|advisory|expected_failure): .*|\} *)$""")
_QUOTED = lazy_regex(r"""(?<!\w)(?:"[^"]*"|'[^']*')""")
_BARE_REFERENCE = lazy_regex(r"(?<![=\w])\$\{[\w.-]+\}")
_ODD_SPACE = lazy_regex("(?:^|(?<=[:-])) *([\u00a0\u2000-\u200b\u202f\u3000])")


def in_quotes(text: str) -> str:
    """The text as a YAML scalar that needs no escapes."""
    if not set(text) & {'"', "\\"}:
        return f'"{text}"'
    return "'" + text.replace("'", "''") + "'"


def means_no(text: str) -> bool:
    """Whether text is one of the ways in which people say that there is none."""
    return _NO.fullmatch(text.strip()) is not None


def has_curly_quotes(text: str) -> bool:
    return len(text) > 1 and text[-1] in CURLY_PAIRS.get(text[0], "")


def straightened(text: str) -> str:
    return in_quotes(text[1:-1] if has_curly_quotes(text) else text)


def syntax_diagnostic(source: SpecSource, error: Any) -> Diagnostic:
    problem = " ".join(str(getattr(error, "problem", None) or error).split())
    context = getattr(error, "context", None) or ""
    marks = [mark for name in ("problem_mark", "context_mark") if (mark := getattr(error, name, None))]
    indexes = [min(mark.index, len(source.text)) for mark in marks] or [0]
    # What was left open is noticed only further down, so its start is the better place.
    left_open = (
        "flow" in context
        or "simple key" in context
        or ("quoted scalar" in context and "escape" not in problem)
    )
    on_one_line = source.line_span(indexes[0]) == source.line_span(indexes[-1])
    index = indexes[-1] if left_open and not on_one_line else indexes[0]
    for suspect in (index, indexes[0], source.line_span(index)[0] - 1):
        if suspect >= 0 and (odd := _odd_whitespace(source, suspect)):
            return odd
    line = source.text[slice(*source.line_span(index))]
    message = f"this is not valid YAML: {problem}" + (f" {context}" if context else "")
    hint = _likely_fix(line, problem, context) if len(line) < _LONG_LINE else None
    return source.diagnostic(source.span_between(index, index), "yaml-syntax", message, hint)


def _odd_whitespace(source: SpecSource, index: int) -> Diagnostic | None:
    start, end = source.line_span(index)
    line = source.text[start:end]
    tab = index if source.text[index : index + 1] == "\t" else None
    if tab is None and "\t" in line[: len(line) - len(line.lstrip(" -\t"))]:
        tab = start + line.index("\t")
    if tab is not None:
        place = source.span_between(tab, tab)
        return source.diagnostic(place, "yaml-syntax", "YAML does not allow a tab here", "indent with spaces")
    if odd := _ODD_SPACE.search(line):
        place = source.span_between(start + odd.start(1), start + odd.end(1))
        message = f"U+{ord(odd[1]):04X} is a no-break or special space, which YAML reads as text"
        return source.diagnostic(place, "yaml-syntax", message, "type an ordinary space")
    return None


def _likely_fix(line: str, problem: str, context: str) -> str | None:
    if line.startswith("```"):
        return "remove the Markdown fence around the spec"
    if "escape" in problem or "hexdecimal" in problem:
        return "inside double quotes a backslash starts an escape; put a pattern in single quotes"
    if "quoted scalar" in context:
        return "close the quote that opens here"
    if "flow" in context and (reference := _BARE_REFERENCE.search(_QUOTED.sub('""', line))):
        return f'inside {{…}} or […], put the text with a reference in quotes: "{reference[0]}"'
    if (pair := _ONE_PAIR.fullmatch(line)) and not re.search(rf", *{_KEY}", pair[2]):
        return f"put the text in straight quotes: {(pair[1] + straightened(pair[2]) + pair[3]).strip()}"
    parts = _BLOCK_VALUE.fullmatch(line)
    lead, text = (parts[1], parts[2]) if parts else ("", "")
    if "flow" in context:
        if set(line) & set(CURLY_PAIRS):
            return "curly quotes are not quotes in YAML; type straight ones"
        if assertion := _FLOW_ASSERTION.search(line):
            return f"put the assertion in quotes: that: {in_quotes(assertion[1])}"
        return "close each bracket, separate values with commas, and quote text that has any of , : # [ ] { }"
    if lead.strip() and text[:1] not in "\"'[{" and (": " in text or text.endswith(":") or text[0] in "@`%"):
        return f"put the text in straight quotes: {(lead + straightened(text)).strip()}"
    if "simple key" in context:
        return "a key ends with a colon and a space"
    if text[:1] in ('"', "'") and text.count(text[0]) > 2:
        return "use the other kind of quote around text that has quotes in it"
    return "indent this line like its neighbours, and end each key with a colon and a space"


def split_text_hint(source: SpecSource, path: KeyPath) -> str | None:
    """For an unknown key that is really the tail of a text with a comma: `{H2: Fares, times}`."""
    mapping, spot = source.spot(path[:-1]), source.spot(path)
    if mapping is None or spot is None or not _is_bare_key(source, spot):
        return None
    siblings: list[Spot] = list(mapping.kids.values())[:_LONG_LINE]
    if spot not in siblings:
        return None
    first = last = siblings.index(spot)
    while first and _is_bare_key(source, siblings[first]):
        first -= 1
    while last + 1 < len(siblings) and _is_bare_key(source, siblings[last + 1]):
        last += 1
    head, tail = siblings[first], siblings[last].key
    if not head.spelling or head.key is None or tail is None:
        return None
    text = straightened(" ".join(source.text[head.start : tail.end].split()))
    key = source.text[head.key.start : head.start]
    number = (
        f"; a number takes a point: {text[1:-1].replace(',', '.')}"
        if re.fullmatch(r'"\d+,\d\d?"', text)
        else ""
    )
    return f"a comma ends the text unless it is in straight quotes: {key}{text}{number}"


def _is_bare_key(source: SpecSource, spot: Spot) -> bool:
    key = spot.key
    return spot.spelling == "" and key is not None and ":" not in source.text[key.end : spot.end + 1]


def colon_text_hint(source: SpecSource, path: KeyPath) -> str | None:
    """For a list item that became a mapping over a colon in its text: `- exists P[text="Note: fares"]`."""
    spot = source.spot(path)
    if spot is None or not isinstance(spot.kids, dict) or len(spot.kids) != 1:
        return None
    ((key, value),) = spot.kids.items()
    if value.spelling is None or source.text[spot.start : spot.start + 1] in ("{", "*"):
        return None
    text = " ".join(source.text[spot.start : value.end].split())
    return f"put it in quotes: - {straightened(text)}" if key else None
