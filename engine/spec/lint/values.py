"""The lint of a value by what its schema says it is for: a page, a box, an anchor or a pattern."""

from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.model import roles
from tagcorpus.engine.spec.lint.patterns import pattern_error, squashed_correction
from tagcorpus.engine.spec.source import value_at
from tagcorpus.engine.spec.validation import Use
from tagcorpus.engine.text import quoted, shorten, squash
from tagcorpus.grammar.suggestions import did_you_mean


def use_findings(use: Use, spec: Mapping[str, Any]) -> Iterator[Finding]:
    value = use.value
    if use.format == "page" and (
        type(value) is int or (use.is_key and value.isdecimal() and len(value) < 19)
    ):
        yield from page_findings(int(value), spec)
    elif use.format == "box" and isinstance(value, list) and len(value) == 4:
        yield from _box_findings(value)
    elif isinstance(value, str):
        yield from _text_findings(use.format, value)


def page_findings(
    page: int, spec: Mapping[str, Any], span: tuple[int, int] | None = None
) -> Iterator[Finding]:
    pages = value_at(spec, ("document", "pages"))
    if type(pages) is int and page > pages > 0:
        message = f"page {page} is past the end: `document.pages` is {pages}"
        yield Finding("page-out-of-range", message, hint="pages count from 1", span=span)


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
