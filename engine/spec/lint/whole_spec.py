"""The lint of a spec as a whole. Each rule yields findings whose paths start at the top."""

import re
from collections.abc import Iterator

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.ir import Fix, KeyPath, value_at
from tagcorpus.engine.spec.analysis import Analysis
from tagcorpus.engine.spec.compiler import asserts_nothing
from tagcorpus.engine.spec.yaml.hints import has_curly_quotes, in_quotes, straightened
from tagcorpus.engine.text import counted, quoted, shorten
from tagcorpus.grammar.suggestions import did_you_mean

SOURCE_FORM = re.compile(r"synthetic|public:https?://[^\s/]+\S*|approved-customer:\s*\S.*")
_SOURCE_FORMS = "write synthetic, public:<url> or approved-customer:<reference>"
_GLUED_DIGITS = re.compile(r"(?<=\d)(?:,\d[\d.]*)+(?= *[,\]])")
_GLUED_COMMENT = re.compile(r" #\S.*")


def file_findings(analysis: Analysis) -> Iterator[Finding]:
    for rule in (
        _idle_sections,
        _duplicate_ids,
        _provenance,
        _flags_left,
        _senseless_corrections,
        _cut_at_hash,
        _cut_at_comma,
        _curly_anchors,
    ):
        yield from rule(analysis)


def emptiness(analysis: Analysis) -> Iterator[Finding]:
    spec = analysis.spec
    if not analysis.fatal and not any(assertion.required for assertion in spec.assertions):
        cause = "all are advisory or expected to fail" if spec.assertions else "the spec has none"
        yield Finding(
            "spec-empty", f"no assertion is required: {cause}", hint="every document fails such a spec"
        )


def _idle_sections(analysis: Analysis) -> Iterator[Finding]:
    spec = analysis.spec
    asserting = {each.assertion.path[:1] for each in analysis.compiled}
    for section in analysis.sections:
        value = value_at(spec.data, section.path)
        if (
            section.path[:1] not in asserting
            and len(section.path) == 1
            and isinstance(value, dict)
            and asserts_nothing(value)
        ):
            message = f"`{section.check.key}` asserts nothing"
            yield Finding("asserts-nothing", message, section.path, "fill it in, or remove it", "warning")


def _duplicate_ids(analysis: Analysis) -> Iterator[Finding]:
    first: dict[str, KeyPath] = {}
    assertions = [each.assertion for each in analysis.compiled]
    paths = (each.path[:depth] for each in assertions for depth in range(1, len(each.path) + 1))
    for path in dict.fromkeys(paths):
        name = value_at(analysis.spec.data, (*path, "id"))
        if isinstance(name, str) and first.setdefault(name, path) != path:
            place = analysis.source.span((*first[name], "id"))
            message = f"the id `{shorten(name)}` is already used" + (
                f" on line {place.line}" if place else ""
            )
            yield Finding("duplicate-id", message, (*path, "id"), "give each assertion an id of its own")


def _provenance(analysis: Analysis) -> Iterator[Finding]:
    source = analysis.spec.data.get("source")
    if isinstance(source, str) and not SOURCE_FORM.fullmatch(source):
        hint = f"did you mean `public:{source}`?" if SOURCE_FORM.fullmatch(f"public:{source}") else None
        hint = hint or did_you_mean(source, ["synthetic"]) or _SOURCE_FORMS
        yield Finding("bad-source", f"{quoted(source)} is not a source", ("source",), hint)
    elif source is None and analysis.spec.reviewed:
        path = ("source",) if "source" in analysis.spec.data else ("reviewed_by",)
        message = "a reviewed spec does not say where its document came from"
        yield Finding("missing-source", message, path, f"set `source`: {_SOURCE_FORMS}", "warning")


def _flags_left(analysis: Analysis) -> Iterator[Finding]:
    flags = analysis.spec.data.get("review_flags")
    if analysis.spec.reviewed and isinstance(flags, list) and flags:
        message = f"a reviewed spec still has {counted(len(flags), 'review flag')}"
        yield Finding("flags-left", message, ("review_flags",), "settle each one, then remove it", "warning")


def _senseless_corrections(analysis: Analysis) -> Iterator[Finding]:
    """Those that can be told without the source."""
    corrections = analysis.spec.data.get("corrections")
    if analysis.fatal or not isinstance(corrections, list):
        return
    from tagcorpus.engine.edit.corrections import action_of
    from tagcorpus.engine.edit.targets import CannotCorrect

    for index, correction in enumerate(corrections):
        try:
            action_of(correction)
        except CannotCorrect as error:
            yield Finding(
                "bad-correction", f"this correction does not apply: {error}", ("corrections", index)
            )


def _cut_at_hash(analysis: Analysis) -> Iterator[Finding]:
    """A comment has a space after its #, so `Route #4` was meant as one text."""
    source = analysis.source
    comments = {match.start(): match[0] for match in _GLUED_COMMENT.finditer(source.text)}
    for path, spot in source.spots(through_aliases=False) if comments else ():
        if spot.spelling and spot.end in comments and isinstance(value_at(analysis.spec.data, path), str):
            whole = in_quotes(spot.spelling + comments[spot.end].rstrip())
            hint = f"put it in quotes: {whole}; or start a comment with `# `"
            yield Finding("cut-at-hash", "YAML cuts this text at the #", path, hint, "warning")


def _cut_at_comma(analysis: Analysis) -> Iterator[Finding]:
    """In brackets, `5,000` is two texts."""
    source = analysis.source
    tails = {match.start(): match[0] for match in _GLUED_DIGITS.finditer(source.text)}
    for path, spot in source.spots(through_aliases=False) if tails else ():
        if spot.spelling and spot.end in tails and isinstance(value_at(analysis.spec.data, path), str):
            hint = f"put it in quotes: {in_quotes(spot.spelling + tails[spot.end])}; or add a space after the comma"
            yield Finding("cut-at-comma", "YAML cuts this text at the comma", path, hint, "warning")


def _curly_anchors(analysis: Analysis) -> Iterator[Finding]:
    for use in analysis.uses:
        if use.format == "anchor" and has_curly_quotes(analysis.source.spelling(use.path) or ""):
            message = "curly quotes are not quotes in YAML, so they are part of this text"
            straight = straightened(use.value)
            fix = Fix(use.value, straight)
            yield Finding("curly-quotes", message, use.path, f"write {straight}", "warning", fix=fix)
