"""The mistakes of an assertion: in itself, beside the rest of its spec, and beside the source document."""

from collections.abc import Iterator

from tagcorpus.engine import text
from tagcorpus.engine.analysis import layout
from tagcorpus.engine.evaluation.check import Context, Finding
from tagcorpus.engine.model import View
from tagcorpus.engine.selectors.counting import bounds_of, fixed_verdict, required_parts
from tagcorpus.engine.selectors.reasoning import never_matches
from tagcorpus.engine.selectors.vetting import (
    name_findings,
    selector_findings,
    stray_references,
    this_findings,
)
from tagcorpus.grammar.syntax import (
    And,
    Attribute,
    Between,
    Comparison,
    Each,
    Not,
    Number,
    Or,
    Pseudo,
    Regex,
    Selector,
    Simple,
    Statement,
    String,
    This,
    Unique,
    attribute_names,
    references,
    selectors_of,
    simple_parts,
)


def statement_findings(statement: Statement, wrappers: frozenset[str]) -> list[Finding]:
    found = list(stray_references(statement))
    for part in simple_parts(statement, in_bodies=True):
        found += _part_findings(part, wrappers)
    if not any(each.severity == "error" for each in found):
        cause = next((each for each in found if each.code in ("never-matches", "unknown-scope")), None)
        if error := next(_fixed_verdicts(statement, wrappers, None, cause), None):
            found.append(error)
    return list(dict.fromkeys(found))


def _part_findings(part: Simple, wrappers: frozenset[str]) -> Iterator[Finding]:
    for each in part.parts():
        if isinstance(each, Selector):
            yield from selector_findings(each, wrappers)
        elif isinstance(each, Number) and not each.value.is_integer():
            yield Finding("type-mismatch", f"a count is a whole number, and {each} is not", span=each.span)
        elif isinstance(each, This):
            yield from this_findings(each, "count(…)", "==", is_number=True)
    if isinstance(part, Unique):
        yield from name_findings(part.name, compared=True)
    elif isinstance(part, Each) and not any(references(part.body)):
        message = "what follows `satisfies` is about the whole document, and the same for each match"
        hint = "start a selector with `:scope` to look inside the match: `exists :scope TH`"
        yield Finding("scope-unused", message, (), hint, "warning", selectors_of(part.body)[0].span)


def _fixed_verdicts(
    statement: Statement, wrappers: frozenset[str], scope: Selector | None, cause: Finding | None
) -> Iterator[Finding]:
    """The whole first, then any part that decides nothing. `cause` says why some selector never matches."""
    parts = list(simple_parts(statement))
    for each in dict.fromkeys([statement, *parts]):
        verdict = fixed_verdict(each, wrappers, scope)
        if verdict is None:
            continue
        is_dead = any(never_matches(one, wrappers) for one in selectors_of(each, in_bodies=True))
        name = "this assertion" if each is statement and scope is None else f"`{text.shorten(str(each))}`"
        if verdict and is_dead and cause:
            yield Finding(
                "cannot-fail",
                f"{name} cannot fail, since its selector can never match: {cause.message}",
                hint=cause.hint,
            )
        elif verdict:
            yield Finding("cannot-fail", f"{name} cannot fail", hint=_why_always(each))
        elif not is_dead:  # A selector that never matches has its own warning, and its failure says as much.
            order = "put the lower bound first" if isinstance(each, Between) else None
            yield Finding("cannot-pass", f"{name} cannot pass", hint=order)
    for part in parts:
        if isinstance(part, Each):
            yield from _fixed_verdicts(part.body, wrappers, part.subject, cause)


def _why_always(statement: Statement) -> str | None:
    if isinstance(statement, Comparison) and isinstance(statement.other, Selector):
        return "the one count includes the other"
    if isinstance(statement, Comparison | Between):
        return "to ask for at least one, write `exists …`"
    if isinstance(statement, Each):
        return "a selector without `:scope` sees the match itself too; leave that out with `:not(:scope)`"
    return None


def named_pages(statement: Statement) -> Iterator[tuple[int, Attribute]]:
    """Each test that only an element on or after some page can meet, with that page.

    One under `if`, `or` or `not` is left out, since the rest may allow for a document that lacks the page.
    """
    for selector in (each for part in required_parts(statement) for each in selectors_of(part)):
        for test in selector.attributes():
            if (
                test.name.text == "page"
                and test.operator in ("=", "==", ">=", ">")
                and isinstance(test.value, Number)
            ):
                yield int(test.value.value) + (test.operator == ">"), test


def pages_searched(statement: Statement) -> Iterator[int]:
    """Each page that a part looks at alone, where finding nothing there helps the whole to pass."""
    for selector in _content_with_nothing(statement, negated=False):
        pages = [
            [
                int(test.value.value)
                for compound in chain.compounds
                for test in compound.filters
                if isinstance(test, Attribute)
                and test.name.text == "page"
                and test.operator in ("=", "==")
                and isinstance(test.value, Number)
            ]
            for chain in selector.chains
        ]
        if all(pages):
            yield min(map(max, pages))


def _content_with_nothing(statement: Statement, *, negated: bool) -> Iterator[Selector]:
    """The selectors that need no match, less those under a guard that asks about the document's pages."""
    if isinstance(statement, Not):
        yield from _content_with_nothing(statement.operand, negated=not negated)
    elif isinstance(statement, And | Or):
        operands = statement.operands
        if isinstance(statement, Or) and statement.is_condition:
            is_guarded = not {"page", "pages"}.isdisjoint(attribute_names(operands[0]))
            operands = operands[1:]
        else:
            is_guarded = isinstance(statement, Or) != negated and "pages" in attribute_names(statement)
        for operand in () if is_guarded else operands:
            yield from _content_with_nothing(operand, negated=negated)
    else:
        if (bounds_of(statement).low == 0) != negated:
            yield statement.subject
        if isinstance(statement, Each):
            yield from _content_with_nothing(statement.body, negated=negated)


def unpainted_findings(statement: Statement, context: Context) -> Iterator[Finding]:
    """A `no` assertion with a misspelt text passes on every document."""
    forbidden = (part.subject for part in required_parts(statement) if bounds_of(part).high == 0)
    for test in (each for selector in forbidden for each in _wanted_texts(selector)):
        if isinstance(test.value, String):
            painted = text.squash(test.value.text) in context.view.derived(_all_squashed)
        else:
            assert isinstance(test.value, Regex)
            search = context.pattern(test.value.source, ignore_case="i" in test.value.flags).search
            painted = any(map(search, context.view.derived(_painted_lines)))
        if not painted:
            message = (
                f"{text.shorten(str(test.value))} is painted nowhere in the source, so this may never fail"
            )
            yield Finding("text-not-painted", message, (), "check its spelling", "warning", test.value.span)


def _wanted_texts(selector: Selector) -> Iterator[Attribute]:
    """The text tests that a match has to meet: none under a negation."""
    for test in (each for chain in selector.chains for part in chain.compounds for each in part.filters):
        if isinstance(test, Pseudo):
            if test.name.text != "not" and isinstance(test.argument, Selector):
                yield from _wanted_texts(test.argument)
        elif test.name.text == "text" and test.operator not in ("", "!="):
            yield test


def _painted_lines(view: View) -> list[str]:
    """All the text, artifacts included, in each grouping that a tagger might make an element of."""
    found = [form for block in view.blocks for form in block.forms]
    for page in view.document.pages:
        found += [content.painted for content in page.contents]
        for line in layout.lines(run for content in page.contents for run in content.runs):
            found += [part.text for part in (layout.whole_line(line), *line)]
    return list(dict.fromkeys(filter(None, found)))


def _all_squashed(view: View) -> str:
    return "".join(map(text.squash, [view.root.painted, *view.derived(_painted_lines)]))
