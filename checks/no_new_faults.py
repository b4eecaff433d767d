"""`no_new_faults`: the inspections find nothing certain that they did not find in the source."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tagcorpus.checks.inspections import ONLY_ADVICE, builtin_inspections
from tagcorpus.checks.shared.allowances import ALLOWANCE, Allowance, drafted_allowance, lines_asked
from tagcorpus.checks.shared.values import options_of, present
from tagcorpus.engine.analysis.elements import all_elements, kids_through_wrappers
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.inspection import InspectCheck
from tagcorpus.engine.faults import IN_CATALOG, builtin_codes
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import CELLS, is_standard
from tagcorpus.grammar.suggestions import did_you_mean

_ECHO = "heading_level_skip"
"""A draft has every heading, and a wrong one would fail a second time at the next."""
_CERTAIN_IF_NEW = frozenset(
    [
        "figure_without_content",
        "garbled_text",
        "link_without_annotation",
        "text_changed",
        "text_hidden",
        "text_unseen",
    ]
)
"""Advisories that the tree says something else than the page shows, which the source shows to be needless."""
_COUNTED_BY_BLOCK = frozenset(["garbled_text", "role_map_broken", "text_unseen", "undecodable_text"])
"""Faults of a file's fonts, pages and role map, of which a tagger that cuts blocks otherwise has another number."""

_INSPECT = InspectCheck(builtin_inspections(without=ONLY_ADVICE))
"""Those of plugins are left out, or to install one would fail a source against its own draft."""
CODES = [
    code
    for code, level in _INSPECT.levels.items()
    if (level == "error" or code in _CERTAIN_IF_NEW) and code != _ECHO
]


class Known(NamedTuple):
    counts: Mapping[str, int]
    """By code; True for any number."""
    places: Allowance
    new_headers: bool


def _without_claim(view: View) -> View:
    """The source and an output are held to the same rules, whichever of them claims PDF/UA-2."""
    return replace(view.document, ua_part=None).view() if view.document.ua_part == 2 else view


def _is_only_grouping(fault: Violation) -> bool:
    """Errors by the standard that a harmless regrouping can make: an Aside in PDF 1.7, or a second THead."""
    node = fault.at if isinstance(fault.at, Node) else None
    if fault.code == "unmapped_role":
        return node is None or is_standard(node.role)
    if fault.code == "table_parts_misplaced" and node is not None and node.role == "Table":
        held = Counter(getattr(kid, "role", None) for kid in kids_through_wrappers(node.element))
        return held["THead"] > 1 or held["TFoot"] > 1
    return False


def _is_of_header_ties(fault: Violation, view: View) -> bool:
    """Whether it only says that header cells lack a Scope, or their place in the IDTree."""
    if fault.code != "reference_broken":
        return fault.code == "headers_undetermined"
    unlisted = {each.uid for each in view.document.index_breaches}
    if isinstance(fault.at, Node):
        return fault.at.role in CELLS and fault.at.element.uid in unlisted
    with_id = (element for element in view.derived(all_elements) if element.id)
    return IN_CATALOG in fault.places and all(element.role in CELLS for element in with_id)


def _placed(code: str, view: View) -> Iterator[Violation]:
    """With the page and box that its element gives it."""
    for each in _INSPECT.violations(code, view.derived(_without_claim)):
        if _is_only_grouping(each):
            continue
        page = each.page or (each.at.page if each.at is not None else None)
        box = each.bbox or (each.at.box_on(page) if each.at is not None and page else None)
        yield replace(each, page=page, bbox=box, subject=(*(each.subject or ()), code))


class NoNewFaultsCheck(Check[Known]):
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
            },
            "allowed_at": ALLOWANCE["allowed_at"],
            "new_headers": shapes.boolean(
                "Header cells need no Scope and no entry in the IDTree. Drafted where tables have no header cell "
                "at all, since to add any is better than the source."
            ),
        },
    )
    manual = Manual(
        "The inspections find no error beyond the known ones.",
        "It fails on each built-in [code](codes.md) that is an error by default, such as a field in no Form, and on "
        f"{', '.join(f'`{code}`' for code in sorted(_CERTAIN_IF_NEW))}. `allow` gives the number of known faults of "
        "a code, or `true` for any number.\n\n"
        "It passes over what only PDF/UA-2 asks, a standard role in the wrong namespace, skipped heading levels, "
        "which `outline` has, and a fault that another assertion finds at that place. "
        "For a result for each code, and levels of your own, use [`inspect`](#inspect).",
        "invariants:\n  - no_new_faults: {allow: {link_broken: 2}}",
    )

    def compile(self, value: Any) -> Iterator[Rule[Known]]:
        if value is not False:
            allowed = options_of(value).get("allow", {})
            for code in (code for code in allowed if code not in builtin_codes()):
                raise CannotEvaluate(
                    f"there is no code {code}; {did_you_mean(code, CODES) or 'see `explain`'}"
                )
            places = Allowance.of({"allowed_at": options_of(value).get("allowed_at", {})})
            yield Rule(Known(allowed, places, options_of(value).get("new_headers", False)))

    def evaluate(self, params: Known, context: Context) -> Iterator[Violation]:
        if not context.view.document.is_tagged:
            yield Violation("the document has no tags to inspect", code="document_untagged")
        for code in CODES:
            allowed = params.counts.get(code, 0)
            if allowed is True or _INSPECT.count(code, context.view.derived(_without_claim)) <= allowed:
                continue
            found = [
                each
                for each in _placed(code, context.view)
                if not context.doubts.accept(each.as_fault(builtin_codes()[code], ""))
                and not (params.new_headers and _is_of_header_ties(each, context.view))
            ]
            if len(found) > allowed:
                yield from params.places.beyond(found, allowed) if allowed else found

    def asks(self, params: Known, context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        known = {code: found for code in sorted(CODES) if (found := list(_placed(code, source.view)))}
        allowed = {code: code in _COUNTED_BY_BLOCK or len(found) for code, found in known.items()}
        if (
            source.portable
        ):  # On other pages there are more or fewer, and a table that is cut may lose its IDs.
            allowed = dict.fromkeys(sorted({*allowed, "reference_broken"}), True)
        counted = (each for code, found in known.items() if code not in _COUNTED_BY_BLOCK for each in found)
        heights = None if source.portable else drafted_allowance(counted).get("allowed_at")
        tables = whole_tables(source.view)
        lacks_headers = bool(tables) and not any(table.header_cells for table in tables)
        yield present(allow=allowed, allowed_at=heights, new_headers=lacks_headers or None) or True


CHECK = NoNewFaultsCheck()
