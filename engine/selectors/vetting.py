"""Mistakes in a selector that parses: unknown names, values of the wrong kind, tests that nothing meets."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.ir import Fix
from tagcorpus.engine.model import roles
from tagcorpus.engine.patterns import pattern_error
from tagcorpus.engine.selectors import pseudo
from tagcorpus.engine.selectors.attributes import ATTRIBUTES, Definition
from tagcorpus.engine.selectors.comparing import COMPARISONS
from tagcorpus.engine.selectors.reasoning import impossibilities, possible_roles
from tagcorpus.engine.text import shorten, squash
from tagcorpus.grammar.errors import KEYWORDS
from tagcorpus.grammar.suggestions import did_you_mean, only_match
from tagcorpus.grammar.syntax import (
    Attribute,
    Chain,
    Name,
    Number,
    Pseudo,
    Regex,
    Selector,
    String,
    Syntax,
    This,
    references,
)

_ROLE_SYNONYMS = {
    **dict.fromkeys(["ul", "ol", "list"], "L"),
    **dict.fromkeys(["img", "image", "picture"], "Figure"),
    "a": "Link",
    "paragraph": "P",
    "row": "TR",
    "item": "LI",
    "label": "Lbl",
    "math": "Formula",
    "footnote": "Note",
    "heading": ":heading",
    "cell": ":cell",
    "block": ":block",
}
_SKIPPED_LEVELS = (("Table", roles.CELLS, "TR"), ("L", {"Lbl", "LBody"}, "LI"))


def _at(part: Syntax, code: str, message: str, hint: str | None = None, fix: Fix | None = None) -> Finding:
    return Finding(code, message, hint=hint, span=part.span, fix=fix)


def _respelling(word: str, names: Iterable[str]) -> Fix | None:
    meant = only_match(word, names)
    return Fix(word, meant) if meant else None


def stray_references(part: Syntax) -> Iterator[Finding]:
    for each in references(part):
        message = f"`{shorten(str(each))}` stands for the match of an `each`, and there is none around it"
        yield _at(each, "syntax", message, "write `each S satisfies …`")


def selector_findings(
    selector: Selector, wrappers: frozenset[str], *, relative: bool = False
) -> Iterator[Finding]:
    for chain in selector.chains:
        if (mark := chain.compounds[0].combinator) and not relative:
            yield _at(
                chain,
                "syntax",
                f"a selector starts with `{mark}` only inside :has(…)",
                "put a role before it",
            )
        for compound in chain.compounds:
            if compound.role is not None:
                yield from _role_findings(compound.role, wrappers)
            for each in compound.filters:
                if isinstance(each, Attribute):
                    yield from _attribute_findings(each)
                else:
                    yield from _pseudo_findings(each, wrappers)
        yield from impossibilities(chain, wrappers)
        yield from _skipped_levels(chain)


def _skipped_levels(chain: Chain) -> Iterator[Finding]:
    steps = list(pairwise(chain.compounds))
    for outer in chain.compounds:
        relatives = (
            each.argument for each in outer.filters if isinstance(each, Pseudo) and each.name.text == "has"
        )
        steps += [
            (outer, one.compounds[0])
            for each in relatives
            if isinstance(each, Selector)
            for one in each.chains
        ]
    for outer, inner in steps:
        for role, parts, between in _SKIPPED_LEVELS:
            if (
                inner.combinator == ">"
                and possible_roles(outer) == {role}
                and set() < possible_roles(inner) <= parts
            ):
                message = f"`{shorten(str(inner))}` is a child of `{role}` only in a broken tree"
                hint = f"did you mean `{role} > {between} > {shorten(str(inner))}`?"
                yield Finding("skipped-level", message, (), hint, "warning", inner.span)


def _role_findings(name: Name, wrappers: frozenset[str]) -> Iterator[Finding]:
    role = name.text
    if role in roles.ROW_GROUPS:
        message = f"`{role}` is see-through, so it could never match"
        yield _at(name, "wrapper-role", message, "rows are children of their table: write `Table > TR`")
    elif role in wrappers:
        message = f"`{role}` is a wrapper, so it could never match"
        yield _at(name, "wrapper-role", message, "leave it out, or take it off `tolerated.wrapper_roles`")
    elif role.lower() in (*KEYWORDS, "else"):
        yield _at(name, "unknown-role", f"`{role}` is read as a role here", _keyword_hint(role))
    elif not roles.is_standard(role):
        # `Lable` may be "label", while `Tabel` is `Table`: people get the first letter right.
        rivals = [each for each in _ROLE_SYNONYMS if each[0] == role[0].lower()]
        fix = _respelling(role, [*roles.STANDARD, *rivals])
        yield _at(
            name,
            "unknown-role",
            f"unknown role `{shorten(role)}`",
            role_hint(role) or f'a role of the file\'s own is matched by [tag="{shorten(role)}"]',
            fix if fix and fix.new in roles.STANDARD else None,
        )


def _keyword_hint(word: str) -> str:
    if word.lower() == "else":
        return "there is no `else`: write a second assertion, `if not A then …`"
    if not word.islower():
        return f"keywords are lower case: write `{word.lower()}`"
    return "join assertions with `and` or `or`"


def role_hint(role: str) -> str | None:
    synonym = _ROLE_SYNONYMS.get(role.lower())
    return f"did you mean `{synonym}`?" if synonym else did_you_mean(role, sorted(roles.STANDARD))


def _pseudo_findings(test: Pseudo, wrappers: frozenset[str]) -> Iterator[Finding]:
    name, argument = test.name.text, test.argument
    is_plain = name in (*pseudo.PLAIN, pseudo.SCOPE)
    if name not in pseudo.PSEUDO_CLASSES:
        known = [f":{each}" for each in pseudo.PSEUDO_CLASSES]
        hint = did_you_mean(f":{name}", known) or f"there are {', '.join(known)}"
        message = f"unknown pseudo-class `:{shorten(name)}`"
        yield _at(test.name, "unknown-pseudo-class", message, hint, _respelling(f":{name}", known))
    elif is_plain != (argument is None):
        example = "" if is_plain else "(2)" if name in pseudo.WITH_FORMULA else "(P)"
        message = f"`:{name}` {'needs an' if example else 'takes no'} argument"
        yield _at(test, "syntax", message, f"write it like `:{name}{example}`")
    elif isinstance(argument, Selector):
        yield from selector_findings(argument, wrappers, relative=name == "has")


def name_findings(name: Name, *, compared: bool) -> Iterator[Finding]:
    """For the name of an attribute; `compared` if it needs a value."""
    if name.text not in ATTRIBUTES:
        hint = did_you_mean(name.text, ATTRIBUTES) or f"there are {', '.join(ATTRIBUTES)}"
        message = f"unknown attribute `{shorten(name.text)}`"
        yield _at(name, "unknown-attribute", message, hint, _respelling(name.text, ATTRIBUTES))
    elif compared and ATTRIBUTES[name.text].kind == "flag":
        yield _at(name, "type-mismatch", f"`{name}` has no value", f"write [{name}] or :not([{name}])")


def _attribute_findings(test: Attribute) -> Iterator[Finding]:
    name, value = test.name.text, test.value
    if errors := list(name_findings(test.name, compared=value is not None)):
        yield from errors
    elif isinstance(value, This):
        yield from this_findings(value, name, test.operator, is_number=ATTRIBUTES[name].kind == "number")
    elif value is not None and ATTRIBUTES[name].kind == "number":
        yield from _number_findings(test, value, ATTRIBUTES[name])
    elif isinstance(value, Number):
        hint = (
            f'write [{name}{test.operator}"{value}"]'
            if test.operator in ("=", "==")
            else "compare text in quotes with =, ==, ^=, $=, *= or !="
        )
        yield _at(value, "type-mismatch", f"`{name}` is text, and is compared with a number", hint)
    elif isinstance(value, Regex):
        yield from _regex_findings(test, value)
    elif value is not None:
        yield from _text_operator_findings(name, test.operator, value, test) or _blank_findings(test, value)


def this_findings(value: This, name: str, symbol: str, *, is_number: bool) -> Iterator[Finding]:
    """For a `${this.…}` that the attribute or count `name` is compared with."""
    if errors := [finding for each in value.names for finding in name_findings(each, compared=True)]:
        yield from errors
    elif not is_number:
        yield from _text_operator_findings(name, symbol, value, value)
    elif len(value.pieces) > 1 or ATTRIBUTES[value.names[0].text].kind != "number":
        yield _at(value, "type-mismatch", f"`{name}` is a number, and is compared with text")
    elif symbol not in COMPARISONS:
        yield _at(value, "type-mismatch", f"`{name}` is a number, and `{symbol}` compares text")


def _number_findings(
    test: Attribute, value: String | Number | Regex, definition: Definition
) -> Iterator[Finding]:
    name = test.name.text
    if not isinstance(value, Number):
        digits = value.text if isinstance(value, String) and value.text.isdecimal() else "2"
        yield _at(
            value,
            "type-mismatch",
            f"`{name}` is a number, and is compared with text",
            f"write it like [{name}={digits}]",
        )
    elif test.operator not in COMPARISONS:
        message = f"`{name}` is a number, and `{test.operator}` compares text"
        yield _at(test, "type-mismatch", message, "use =, !=, <, <=, > or >=")
    elif definition.whole and not value.value.is_integer():
        yield _at(value, "type-mismatch", f"`{name}` is a whole number, and {value} is not")


def _regex_findings(test: Attribute, value: Regex) -> Iterator[Finding]:
    if test.operator != "~=":
        hint = f":not([{test.name}~={value}])" if test.operator == "!=" else f"[{test.name}~={value}]"
        yield _at(test, "type-mismatch", "a pattern is matched with `~=`", f"write {hint}")
    elif value.flags not in ("", "i"):
        yield _at(
            value,
            "bad-pattern",
            f"unknown flags `{shorten(value.flags)}`",
            "the only flag is i; write a slash in a pattern as \\/",
        )
    elif "${this." in value.source:
        yield _at(value, "bad-pattern", "a pattern takes no `${this.…}`", "compare with =, ^=, $= or *=")
    elif not value.source:
        yield _at(value, "bad-pattern", "the pattern is empty, so it matches anything")
    elif error := pattern_error(value.source):
        message, position = error
        start = value.span[0] + 1 + position
        yield Finding("bad-pattern", message, span=(start, start + 1))


def _text_operator_findings(name: str, symbol: str, value: String | This, whole: Syntax) -> list[Finding]:
    if symbol == "~=":
        hint = f"write [{name}~=/…/], or [{name}*={value}] for text that it contains"
        return [_at(value, "type-mismatch", "`~=` takes a /pattern/, not a string", hint)]
    if symbol[0] in "<>" or (ATTRIBUTES[name].kind == "prose" and symbol == "|="):
        message = f"`{name}` is text, which `{symbol}` does not compare"
        return [_at(whole, "type-mismatch", message, "use =, ==, ^=, $=, *= or !=")]
    return []


def _blank_findings(test: Attribute, value: String) -> Iterator[Finding]:
    name = test.name.text
    if not value.text.strip():
        message = f"{shorten(str(value))} is blank"
        yield _at(value, "squashes-to-nothing", message, f"write :not([{name}]) for a blank one")
    elif ATTRIBUTES[name].kind == "prose" and test.operator != "==" and not squash(value.text):
        message = f"{shorten(str(value))} squashes to nothing: it has no letter or digit"
        hint = f"match symbols with `==`, or with a pattern: [{name}~=/…/]"
        yield _at(value, "squashes-to-nothing", message, hint)
