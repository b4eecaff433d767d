"""`not_in_role`: some text never has some roles."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import pages_asked
from tagcorpus.engine.align.codes import role_code
from tagcorpus.engine.analysis.layout import lines, whole_line
from tagcorpus.engine.analysis.margin_text import is_artifact, margin_texts, running_texts
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.analysis.typography import visible_title
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Block, Node, View, roles
from tagcorpus.engine.model.lists import compared_text
from tagcorpus.engine.text import quoted, squash, with_article

HEADING_ROLES = ("H1", "H2", "H3", "H4", "H5", "H6", "Title")
MOST_DRAFTED = 3


class NotInRole(NamedTuple):
    pattern: str
    roles: tuple[str, ...]


def _painted_texts(view: View) -> Iterator[str]:
    """Every way in which text could be the whole of an element, the likeliest first."""
    yield from (text.squashed for text in view.derived(margin_texts))
    yield from (squash(block.painted) for block in view.blocks)
    yield from (form for node in view.nodes[1:] if not node.children for form in node.squashed_forms)
    for page in view.document.pages:
        yield from (squash(content.painted) for content in page.contents)
        for line in lines(run for content in page.contents for run in content.runs):
            yield from (squash(segment.text) for segment in [*line, whole_line(line)])


def _texts_of(node: Node) -> set[str]:
    return {*compared_text(node).squashed_forms, squash(_painted_in(node))}


def _painted_in(node: Node) -> str:
    if node.role == "Artifact":  # It reads as nothing, so the view has none of its content.
        return " ".join(content.painted for content in node.element.contents())
    return compared_text(node).painted


def _unusable(role: str, wrappers: frozenset[str]) -> str | None:
    if not roles.is_standard(role):
        return f"{quoted(role)} is not a standard role"
    return f"{role} is see-through, so no text is ever in it" if role in wrappers | roles.ROW_GROUPS else None


class NotInRoleCheck(Check[NotInRole]):
    key = "not_in_role"
    section = "invariants"
    order = 140
    topics = ("headings", "artifacts")
    schema = shapes.assertion(
        "Text that must not have certain roles.",
        {
            "text_matches": shapes.pattern("A pattern for an element's squashed text.", squashed=True),
            "roles": shapes.array("Standard roles.", shapes.text("A role."), minimum=1),
        },
        required=["text_matches", "roles"],
    )
    manual = Manual(
        "Some text never has some roles.",
        "No element with one of `roles` has squashed text that matches. It fails if the pattern matches no painted "
        "text anywhere, or if a role is not standard or is a wrapper.",
        "invariants:\n  - not_in_role: {text_matches: '^ferryguidepage\\d+$', roles: [H1, H2, H3]}",
    )
    lint_codes = {"unusable-role": "`not_in_role` names a role that is not standard, or a wrapper."}  # noqa: RUF012

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[NotInRole]]:
        yield Rule(NotInRole(value["text_matches"], tuple(value["roles"])))

    def evaluate(self, params: NotInRole, context: Context) -> Iterator[Violation]:
        view, pattern = context.view, context.pattern(params.pattern)
        for role in params.roles:
            if problem := _unusable(role, view.wrappers):
                raise CannotEvaluate(problem)
        nodes = sorted(
            (node for role in set(params.roles) for node in view.with_role(role)), key=lambda n: n.order
        )
        wrong = [node for node in nodes if any(map(pattern.search, _texts_of(node)))]
        for node in wrong:
            kind = " heading" if roles.is_heading(node.role) else ""
            text = quoted(node.quote or _painted_in(node) or node.text)
            reason = f"{text}{on_page(node.page)} is tagged as {with_article(node.role)}{kind}"
            yield Violation(reason, node, code=role_code("", node.role))
        if not wrong and not any(map(pattern.search, _painted_texts(view))):
            reason = f"/{params.pattern}/ matches no painted text, so there is nothing to check"
            yield Violation(reason, code="text_missing")

    def asks(self, params: NotInRole, context: Context) -> int:
        return pages_asked(context)

    def locate(self, params: NotInRole, context: Context) -> list[Block]:
        search = context.pattern(params.pattern).search
        return [block for block in context.view.blocks if search(squash(block.painted))]

    def lint(self, params: NotInRole, spec: Mapping[str, Any]) -> Iterator[Finding]:
        from difflib import get_close_matches

        for index, role in enumerate(params.roles):
            if not roles.is_standard(role):
                by_case = {each.lower(): each for each in sorted(roles.STANDARD)}
                close = [by_case[each] for each in get_close_matches(role.lower(), by_case, 1)]
                hint = f"did you mean `{close[0]}`?" if close else None
                yield Finding(
                    "unusable-role", f"{quoted(role)} is not a standard role", ("roles", index), hint
                )

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        # A running header often repeats the title, which the outline allows to be a heading.
        titles = [*view.headings, *filter(None, [visible_title(view)])]
        headings = {form for each in titles for form in (*each.squashed_forms, squash(each.painted))}
        artifacts = (
            each for each in view.derived(running_texts) if any(is_artifact(view, t) for t in each.places)
        )
        patterns = dict.fromkeys(each.pattern for each in artifacts)
        unused = [pattern for pattern in patterns if not any(re.search(pattern, text) for text in headings)]
        for pattern in unused[:MOST_DRAFTED] if not (source.strict or source.portable) else ():
            yield {"text_matches": pattern, "roles": list(HEADING_ROLES)}


CHECK = NotInRoleCheck()
