"""`no_new_faults`: the inspections find nothing certain that they did not find in the source."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tagcorpus.checks.shared.allowances import lines_asked
from tagcorpus.checks.shared.values import options_of
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.grammar.suggestions import did_you_mean

_ECHO = "heading_level_skip"
"""A draft has every heading, and a wrong one would fail a second time at the next."""
_CERTAIN_IF_NEW = frozenset(
    ["figure_without_content", "garbled_text", "text_changed", "text_hidden", "text_unseen"]
)
"""Advisories that the tree says something else than the page shows, which the source shows to be needless."""
_COUNTED_BY_BLOCK = frozenset(["garbled_text", "text_unseen", "undecodable_text"])
"""Faults of a file's fonts and pages, of which a tagger that cuts blocks otherwise has another number."""


def _codes() -> list[str]:
    """Those of plugins are left out, or to install one would fail a source against its own draft."""
    levels = default_registry().inspect.levels
    wanted = (code for code, level in levels.items() if level == "error" or code in _CERTAIN_IF_NEW)
    return [code for code in wanted if code in builtin_codes() and code != _ECHO]


class NoNewFaultsCheck(Check[Mapping[str, int]]):
    key = "no_new_faults"
    section = "invariants"
    order = 295
    is_backstop = True
    schema = shapes.switch(
        "The inspections find no error beyond the known ones.",
        {
            "allow": {
                "type": "object",
                "description": "How many faults of each code are known: those of the source.",
                "additionalProperties": {
                    **shapes.count("How many, or `true` for any number."),
                    "type": ["integer", "boolean"],
                },
            }
        },
    )
    manual = Manual(
        "The inspections find no error beyond the known ones.",
        "It fails on each built-in [code](codes.md) that is an error by default, such as a field in no Form, and on "
        f"{', '.join(f'`{code}`' for code in sorted(_CERTAIN_IF_NEW))}. `allow` gives the number of known faults of "
        "a code, or `true` for any number.\n\n"
        "It passes over skipped heading levels, which `outline` has, and over a fault that another assertion finds "
        "at that place. For a result for each code, and levels of your own, use [`inspect`](#inspect).",
        "invariants:\n  - no_new_faults: {allow: {link_broken: 2}}",
    )

    def compile(self, value: Any) -> Iterator[Rule[Mapping[str, int]]]:
        if value is not False:
            allowed = options_of(value).get("allow", {})
            for code in (code for code in allowed if code not in builtin_codes()):
                raise CannotEvaluate(
                    f"there is no code {code}; {did_you_mean(code, _codes()) or 'see `explain`'}"
                )
            yield Rule(allowed)

    def evaluate(self, params: Mapping[str, int], context: Context) -> Iterator[Violation]:
        if not context.view.document.is_tagged:
            yield Violation("the document has no tags to inspect", code="document_untagged")
        for code in _codes():
            if (allowed := params.get(code, 0)) is True:
                continue
            found = default_registry().inspect.violations(code, context.view)
            found = [
                each for each in found if not context.doubts.accept(each.as_fault(builtin_codes()[code], ""))
            ]
            note = f" (one of {len(found)}, {allowed} allowed)" if allowed else ""
            for each in found if len(found) > allowed else ():
                yield replace(each, reason=each.reason + note, subject=(*(each.subject or ()), code))

    def asks(self, params: Mapping[str, int], context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        counts = {code: len(default_registry().inspect.violations(code, source.view)) for code in _codes()}
        allowed = {
            code: code in _COUNTED_BY_BLOCK or count for code, count in sorted(counts.items()) if count
        }
        yield {"allow": allowed} if allowed else True


CHECK = NoNewFaultsCheck()
