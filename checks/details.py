"""`details`: all that a screen reader says, or acts on, beside the text and roles of the blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import lines_asked
from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.details import Detail, details_of
from tagcorpus.engine.analysis.details.comparing import Mismatch, mismatches
from tagcorpus.engine.analysis.details.kinds import KINDS
from tagcorpus.engine.analysis.lookup import find_text
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.quality import CONTENT
from tagcorpus.engine.faults import Place, Subject, places_of
from tagcorpus.engine.model import Passage, View
from tagcorpus.engine.text import squash

_KINDS = {name: kind for name, kind in KINDS.items() if kind.in_specs}
_MOST_TIMES = 1000
_LINE = shapes.mapping(
    "One detail: its kind and value, and what carries it.",
    {
        **{name: shapes.text(kind.meaning) for name, kind in _KINDS.items()},
        "of": shapes.text(
            "The text, an element's first words, a link's target, a field's name, an annotation's type, "
            "or the bookmark above."
        ),
        "after": shapes.text("The words that are read before it, where `of` does not tell it from others."),
        "times": {
            **shapes.count("How often it is there, if more than once.", minimum=1),
            "maximum": _MOST_TIMES,
        },
        "page": shapes.page(
            "The page on which it begins. If a line has none, pages do not count for its kind."
        ),
    },
)
_LINES = shapes.array("All the details of the document. `[]` says that it has none.", _LINE)


class Details(NamedTuple):
    lines: tuple[Detail, ...]
    problems: tuple[Finding, ...]


def _compile_line(index: int, line: Mapping[str, Any]) -> Sequence[Detail | Finding]:
    names = [key for key in line if key in _KINDS]
    if len(names) != 1:
        message = f"a line of `details` has one kind, and this has {' and '.join(names) or 'none'}"
        return [Finding("details-line", message, (index,), "start each detail with `- `")]
    place = line.get("of", ""), line.get("page")
    after, copies = line.get("after", ""), range(line.get("times", 1))
    return [Detail(names[0], line[names[0]], *place, after=after, line=(index, copy)) for copy in copies]


def _in_specs(view: View) -> list[Detail]:
    return [each for each in details_of(view) if each.kind.in_specs]


def _violation(found: Mismatch, view: View) -> Violation:
    detail = found.detail
    subject: Subject = detail.subject if detail.line is None else (("line", *detail.line),)
    return Violation(
        found.message,
        path=() if detail.line is None else detail.line[:1],
        code=detail.kind.code,
        subject=subject,
        places=found.actual.places if found.actual else _where_it_belongs(detail, view),
    )


def _where_it_belongs(lost: Detail, view: View) -> tuple[Place, ...]:
    if lost.kind.of == "annotation":
        annotations = (
            each for page in view.document.pages if page.number == lost.page for each in page.annotations
        )
        for each in annotations:
            if lost.of in (each.target, each.field_name, each.subtype):
                return (Place(each.page, each.box, expected=True),)
    elif lost.kind.of != "page" and (unit := find_text(view, lost.of, lost.page)) and unit.block:
        return places_of(unit.block)[:1]
    elif lost.name.startswith("formula"):
        formulas = (each for each in view.with_role("Formula") if each.page == lost.page)
        if places := [place._replace(expected=True) for each in formulas for place in places_of(each)]:
            return tuple(places)
    return tuple(place._replace(expected=True) for place in lost.places)


class _Ambiguity:
    """Tells whether a text stands more than once on its page."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._texts: dict[int, str] = {}

    def of(self, detail: Detail) -> bool:
        page = detail.page or 0
        if page not in self._texts:
            self._texts[page] = squash(Passage(self._view.pieces_on(page)).painted)
        return self._texts[page].count(squash(detail.of)) > 1


def _depends_on_layout(detail: Detail) -> bool:
    return detail.name in ("page_label", "tab_order", "refers_to") or detail.of.startswith("#page=")


def _once_for_each_link(details: Iterable[Detail]) -> Iterator[Detail]:
    """A link has an annotation on each of its lines, and how many lines it takes is up to the layout."""
    target, said = None, set[tuple[str, str, bool]]()
    for each in details:
        if each.annotation and each.annotation.subtype == "Link":
            if each.of != target:
                target, said = each.of, set()
            if (each.name, each.value, each.heard) in said:
                continue
            said.add((each.name, each.value, each.heard))
        yield each


def _drafted_lines(view: View, portable: bool) -> list[dict[str, Any]]:
    ambiguity, lines = _Ambiguity(view), []
    first_alike: dict[object, dict[str, Any]] = {}
    details = _once_for_each_link(_in_specs(view)) if portable else _in_specs(view)
    for each in (each for each in details if each.heard and not (portable and _depends_on_layout(each))):
        after = each.after if each.after and (portable or each.annotation or ambiguity.of(each)) else None
        line: dict[str, Any] = {each.name: each.value}
        line |= present(of=each.of or None, after=after, page=None if portable else each.page)
        # Annotations are told apart by the order of their lines.
        first = line if each.annotation else first_alike.setdefault(tuple(line.items()), line)
        if first is line or first.get("times") == _MOST_TIMES:
            lines.append(line)
        else:
            first["times"] = first.get("times", 1) + 1
    return lines


class DetailsCheck(Check[Details]):
    key = "details"
    order = 270
    schema = {  # noqa: RUF012
        **shapes.assertion("", {"lines": _LINES}, ["lines"]),
        **_LINES,
        "type": ["array", "object"],
    }
    lint_codes = {"details-line": "Each line of `details` has exactly one kind."}  # noqa: RUF012
    manual = Manual(
        "All that is said beside the text: summaries, descriptions, decoration, MathML, the state of fields.",
        """\
Passes when the document has these details and no others. A line names one kind with its value, what carries it
(`of`) and the page. [What a listener gets](standard.md) says which entry of the file gives each.

- A description, a summary and a field's name may be reworded, but must keep one of their longer words. A link's
  description may also repeat its text or its target. Every other value is compared exactly.
- A detail may be new where it only makes up for a lack: a link's `Contents`, MathML, a formula's label, a reference,
  a note's type, the numbering of labelled items, the reading of an undecodable glyph, a field or comment that comes
  into the tree, bookmarks, page labels, the tab order and the window title.
- How the text is cut into elements and marks does not count, and a table or list that pages cut is one.

To give it `id`, `advisory` or `expected_failure`, write a mapping with the lines under `lines`.""",
        """\
details:
  - {link_description: "All sailing times", of: "https://example.org/times", page: 1}
  - {field_name: "Name", of: "passenger.name", page: 2}
  - {decoration: LineThrough, of: "Monday", page: 2}
""",
    )

    def compile(self, value: Any) -> Iterable[Rule[Details]]:
        nested = isinstance(value, dict)
        compiled = [
            each for line in enumerate(value["lines"] if nested else value) for each in _compile_line(*line)
        ]
        lines = tuple(each for each in compiled if isinstance(each, Detail))
        problems = tuple(each for each in compiled if isinstance(each, Finding))
        yield Rule(Details(lines, problems), ("lines",) if nested else ())

    def evaluate(self, params: Details, context: Context) -> Iterator[Violation]:
        context.require_pages()
        if params.problems:
            raise CannotEvaluate(params.problems[0].message)
        details = _in_specs(context.view)
        anywhere = {(each.name, each.value, each.of) for each in params.lines if not each.page}
        repeats = set(details).difference(_once_for_each_link(details))
        for found in mismatches(params.lines, details):
            new = found.detail
            is_further_line = new in repeats and (new.name, new.value, new.of) in anywhere
            if found.expected or not (new.may_be_new or is_further_line):
                yield _violation(found, context.view)

    def asks(self, params: Details, context: Context) -> int:
        return len(params.lines) + lines_asked(context)

    def asks_about(self, params: Details, asks: int) -> dict[str, int]:
        return {CONTENT: asks}

    def vet(self, params: Details, spec: Mapping[str, Any]) -> Iterable[Finding]:
        return params.problems

    def draft(self, source: Source) -> Iterator[Any]:
        if source.strict and source.view.paged:
            yield _drafted_lines(source.view, source.portable)


CHECK = DetailsCheck()
