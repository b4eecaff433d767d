"""A card for each flag, correction and assertion of a spec: its verdict, its lines and its places."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any, Literal, NotRequired

from tagcorpus.corpus_tools.drafting.updating import CORRECTIONS, FLAGS, corrections_of
from tagcorpus.corpus_tools.review import decisions
from tagcorpus.corpus_tools.review.answer_keys import AnswerKey
from tagcorpus.corpus_tools.review.correcting import worded
from tagcorpus.corpus_tools.review.locating import Places
from tagcorpus.engine.edit.targets import CannotCorrect, Correction, chosen_by
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.faults import Fault, builtin_codes
from tagcorpus.engine.ir import Assertion, KeyPath, value_at
from tagcorpus.engine.model import Passage
from tagcorpus.engine.spec.analysis import Analysis
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml import values as yaml_values
from tagcorpus.engine.spec.yaml.layout import Layout
from tagcorpus.engine.text import counted, shorten

Verdict = Literal["flag", "corrected", "pass", "expected", "warn", "fail"]

SUMMARY_LENGTH = 140
MOST_REASONS = 20

_SIZES = {
    **dict.fromkeys(("rows", "min_rows"), "row"),
    "columns": "column",
    **dict.fromkeys(("items", "min_items"), "item"),
}
_TELLING_KEYS = ("text", "source_alt", "first_item", "caption_or_heading", "near_text", "label", "sample")
_LEADS = {"first_item": "from ", "caption_or_heading": "under ", "near_text": "near "}


class Card(Places):
    name: str
    kind: str
    """A check's key, `flag` or `correction`."""
    verdict: Verdict
    path: KeyPath | None
    """Its entry as it is written. None if a decision cannot change it alone."""
    lines: tuple[int, int] | None
    summary: str
    reasons: list[str]
    meaning: NotRequired[str | None]
    origin: NotRequired[str]
    """The extended spec that it comes from."""
    advisory: NotRequired[bool]
    shares_advisory: NotRequired[str | None]
    """The section, if its entries share one mark."""
    fault: NotRequired[Places | None]
    touches: NotRequired[list[str]]
    """For a flag, the names of the assertions that may have copied its fault."""
    doubts: NotRequired[bool]
    """The draft accepts a second reading while this flag is open."""
    fixes: NotRequired[list[str]]
    """For a flag, what mends each of its faults that can be mended, in words."""


def faults_flagged(key: AnswerKey, flag: Any) -> list[Fault]:
    """What the inspection behind a flag finds in the key, from the flag's page on."""
    code, inspect = str(value_at(flag, ("code",))), default_registry().inspect
    faults = inspect.faults_of(code, key.document.view()) if code in inspect.levels else []
    return sorted(faults, key=lambda fault: fault.page != value_at(flag, ("page",)))


def fixes_of(flag: Any, faults: Iterable[Fault]) -> list[Sequence[Correction]]:
    """The corrections that mend each fault. Those that the flag itself gives come first."""
    given = corrections_of(flag) if isinstance(flag, dict) else []
    found = [list(fault.corrections) for fault in faults if fault.corrections]
    return [*filter(None, [given]), *(each for each in found if each != given)]


class CardMaker:
    def __init__(self, written: SpecSource, analysis: Analysis, key: AnswerKey, context: Context) -> None:
        self._written, self._analysis, self._key, self._context = written, analysis, key, context
        self._spec, self._layout = analysis.spec, Layout(written)
        self._locator = key.locator(analysis.spec.wrappers)
        spots = written.spots() if analysis.spec.is_template else ()
        self._written_at = {(spot.start, spot.end): path for path, spot in spots}

    def cards(self, results: Sequence[Result]) -> list[Card]:
        left = {result.id: result for result in results}
        assertions = [self._of_assertion(each, left.pop(each.id)) for each in self._spec.assertions]
        refusals = map(self._of_refusal, left.values())
        return [*self._of_flags(assertions), *self._of_corrections(), *refusals, *assertions]

    def _of_assertion(self, assertion: Assertion[Any], result: Result) -> Card:
        data = (assertion.base or self._spec).data
        value, check = value_at(data, assertion.path), default_registry().checks[assertion.kind]
        entry = decisions.entry_of(assertion.path)
        places = self._locator.of_assertion(self._located(assertion), value)
        card = self._card(
            assertion.id, assertion.kind, _verdict(result), None if assertion.base else entry, places
        )
        card["summary"] = assertion.message or _summary(assertion.path, value) or check.manual.summary
        card["meaning"], card["advisory"] = check.manual.summary, assertion.advisory
        card["reasons"] = _reasons(result)
        card["fault"] = self._locator.of_faults(result.faults) if result.faults else None
        if assertion.base:
            card["origin"] = PurePath(assertion.base.file).name
        elif decisions.advisory_scope(data, entry) != entry:
            card["shares_advisory"] = assertion.kind
        return card

    def _located(self, assertion: Assertion[Any]) -> list[Passage]:
        with suppress(Exception):  # What is wrong with it is on its card already.
            if assertion.error is None:
                return list(default_registry().checks[assertion.kind].locate(assertion.params, self._context))
        return []

    def _of_refusal(self, result: Result) -> Card:
        """A failure that no entry of the spec stands for."""
        card = self._card(result.id, result.kind, "fail", None, self._locator.of_faults(result.faults))
        card["summary"], card["reasons"] = result.reason, _reasons(result)
        return card

    def _of_corrections(self) -> Iterator[Card]:
        for index, correction in enumerate(self._key.corrections):
            failure, places = self._key.failures.get(index), self._places_of(correction)
            verdict: Verdict = "fail" if failure else "corrected"
            card = self._card(f"correction-{index + 1}", "correction", verdict, (CORRECTIONS, index), places)
            card["summary"], card["reasons"] = worded(correction), [str(failure)] if failure else []
            yield card

    def _places_of(self, correction: Correction) -> Places:
        parts: Sequence[Passage] = []
        with suppress(CannotCorrect):  # What was joined or made an artifact is no longer there.
            parts = chosen_by(self._key.document.view(), correction)
        return self._locator.of_assertion(parts, {**correction, "bbox": correction.get("box")})

    def _of_flags(self, assertions: list[Card]) -> Iterator[Card]:
        flags = self._spec.data.get(FLAGS)
        for index, flag in enumerate(flags if isinstance(flags, list) else ()):
            code, faults = str(value_at(flag, ("code",)) or "flag"), faults_flagged(self._key, flag)
            view = self._key.document.view()
            fixes = [] if self._analysis.fatal else fixes_of(flag, faults)
            places = (
                self._places_of(fixes[0][0])
                if fixes and not faults
                else self._locator.of_faults(faults, view)
            )
            places["pages"] = places["pages"] or self._locator.pages(value_at(flag, ("page",)))
            card = self._card(code, "flag", "flag", (FLAGS, index), places)
            card["summary"] = str(value_at(flag, ("message",)) or "")
            card["fixes"] = ["; ".join(map(worded, each)) for each in fixes]
            card["fault"] = self._locator.of_faults(faults[:1], view) if faults else None
            card["doubts"] = bool(value_at(flag, ("accepts",)))
            known = builtin_codes().get(code)
            card["meaning"] = known.meaning if known else None
            card["touches"] = _touched(
                faults[0].topic if faults else known and known.topic, places, assertions
            )
            yield card

    def _card(self, name: str, kind: str, verdict: Verdict, entry: KeyPath | None, places: Places) -> Card:
        at = entry and self._as_written(entry)
        # What a template's `for` or `when` gives is edited as text: one entry there may be many assertions.
        is_own_entry = bool(at) and len(at or ()) == len(entry or ())
        return Card(
            name=name,
            kind=kind,
            verdict=verdict,
            path=at if is_own_entry else None,
            lines=self._layout.lines(at) if at else None,
            summary="",
            reasons=[],
            elements=places["elements"],
            regions=places["regions"],
            pages=places["pages"],
        )

    def _as_written(self, entry: KeyPath) -> KeyPath | None:
        spot = self._analysis.source.spot(entry)
        if spot is None or not self._spec.is_template:
            return entry if spot else None
        return self._written_at.get((spot.start, spot.end))


def _verdict(result: Result) -> Verdict:
    if result.passed:
        return "expected" if result.expected_failure else "pass"
    return "warn" if result.advisory else "fail"


def _reasons(result: Result) -> list[str]:
    reasons = [result.reason, *result.more] if result.faults else []
    left = len(reasons) - MOST_REASONS
    return [*reasons[:MOST_REASONS], f"and {counted(left, 'more fault')}"] if left > 0 else reasons


def _summary(path: KeyPath, value: Any) -> str:
    if isinstance(value, list) and (not value or any(isinstance(each, dict) for each in value)):
        lines = counted(
            sum(each != "..." for each in value),
            {"outline": "heading", "flow": "block"}.get(str(path[0]), "line"),
        )
        return f"{lines}, and any others" if "..." in value else lines
    if not isinstance(value, dict):
        return "" if value is True and path[0] == "invariants" else shorten(_plain(value), SUMMARY_LENGTH)
    if "before" in value and "after" in value:
        return f"{shorten(_plain(value['before']), 50)} → {shorten(_plain(value['after']), 50)}"
    size = [counted(value[key], noun) for key, noun in _SIZES.items() if type(value.get(key)) is int]
    telling = [_LEADS.get(key, "") + _expected_text(value[key]) for key in _TELLING_KEYS if value.get(key)][
        :1
    ]
    plain = [
        f"{key}: {_plain(item)}"
        for key, item in value.items()
        if key not in COMMON_KEYS and not isinstance(item, dict | list)
    ]
    return shorten(", ".join([*size, *telling] or plain), SUMMARY_LENGTH)


def _expected_text(value: Any) -> str:
    return f"/{value['matches']}/" if isinstance(value, dict) and "matches" in value else f'"{_plain(value)}"'


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else yaml_values.flow(value)


def _touched(topic: str | None, places: Places, assertions: list[Card]) -> list[str]:
    """Of the assertions on its topic and pages, those about its very elements, or else those of the one check."""
    checks, pages = default_registry().checks, set(places["pages"])
    near = [
        card
        for card in assertions
        if card["path"] and topic in checks[card["kind"]].topics
        if not card["pages"] or not pages or pages.intersection(card["pages"])
    ]
    same = [card for card in near if set(card["elements"]).intersection(places["elements"])]
    main = [card for card in near if checks[card["kind"]].topics == (topic,)]
    is_one_check = len({card["kind"] for card in main}) == 1
    return [card["name"] for card in same or (main if is_one_check else [])]
