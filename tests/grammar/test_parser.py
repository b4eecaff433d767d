import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagcorpus.grammar import syntax
from tagcorpus.grammar.errors import ParseError
from tagcorpus.grammar.parser import MAX_NESTING, parse_assertion, parse_selector


def names(*texts):
    return st.sampled_from(texts).map(syntax.Name)


TEXT = syntax.Name("text")
numbers = st.integers(-5, 10**6).map(lambda number: syntax.Number(str(number)))
patterns = st.lists(st.sampled_from(["a", r"\/", "[/]", r"\d+", " ", '"', r"\]", ")", "is"]), max_size=4).map(
    "".join
)
values = (
    st.builds(syntax.String, st.text(max_size=8))
    | numbers
    | st.sampled_from(
        [syntax.String("${this.text}"), syntax.This((TEXT,)), syntax.This(('a "$', TEXT, "}", TEXT))]
    )
    | st.builds(syntax.Regex, patterns, st.sampled_from(["", "i"]))
)
operators = st.sampled_from(["=", "==", "!=", "^=", "$=", "*=", "~=", "|=", "<", "<=", ">", ">="])
simple_filters = st.one_of(
    st.builds(syntax.Attribute, names("alt", "text")),
    st.builds(syntax.Attribute, names("text", "page", "id"), operators, values),
    st.builds(syntax.Pseudo, names("heading", "cell", "first-child")),
    st.builds(
        syntax.Pseudo, names("nth-child"), st.builds(syntax.Formula, st.integers(-3, 3), st.integers(-3, 9))
    ),
)


def selectors_over(filters, leading=("",)):
    def compounds(combinators):
        role = st.none() | names("P", "H1", "Table", "LBody")
        return st.builds(
            syntax.Compound, st.sampled_from(combinators), role, st.lists(filters, max_size=2).map(tuple)
        )

    rest = st.lists(compounds([" ", ">", "+", "~"]), max_size=2)
    chains = st.builds(lambda first, others: syntax.Chain((first, *others)), compounds(leading), rest)
    return st.lists(chains, min_size=1, max_size=2).map(lambda found: syntax.Selector(tuple(found)))


selectors = selectors_over(
    simple_filters
    | st.builds(syntax.Pseudo, names("not", "is"), selectors_over(simple_filters))
    | st.builds(syntax.Pseudo, names("has"), selectors_over(simple_filters, ("", ">", "+", "~")))
)
simple_statements = st.one_of(
    st.builds(syntax.Unique, selectors, names("text", "page")),
    st.builds(syntax.Exists, selectors),
    st.builds(syntax.Absent, selectors),
    st.builds(syntax.Every, selectors, selectors),
    st.builds(syntax.Before, selectors, selectors),
    st.builds(syntax.Between, selectors, numbers, numbers),
    st.builds(
        syntax.Comparison, selectors, st.sampled_from(["==", "!=", "<", "<=", ">", ">="]), selectors | numbers
    ),
)
statements = st.recursive(
    simple_statements,
    lambda inner: st.one_of(
        st.builds(syntax.Not, inner),
        st.builds(syntax.Each, selectors, inner),
        st.builds(syntax.And, st.tuples(inner, inner)),
        st.builds(syntax.Or, st.tuples(inner, inner, inner)),
        st.builds(syntax.Or, st.tuples(st.builds(syntax.Not, inner), inner), st.just(True)),
    ),
    max_leaves=4,
)


@settings(max_examples=80)
@given(selectors)
def test_printing_then_parsing_a_selector_gives_it_back(selector):
    assert parse_selector(str(selector)) == selector


@settings(max_examples=60)
@given(statements)
def test_printing_then_parsing_an_assertion_gives_it_back(statement):
    assert parse_assertion(str(statement)) == statement


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Table :cell", "Table :cell"),
        ("Table:cell", "Table:cell"),
        ("Table\n  [alt]", "Table [alt]"),
        ("* *", "* *"),
        ("  L>LI ,P+ P~P ", "L > LI, P + P ~ P"),
        ("P:has( > Link )", "P:has(> Link)"),
        ("TH[ scope = Row ]", 'TH[scope="Row"]'),
        ("""P[text='say "hi"']""", r'P[text="say \"hi\""]'),
        (r'P[text="caf\e9 s"]', 'P[text="cafés"]'),
        ("LI:nth-child( odd )", "LI:nth-child(2n+1)"),
        ("LI:nth-child(-n + 3)", "LI:nth-child(-1n+3)"),
    ],
)
def test_spellings(typed, printed):
    assert str(parse_selector(typed)) == printed


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        ("count(H1) = 1", "=", "compare counts with =="),
        ("Exists P", "Exists", "did you mean `exists`?"),
        ("exsts P", "exsts", "did you mean `exists`?"),
        ("all Figure is [alt]", "all", "did you mean `every`?"),
        ("Table after H1", "after", "write `before`"),
        ("Table TH", "", "did you mean `exists Table TH`?"),
        ("every Figure [alt]", "", "expected `is`"),
        ("count(P", "", "expected `)`"),
        ("count(P) between 3 to 5", "to", "expected `and`"),
        ('exists P[text="open', '"open', "never closed"),
        ("exists P[text=“Fares”]", "“", "curly quotes"),
        ("exists P[text=two words]", "words", "put text in quotes"),
        ("each Table is [regular]", "is", "write `every S is T`"),
        ("each Table", "", "expected `satisfies`"),
        ("unique H2", "", "expected `by`"),
        ("unique H2 by", "", "the name of an attribute"),
        ("if exists H1", "", "expected `then`"),
        ("exists H1 and", "", "expected an assertion"),
        ("exists H1 or H2", "", "did you mean `exists H2`?"),
        ("exists H1 && exists H2", "&", "`and`"),
        ("count(H1) == 1 AND no H2", "AND", "did you mean `and`?"),
        ("(exists H1 or no H2", "", "expected `)`"),
        ("exists H1[text=${title}]", "$", "needs `vars`"),
        ('exists P:contains("x")', '"', "[text*="),
        ("exists P.intro", ".", "[tag="),
        ("exists P#intro", "#", "[id="),
        ("noH1", "noH1", "is not a keyword"),
        ("", "", "expected an assertion"),
    ],
)
def test_a_syntax_error_points_at_its_cause(text, at, words):
    with pytest.raises(ParseError) as caught:
        parse_assertion(text)
    assert text[slice(*caught.value.span)] == at
    assert words in f"{caught.value.message} {caught.value.hint}"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("no P or no L and no H1", "no P or (no L and no H1)"),
        ("not no P and no L", "(not no P) and no L"),
        ("if no P or no L then no H1 and no H2", "if (no P or no L) then (no H1 and no H2)"),
        ("no L and each P satisfies no H1 or no H2", "no L and (each P satisfies (no H1 or no H2))"),
        ("count(P) between 1 and 2 and no L", "(count(P) between 1 and 2) and no L"),
        ("exists P[text=or] or not(exists Note)", 'exists P[text="or"] or not exists Note'),
        ('exists P[text="${this.text}"]', "exists P[text=${this.text}]"),
    ],
)
def test_precedence(typed, meant):
    assert parse_assertion(typed) == parse_assertion(meant)


@pytest.mark.parametrize("opening", ["not ", "(", "each P satisfies ", "if no P then ", "no P and not "])
def test_assertions_nest_only_so_deep(opening):
    with pytest.raises(ParseError, match="nested deeper"):
        parse_assertion((opening if "and" not in opening else f"{opening}(") * 5000 + "no P")


def test_nesting_is_limited():
    def nested(depth):
        return ":not(" * depth + "P" + ")" * depth

    assert str(parse_selector(nested(MAX_NESTING))) == nested(MAX_NESTING)
    with pytest.raises(ParseError, match="nested deeper"):
        parse_selector(nested(10_000))
