"""A spec's text held against its document: its problems, and a card for each flag and assertion."""

import json
import re
from typing import Any

from tagcorpus.corpus_tools.review import decisions
from tagcorpus.corpus_tools.review.locating import Locator, Places
from tagcorpus.corpus_tools.review.remembering import Remembering
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath, SpecError, value_at
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.spec.analysis import Analysis, analyse
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.yaml import values as yaml_values
from tagcorpus.engine.spec.yaml.layout import Layout
from tagcorpus.engine.spec.yaml.reader import read_yaml
from tagcorpus.engine.text import counted, shorten

Json = dict[str, Any]

FAILS_ON_SOURCE = "fails-on-source"
SUMMARY_LENGTH = 140

_TOUCHED = {
    r"heading|h1_": ("outline",),
    r"table": ("tables",),
    r"list": ("lists",),
    r"^paragraphs_look": ("no_extra",),
    r"figure": ("figures", "opaque_text"),
    r"formula": ("formulas",),
    r"margin": ("margin_text_is_artifact", "not_in_role"),
    r"^order_": ("reading_order", "flow"),
    r"paragraph_split": ("flow",),
    r"spans_columns": ("no_element_spans_columns",),
    r"untagged_text|made_artifact": ("tree_text_coverage",),
    r"twice|duplicate": ("no_duplicate_text",),
    r"words_": ("words_intact",),
    r"link_": ("links",),
    r"note_": ("notes",),
    r"caption": ("captions",),
    r"field_": ("forms",),
    r"parent_tree": ("parent_tree_consistent",),
}
"""The checks whose drafts copy the kind of fault that a flag's code names."""
_SIZES = {"min_rows": "row", "columns": "column", "min_items": "item", "min_full_items": "item"}
_TELLING_KEYS = ("text", "source_alt", "first_item", "caption_or_heading", "near_text", "label", "sample")
_LEADS = {"first_item": "from ", "caption_or_heading": "under ", "near_text": "near "}


class Assessor:
    """For one document, and one caller at a time."""

    def __init__(self, tree: TagTree, limits: Limits) -> None:
        self._tree, self._limits = tree, limits
        self._remembering = Remembering(default_registry())
        self._locators: dict[frozenset[str], Locator] = {}
        self._places: dict[tuple[object, ...], Places] = {}

    def assess(self, text: str) -> Json:
        """`cards` is None while the text is too broken to have any."""
        document, limits = self._tree.document, self._limits
        with paused_collection():
            try:
                analysis = analyse(read_yaml(text, "spec", limits), default_registry())
            except SpecError as error:
                return {"valid": False, "cards": None, "problems": _problems(list(error.diagnostics))}
            registry, spec = self._remembering.registry_for(analysis), analysis.spec
            problems = _problems(lint_text(text, "spec", against=document, limits=limits, registry=registry))
            results = {
                each.id: each for each in evaluate(document, spec, limits=limits, registry=registry).results
            }
            if spec.wrappers not in self._locators:
                self._locators[spec.wrappers] = Locator(self._tree, document.view(spec.wrappers), limits)
            maker = _Cards(analysis, self._locators[spec.wrappers], self._places)
            cards = [maker.of_assertion(each, results.pop(each.id)) for each in spec.assertions]
            flags = maker.of_flags(cards)
            self._places = maker.places
        return {
            "valid": not analysis.fatal,
            "cards": [*flags, *map(maker.of_refusal, results.values()), *cards],
            "problems": problems,
            "wrappers": sorted(spec.wrappers),
            "header": {key: spec.data.get(key) for key in decisions.HEADER},
        }


def _problems(diagnostics: list[Diagnostic]) -> list[Json]:
    """A failure on the source is on its card already."""
    return [each.to_json() for each in diagnostics if each.code != FAILS_ON_SOURCE]


class _Cards:
    def __init__(self, analysis: Analysis, locator: Locator, known: dict[tuple[object, ...], Places]) -> None:
        self._spec, self._layout = analysis.spec, Layout(analysis.source)
        self._locator, self._known = locator, known
        self.places: dict[tuple[object, ...], Places] = {}
        """What this spec needed, which is all that is worth keeping for the next."""

    def of_assertion(self, assertion: Assertion[Any], result: Result) -> Json:
        value, entry = value_at(self._spec.data, assertion.path), decisions.entry_of(assertion.path)
        key = assertion.kind, json.dumps(value), self._spec.wrappers
        places = self.places[key] = self._known.get(key) or self._locator.of_assertion(assertion.kind, value)
        check, scope = (
            default_registry().checks[assertion.kind],
            decisions.advisory_scope(self._spec.data, entry),
        )
        return {
            **self._card(assertion.id, assertion.kind, _verdict(result), entry, places),
            "summary": _summary(assertion.path, value) or check.manual.summary,
            "meaning": check.manual.summary,
            "advisory": assertion.advisory,
            "shares_advisory": None if scope == entry else str(scope[0]),
            "reasons": [result.reason, *result.more] if result.reason else [],
            "fault": vars(self._locator.of_fault(result)) if result.reason else None,
        }

    def of_refusal(self, result: Result) -> Json:
        """A failure that no entry of the spec stands for."""
        return {
            **self._card(result.id, result.kind, "fail", None, self._locator.of_fault(result)),
            "summary": result.reason,
            "reasons": [result.reason, *result.more],
        }

    def of_flags(self, assertions: list[Json]) -> list[Json]:
        flags = self._spec.data.get(decisions.FLAGS)
        cards = []
        for index, flag in enumerate(flags if isinstance(flags, list) else ()):
            fields = flag if isinstance(flag, dict) else {}
            code, message = str(fields.get("code") or "flag"), str(fields.get("message") or "")
            places = self._locator.of_flag(flag)
            cards.append(
                {
                    **self._card(code, "flag", "flag", (decisions.FLAGS, index), places),
                    "summary": message,
                    "meaning": known.meaning if (known := builtin_codes().get(code)) else None,
                    "reasons": [message] if message else [],
                    "touches": _touched(code, message, places, assertions),
                }
            )
        return cards

    def _card(self, name: str, kind: str, verdict: str, entry: KeyPath | None, places: Places) -> Json:
        lines = self._layout.lines(entry) if entry and self._layout.source.spot(entry) else None
        return {"name": name, "kind": kind, "verdict": verdict, "path": entry, "lines": lines, **vars(places)}


def _verdict(result: Result) -> str:
    if result.passed:
        return "expected" if result.expected_failure else "pass"
    return "warn" if result.advisory else "fail"


def _summary(path: KeyPath, value: Any) -> str:
    if isinstance(value, list) and (not value or any(isinstance(each, dict) for each in value)):
        return counted(len(value), {"outline": "heading", "flow": "block"}.get(str(path[0]), "line"))
    if not isinstance(value, dict):
        return "" if value is True and path[0] == "invariants" else shorten(_plain(value), SUMMARY_LENGTH)
    if "before" in value and "after" in value:
        return f"{shorten(str(value['before']), 50)} → {shorten(str(value['after']), 50)}"
    size = [counted(value[key], noun) for key, noun in _SIZES.items() if type(value.get(key)) is int]
    telling = [f'{_LEADS.get(key, "")}"{value[key]}"' for key in _TELLING_KEYS if value.get(key)][:1]
    plain = [
        f"{key}: {_plain(item)}"
        for key, item in value.items()
        if key not in COMMON_KEYS and not isinstance(item, dict | list)
    ]
    return shorten(", ".join([*size, *telling] or plain), SUMMARY_LENGTH)


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else yaml_values.flow(value)


def _touched(code: str, message: str, places: Places, assertions: list[Json]) -> list[str]:
    """The names of the assertions that may have copied the flag's fault."""
    kinds = {kind for pattern, named in _TOUCHED.items() if re.search(pattern, code) for kind in named}
    pages = {*places.pages, *map(int, re.findall(r"\bp(\d{1,6})\b", message.rpartition("(and ")[2]))}
    near = [
        card
        for card in assertions
        if card["kind"] in kinds and (not card["pages"] or not pages or pages.intersection(card["pages"]))
    ]
    same = [card for card in near if set(card["elements"]).intersection(places.elements)]
    return [card["name"] for card in (same if same and "(and " not in message else near)]
