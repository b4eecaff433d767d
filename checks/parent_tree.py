"""`parent_tree_consistent`: the way back from content to its element."""

from collections.abc import Iterator, Mapping
from typing import Any

from tagcorpus.checks.shared.allowances import line_subjects, lines_asked
from tagcorpus.checks.shared.values import options_of
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Subject, painted_subject
from tagcorpus.engine.ir import value_at
from tagcorpus.engine.model import Content, Problem

_CODE = "parent_tree_broken"
_EVERY_PAGE = "`except_pages` has every page, so it cannot fail"


def _violation(problem: Problem) -> Violation:
    about = problem.about
    subjects: list[Subject] = [(("page", problem.page),) if problem.page else ()]
    if about is not None:
        subjects = (line_subjects(about.runs) if isinstance(about, Content) else []) or [
            painted_subject(about)
        ]
    box = about.box if about else None
    return Violation(
        problem.message, None, problem.page, box, code=_CODE, subject=subjects[0], covers=subjects[1:]
    )


class ParentTreeCheck(Check[frozenset[int]]):
    key = "parent_tree_consistent"
    section = "invariants"
    order = 290
    topics = ("tree",)
    schema = shapes.switch(
        "The ParentTree leads from each piece of content back to the element that claims it.",
        {"except_pages": shapes.array("Pages whose entries are not checked.", shapes.page())},
    )
    manual = Manual(
        "The ParentTree leads from each piece of content back to the element that claims it.",
        """\
A screen reader goes through the ParentTree to find the element under the pointer, or the one that holds a link
or field. Passes when the entry of every marked content and annotation that the tree claims names the claiming
element, but for those on `except_pages`. A file with no ParentTree fails. It cannot be evaluated on a format
without pages.""",
        """\
invariants:
  - parent_tree_consistent: true
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[frozenset[int]]]:
        if value is not False:
            yield Rule(frozenset(options_of(value).get("except_pages", ())))

    def evaluate(self, params: frozenset[int], context: Context) -> Iterator[Violation]:
        context.require_pages()
        document = context.view.document
        if params.issuperset(page.number for page in document.pages):
            raise CannotEvaluate(_EVERY_PAGE)
        if not document.is_tagged:
            reason = "the structure tree claims no content, so no ParentTree entry leads back to it"
            yield Violation(reason, code=_CODE)
        yield from (_violation(each) for each in document.parent_tree_problems if each.page not in params)

    def vet(self, params: frozenset[int], spec: Mapping[str, Any]) -> Iterator[Finding]:
        pages = value_at(spec, ("document", "pages"))
        if type(pages) is int and 0 < pages <= len(params) and params.issuperset(range(1, pages + 1)):
            yield Finding("cannot-fail", _EVERY_PAGE, ("except_pages",))

    def asks(self, params: frozenset[int], context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        if not source.strict or not source.view.paged:
            return
        broken = {problem.page for problem in source.view.document.parent_tree_problems}
        pages = sorted(page for page in broken if page is not None)
        if None not in broken and len(pages) < len(source.view.document.pages):
            yield {"except_pages": pages} if pages else True


CHECK = ParentTreeCheck()
