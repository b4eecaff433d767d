"""New assertions: trying one that is being typed, and offering some for a chosen element."""

from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

from tagcorpus.corpus_tools.review.locating import MOST_PLACES
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Element, Node, View, roles
from tagcorpus.engine.model.lists import compared_text, items_of
from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.selectors import SelectorError, select
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.spec.yaml.writer import dump_spec
from tagcorpus.engine.text import squash
from tagcorpus.grammar.errors import ParseError
from tagcorpus.grammar.parser import parse_assertion
from tagcorpus.grammar.syntax import String, selectors_of

QUOTE_LENGTH = 40


class Matches(TypedDict):
    count: int
    elements: list[int]
    problem: NotRequired[str | None]
    """Why what looks like a selector is none."""
    statement: NotRequired[str | None]
    """The assertion that was tried; None if it has errors."""
    problems: NotRequired[list[dict[str, Any]]]
    passed: NotRequired[bool]
    reason: NotRequired[str]


class Proposer:
    def __init__(self, tree: TagTree, wrappers: frozenset[str], limits: Limits) -> None:
        self._tree, self._limits, self._view = tree, limits, tree.document.view(wrappers)

    def attempt(self, typed: str) -> Matches:
        """A bare selector means that it exists."""
        statement = _as_statement(typed.strip())
        tolerated = {"wrapper_roles": sorted(self._view.wrappers)}
        text = dump_spec({"spec_version": 1, "tolerated": tolerated, "assert": [statement]})
        document, limits = self._tree.document, self._limits
        last_line = text.count("\n")
        problems = [each.to_json() for each in lint_text(text, limits=limits) if each.span.line == last_line]
        if any(each["severity"] == "error" for each in problems):
            return {"statement": None, "problems": problems, "count": 0, "elements": []}
        result = evaluate(document, load_spec_text(text, limits=limits), limits=limits).results[-1]
        try:
            selectors = selectors_of(parse_assertion(statement))
            nodes = [node for each in selectors for node in select(self._view, each, limits=limits)]
        except CannotEvaluate:  # The result has the reason.
            nodes = []
        found = self._matches(nodes)
        found["statement"], found["problems"] = statement, problems
        found["passed"], found["reason"] = result.passed, result.reason
        return found

    def find(self, typed: str) -> Matches:
        """The elements that match a selector; failing that, the blocks that have this text."""
        try:
            return self._matches(select(self._view, typed, limits=self._limits))
        except (SelectorError, CannotEvaluate) as error:
            needle = squash(typed)
            blocks = (each for each in self._view.blocks if needle and needle in squash(each.text))
            found = self._matches(list(dict.fromkeys(each.node for each in blocks)))
            meant_selector = not found["count"] and any(sign in typed for sign in "[:>")
            return {**found, "problem": str(error).partition("\n")[0] if meant_selector else None}

    def _matches(self, nodes: list[Node]) -> Matches:
        return {"count": len(nodes), "elements": [self._tree.number_of(each) for each in nodes[:MOST_PLACES]]}

    def for_element(self, number: int) -> list[str]:
        """Those that hold on this document. What a spec sees through goes by the element around it."""
        nodes = self._view.derived(_nodes_by_element)
        inside = (self._tree.elements[each] for each in self._outward(self._tree.known(number)))
        node = next((nodes[each] for each in inside if each in nodes), None)
        if node is None or node.parent is None:
            return []
        tried = map(self.attempt, dict.fromkeys(_statements(node)))
        return [str(each["statement"]) for each in tried if each.get("passed") and not each["problems"]]

    def _outward(self, number: int) -> Iterator[int]:
        while number > 0:
            yield number
            number = self._tree.parents[number]


def _nodes_by_element(view: View) -> dict[Element, Node]:
    return {node.element: node for node in view.nodes}


def _as_statement(typed: str) -> str:
    """What parses as neither gets the error of the one that it looks like."""
    try:
        parse_assertion(typed)
    except ParseError:
        words = typed.replace("(", " ").split()
        if words and not (words[0].islower() and words[0].isalpha()) and "before" not in words:
            return f"exists {typed}"
    return typed


def _statements(node: Node) -> Iterator[str]:
    role = node.role if roles.is_standard(node.role) else f"[tag={String(node.tag)}]"
    on_page = f"[page={node.page}]" if node.page else ""
    own = role + (_identifying(node) or on_page)
    yield f"exists {own}"
    if node.role == "Table":
        yield f"exists {own}[columns={grid_of(node).columns}]:has(TH)"
        yield f"exists {own}[columns={grid_of(node).columns}]"
    elif node.role == "L":
        yield f"exists {own}[items={len(items_of(node))}]"
    elif node.role in roles.OPAQUE:
        yield f"every {role}{on_page} is [alt]"
    for target in {each.target for each in node.annotations if each.target} if node.role == "Link" else ():
        yield f"exists {own}[href={String(target)}]"
    if isinstance(scope := node.element.attributes.get("Scope"), str):
        yield f"exists {own}[scope={String(scope)}]"
    if node.element.lang:
        yield f"every {own} is [lang^={String(node.element.lang.partition('-')[0])}]"
    siblings = node.parent.children if node.parent else []
    following = next((each for each in siblings if each.order > node.order and _identifying(each)), None)
    if following is not None and roles.is_standard(following.role):
        yield f"{own} before {following.role}{_identifying(following)}"
    if on_page and node.role != "P":  # Where paragraphs break is a producer's habit.
        yield f"count({role}{on_page}) == {sum(node.page in each.pages for each in node.view.with_role(node.role))}"


def _identifying(node: Node) -> str:
    """A test of its text: all of it, or its first words. Alt text may be reworded, so it is never quoted."""
    text = compared_text(node).quote
    if node.role in roles.OPAQUE or not squash(text):
        return ""
    if len(text) <= 2 * QUOTE_LENGTH:
        return f"[text={String(text)}]"
    return f"[text^={String(text[:QUOTE_LENGTH].rpartition(' ')[0] or text[:QUOTE_LENGTH])}]"
