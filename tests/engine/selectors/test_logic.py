"""Logic, `each` and `unique`, held against a plain evaluator that matches with soupsieve."""

import operator
import random
import re

import pytest
import soupsieve

import tagcorpus
from support.language import LINEAR_ASSERTIONS, as_soup, berths, random_assertion, random_tree
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
from tagcorpus.engine.selectors import matcher
from tagcorpus.engine.selectors.counting import fixed_verdict
from tagcorpus.engine.selectors.statements import violations
from tagcorpus.grammar import syntax
from tagcorpus.grammar.parser import parse_assertion

OPERATORS = dict(zip(["==", "!=", "<", "<=", ">", ">="], ["eq", "ne", "lt", "le", "gt", "ge"], strict=True))


def holds(statement, soup, this=None):
    def select(selector):
        css = str(selector)
        if this is not None:
            css = css.replace(":scope", f'[uid="{this["uid"]}"]')
            css = css.replace("${this.id}", f'"{this.get("id", "absent")}"')
        return [
            int(tag["uid"]) for tag in soupsieve.select(css, soup, flags=getattr(soupsieve, "NOSTRICT", 0))
        ]

    tags = {int(tag["uid"]): tag for tag in soup.find_all(True)}
    match statement:
        case syntax.Not():
            return not holds(statement.operand, soup, this)
        case syntax.And():
            return all(holds(each, soup, this) for each in statement.operands)
        case syntax.Or():
            return any(holds(each, soup, this) for each in statement.operands)
    found = select(statement.subject)
    match statement:
        case syntax.Each():
            return all(holds(statement.body, soup, tags[uid]) for uid in found)
        case syntax.Unique():
            ids = [tags[uid]["id"] for uid in found if tags[uid].get("id")]
            return len(ids) == len(set(ids))
        case syntax.Every():
            return bool(found) and set(found) <= set(select(statement.other))
        case syntax.Before():
            later, order = select(statement.other), list(tags).index
            return bool(found and later) and order(found[-1]) < order(later[0])
        case syntax.Comparison():
            other = statement.other
            number = other.value if isinstance(other, syntax.Number) else len(select(other))
            return getattr(operator, OPERATORS[statement.operator])(len(found), number)
    return bool(found) == isinstance(statement, syntax.Exists)


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_equal_those_of_a_plain_evaluator(seed):
    rng = random.Random(seed)
    source = random_tree(rng, depth=2)
    soup, context, verdicts = as_soup(source), Context(source.view()), set()
    for _ in range(30):
        statement = parse_assertion(random_assertion(rng))
        expected = holds(statement, soup)
        assert (not list(violations(statement, context))) == expected, str(statement)
        assert fixed_verdict(statement, DEFAULT_WRAPPERS) in (None, expected), str(statement)
        verdicts.add(expected)
    assert verdicts == {True, False}


BERTHS = berths(300)


@pytest.mark.parametrize("statement", LINEAR_ASSERTIONS)
def test_the_work_of_each_is_in_step_with_its_matches(statement, monkeypatch):
    monkeypatch.setattr(matcher, "MAX_VISITS", 20 * 300)
    assert tagcorpus.score(BERTHS, {"spec_version": 1, "assert": [statement]}).failures == []


def test_work_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(matcher, "MAX_VISITS", 20 * 300)
    spec = {"spec_version": 1, "assert": ["each H2 satisfies exists :scope ~ Table TH"]}
    (failure,) = tagcorpus.score(BERTHS, spec).failures
    assert not failure.evaluated
    assert re.search("more than 6,000 elements", failure.reason)
