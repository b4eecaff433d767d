"""`assert`: the assertion language, for what the fixed checks do not say."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Violation

if TYPE_CHECKING:
    from tagcorpus.grammar.syntax import Statement

# Every command loads every check, so the parser and the matcher are imported only where they are used.

_STATEMENT = {**shapes.text("An assertion, such as `every Figure is [alt]`."), "minLength": 1}


class Claim(NamedTuple):
    statement: "Statement | Finding"
    """A finding if the text does not parse."""
    required: bool = True
    rival: "Statement | None" = None
    """An earlier assertion that cannot hold together with this one."""


class Assertions(Check[Claim]):
    key = "assert"
    order = 5000
    schema: ClassVar = shapes.array(
        "Assertions over selectors, for what the fixed checks do not say.",
        {
            **shapes.assertion("An assertion, alone or with its options.", {"that": _STATEMENT}, ["that"]),
            "type": ["string", "object"],
            "minLength": 1,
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

Selectors are those of CSS, on standard roles, with wrappers see-through: `Table > TR TH[text="Fare"]`.
`:heading`, `:cell` and `:block` are groups of roles, and `~=` takes a `/pattern/`. The attributes are `text`,
`alt`, `actualtext`, `lang`, `page`, `level`, `scope`, `rowspan`, `colspan`, `rows`, `columns`, `items`,
`href`, `id` and `tag`. `tagcorpus query` shows what a selector matches.""",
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
        "never-matches": "No element can meet a selector's test, such as `P[rows=2]`, `[page=0]` or "
        "`Table:cell`.",
        "unknown-scope": "A selector compares `scope` with something other than Row, Column or Both.",
        "cannot-fail": "An assertion holds on every document, such as `count(P) >= 0`.",
        "cannot-pass": "An assertion holds on no document, such as `count(P) between 5 and 3`.",
        "text-not-painted": "With `--against`: a `no` assertion looks for text that the source paints "
        "nowhere, so it may be misspelt and pass for that reason alone.",
    }

    def compile(self, value: Any) -> Iterator[Rule[Claim]]:
        from tagcorpus.engine.selectors import syntax_finding
        from tagcorpus.engine.selectors.consistency import Ledger
        from tagcorpus.grammar.errors import ParseError
        from tagcorpus.grammar.parser import parse_assertion

        ledger = Ledger()
        for index, entry in enumerate(value):
            options = entry if isinstance(entry, dict) else {"that": entry}
            required = not options.get("advisory") and "expected_failure" not in options
            try:
                statement = parse_assertion(options["that"])
                claim = Claim(statement, required, ledger.enter(statement) if required else None)
            except ParseError as error:
                claim = Claim(syntax_finding(error))
            yield Rule(claim, (index, "that") if options is entry else (index,), "assert-#")

    def evaluate(self, params: Claim, context: Context) -> Iterable[Violation]:
        from tagcorpus.engine.selectors.matcher import Matcher
        from tagcorpus.engine.selectors.statements import violations

        return violations(_sound(params, context), context.shared(Matcher))

    def lint(self, params: Claim, spec: Mapping[str, Any]) -> Iterator[Finding]:
        from tagcorpus.engine.selectors.consistency import spec_findings
        from tagcorpus.engine.selectors.counting import statement_findings
        from tagcorpus.engine.spec.header import wrappers_of

        if isinstance(params.statement, Finding):
            yield params.statement
            return
        yield from statement_findings(params.statement, wrappers_of(spec))
        if params.rival is not None:
            yield Finding("contradiction", f"this cannot hold together with `{params.rival}`")
        elif params.required:
            yield from spec_findings(params.statement, spec)

    def lint_against(self, params: Claim, context: Context) -> Iterable[Finding]:
        from tagcorpus.engine.selectors.consistency import unpainted_findings

        return unpainted_findings(_sound(params, context), context)


def _sound(claim: Claim, context: Context) -> "Statement":
    """The statement, unless it has a mistake that would make its verdict mean nothing."""
    from tagcorpus.engine.selectors.counting import statement_findings

    statement = claim.statement
    if isinstance(statement, Finding):
        error = statement
    else:
        errors = (
            each for each in statement_findings(statement, context.view.wrappers) if each.severity == "error"
        )
        if (first := next(errors, None)) is None:
            return statement
        error = first
    raise CannotEvaluate(f"{error.message}; {error.hint}" if error.hint else error.message)


CHECK = Assertions()
