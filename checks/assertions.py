"""`assert`: the assertion language, for what the fixed checks do not say."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Union

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Violation
from tagcorpus.engine.evaluation.pages import page_findings
from tagcorpus.engine.ir import wrappers_of
from tagcorpus.engine.model import Passage

if TYPE_CHECKING:
    from tagcorpus.grammar.syntax import Statement

# Every command loads every check, so the parser and the matcher are imported only where they are used.

_STATEMENT = {
    **shapes.text("An assertion, such as `every Figure is [alt]`."),
    "minLength": 1,
    "format": "assertion",
}


Claim = Union["Statement", Finding]
"""An assertion, or the finding that its text does not parse."""


class Assertions(Check[Claim]):
    key = "assert"
    order = 5000
    schema: ClassVar = shapes.array(
        "Assertions over selectors, for what the fixed checks do not say.",
        {
            **shapes.assertion("An assertion, alone or with its options.", {"that": _STATEMENT}, ["that"]),
            "type": ["string", "object"],
            "minLength": 1,
            "format": "assertion",
        },
    )
    manual = Manual(
        "Assertions over CSS-like selectors.",
        """\
| Form | Passes when |
|---|---|
| `exists S`, `no S` | something matches; nothing does |
| `count(S) OP N`, `count(S) OP count(T)` | as written; OP is `==`, `!=`, `<`, `<=`, `>` or `>=` |
| `count(S) between A and B` | as written, bounds included |
| `every S is T` | S matches something, and each match also matches T |
| `S before T` | both match something, and every S starts before every T |
| `unique S by ATTRIBUTE` | no two matches have the same value |
| `each S satisfies A` | A holds for each match, if any: `:scope` is the match, and `${this.text}` its text |
| `A and B`, `A or B`, `not A`, `if A then B` | as written; parentheses group |

Selectors are those of CSS, on standard roles, with wrappers see-through: `Table > TR TH[text="Fare"]`.
`:heading`, `:cell` and `:block` are groups of roles, `:root` is the document, `==` compares text exactly, and
`~=` takes a `/pattern/`. The attributes are `text`, `alt`, `actualtext`, `lang`, `page`, `level`, `scope`,
`header`, `row`, `column`, `rowspan`, `colspan`, `rows`, `columns`, `regular`, `items`, `numbering`, `name`,
`href`, `bold`, `italic`, `font_size`, `id` and `tag`, and for `:root` also `pages`, `title` and `bookmarks`.
`tagcorpus query` shows what a selector matches.""",
        """\
assert:
  - count(H1) == 1
  - every Figure is [alt]
  - {id: headed-tables, that: 'no Table:not(:has(TH))', advisory: true}""",
    )
    lint_codes: ClassVar = {
        "syntax": "An assertion or selector does not parse. Keywords are lower case, and text goes in "
        "straight quotes.",
        "unknown-role": 'A role is not a standard one. Roles are case-sensitive; `[tag="…"]` matches a '
        "custom name.",
        "wrapper-role": "A selector names a wrapper or a row group. These are see-through, so it could never "
        "match.",
        "unknown-attribute": "A selector tests an attribute that does not exist. `tagcorpus explain assert` "
        "lists them.",
        "unknown-pseudo-class": "A selector uses a pseudo-class that does not exist.",
        "type-mismatch": "A number is compared with text, or a pattern is used with an operator other than "
        "`~=`.",
        "never-matches": "No element can meet a selector's test, such as `P[rows=2]`, `[level=1][level=2]`, "
        "`Table:cell` or `Figure Table`.",
        "unknown-scope": "A selector compares `scope` with something other than Row, Column or Both.",
        "skipped-level": "A selector steps from a Table straight to a cell, or from an L to the parts of an item, "
        "so it matches only in a broken tree.",
        "scope-unused": "What follows `satisfies` has neither `:scope` nor `${this.…}`, so it looks at the whole "
        "document and not at the match.",
        "text-not-painted": "With `--against`: a `no` assertion looks for text that the source paints "
        "nowhere, so it may be misspelt and pass for that reason alone.",
    }

    def compile(self, value: Any) -> Iterator[Rule[Claim]]:
        from tagcorpus.engine.selectors import syntax_finding
        from tagcorpus.grammar.errors import ParseError
        from tagcorpus.grammar.parser import parse_assertion

        for index, entry in enumerate(value):
            claim: Claim
            try:
                claim = parse_assertion(entry["that"] if isinstance(entry, dict) else entry)
            except ParseError as error:
                claim = syntax_finding(error)
            yield Rule(claim, (index, "that") if isinstance(entry, dict) else (index,), "assert-#")

    def vet(self, params: Claim, spec: Mapping[str, Any]) -> Iterable[Finding]:
        from tagcorpus.engine.selectors.consistency import statement_findings

        return [params] if isinstance(params, Finding) else statement_findings(params, wrappers_of(spec))

    def evaluate(self, params: Claim, context: Context) -> Iterable[Violation]:
        from tagcorpus.engine.selectors.statements import violations

        return violations(_parsed(params), context)

    def locate(self, params: Claim, context: Context) -> Iterable[Passage]:
        from tagcorpus.engine.selectors.statements import subjects

        return subjects(_parsed(params), context)

    def counts(self, params: Claim) -> Iterator[Count]:
        from tagcorpus.engine.selectors.counting import bounds_of, required_parts

        for part in required_parts(_parsed(params)):
            yield Count(str(part.subject), str(part), *bounds_of(part))

    def lint(self, params: Claim, spec: Mapping[str, Any]) -> Iterator[Finding]:
        from tagcorpus.engine.selectors.consistency import named_pages

        for page, test in named_pages(_parsed(params)):
            yield from page_findings(page, spec, span=test.span)

    def lint_against(self, params: Claim, context: Context) -> Iterator[Finding]:
        from tagcorpus.engine.selectors.consistency import named_pages, unpainted_findings

        for page, test in named_pages(_parsed(params)):
            yield from page_findings(page, {}, context.view.document, test.span)
        yield from unpainted_findings(_parsed(params), context)


def _parsed(claim: Claim) -> "Statement":
    if isinstance(claim, Finding):
        raise CannotEvaluate(claim.message)
    return claim


CHECK = Assertions()
