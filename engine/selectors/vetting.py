"""Mistakes in a selector that parses: unknown names, values of the wrong kind, tests that nothing meets."""

from collections.abc import Iterable, Iterator

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.model import roles
from tagcorpus.engine.patterns import pattern_error
from tagcorpus.engine.selectors import pseudo
from tagcorpus.engine.selectors.attributes import ATTRIBUTES, COMPARISONS, Definition
from tagcorpus.engine.text import shorten, squash
from tagcorpus.grammar.suggestions import did_you_mean
from tagcorpus.grammar.syntax import (
    Attribute,
    Compound,
    Formula,
    Name,
    Number,
    Pseudo,
    Regex,
    Selector,
    String,
    Syntax,
)

_ROLE_SYNONYMS = {
    **dict.fromkeys(["ul", "ol", "list"], "L"),
    **dict.fromkeys(["img", "image", "picture"], "Figure"),
    "a": "Link",
    "paragraph": "P",
    "row": "TR",
    "item": "LI",
    "math": "Formula",
    "footnote": "Note",
    "heading": ":heading",
    "cell": ":cell",
    "block": ":block",
}
_PSEUDO_CLASSES = [*pseudo.PLAIN, *pseudo.WITH_FORMULA, *pseudo.WITH_SELECTOR]
_SCOPES = ("Row", "Column", "Both")


def _at(part: Syntax, code: str, message: str, hint: str | None = None) -> Finding:
    return Finding(code, message, hint=hint, span=part.span)


def _never(part: Syntax, message: str, hint: str | None = None) -> Finding:
    """Only a warning, since CSS allows it and its matches are well defined."""
    return Finding("never-matches", message, (), hint, "warning", part.span)


def never_matches(selector: Selector, wrappers: frozenset[str]) -> bool:
    """Whether each of its alternatives has a test that no element meets."""
    return all(any(_is_dead(part, wrappers) for part in chain.compounds) for chain in selector.chains)


def _is_dead(compound: Compound, wrappers: frozenset[str]) -> bool:
    findings: Iterable[Finding]
    for test in compound.filters:
        if isinstance(test, Attribute):
            findings = () if test.operator == "!=" else _attribute_findings(test, compound, wrappers)
        elif isinstance(test.argument, Selector):
            if (
                covers(test.argument, compound)
                if test.name.text == "not"
                else never_matches(test.argument, wrappers)
            ):
                return True
            continue
        else:
            findings = _pseudo_findings(test, compound, wrappers)
        if any(finding.code == "never-matches" for finding in findings):
            return True
    return False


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
                    yield from _attribute_findings(each, compound, wrappers)
                else:
                    yield from _pseudo_findings(each, compound, wrappers)


def _role_findings(name: Name, wrappers: frozenset[str]) -> Iterator[Finding]:
    role = name.text
    if role in roles.ROW_GROUPS:
        message = f"`{role}` is see-through, so it could never match"
        yield _at(name, "wrapper-role", message, "rows are children of their table: write `Table > TR`")
    elif role in wrappers:
        message = f"`{role}` is a wrapper, so it could never match"
        yield _at(name, "wrapper-role", message, "leave it out, or take it off `tolerated.wrapper_roles`")
    elif role in ("and", "or"):
        hint = "write each assertion on a line of its own, and a comma between alternatives"
        yield _at(name, "syntax", f"there is no `{role}`", hint)
    elif not roles.is_standard(role):
        yield _at(
            name,
            "unknown-role",
            f"unknown role `{shorten(role)}`",
            role_hint(role) or f'a role of the file\'s own is matched by [tag="{shorten(role)}"]',
        )


def role_hint(role: str) -> str | None:
    synonym = _ROLE_SYNONYMS.get(role.lower())
    return f"did you mean `{synonym}`?" if synonym else did_you_mean(role, sorted(roles.STANDARD))


def _pseudo_findings(test: Pseudo, compound: Compound, wrappers: frozenset[str]) -> Iterator[Finding]:
    name, argument = test.name.text, test.argument
    if name not in _PSEUDO_CLASSES:
        hint = did_you_mean(f":{name}", [f":{each}" for each in _PSEUDO_CLASSES])
        hint = hint or f"there are :{', :'.join(_PSEUDO_CLASSES)}"
        yield _at(test.name, "unknown-pseudo-class", f"unknown pseudo-class `:{shorten(name)}`", hint)
    elif (name in pseudo.PLAIN) != (argument is None):
        example = "" if name in pseudo.PLAIN else "(2)" if name in pseudo.WITH_FORMULA else "(P)"
        message = f"`:{name}` {'needs an' if example else 'takes no'} argument"
        yield _at(test, "syntax", message, f"write it like `:{name}{example}`")
    elif isinstance(argument, Formula) and argument.step <= 0 and argument.offset < 1:
        yield _never(test, f"no element is at the place {argument}", "places count from 1")
    elif isinstance(argument, Selector):
        yield from selector_findings(argument, wrappers, relative=name == "has")
        if name == "not" and covers(argument, compound):
            yield _never(
                test, f"`{shorten(str(test))}` rules out all that `{shorten(str(compound))}` could be"
            )
    elif (
        name in pseudo.ROLE_GROUPS and (role := _known_role(compound)) and not pseudo.ROLE_GROUPS[name](role)
    ):
        hint = f"for one inside it, put a space before the colon: `{role} :{name}`"
        yield _never(test, f"`{role}` is never a {name}", hint)


def covers(selector: Selector, compound: Compound) -> bool:
    """Whether it is plain that all that match the compound match the selector."""
    simple = [chain.compounds[0] for chain in selector.chains if len(chain.compounds) == 1]
    return any(
        each.role in (None, compound.role) and set(each.filters) <= set(compound.filters) for each in simple
    )


def _known_role(compound: Compound) -> str | None:
    return compound.role.text if compound.role and roles.is_standard(compound.role.text) else None


def _attribute_findings(test: Attribute, compound: Compound, wrappers: frozenset[str]) -> Iterator[Finding]:
    name, value = test.name.text, test.value
    definition = ATTRIBUTES.get(name)
    if definition is None:
        hint = did_you_mean(name, ATTRIBUTES) or f"there are {', '.join(ATTRIBUTES)}"
        yield _at(test.name, "unknown-attribute", f"unknown attribute `{shorten(name)}`", hint)
        return
    if (role := _known_role(compound)) and not definition.has_role(role):
        yield _never(test.name, f"`{role}` has no `{name}`", f"it is an attribute of {definition.owners}")
    if value is None:
        return
    if definition.kind == "number":
        yield from _number_findings(test, value, definition)
    elif isinstance(value, Number):
        hint = (
            f'write [{name}="{value}"]'
            if test.operator == "="
            else "compare text in quotes with =, ^=, $=, *= or !="
        )
        yield _at(value, "type-mismatch", f"`{name}` is text, and is compared with a number", hint)
    elif isinstance(value, Regex):
        yield from _regex_findings(test, value)
    else:
        yield from _string_findings(test, value, definition, wrappers)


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
    elif not value.value.is_integer():
        yield _at(value, "type-mismatch", f"`{name}` is a whole number, and {value} is not")
    elif test.operator in ("=", "<", "<=") and value.value - (test.operator == "<") < definition.least:
        yield _never(test, f"`{name}` is never less than {definition.least}")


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
    elif not value.source:
        yield _at(value, "bad-pattern", "the pattern is empty, so it matches anything")
    elif error := pattern_error(value.source):
        message, position = error
        start = value.span[0] + 1 + position
        yield Finding("bad-pattern", message, span=(start, start + 1))


def _string_findings(
    test: Attribute, value: String, definition: Definition, wrappers: frozenset[str]
) -> Iterator[Finding]:
    hint: str | None
    name, symbol, prose = test.name.text, test.operator, definition.kind == "prose"
    if symbol == "~=":
        hint = f"write [{name}~=/…/], or [{name}*={value}] for text that it contains"
        yield _at(value, "type-mismatch", "`~=` takes a /pattern/, not a string", hint)
    elif symbol[0] in "<>" or (prose and symbol == "|="):
        yield _at(
            test,
            "type-mismatch",
            f"`{name}` is text, which `{symbol}` does not compare",
            "use =, ^=, $=, *= or !=",
        )
    elif not (squash(value.text) if prose else value.text.strip()):
        message = f"{shorten(str(value))} " + (
            "squashes to nothing: it has no letter or digit" if prose else "is blank"
        )
        hint = (
            f"match symbols with a pattern: [{name}~=/…/]"
            if value.text.strip()
            else f"write :not([{name}]) for a blank one"
        )
        yield _at(value, "squashes-to-nothing", message, hint)
    elif name == "scope" and symbol in ("=", "!=") and value.text.capitalize() not in _SCOPES:
        hint = did_you_mean(value.text, _SCOPES)
        yield Finding("unknown-scope", "a scope is Row, Column or Both", (), hint, "warning", value.span)
    elif name == "tag" and symbol == "=" and value.text in wrappers | roles.ROW_GROUPS:
        yield _never(
            value,
            f"`{value.text}` is see-through, so it could never match",
            "leave it out, or take it off `tolerated.wrapper_roles`",
        )
