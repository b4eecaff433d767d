"""The lint of a value by what its schema says it is for: a page, a box, an anchor or a pattern."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.evaluation.pages import lies_outside, page_findings
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.ir import KeyPath, Severity, value_at
from tagcorpus.engine.model import Document, roles
from tagcorpus.engine.patterns import pattern_error
from tagcorpus.engine.spec.lint.patterns import squashed_correction
from tagcorpus.engine.spec.validation import Use
from tagcorpus.engine.text import quoted, shorten, squash
from tagcorpus.grammar.suggestions import did_you_mean

_LARGEST_PAGE = 14_400
"""Points. A larger page needs a UserUnit, and is rare."""


def use_findings(use: Use, spec: Mapping[str, Any], against: Document | None) -> Iterator[Finding]:
    value = use.value
    if use.format == "page" and (type(value) is int or (use.is_key and _is_page_key(value))):
        yield from page_findings(int(value), spec, against)
    elif use.format == "box" and isinstance(value, list) and len(value) == 4:
        yield from list(_box_findings(value)) or _off_page("box", tuple(value), use.path, spec, against)
    elif use.format == "gutter" and isinstance(value, list) and len(value) == 2:
        yield from _off_page("gutter", (value[0], 0, value[1], math.inf), use.path, spec, against)
    elif isinstance(value, str):
        yield from _text_findings(use.format, value)


def _is_page_key(key: object) -> bool:
    return isinstance(key, str) and key.isdecimal() and len(key) < 19


def _off_page(
    what: str, box: Box, path: KeyPath, spec: Mapping[str, Any], against: Document | None
) -> Iterator[Finding]:
    hint = "it is in points, from the bottom left of the page"
    if against is not None and against.pages:
        number = _page_beside(path, spec)
        pages = against.pages[number - 1 : number] if number else against.pages
        if pages and all(lies_outside(box, page) for page in pages):
            size = f"{pages[0].width:g} by {pages[0].height:g} points"
            yield Finding("outside-page", f"the {what} lies outside the page, which is {size}", hint=hint)
    elif min(box[2:]) < 0 or max(box[:2]) > _LARGEST_PAGE:
        severity: Severity = "error" if min(box[2:]) < 0 else "warning"
        yield Finding("outside-page", f"the {what} lies outside the page", (), hint, severity)


def _page_beside(path: KeyPath, spec: Mapping[str, Any]) -> int | None:
    """The page that a box is on: the key that it stands under, or the first page that its entry names."""
    keys = (int(step) for step in path if _is_page_key(step))
    named = (value_at(spec, (*path[:-1], *key)) for key in (("page",), ("pages", 0)))
    return next((page for page in (*keys, *named) if type(page) is int and page > 0), None)


def _box_findings(box: list[float]) -> Iterator[Finding]:
    x0, y0, x1, y1 = box
    if x0 > x1 or y0 > y1:
        side = f"x0 ({x0}) is right of x1 ({x1})" if x0 > x1 else f"y0 ({y0}) is above y1 ({y1})"
        ordered = [min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)]
        hint = f"a box is [x0, y0, x1, y1] with y upward; did you mean {ordered}?"
        yield Finding("inverted-box", f"the box is inverted: {side}", hint=hint)


def _text_findings(purpose: str, value: str) -> Iterator[Finding]:
    if purpose == "anchor" and not squash(value):
        yield Finding(
            "squashes-to-nothing", f"{quoted(value)} squashes to nothing: it has no letter or digit"
        )
    elif purpose == "wrapper-role" and not roles.is_standard(value):
        if hint := did_you_mean(value, sorted(roles.DEFAULT_WRAPPERS)):
            yield Finding(
                "unknown-wrapper", f"`{shorten(value)}` is not a standard role", (), hint, "warning"
            )
    elif purpose in ("pattern", "squashed-pattern"):
        yield from _pattern_findings(value, squashed=purpose != "pattern")


def _pattern_findings(source: str, *, squashed: bool) -> Iterator[Finding]:
    if error := pattern_error(source):
        yield Finding("bad-pattern", error[0], span=(error[1], error[1] + 1))
    elif "\b" in source:
        message = "inside double quotes YAML turns \\b into a backspace"
        yield Finding("bad-pattern", message, hint="put the pattern in single quotes")
    elif squashed and (correction := squashed_correction(source)):
        pattern, span = correction
        scope = "this part of the pattern" if "|" in source else "this pattern"
        message = f"{scope} can never match squashed text, which has no capitals, spaces or punctuation"
        hint = f"did you mean '{pattern}'?" if pattern.strip("^$") and not pattern_error(pattern) else None
        yield Finding("pattern-never-matches", message, hint=hint, span=span)
