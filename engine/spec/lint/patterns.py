"""Mistakes in users' regular expressions."""

import re
from collections.abc import Iterator

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.patterns import Pattern
from tagcorpus.engine.text import squash

_TOKEN = re.compile(
    r"""
      (?P<kept> \(\?\#[^)]*\) | \(\?P?<\w+> | \(\?P=\w+\) | \(\?[a-zA-Z0-9-]*[:)] | \(\?<?[=!>|]
              | \\[pPN]\{[^}]*\} | \\[pP]\w | \\g<\w+> | \\x\w\w | \\u\w{4} | \\U\w{8} | \\[AZzbBdDwSXK0-9]
              | [()|^$.] )
    | (?P<set> \[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\] )
    | (?P<gap> \\[sWtnrfvh] )
    | (?P<repeat> (?:[*+?]|\{\d*,?\d*\})[?+]? )
    | \\?(?P<literal> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_FLAGS = re.compile(r"\(\?([a-zA-Z0-9]+)[-:)]")
_MAY_BE_ABSENT = re.compile(r"[*?]|\{0*[,}]")
_SET_ITEM = re.compile(r"\\[pP]\{[^}]*\}|\[:\w+:\]|\\.|.-[^\]]|.", re.DOTALL)
_SAMPLE = "abcdefghijklmnopqrstuvwxyz0123456789"


def squashed_correction(source: str) -> tuple[str, tuple[int, int]] | None:
    """For a pattern that needs what squashing removes: the pattern without that, and the first such part."""
    flags = "".join(_FLAGS.findall(source))
    if "x" in flags:
        return None
    parts: list[str] = []
    first: tuple[int, int] | None = None
    for token, repeat in _atoms(source):
        fixed = _squashed_atom(token, ignore_case="i" in flags)
        if fixed != token[0] and first is None and not _MAY_BE_ABSENT.match(repeat):
            first = token.span()
        if fixed:
            parts.append(
                (
                    f"(?:{fixed})"
                    if repeat and token["literal"] and fixed != token[0] and len(fixed) > 1
                    else fixed
                )
                + repeat
            )
    return None if first is None else ("".join(parts), first)


def _atoms(source: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each token, with the quantifier after it."""
    tokens = list(_TOKEN.finditer(source))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if not token["repeat"]:
            yield token, (following["repeat"] or "") if following else ""


def _squashed_atom(token: re.Match[str], *, ignore_case: bool) -> str:
    if token["kept"]:
        return token[0]
    if token["set"]:
        return _squashed_set(token[0], ignore_case)
    literal = token["literal"] or ""
    if token[0] != literal and literal.isalnum():
        return token[0]  # An escape that is not known here.
    fixed = squash(literal)
    return token[0] if fixed and (fixed == literal or (ignore_case and fixed == literal.lower())) else fixed


def _squashed_set(written: str, ignore_case: bool) -> str:
    """As it is if any squashed character is in it; else in lower case, or nothing."""
    items = _SET_ITEM.findall(written[1:-1])
    if written.startswith("[^") or any(
        len(item) > 1 and item[0] in "\\[" and item[1] in "pPdDwSxuUN:" for item in items
    ):
        return written
    letters = "".join(item for item in items if item[0] != "\\")
    try:
        pattern = Pattern(written, 1, ignore_case=ignore_case)
        if any(pattern.search(character) for character in _SAMPLE + squash(letters)):
            return written
    except CannotEvaluate:
        return written
    kept = "".join(item.lower() for item in items if item[0] != "\\" and squash(item))
    return f"[{kept}]" if kept else ""
