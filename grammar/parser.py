"""From text to the syntax tree."""

import re
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from tagcorpus.grammar import syntax
from tagcorpus.grammar.errors import ParseError, explain_failure

MAX_NESTING = 32
"""Of parentheses, and of assertions in one another. It is what lets everything that handles a syntax tree recurse."""

_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6}) ?|(.))", re.DOTALL)
_ESCAPE_OR_THIS = re.compile(r"\\.|\$\{this\.([\w-]*)\}", re.DOTALL)
_NAMED_FORMULAS = {"odd": "2n+1", "even": "2n"}


def parse_selector(text: str) -> syntax.Selector:
    """Raises `ParseError`."""
    selector: syntax.Selector = _parse(text, "selector")
    return selector


def parse_assertion(text: str) -> syntax.Statement:
    """Raises `ParseError`."""
    statement: syntax.Statement = _parse(text, "assertion")
    return statement


def terminals_after(start: str) -> set[str]:
    """The grammar's names for what may follow the start of an assertion; none if it has a mistake already."""
    parser: Any = _parser().parse_interactive(start, "assertion")
    try:
        parser.exhaust_lexer()
        return set(parser.accepts())
    except (UnexpectedInput, ParseError):
        return set()


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("language.lark")
    # Building the tables takes longer than all else in `check`. Lark's own place for them is the shared
    # temporary folder, which is no place for a pickle; beside the bytecode they are as trusted as the code.
    tables = Path(cache_from_source(str(grammar))).with_suffix(".tables")
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    options = {"parser": "lalr", "start": ["selector", "assertion"], "transformer": _Builder()}
    return Lark(grammar.read_text(encoding="utf-8"), cache=str(tables), **options)


def _parse(text: str, start: str) -> Any:
    parser: Any = _parser().parse_interactive(text, start)
    opened: list[Token] = []
    try:
        for token in parser.iter_parse():
            if token.type in ("LPAR", "PSEUDO_OPEN", "NTH_OPEN", "LSQB"):
                opened.append(token)
                if len(opened) > MAX_NESTING:
                    raise ParseError(f"this is nested deeper than {MAX_NESTING} levels", _span(token))
            elif opened and token.type == ("RSQB" if opened[-1] == "[" else "RPAR"):
                opened.pop()
        return parser.feed_eof()
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", None) == "$END"
        position = len(text) if at_end else error.pos_in_stream or 0
        expected = {name for name in parser.choices() if name.isupper()}
        bracket = opened[-1][-1] if opened else ""
        raise explain_failure(text, position, expected, bracket, is_assertion=start == "assertion") from None


def _span(first: Any, last: Any = None) -> syntax.Span:
    start, end = (first.start_pos, first.end_pos) if isinstance(first, Token) else first.span
    return start or 0, (end or 0) if last is None else _span(last)[1]


def _unescape(match: re.Match[str]) -> str:
    """As in CSS: hexadecimal digits name a character, and anything else stands for itself."""
    if match[2] is not None:
        return match[2]
    code = int(match[1], 16)
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"


def _formula(token: Token) -> syntax.Formula:
    text = "".join(token.lower().split())
    step, has_step, offset = _NAMED_FORMULAS.get(text, text).rpartition("n")
    size = int(step + "1" if step in ("", "+", "-") else step) if has_step else 0
    return syntax.Formula(size, int(offset or 0), span=_span(token))


def _depth(statement: syntax.Statement) -> int:
    if isinstance(statement, syntax.And | syntax.Or):
        return 1 + max(map(_depth, statement.operands))
    return 1 + _depth(statement.parts()[-1]) if isinstance(statement, syntax.Not | syntax.Each) else 0


def _not_too_deep(statement: syntax.Statement) -> syntax.Statement:
    if _depth(statement) > MAX_NESTING:
        raise ParseError(
            f"this is nested deeper than {MAX_NESTING} levels", syntax.selectors_of(statement)[0].span
        )
    return statement


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def exists(self, subject: syntax.Selector) -> syntax.Statement:
        return syntax.Exists(subject)

    def absent(self, subject: syntax.Selector) -> syntax.Statement:
        return syntax.Absent(subject)

    def comparison(self, subject: syntax.Selector, operator: Token, other: Any) -> syntax.Statement:
        return syntax.Comparison(subject, str(operator), other)

    def between(self, subject: syntax.Selector, low: syntax.Number, high: syntax.Number) -> syntax.Statement:
        return syntax.Between(subject, low, high)

    def every(self, subject: syntax.Selector, other: syntax.Selector) -> syntax.Statement:
        return syntax.Every(subject, other)

    def before(self, subject: syntax.Selector, other: syntax.Selector) -> syntax.Statement:
        return syntax.Before(subject, other)

    def unique(self, subject: syntax.Selector, name: Token) -> syntax.Statement:
        return syntax.Unique(subject, syntax.Name(str(name), span=_span(name)))

    def each(self, subject: syntax.Selector, body: syntax.Statement) -> syntax.Statement:
        return _not_too_deep(syntax.Each(subject, body))

    def negation(self, operand: syntax.Statement) -> syntax.Statement:
        return _not_too_deep(syntax.Not(operand))

    def all_of(self, *operands: syntax.Statement) -> syntax.Statement:
        return _not_too_deep(syntax.And(operands))

    def either(self, *operands: syntax.Statement) -> syntax.Statement:
        return _not_too_deep(syntax.Or(operands))

    def condition(self, premise: syntax.Statement, consequence: syntax.Statement) -> syntax.Statement:
        return _not_too_deep(syntax.Or((syntax.Not(premise), consequence), True))

    def count(self, subject: syntax.Selector) -> syntax.Selector:
        return subject

    def selector(self, *chains: syntax.Chain) -> syntax.Selector:
        return syntax.Selector(chains, span=_span(chains[0], chains[-1]))

    def chain(self, *parts: Any) -> syntax.Chain:
        compounds = tuple(
            syntax.Compound(
                (mark.strip() or syntax.DESCENDANT) if mark else "", each.role, each.filters, span=each.span
            )
            for mark, each in zip(parts[::2], parts[1::2], strict=True)
        )
        return syntax.Chain(compounds, span=_span(parts[0] or parts[1], parts[-1]))

    def compound(self, *parts: Any) -> syntax.Compound:
        first, span = parts[0], _span(parts[0], parts[-1])
        if not isinstance(first, Token):
            return syntax.Compound("", None, parts, span=span)
        role = None if first == "*" else syntax.Name(str(first), span=_span(first))
        return syntax.Compound("", role, parts[1:], span=span)

    def attribute(self, opening: Token, name: Token, *rest: Any) -> syntax.Attribute:
        operator, value = (str(rest[0]), rest[1]) if rest[0] and len(rest) > 1 else ("", None)
        named = syntax.Name(str(name), span=_span(name))
        return syntax.Attribute(named, operator, value, span=_span(opening, rest[-1]))

    def string(self, token: Token) -> syntax.String | syntax.This:
        pieces: list[str | syntax.Name] = []
        end, start = 1, _span(token)[0]
        for found in _ESCAPE_OR_THIS.finditer(token):
            if found[1] is not None:
                name = syntax.Name(found[1], span=(start + found.start(1), start + found.end(1)))
                pieces += _ESCAPE.sub(_unescape, token[end : found.start()]), name
                end = found.end()
        rest = _ESCAPE.sub(_unescape, token[end:-1])
        if not pieces:
            return syntax.String(rest, span=_span(token))
        return syntax.This(tuple(filter(None, [*pieces, rest])), span=_span(token))

    def this(self, token: Token) -> syntax.This:
        start, end = _span(token)
        name = token.removeprefix("${this.")[:-1]
        return syntax.This((syntax.Name(name, span=(end - 1 - len(name), end - 1)),), span=(start, end))

    def word(self, token: Token) -> syntax.String:
        return syntax.String(str(token), span=_span(token))

    def number(self, token: Token) -> syntax.Number:
        return syntax.Number(str(token), span=_span(token))

    def regex(self, token: Token) -> syntax.Regex:
        source, _, flags = token[1:].rpartition("/")
        return syntax.Regex(source, flags, span=_span(token))

    def pseudo(self, opening: Token, argument: Any = None, closing: Token | None = None) -> syntax.Pseudo:
        name, start = opening[1:].removesuffix("("), _span(opening)[0]
        named = syntax.Name(name, span=(start, start + len(name) + 1))
        argument = _formula(argument) if isinstance(argument, Token) else argument
        return syntax.Pseudo(named, argument, span=_span(opening, closing))
