"""`parent_tree_consistent`: the way back from content to its element."""

from collections.abc import Iterator
from typing import Any

from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation


class ParentTreeCheck(Check[frozenset[int]]):
    key = "parent_tree_consistent"
    section = "invariants"
    order = 290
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
        yield Rule(frozenset(value.get("except_pages", ()) if isinstance(value, dict) else ()))

    def evaluate(self, params: frozenset[int], context: Context) -> Iterator[Violation]:
        context.require_pages()
        if not context.view.document.is_tagged:
            yield Violation("the structure tree claims no content, so no ParentTree entry leads back to it")
        for problem in context.view.document.parent_tree_problems:
            if problem.page not in params:
                yield Violation(problem.message, page=problem.page)

    def draft(self, source: Source) -> Iterator[Any]:
        if not source.strict or not source.view.paged:
            return
        first_on = {problem.page: problem for problem in reversed(source.view.document.parent_tree_problems)}
        pages = sorted(page for page in first_on if page is not None)
        for page in sorted(first_on, key=lambda page: page or 0):
            source.flag("parent_tree_broken", page, first_on[page].message)
        if None not in first_on and len(pages) < len(source.view.document.pages):
            yield {"except_pages": pages} if pages else True


CHECK = ParentTreeCheck()
