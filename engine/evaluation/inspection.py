"""Inspections, which need no expected value, and the `inspect` key that turns their codes into assertions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Violation
from tagcorpus.engine.evaluation.quality import CONTENT, LINES_OF_A_PAGE
from tagcorpus.engine.faults import Code, Fault, builtin_codes, painted_subject
from tagcorpus.engine.faults.catalogue import TOPICS
from tagcorpus.engine.model import View
from tagcorpus.engine.records import record

Level = Literal["error", "advisory", "off"]
Finder = Callable[[View], Iterable[Violation]]

_GROUP_OF: dict[Level, str] = {"error": "errors", "advisory": "advisories"}
KEYS_BESIDE_CODES = frozenset([*TOPICS, *_GROUP_OF.values(), "allow", *shapes.COMMON_KEYS])
_SETTING = shapes.choice("The level of this code, or of this topic's codes.", "off", "advisory", "error")


@record
class Inspection:
    """A rule that compares the tree with the standard, or with what the pages show."""

    find: Finder
    levels: Mapping[str, Level]
    """Each code that it yields: an error if the file is then certainly wrong, an advisory if that is a judgement,
    and off if it is a matter of house style."""
    codes: Sequence[Code] = ()
    """Those of them that a plugin adds to the built-in ones."""

    def violations(self, view: View) -> list[Violation]:
        found = list(self.find(view))
        for each in found:
            if not isinstance(each, Violation) or each.code not in self.levels:
                raise CannotEvaluate(f"an inspection gave something other than its {', '.join(self.levels)}")
        return found


def inspection(
    *,
    errors: Sequence[str | Code] = (),
    advisories: Sequence[str | Code] = (),
    optional: Sequence[str | Code] = (),
) -> Callable[[Finder], Inspection]:
    """Make an inspection of a function that yields a `Violation`, with one of these codes, for each fault.

    An `optional` code is off until a spec names it.
    """
    levels: dict[str, Level] = {_name(code): "error" for code in errors}
    levels |= {_name(code): "advisory" for code in advisories}
    levels |= {_name(code): "off" for code in optional}
    own = [code for code in (*errors, *advisories, *optional) if isinstance(code, Code)]
    return lambda find: Inspection(find, levels, own)


def _name(code: str | Code) -> str:
    return code if isinstance(code, str) else code.name


class Inspected(NamedTuple):
    code: str
    allow: int = 0


class InspectCheck(Check[Inspected | None]):
    """Each registry has its own, which knows the inspections that are registered there."""

    key = "inspect"
    order = 900
    manual = Manual(
        "The inspections find nothing.",
        "An inspection needs no expected value: it compares the tree with PDF/UA and with what the pages show. Each "
        "key is one of their [codes](codes.md), a topic, or `errors` or `advisories` for all codes that are such by "
        "default. The narrowest key decides whether a code is `off`, `advisory` or an `error`, and a code that no "
        "key covers is off. A code that is off by default is turned on only by its own name. Each code "
        "gives one result, `inspect.CODE`. `allow` gives the number of known faults of "
        "a code; one more fails it.\n\n"
        "The built-in spec `tagcorpus:recommended` has every code at its default level. The settings of a spec "
        "override those of the specs that it extends.",
        'inspect: {errors: error, tables: error, h1_flood: "off", allow: {empty_elements: 2}}',
    )

    def __init__(self, inspections: Iterable[Inspection] = ()) -> None:
        self.levels: dict[str, Level] = {}
        """The default level of each code."""
        self._inspections: dict[str, list[Inspection]] = {}
        self._allow = shapes.mapping("How many faults of each code are known, and accepted.", {})
        groups = {
            group: f"The level of every code that is an {level} by default."
            for level, group in _GROUP_OF.items()
        }
        self.schema = shapes.assertion(  # type: ignore[misc]
            "The level of each inspection's code, or of a topic's.",
            {
                **{group: {**_SETTING, "description": text} for group, text in groups.items()},
                **dict.fromkeys(TOPICS, _SETTING),
                "allow": self._allow,
            },
        )
        for each in inspections:
            self.add(each)

    def add(self, added: Inspection) -> None:
        self.codes = [*self.codes, *added.codes]  # type: ignore[misc]
        for name, level in added.levels.items():
            self.levels.setdefault(name, level)
            self._inspections.setdefault(name, []).append(added)
            self.schema["properties"][name] = _SETTING
            self._allow["properties"][name] = shapes.count("How many faults of this code are accepted.")

    def code(self, name: str) -> Code:
        return next((code for code in self.codes if code.name == name), None) or builtin_codes()[name]

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Inspected | None]]:
        by_topic = not value.keys().isdisjoint(TOPICS)
        for name, default in self.levels.items():
            keys = [name]
            if default != "off":
                keys += [self.code(name).topic] * by_topic + [_GROUP_OF[default]]
            key = next((each for each in keys if each in value), None)
            allow = value.get("allow", {}).get(name)
            if key is not None or allow is not None:
                level = value[key] if key else "error" if default == "off" else default
                params = None if level == "off" else Inspected(name, allow or 0)
                path = (key,) if key else ("allow", name)
                yield Rule(params, path, f"{self.key}.{name}", advisory=level == "advisory", setting=True)

    def evaluate(self, params: Inspected | None, context: Context) -> list[Violation]:
        found = self.violations(params.code, context.view) if params else []
        return found if params and len(found) > params.allow else []

    def asks(self, params: Inspected | None, context: Context) -> int:
        return LINES_OF_A_PAGE * max(len(context.view.document.pages), 1)

    def asks_about(self, params: Inspected | None, asks: int) -> dict[str, int]:
        return {CONTENT: asks}

    def faults(self, view: View, level: Level | None = None) -> list[Fault]:
        """All that the inspections find, or those of one level, as `tagcorpus:recommended` reports them."""
        wanted = (level,) if level else _GROUP_OF
        names = (name for name, default in self.levels.items() if default in wanted)
        return [fault for name in names for fault in self.faults_of(name, view)]

    def faults_of(self, name: str, view: View) -> list[Fault]:
        """The faults of one code."""
        return [each.as_fault(self.code(name), f"{self.key}.{name}") for each in self.violations(name, view)]

    def violations(self, name: str, view: View) -> list[Violation]:
        return list(_with_distinct_subjects(sorted(self._found(name, view), key=_page)))

    def count(self, name: str, view: View) -> int:
        """How many violations there are, which is known sooner than their subjects."""
        return len(self._found(name, view))

    def _found(self, name: str, view: View) -> list[Violation]:
        # What a spec tolerates changes nothing that a reader gets. An untagged document fails as a whole.
        view = view.document.view()
        if not view.derived(_is_tagged):
            return []
        every = (each for rule in self._inspections[name] for each in view.derived(rule.violations))
        return [each for each in every if each.code == name]


def _is_tagged(view: View) -> bool:
    return view.document.is_tagged


def _page(violation: Violation) -> int:
    return violation.page or (violation.at is not None and violation.at.page) or 0


def _with_distinct_subjects(violations: Iterable[Violation]) -> Iterator[Violation]:
    """Faults that the page cannot tell apart, such as empty elements, are counted, so that one more is new."""
    seen: Counter[object] = Counter()
    for each in violations:
        subject = each.subject
        if subject is None:
            subject = (("page", each.page or 0), "whole") if each.at is None else painted_subject(each.at)
        seen[subject] += 1
        yield replace(
            each,
            subject=subject if seen[subject] == 1 else (*subject[:-1], f"{subject[-1:]} {seen[subject]}"),
        )
