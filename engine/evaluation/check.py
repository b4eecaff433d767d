"""The interface of a check, for those built in and for plugins alike."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.doubts import Doubt, Doubts
from tagcorpus.engine.evaluation.quality import CONTENT
from tagcorpus.engine.faults import (
    Code,
    Fault,
    Impact,
    Place,
    Subject,
    Topic,
    fault_of,
    painted_subject,
    places_of,
)
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.ir import Assertion, Fix, KeyPath, Params, Severity
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Passage, View
from tagcorpus.engine.patterns import Pattern

T = TypeVar("T")

Schema = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Rule(Generic[Params]):
    """One assertion, as its check compiles it."""

    params: Params
    path: KeyPath = ()
    """From the check's value to the part that says this. The engine looks along it for `id`, `advisory`,
    `expected_failure` and `message`, and takes the line from its end."""
    name: str = ""
    """The id, where the spec gives none: `outline.exact`. A `#` stands for its number among rules of that
    name (`table-#`). By default it is the check's key; ids that still collide are numbered."""
    advisory: bool = False
    """Its value makes it advisory, as the `inspect` key's levels do."""
    setting: bool = False
    """A later spec's rule of the same name replaces it. One whose `params` is None only turns that off."""


@dataclass(frozen=True, slots=True)
class Violation:
    """One fault. The reason names it, its page and what stands there instead."""

    reason: str
    at: Passage | None = None
    """The node or block at fault, which gives the result its element, page and box."""
    page: int | None = None
    bbox: Box | None = None
    expected_bbox: Box | None = None
    path: KeyPath = ()
    """From the rule to the line of the spec that is broken, where that is more exact than the rule's own."""
    code: str | None = None
    """A built-in code or one of the check's `codes`. By default it is the check's key."""
    subject: Subject | None = None
    """What is wrong, within the assertion. By default it is what `at` paints, or else the whole assertion."""
    covers: Sequence[Subject] = ()
    """Further subjects that this one fault makes wrong, or keeps from being checked."""
    places: Sequence[Place] = ()
    """Further places, after those of `at` and the boxes."""
    impact: Impact | None = None
    """By default it is that of the code."""
    corrections: Sequence[Mapping[str, Any]] = ()
    """What would mend it, as entries of a spec's `corrections`; `engine.edit.targets.fix` makes them."""

    def as_fault(self, code: Code, whole: str, spec_line: int | None = None) -> Fault:
        """The fault that it is within `whole`, which is an assertion's id."""
        at, subject = self.at, self.subject
        if subject is None:
            subject = () if at is None else painted_subject(at)
        if at is not None:
            found = list(places_of(at, self.page, self.bbox))
        else:
            found = (
                [Place(self.page, self.bbox)] if self.bbox or (self.page and not self.expected_bbox) else []
            )
        if self.expected_bbox:
            found.append(Place(self.page or (at.page if at else None), self.expected_bbox, expected=True))
        return fault_of(
            code,
            str(self.reason),
            (whole, *subject),
            [*found, *self.places],
            impact=self.impact,
            covers=[(whole, *each) for each in self.covers],
            spec_line=spec_line,
            corrections=self.corrections,
        )


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem of a spec that its schema cannot see."""

    code: str
    message: str
    path: KeyPath = ()
    """From the rule to the value at fault."""
    hint: str | None = None
    severity: Severity = "error"
    span: tuple[int, int] | None = None
    """The characters at fault, if the value is a string."""
    fix: Fix | None = None
    """What `check --fix` makes of them, if there is one clear answer."""


class Count(NamedTuple):
    """How many elements match a selector in any document that passes an assertion."""

    selector: str
    said_by: str
    """What a message calls the assertion, such as `outline.max_h1`."""
    least: float = 0
    most: float = math.inf


class Flag(NamedTuple):
    """A place where a source looks wrong, for its reviewer."""

    code: str
    page: int | None
    message: str
    corrections: Sequence[Mapping[str, Any]] = ()
    doubts: Sequence[Doubt] = ()


@dataclass(frozen=True, slots=True)
class Manual:
    summary: str
    """One line."""
    text: str
    """Markdown: when it passes, and its thresholds."""
    example: str
    """YAML, as it would stand at the top of a spec."""


@dataclass(slots=True)
class Context:
    """What an assertion is evaluated against."""

    view: View
    assertions: Sequence[Assertion[Any]] = ()
    limits: Limits = DEFAULT_LIMITS
    doubts: Doubts = field(default_factory=Doubts)
    """The evaluator drops the faults that they accept. A check that counts must leave those out itself."""
    _shared: dict[object, Any] = field(default_factory=dict)

    def peers(self, kind: str) -> list[Any]:
        """The params of every assertion of a check, for those whose entries compete for elements."""
        return [each.params for each in self.assertions if each.kind == kind and each.error is None]

    def rivals(self, kind: str) -> tuple[list[Any], list[Any]]:
        """The peers that are required, and the others, which may have only the elements that those leave."""
        usable = [each for each in self.assertions if each.kind == kind and each.error is None]
        return [e.params for e in usable if e.required], [e.params for e in usable if not e.required]

    def shared(self, build: "Callable[[Context], T]") -> T:
        """`build(context)`, computed once for this document and spec."""
        if build not in self._shared:
            self._shared[build] = build(self)
        result: T = self._shared[build]
        return result

    def pattern(self, source: str, *, ignore_case: bool = False) -> Pattern:
        key = (source, ignore_case)
        if key not in self._shared:
            self._shared[key] = Pattern(source, self.limits.pattern_seconds, ignore_case=ignore_case)
        pattern: Pattern = self._shared[key]
        return pattern

    def require_pages(self) -> None:
        if not self.view.paged:
            raise CannotEvaluate("it needs pages or boxes, and this document has none")


@dataclass(slots=True)
class Source:
    """What a spec is drafted from."""

    view: View
    strict: bool = False
    flags: list[Flag] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    portable: bool = False
    """The draft must pass the same content on other paper, so it has no page number, box or gutter."""

    def flag(self, code: str, page: int | None, message: str) -> None:
        """Tell the reviewer why something that the source would break was left out."""
        self.flags.append(Flag(code, page, message))


class Check(ABC, Generic[Params]):
    """One key of a spec: its schema, meaning, lint, draft and manual entry."""

    key: ClassVar[str]
    section: ClassVar[Literal["top", "invariants"]] = "top"
    schema: ClassVar[Schema]
    """Of the key's value. `tagcorpus.engine.evaluation.shapes` has the usual parts."""
    manual: ClassVar[Manual]
    order: ClassVar[int] = 1000
    """Where it stands in a draft and in the manual."""
    lint_codes: ClassVar[Mapping[str, str]] = {}
    """The manual entry of each code of its own that `lint` yields."""
    codes: ClassVar[Sequence[Code]] = ()
    """The fault codes that a plugin adds to the built-in ones."""
    is_backstop: ClassVar[bool] = False
    """Whether to leave out each of its faults that another assertion has found at that place."""
    backstop_to: ClassVar[str | None] = None
    """A check that asks all that this one does. Beside it this is a backstop, to faults of any topic."""
    topics: ClassVar[tuple[Topic, ...]] = ()
    """The topics of the source's faults that its draft may copy."""

    @abstractmethod
    def compile(self, value: Any) -> Iterable[Rule[Params]]:
        """Its assertions. `value` is plain JSON data that fits `schema`, so mapping keys are strings."""

    @abstractmethod
    def evaluate(self, params: Params, context: Context) -> Iterable[Violation]:
        """The faults, most telling first; none means a pass. Raise `CannotEvaluate` if it cannot decide."""

    def asks(self, params: Params, context: Context) -> int:
        """How many subjects the assertion asks about. It must be the same for any tagging of the same pages."""
        return 1

    def asks_about(self, params: Params, asks: int) -> dict[str, int]:
        """How many of those are of each kind, for quality. Among several, a fault's topic names its kind."""
        return {CONTENT if self.section == "invariants" else self.key: asks}

    def locate(self, params: Params, context: Context) -> Iterable[Passage]:
        """The nodes or blocks that the assertion is about, for the review page."""
        return ()

    def vet(self, params: Params, spec: Mapping[str, Any]) -> Iterable[Finding]:
        """Mistakes that leave a verdict without meaning, such as `cannot-fail`. It runs whenever a spec loads.

        An error is one in `check`, and makes the assertion `could not evaluate` in `score`.
        """
        return ()

    def counts(self, params: Params) -> Iterable[Count]:
        """What a pass implies, by which the linter finds assertions of any checks that contradict each other."""
        return ()

    def lint(self, params: Params, spec: Mapping[str, Any]) -> Iterable[Finding]:
        """Problems of one assertion; `spec` is the whole spec, for those that involve other entries."""
        return ()

    def lint_against(self, params: Params, context: Context) -> Iterable[Finding]:
        """Problems that show only beside the source document."""
        return ()

    def draft(self, source: Source) -> Iterable[Any]:
        """Values for its key that the source passes: one at most, but any number for an invariant."""
        return ()
