"""Selectors on the normalised tree: what they may say, and what they match."""

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.evaluation.check import Context, Finding
from tagcorpus.engine.ir import Diagnostic, Fix, Span
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
from tagcorpus.engine.selectors.matcher import Matcher
from tagcorpus.engine.selectors.vetting import selector_findings, stray_references
from tagcorpus.grammar.errors import KEYWORDS, ParseError, bare_words
from tagcorpus.grammar.syntax import Selector


class SelectorError(UsageError):
    """A selector does not parse, or could never match. `diagnostics` has every problem found."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        lines = (each.to_json() for each in self.diagnostics)
        return "\n".join("selector, column {column}: {message}".format_map(line) for line in lines)


def compile_selector(text: str, wrappers: frozenset[str]) -> tuple[Selector, list[Diagnostic]]:
    """The selector and its warnings. Raises `SelectorError`."""
    from tagcorpus.grammar.parser import parse_selector

    if not isinstance(text, str):
        raise UsageError(f"a selector is a string, not {type(text).__name__}")
    try:
        selector = parse_selector(text)
    except ParseError as error:
        raise SelectorError((_diagnostic(syntax_finding(error), text),)) from None
    findings = (*stray_references(selector), *selector_findings(selector, wrappers))
    found = [_diagnostic(each, text) for each in findings]
    if errors := tuple(each for each in found if each.severity == "error"):
        raise SelectorError(errors)
    return selector, found


def is_assertion(text: str) -> bool:
    """Whether a text is meant as an assertion and not as a selector: it has a keyword outside brackets."""
    return not set(KEYWORDS).isdisjoint(bare_words(text))


def assertion_diagnostics(text: str) -> list[Diagnostic]:
    """The mistakes of one assertion that stands in no spec."""
    from tagcorpus.engine.selectors.consistency import statement_findings
    from tagcorpus.grammar.parser import parse_assertion

    try:
        findings = statement_findings(parse_assertion(text), DEFAULT_WRAPPERS)
    except ParseError as error:
        findings = [syntax_finding(error)]
    return [_diagnostic(each, text) for each in findings]


def _diagnostic(finding: Finding, text: str) -> Diagnostic:
    start, end = finding.span or (0, len(text))
    span = Span("<selector>", 1, start + 1, max(end - start, 1))
    return Diagnostic(
        span, finding.severity, finding.code, finding.message, finding.hint, text.replace("\n", " ")
    )


def syntax_finding(error: ParseError) -> Finding:
    return Finding(
        "syntax", error.message, hint=error.hint, span=error.span, fix=error.fix and Fix(*error.fix)
    )


def select(view: View, selector: str | Selector, *, limits: Limits = DEFAULT_LIMITS) -> list[Node]:
    """The elements that match, in tree order."""
    if not isinstance(selector, Selector):
        selector, _ = compile_selector(selector, view.wrappers)
    return list(Matcher(Context(view, limits=limits)).select(selector))
