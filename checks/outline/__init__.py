"""`outline`: the headings, their order and their levels."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tagcorpus.checks.outline.drafting import draft_outline
from tagcorpus.checks.outline.faults import extra_heading, outline_faults
from tagcorpus.checks.outline.levels import level_skips
from tagcorpus.checks.outline.matching import Heading, Sequenced, best_reading
from tagcorpus.checks.shared.allowances import pages_asked
from tagcorpus.checks.shared.expected import or_pattern, or_rest, split_rest, text_from
from tagcorpus.checks.shared.violations import miscounted
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.quality import CONTENT
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.roles import heading_level, is_heading
from tagcorpus.engine.records import record
from tagcorpus.engine.text import counted, quoted
from tagcorpus.grammar.syntax import String


class CountBetween(NamedTuple):
    low: int
    high: int


class MaxH1(NamedTuple):
    most: int


@record
class NoLevelSkipped:
    pass


Params = Sequenced | CountBetween | MaxH1 | NoLevelSkipped

_HEADING_TEXT = or_pattern({**shapes.text("The heading's text."), "minLength": 1})
_HEADING = {
    **shapes.mapping(
        'A heading, as its role and its text: {H2: "Fares"}.',
        {
            **dict.fromkeys(["Title", "H", *(f"H{level}" for level in range(1, 7))], _HEADING_TEXT),
            "optional": shapes.boolean("It may be absent."),
            "figure": shapes.boolean("It holds only a figure, whose alt text may have any wording."),
        },
    ),
    "patternProperties": {"^H([7-9]|[1-9][0-9]{1,3})$": _HEADING_TEXT},
    "minProperties": 1,
}


class OutlineCheck(Check[Params]):
    key = "outline"
    order = 20
    topics = ("headings",)
    schema = shapes.assertion(
        "The headings, their order and their levels.",
        {
            "exact": shapes.array(
                "All the headings, in order. [] means that there are none.", or_rest(_HEADING)
            ),
            "in_order": shapes.array(
                "Headings that occur in this order, among others.", or_rest(_HEADING), minimum=1
            ),
            "allow_missing": shapes.count("How many of the listed headings may be absent."),
            "allow_extra": shapes.count("How many headings there may be beyond `exact`."),
            "level_tolerance": shapes.count("How many levels a heading may be off by."),
            "count_between": {
                **shapes.array("[low, high]: the number of headings.", shapes.count("A bound."), 2),
                "maxItems": 2,
            },
            "max_h1": shapes.count("The most H1s."),
            "forbid_levels_skipped": shapes.boolean(
                "No heading is more than one level below the one before."
            ),
        },
    )
    manual = Manual(
        "The headings, their order and their levels.",
        "`exact`: the headings are these, in this order, at these levels, give or take `allow_missing`, "
        "`allow_extra` and `level_tolerance` (all 0 by default). `in_order`: these occur in order among others. "
        "In `exact`, `...` stands for any further headings at that place. A text may be `{matches: PATTERN}`.\n\n"
        "A heading with `optional: true` may be absent. An optional first heading may be a `Title` or an `H1`, "
        "and when it is present all later levels may shift together by one. `H` matches a heading of any level. "
        "Drafts cut a heading at 300 characters, and only one so cut matches by prefix. Headings with no text "
        "are ignored.\n\n"
        "`forbid_levels_skipped` also fails a first heading below H1.",
        'outline:\n  exact: [{H1: "Island Ferry Guide"}, {H2: "Fares"}]\n  forbid_levels_skipped: true\n  max_h1: 1',
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Params]]:
        slack = [value.get(name, 0) for name in ("allow_missing", "allow_extra", "level_tolerance")]
        rules: dict[str, Params] = {}
        for name in ("exact", "in_order"):
            if name in value:
                listed, gaps = split_rest(value[name])
                anywhere = range(len(listed) + 1)
                headings = tuple(_heading(line, entry) for line, entry in listed)
                rules[name] = Sequenced(headings, anywhere if name == "in_order" else gaps, *slack)
        if "count_between" in value:
            rules["count_between"] = CountBetween(*value["count_between"])
        if "max_h1" in value:
            rules["max_h1"] = MaxH1(value["max_h1"])
        if value.get("forbid_levels_skipped"):
            rules["forbid_levels_skipped"] = NoLevelSkipped()
        return (Rule(params, (name,), f"outline.{name}") for name, params in rules.items())

    def evaluate(self, params: Params, context: Context) -> Iterator[Violation]:
        headings = context.view.headings
        match params:
            case Sequenced():
                yield from outline_faults(best_reading(params, context), context)
            case CountBetween(low, high) if not low <= len(headings) <= high:
                yield from _count_faults(params, context)
            case MaxH1(most):
                tops = [node for node in headings if node.role == "H1"]
                reason = f"{counted(len(tops), 'H1')}, at most {most} allowed"
                for number, node in enumerate(tops[most:], most + 1):
                    name = f"heading {quoted(node.text)}{on_page(node.page)}"
                    yield Violation(
                        f"{reason}; {name} is one",
                        node,
                        code="heading_level_wrong",
                        subject=(("H1", number),),
                    )
            case NoLevelSkipped():
                for skip in level_skips(headings):
                    node = skip.heading
                    name = f"{node.role} {quoted(node.text)}{on_page(node.page)}"
                    reason = f"heading level skipped: {name} {skip.clause}"
                    yield Violation(reason, node, node.page, code="heading_level_skip")

    def asks(self, params: Params, context: Context) -> int:
        if isinstance(params, Sequenced):
            return len(params.headings)
        if isinstance(params, CountBetween):
            return params.high if params.low == params.high else 1
        return pages_asked(context)

    def asks_about(self, params: Params, asks: int) -> dict[str, int]:
        return {"headings" if isinstance(params, Sequenced | CountBetween) else CONTENT: asks}

    def locate(self, params: Params, context: Context) -> list[Node]:
        headings = context.view.headings
        if isinstance(params, Sequenced):
            return [headings[f] for _, f in best_reading(params, context).pairs]
        return [node for node in headings if node.role == "H1" or not isinstance(params, MaxH1)]

    def vet(self, params: Params, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not (isinstance(params, Sequenced) and params.among_others):
            return
        required = sum(not heading.optional for heading in params.headings)
        if required <= params.allow_missing:
            cause = "allow_missing excuses every heading" if required else "every heading is optional"
            yield Finding("cannot-fail", f"the list of headings cannot fail, since {cause}")

    def counts(self, params: Params) -> Iterator[Count]:
        if isinstance(params, MaxH1):
            yield Count("H1", "outline.max_h1", most=params.most)
        # An optional heading may shift every level after it.
        elif isinstance(params, Sequenced) and not any(heading.optional for heading in params.headings):
            name = "outline.in_order" if params.among_others else "outline.exact"
            if params.level_tolerance:
                return
            listed = Counter(heading.role for heading in params.headings)
            for role in (f"H{level}" for level in range(1, 7)):
                most = math.inf if params.gaps else listed[role] + listed["H"] + params.allow_extra
                yield Count(role, name, listed[role] - params.allow_missing, most)
            for heading in () if params.allow_missing else params.headings:
                if heading.is_plain and heading_level(heading.role):
                    yield Count(f"{heading.role}[text={String(str(heading.text))}]", name, least=1)

    def lint(self, params: Params, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if isinstance(params, CountBetween) and params.low > params.high:
            yield Finding("contradiction", "count_between is inverted", hint="it is [low, high]")
        if isinstance(params, Sequenced):
            for message in _contradictions(params, spec["outline"]):
                yield Finding("contradiction", message)

    def draft(self, source: Source) -> Iterator[Any]:
        return draft_outline(source)


def _count_faults(bounds: CountBetween, context: Context) -> Iterator[Violation]:
    headings, low, high = context.view.headings, bounds.low, bounds.high
    too_many = len(headings) > high
    # Beside a list of as many headings as there may be, the extra ones are known.
    for listed in context.peers("outline") if too_many else ():
        if isinstance(listed, Sequenced) and listed.among_others and len(listed.headings) == high:
            reading = best_reading(listed, context)
            yield from (extra_heading(headings[f]) for _, new in reading.stretches for f in new)
            return
    subject, *covers = miscounted("count", len(headings), high if too_many else low)
    wanted = str(low) if low == high else f"{low} to {high}"
    yield Violation(
        f"{'extra' if too_many else 'missing'} headings: {counted(len(headings), 'heading')}, expected {wanted}",
        code="heading_extra" if too_many else "heading_missing",
        subject=subject,
        covers=covers,
        places=[place for node in headings[high:] for place in places_of(node)],
    )


def _heading(line: int, entry: Mapping[str, Any]) -> Heading:
    roles = [key for key in entry if is_heading(key)]
    if len(roles) != 1:
        raise CannotEvaluate(f"a heading has exactly one role, such as H2, and this has {len(roles)}")
    text = text_from(entry[roles[0]])
    if isinstance(text, str) and not text.strip():
        raise CannotEvaluate(f"a heading's text is blank ({roles[0]})")
    return Heading(roles[0], text, entry.get("optional", False), entry.get("figure", False), line)


def _contradictions(listed: Sequenced, outline: Mapping[str, Any]) -> Iterator[str]:
    required = [heading for heading in listed.headings if not heading.optional]
    fewest = len(required) - listed.allow_missing
    rigid = not listed.level_tolerance and not any(heading.optional for heading in listed.headings[:1])
    most_h1, bounds = outline.get("max_h1"), outline.get("count_between")
    tops = sum(heading.role == "H1" for heading in required)
    if rigid and isinstance(most_h1, int) and tops - listed.allow_missing > most_h1:
        yield f"the outline lists {counted(tops, 'H1')}, but max_h1 is {most_h1}"
    if isinstance(bounds, list) and len(bounds) == 2 and all(isinstance(bound, int) for bound in bounds):
        too_few = not listed.gaps and len(listed.headings) + listed.allow_extra < bounds[0]
        if fewest > bounds[1] or too_few:
            yield f"the outline lists {counted(len(required), 'heading')}, but count_between is {bounds}"
    whole = rigid and not (listed.gaps or listed.allow_extra or listed.allow_missing)
    if outline.get("forbid_levels_skipped") is True and whole and len(required) == len(listed.headings):
        previous = 0
        for heading in required:
            level = heading_level(heading.role)
            if level is not None and level > previous + 1:
                yield f"{heading} skips a level, but forbid_levels_skipped is set"
            previous = previous + 1 if level is None else level


CHECK = OutlineCheck()
