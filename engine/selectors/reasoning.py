"""What is plain about selectors without a document: that nothing matches one, or that one includes another."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, pairwise

from tagcorpus.engine.evaluation.check import Finding
from tagcorpus.engine.model import roles
from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.selectors import pseudo
from tagcorpus.engine.selectors.attributes import ATTRIBUTES
from tagcorpus.engine.selectors.comparing import COMPARISONS, OPPOSITES, passes
from tagcorpus.engine.text import shorten, with_article
from tagcorpus.grammar.suggestions import did_you_mean
from tagcorpus.grammar.syntax import (
    DESCENDANT,
    Attribute,
    Chain,
    Compound,
    Formula,
    Number,
    Pseudo,
    Selector,
    String,
    Syntax,
)

Filter = Attribute | Pseudo

_ELEMENTS = frozenset([*roles.STANDARD, "H7", "any other"])
_IN_FIGURE = "to ask whether a figure hides one, write `inspect: {figure_hides_structure: error}`"
_MOST_PAIRS = 400
"""Of alternatives that are held against each other, so that lint stays quick on a generated selector."""
_MOST_TESTS = 30
_PLACES = {"first": "nth", "last": "nth-last"}


def _never(part: Syntax, message: str, hint: str | None = None, code: str = "never-matches") -> Finding:
    """Only a warning, since CSS allows it and its matches are well defined."""
    return Finding(code, message, (), hint, "warning", part.span)


def _code(part: object) -> str:
    return f"`{shorten(str(part))}`"


def never_matches(selector: Selector, wrappers: frozenset[str]) -> bool:
    return all(_is_dead(chain, wrappers) for chain in selector.chains)


def _is_dead(chain: Chain, wrappers: frozenset[str]) -> bool:
    needed = (each for part in chain.compounds for each in _arguments(part, "is", "has"))
    return any(impossibilities(chain, wrappers)) or any(never_matches(each, wrappers) for each in needed)


def _arguments(compound: Compound, *names: str) -> Iterator[Selector]:
    for each in compound.filters:
        if isinstance(each, Pseudo) and each.name.text in names and isinstance(each.argument, Selector):
            yield each.argument


def impossibilities(chain: Chain, wrappers: frozenset[str]) -> Iterator[Finding]:
    """Why nothing can match a chain, leaving aside the selectors in its parentheses."""
    for compound in chain.compounds:
        alone = [
            finding
            for each in compound.filters[:_MOST_TESTS]
            for finding in _impossible_test(each, compound, wrappers)
        ]
        yield from alone or _clashes(compound)
        for relative in _arguments(compound, "has"):
            firsts = [next(_hidden((compound, *each.compounds)), None) for each in relative.chains]
            yield from filter(None, firsts[:1] if all(firsts) else ())
    yield from _hidden(chain.compounds)


@lru_cache(1024)
def possible_roles(compound: Compound) -> frozenset[str]:
    """The roles of what may match, with one stand-in for all that are not standard."""
    found = frozenset([compound.role.text]) if compound.role else _ELEMENTS | {ROOT_ROLE}
    for each in compound.filters:
        name = each.name.text
        if isinstance(each, Attribute):
            if name in ATTRIBUTES and each.operator != "!=":
                found = frozenset(filter(ATTRIBUTES[name].has_role, found))
        elif name in pseudo.ROLE_GROUPS:
            found = frozenset(filter(pseudo.ROLE_GROUPS[name], found))
        elif name == "root":
            found &= {ROOT_ROLE}
        elif name == "is" and isinstance(each.argument, Selector):
            allowed = {role for chain in each.argument.chains for role in possible_roles(chain.compounds[-1])}
            deep = {role for role in found | allowed if (roles.heading_level(role) or 0) > 6}
            found = found & allowed | (deep if deep & found and deep & allowed else set())
    return found


def _impossible_test(test: Filter, compound: Compound, wrappers: frozenset[str]) -> Iterator[Finding]:
    name, role = test.name.text, compound.role.text if compound.role else None
    role = role if role and roles.is_standard(role) else None
    if isinstance(test, Pseudo):
        if isinstance(test.argument, Formula) and test.argument.step <= 0 and test.argument.offset < 1:
            yield _never(test, f"no element is at the place {test.argument}", "places count from 1")
        elif name == "not" and isinstance(test.argument, Selector) and covers(test.argument, compound):
            yield _never(test, f"{_code(test)} rules out all that {_code(compound)} could be")
        elif role and name in pseudo.ROLE_GROUPS and not pseudo.ROLE_GROUPS[name](role):
            hint = f"for one inside it, put a space before the colon: `{role} :{name}`"
            yield _never(test, f"`{role}` is never a {name}", hint)
        return
    definition, value = ATTRIBUTES.get(name), test.value
    if definition is None or test.operator == "!=":
        return
    if definition.owners == ":root" and not (names_root(compound) or compound.has(pseudo.SCOPE)):
        yield _never(test.name, f"only the document has `{name}`", f"write `:root{test}`")
    elif role and not definition.has_role(role):
        yield _never(test.name, f"`{role}` has no `{name}`", f"it is an attribute of {definition.owners}")
    elif isinstance(value, Number) and definition.kind == "number":
        if not _numbers_left(name, [test], None):
            yield _never(test, f"`{name}` is never less than {definition.least}")
        elif not _numbers_left(name, [test], role):
            yield _never(test, f"the level of `{role}` is always {roles.heading_level(role or '')}")
    elif (
        isinstance(value, String)
        and definition.choices
        and not any(_allows(test, each) for each in definition.choices)
    ):
        *others, last = definition.choices
        message = f"a {name} is {', '.join(others)} or {last}"
        code = "unknown-scope" if name == "scope" else "never-matches"
        yield _never(value, message, did_you_mean(value.text, definition.choices), code)
    elif (
        name == "tag"
        and test.operator in ("=", "==")
        and isinstance(value, String)
        and value.text in wrappers | roles.ROW_GROUPS
    ):
        hint = "leave it out, or take it off `tolerated.wrapper_roles`"
        yield _never(value, f"`{value.text}` is see-through, so it could never match", hint)


def _clashes(compound: Compound) -> Iterator[Finding]:
    tests = compound.filters[:_MOST_TESTS]
    pair = next((each for each in combinations(tests, 2) if _exclude(*each) or _exclude(*each[::-1])), None)
    if pair:
        hint = "for either of them, write two selectors with a comma between"
        yield _never(pair[1], f"nothing is both {_code(pair[0])} and {_code(pair[1])}", hint)
    elif not possible_roles(compound):
        yield _never(compound, f"no role has all that {_code(compound)} asks for")


def _exclude(one: Filter, other: Filter) -> bool:
    if isinstance(one, Pseudo):
        if one.name.text == "empty":
            needs_text = (
                isinstance(other, Attribute)
                and other.name.text == "text"
                and other.operator not in ("!=", "~=")
            )
            inside = (
                other.argument.chains
                if isinstance(other, Pseudo)
                and other.name.text == "has"
                and isinstance(other.argument, Selector)
                else ()
            )
            return needs_text or (
                bool(inside) and all(each.compounds[0].combinator in ("", ">") for each in inside)
            )
        places, others = _fixed_places(one), _fixed_places(other)
        return any(others.get(end, place) != place for end, place in places.items())
    definition = ATTRIBUTES.get(one.name.text)
    if definition is None or not isinstance(other, Attribute) or other.name != one.name:
        return False
    if other.operator == "!=":
        return one.operator in ("=", "==") and one.value == other.value
    if definition.several:
        return False
    if isinstance(one.value, Number) and isinstance(other.value, Number):
        return not _numbers_left(one.name.text, [one, other], None)
    if not (isinstance(one.value, String) and isinstance(other.value, String)):
        return False
    if one.operator in ("=", "=="):
        return (one.operator, other.operator) != ("=", "==") and not _allows(other, one.value.text)
    is_same_end = one.operator == other.operator and one.operator in ("^=", "$=", "|=")
    return is_same_end and not (_allows(other, one.value.text) or _allows(one, other.value.text))


def _fixed_places(test: Filter) -> dict[str, int]:
    """The place that it asks for, by the pseudo-class that counts it."""
    first, _, among = test.name.text.partition("-")
    if not isinstance(test, Pseudo):
        return {}
    if isinstance(test.argument, Formula):
        return {} if test.argument.step else {test.name.text: test.argument.offset}
    return {f"{name}-{among}": 1 for end, name in _PLACES.items() if first in (end, "only")}


def _allows(test: Attribute, text: str) -> bool:
    with suppress(KeyError):  # The operator does not compare text, which vetting reports.
        return not isinstance(test.value, String) or passes(
            test.name.text, test.operator, test.value.text, text
        )
    return True


def _numbers_left(name: str, tests: list[Attribute], role: str | None) -> bool:
    """Whether some value of an attribute passes all these comparisons."""
    definition = ATTRIBUTES[name]
    limits = [
        (COMPARISONS[each.operator], each.value.value)
        for each in tests
        if isinstance(each.value, Number) and each.operator in COMPARISONS
    ]
    step = 1 if definition.whole else 0.5
    near = [math.floor(number / step) * step + turn * step for _, number in limits for turn in (-1, 0, 1)]
    level = roles.heading_level(role) if role and name == "level" else None
    values = [definition.least, *near] if level is None else [level]
    return any(
        each >= definition.least and all(holds(each, number) for holds, number in limits) for each in values
    )


def _hidden(compounds: tuple[Compound, ...]) -> Iterator[Finding]:
    """Steps into a figure, formula or artifact to what selectors do not see there, and steps to the document itself."""
    opaque: frozenset[str] = frozenset()
    for outer, inner in pairwise(compounds):
        outers, inners = possible_roles(outer), possible_roles(inner)
        is_beside = inner.combinator in ("+", "~")
        at_edge = bool(outers) and outers <= roles.OPAQUE and not is_beside
        opaque = outers if at_edge else opaque
        if inners == {ROOT_ROLE} or (outers == {ROOT_ROLE} and is_beside):
            yield _never(inner, "`:root` is the document, so nothing is around it or beside it")
        elif outers == {"Artifact"} and not is_beside:
            hint = "to ask that there is no such element at all, write `no Artifact`"
            yield _never(inner, "nothing is seen inside an Artifact, which is not read", hint)
            return
        elif opaque and inners and not _seen_in(opaque, inners, as_child=at_edge and inner.combinator == ">"):
            name, around = _code(Compound("", inner.role, inner.filters)), with_article(min(opaque))
            message = f"{name} is never seen inside {around}, which reads as its alt text"
            yield _never(inner, message, _IN_FIGURE)
            return


def _seen_in(opaque: frozenset[str], inners: frozenset[str], *, as_child: bool) -> bool:
    if "Figure" not in opaque:
        return False
    if as_child:
        return bool(inners & roles.VISIBLE_IN_FIGURE)
    return any(role not in roles.UNSEEN_IN_FIGURE and not roles.is_heading(role) for role in inners)


@lru_cache(1024)
def names_root(compound: Compound) -> bool:
    """The document is no element, so it matches only where it is asked for."""
    alternatives = (chain.compounds[-1] for each in _arguments(compound, "is") for chain in each.chains)
    return compound.has("root") or any(map(names_root, alternatives))


def within(inner: Selector, outer: Selector) -> bool:
    """Whether it is plain that all that match the one match the other."""
    if len(inner.chains) * len(outer.chains) > _MOST_PAIRS:
        return set(inner.chains) <= set(outer.chains)
    return all(
        any(_leads_into(chain.compounds, each.compounds) for each in outer.chains)
        or covers(outer, chain.compounds[-1])
        for chain in inner.chains
    )


def _leads_into(inner: tuple[Compound, ...], outer: tuple[Compound, ...]) -> bool:
    """Whether the outer chain is the end of the inner one, or a looser form of that."""
    if len(outer) > len(inner):
        return False
    pairs = list(zip(inner[-len(outer) :], outer, strict=True))
    return all(_includes(wide, narrow) for narrow, wide in pairs) and all(
        (narrow.combinator, wide.combinator) in ((wide.combinator,) * 2, (">", DESCENDANT), ("+", "~"))
        for narrow, wide in pairs[1:]
    )


def covers(selector: Selector, compound: Compound) -> bool:
    """Whether it is plain that all that match the compound match the selector."""
    simple = [chain.compounds[0] for chain in selector.chains if len(chain.compounds) == 1]
    if any(_includes(each, compound) for each in simple):
        return True
    named = {each.role.text for each in simple if each.role and not each.filters}
    return "H7" not in (possible := possible_roles(compound)) and frozenset() < possible <= named


def _includes(wide: Compound, narrow: Compound) -> bool:
    possible = possible_roles(narrow)
    if wide.role is not None and wide.role != narrow.role and possible != {wide.role.text}:
        return False
    may_be_root = names_root(narrow) or narrow.has(pseudo.SCOPE)
    if may_be_root and not (names_root(wide) or wide.has(pseudo.SCOPE)):
        return False
    return all(_implied(test, narrow, possible) for test in wide.filters)


def _implied(test: Filter, compound: Compound, possible: frozenset[str]) -> bool:
    name = test.name.text
    if test in compound.filters:
        return True
    if isinstance(test, Pseudo):
        if name == "is" and isinstance(test.argument, Selector):
            return covers(test.argument, compound)
        in_group = roles.always_block if name == "block" else pseudo.ROLE_GROUPS.get(name)
        return in_group is not None and all(map(in_group, possible))
    definition = ATTRIBUTES.get(name)
    own = [
        each
        for each in compound.filters
        if isinstance(each, Attribute) and each.name == test.name and each.operator not in ("!=", "~=")
    ]
    if definition is None or test.operator == "!=":
        return False
    if test.value is None:
        return bool(own) and definition.present is None
    opposite = OPPOSITES.get(test.operator)
    if not (isinstance(test.value, Number) and opposite and definition.kind == "number"):
        return False
    always_there = bool(own) or (
        name not in ("page", "font_size", "row", "column") and all(map(definition.has_role, possible))
    )
    role = compound.role.text if compound.role else None
    return always_there and any(
        not _numbers_left(name, [*each, Attribute(test.name, opposite, test.value)], role)
        for each in [[], *([one] for one in own)]
    )
