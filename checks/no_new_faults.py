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

_ONLY_GROUPING = frozenset(["illegal_nesting", "list_parts_misplaced", "table_parts_misplaced"])
"""Errors by the standard that a harmless regrouping can make, such as a Div between a row and its cell."""
_CERTAIN_IF_NEW = frozenset(["figure_without_content", "garbled_text", "text_changed", "text_hidden", "text_unseen"])
"""Advisories that the tree says something else than the page shows, which the source shows to be needless."""
_ASKED_BY = {
    "figure_without_alt": "figures",
    "formula_without_alt": "formulas",
    "heading_level_skip": "outline",
    "mcid_referenced_twice": "no_duplicate_text",
    "parent_tree_broken": "parent_tree_consistent",
    "untagged_text": "tree_text_coverage",
}
"""Where a spec has this check, it says more exactly what is wrong, and a fault should fail once."""


def _codes() -> list[str]:
    """Those of plugins are left out, or to install one would fail a source against its own draft."""
    levels = default_registry().inspect.levels
    wanted = (code for code, level in levels.items() if level == "error" or code in _CERTAIN_IF_NEW)
    return [code for code in wanted if code in builtin_codes() and code not in _ONLY_GROUPING]


class NoNewFaultsCheck(Check[Mapping[str, int]]):
    key = "no_new_faults"
    section = "invariants"
    order = 295
    schema = shapes.switch(
        "The inspections find no error beyond the known ones.",
        {
            "allow": {
                "type": "object",
                "description": "How many faults of each code are known: those of the source.",
                "additionalProperties": shapes.count("How many."),
            }
        },
    )
    manual = Manual(
        "The inspections find no error beyond the known ones.",
        "It fails on each built-in [code](codes.md) that is an error by default, such as a field in no Form, and on "
        f"{', '.join(f'`{code}`' for code in sorted(_CERTAIN_IF_NEW))}. `allow` gives the number of known faults of "
        "a code.\n\nIt passes over the rules of nesting, which a harmless regrouping can break, and over what "
        "another check of the spec asks more exactly, such as the alt text of its `figures`. For a result for each "
        "code, and levels of your own, use [`inspect`](#inspect).",
        "invariants:\n  - no_new_faults: {allow: {link_broken: 2}}",
    )

    def compile(self, value: Any) -> Iterator[Rule[Mapping[str, int]]]:
        if value is not False:
            allowed = options_of(value).get("allow", {})
            for code in allowed.keys() - builtin_codes().keys():
                raise CannotEvaluate(
                    f"there is no code {code}; {did_you_mean(code, _codes()) or 'see `explain`'}"
                )
            yield Rule(allowed)

    def evaluate(self, params: Mapping[str, int], context: Context) -> Iterator[Violation]:
        if not context.view.document.is_tagged:
            yield Violation("the document has no tags to inspect", code="document_untagged")
        for code in _codes():
            if context.peers(_ASKED_BY.get(code, "")):
                continue
            found, allowed = default_registry().inspect.violations(code, context.view), params.get(code, 0)
            note = f" (one of {len(found)}, {allowed} allowed)" if allowed else ""
            for each in found if len(found) > allowed else ():
                yield replace(each, reason=each.reason + note, subject=(*(each.subject or ()), code))

    def asks(self, params: Mapping[str, int], context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        counts = {code: len(default_registry().inspect.violations(code, source.view)) for code in _codes()}
        allowed = {code: count for code, count in sorted(counts.items()) if count}
        yield {"allow": allowed} if allowed else True


CHECK = NoNewFaultsCheck()
