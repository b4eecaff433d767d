"""Drafting the outline."""

from collections.abc import Iterator
from typing import Any

from tagcorpus.checks.outline.levels import level_skips
from tagcorpus.checks.outline.matching import CUT_AT
from tagcorpus.engine.analysis.typography import visible_title
from tagcorpus.engine.evaluation.check import Source
from tagcorpus.engine.evaluation.doubts import LEVELS
from tagcorpus.engine.model import Node, Passage

MOST_EXACT = 80
"""Past this many headings, the draft has `in_order` and their count."""


def draft_outline(source: Source) -> Iterator[dict[str, Any]]:
    view = source.view
    headings = view.headings
    skips = list(level_skips(headings))
    if source.strict:
        return  # `flow` has every heading, and one fault should fail once.
    entries = [_entry(node.role, node) for node in headings]
    outline: dict[str, Any] = {"exact": entries}
    if len(entries) > MOST_EXACT:
        outline = {"in_order": entries, "count_between": [len(entries)] * 2}
    elif headings and headings[0].role == "Title":
        entries[0]["optional"] = True
    elif (title := visible_title(view)) is not None:
        entries.insert(0, {**_entry("H1", title), "optional": True})
    # The list implies both rules. They are there to hold when a reviewer loosens it.
    doubted = {doubt.reading for flag in source.flags for doubt in flag.doubts}
    if headings and not skips and doubted.isdisjoint(LEVELS):
        outline["forbid_levels_skipped"] = True
    may_gain = not doubted.isdisjoint(["heading", "H1"])
    if sum(node.role == "H1" for node in headings) == 1 and not (entries[0].get("optional") or may_gain):
        outline["max_h1"] = 1
    yield outline


def _entry(role: str, heading: Passage | Node) -> dict[str, Any]:
    if not heading.quote:
        return {role: heading.text[:CUT_AT] or "(blank)", "figure": True}
    return {role: heading.quote[:CUT_AT]}
