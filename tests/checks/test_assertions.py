from dataclasses import replace

import pytest

import tagcorpus
from support.trees import document, el, image, table
from tagcorpus.engine.model import Annotation
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.yaml.hints import in_quotes

GUIDE = document(
    el("H1", "Ferry Guide"),
    el("H2", "Fares"),
    table([["Ticket", "Price"], ["Adult", "4.00"]]),
    table([["Bicycle", "2.50", ""]], page=2, header=False),
    el("Figure", image((0, 0, 9, 9)), alt="Map of routes"),
    el("Figure", image((0, 0, 9, 9), 2)),
    el("H2", "Page 2"),
    el("P", "a" * 40 + "!"),
)


def result(statement, source=GUIDE, **options):
    return tagcorpus.score(source, {"spec_version": 1, "assert": [statement]}, **options).results[-1]


def spec_text(*statements, head=""):
    return f"spec_version: 1\n{head}assert:\n" + "".join(f"  - {in_quotes(each)}\n" for each in statements)


@pytest.mark.parametrize(
    "statement",
    [
        "exists Table TH",
        "no L",
        "count(H1) == 1",
        "count(H2) != 1",
        "count(L) < 1",
        "count(L) between 0 and 3",
        "count(H2) between 2 and 2",
        "count(Table) == count(Figure)",
        "count(Table) > count(Table:has(TH))",
        "every TR is :has(:cell)",
        "H1 before H2, Table",
        "Table[page=1] before TH",
        "exists TOC or count(H2) < 5",
        "exists H1 and not exists TOC",
        "if exists :root[pages>9] then exists TOC",
        "unique H2 by text",
        "unique L by text",
        "each L satisfies exists :scope LI",
        "each Table:has(TH) satisfies count(:scope TH) == ${this.columns}",
        'each H1 satisfies exists :heading[text="${this.tag} ferry"] or exists H2[page=${this.page}]',
        "each :root satisfies exists :scope > H1 and exists :scope[pages=2]",
    ],
)
def test_passes(statement):
    assert result(statement).passed


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("exists L", "nothing matches `L`"),
        ("every L is [items>1]", "nothing matches `L`"),
        ("H1 before L", "nothing matches `L`"),
        ("L before H1", "nothing matches `L`"),
        ("count(L) >= 2", "nothing matches `L`, expected at least 2"),
        ("count(L) != 0", "nothing matches `L`, expected not 0"),
        ('exists H3[text="Fares"]', '1 matches `[text="Fares"]`: H2[1] "Fares" on p1'),
        ("exists Table[page=2] TH", '1 matches `Table[page=2]`: Table[2] "Bicycle 2.50" on p2'),
        (r"no :heading[text~=/page \d+/i]", 'expected none: H2[2] "Page 2" on p1'),
        ("count(H2) == 1", '2 match `H2`, expected exactly 1: H2[2] "Page 2" on p1'),
        ("count(H2) between 3 and 4", "2 match `H2`, expected 3 to 4"),
        ("count(H2) != 2", "2 match `H2`, expected not 2"),
        ("count(Table) == count(Table:has(TH))", '2 == 1 is false: Table[2] "Bicycle 2.50" on p2'),
        ("every Figure is [alt]", "1 of 2 `Figure` is not `[alt]`: Figure[2] (no text) on p2"),
        ("H2 before Table", 'H2[2] "Page 2" on p1 does not start before Table[1]'),
        ("exists H1 and not exists H2", 'expected none: H2[1] "Fares" on p1'),
        ("exists L or exists TOC", "no alternative holds: nothing matches `L`; and nothing matches `TOC`"),
        (
            "if exists :root[pages>1] then exists TOC",
            "`exists :root[pages>1]` holds, but nothing matches `TOC`",
        ),
        ("not H1 before H2", "`H1 before H2` holds, and should not"),
        ("unique H2 by page", 'H2[2] "Page 2" on p1 has the same page as H2[1] "Fares" on p1'),
        (
            "each Table satisfies exists :scope TH",
            '1 of 2 `Table` fails: Table[2] "Bicycle 2.50" on p2: nothing',
        ),
        ("every :root is [title]", "is not `[title]`: the document"),
    ],
)
def test_fails_and_shows_the_element(statement, reason):
    failed = result(statement)
    assert not failed.passed
    assert reason in failed.reason


def test_a_result_has_its_place():
    failed = result("every Figure is [alt]")
    assert (failed.id, failed.kind, failed.page, failed.element) == ("assert-1", "assert", 2, "Figure[2]")


MISTAKES = [
    ("no Tabel", "unknown-role", "Tabel", "`Table`"),
    ("no h1", "unknown-role", "h1", "`H1`"),
    ("no img", "unknown-role", "img", "`Figure`"),
    ("no Sect > P", "wrapper-role", "Sect", "wrapper"),
    ("no THead TD", "wrapper-role", "THead", "Table > TR"),
    ('no P[txt="a"]', "unknown-attribute", "txt", "`text`"),
    ("no :headng", "unknown-pseudo-class", ":headng", "`:heading`"),
    ("no P:has", "syntax", ":has", "needs an argument"),
    ("no > P", "syntax", "> P", ":has"),
    ("no P[text~=/a)/]", "bad-pattern", ")", "bad pattern"),
    ("no P[text~=/a/g]", "bad-pattern", "/a/g", "only flag"),
    ('no P[page="two"]', "type-mismatch", '"two"', "is a number"),
    ("no P[text>2]", "type-mismatch", "2", "is text"),
    ('no P[text~="a"]', "type-mismatch", '"a"', "/pattern/"),
    ("no P[text=/a/]", "type-mismatch", "[text=/a/]", "~="),
    ("count(P) == 1.5", "type-mismatch", "1.5", "whole number"),
    ('no P[text="—"]', "squashes-to-nothing", '"—"', "pattern"),
    ("count(P) >= 0", "cannot-fail", None, "exists"),
    ("count(P) != -1", "cannot-fail", None, "cannot fail"),
    ("count(P) == count(P)", "cannot-fail", None, "cannot fail"),
    ("count(Table:has(TH)) <= count(Table)", "cannot-fail", None, "cannot fail"),
    ("no Table:cell", "cannot-fail", None, "never match"),
    ("no P[rows=2], H1:not(H1), :has([page<1])", "cannot-fail", None, "never match"),
    ("count(P) between 5 and 3", "cannot-pass", None, "lower bound"),
    ("count(P) < 0", "cannot-pass", None, "cannot pass"),
    ("H2 before H2[page=2]", "cannot-pass", None, "cannot pass"),
    ("no Figure Table", "cannot-fail", None, "figure_hides_structure"),
    ("no Figure:has(:heading)", "cannot-fail", None, "figure_hides_structure"),
    ("no Figure > P, Formula Link", "cannot-fail", None, "never seen inside a Figure"),
    ("count(H1) <= count(:heading)", "cannot-fail", None, "includes"),
    ("count(:cell) >= count(Table > TR > TH)", "cannot-fail", None, "includes"),
    ("count(Table > TR) <= count(Table TR)", "cannot-fail", None, "includes"),
    ("count(:cell) == count(TH, TD)", "cannot-fail", None, "includes"),
    ("count([page>3]) <= count([page>2])", "cannot-fail", None, "includes"),
    ("no [level=1][level=2]", "cannot-fail", None, "nothing is both"),
    ("no H1[level=2]", "cannot-fail", None, "always 1"),
    ("no Table[rows>5][rows<3]", "cannot-fail", None, "nothing is both"),
    ("no Table[rows>1][rows<2]", "cannot-fail", None, "nothing is both"),
    ('no P[text="a"][text="b"]', "cannot-fail", None, "nothing is both"),
    ('no P[text="a"][text!="a"]', "cannot-fail", None, "nothing is both"),
    ('no P[text^="ab"][text^="ac"]', "cannot-fail", None, "nothing is both"),
    ("no TH[scope=Row][scope=Column]", "cannot-fail", None, "nothing is both"),
    ("no TH[scope=col]", "cannot-fail", None, "Row, Column or Both"),
    ("no L[numbering=Arabic]", "cannot-fail", None, "Decimal"),
    ('no Figure[text="a"]:not([text])', "cannot-fail", None, "rules out"),
    ("no :heading:cell, [rows=2][items=2], P:is(H1)", "cannot-fail", None, "no role"),
    ("no P:first-child:nth-child(2), TD:empty:has(P)", "cannot-fail", None, "nothing is both"),
    ("no [pages>9]", "cannot-fail", None, ":root[pages>9]"),
    ("exists :root", "cannot-fail", None, "cannot fail"),
    ("exists H1 or no H1", "cannot-fail", None, "cannot fail"),
    ("count(H1) < 3 or count(H1) > 1", "cannot-fail", None, "cannot fail"),
    ("if exists H1 then exists :heading", "cannot-fail", None, "cannot fail"),
    ("if exists Figure Table then exists H1", "cannot-fail", None, "never match"),
    ("exists H1 and count(P) >= 0", "cannot-fail", None, "`count(P) >= 0` cannot fail"),
    ("exists H1 and not exists :heading", "cannot-pass", None, "cannot pass"),
    ("each H2 satisfies exists H2[text=${this.text}]", "cannot-fail", None, ":not(:scope)"),
    ("each Table satisfies count(:scope TH) >= 0", "cannot-fail", None, "cannot fail"),
    ("each Table:cell satisfies exists :scope P", "cannot-fail", None, "never match"),
    ("unique P by rows", "cannot-fail", None, "cannot fail"),
    ("unique P by txt", "unknown-attribute", "txt", "`text`"),
    ("exists :scope TH", "syntax", ":scope", "`each`"),
    ("each P[text=${this.text}] satisfies no :scope Link", "syntax", "${this.text}", "`each`"),
    ('each H2 satisfies exists P[text="${this.txt}:"]', "unknown-attribute", "txt", "`text`"),
    ("each H2 satisfies exists P[page=${this.text}]", "type-mismatch", "${this.text}", "is a number"),
    (
        "each H2 satisfies exists :scope + P[text~=/${this.text}/]",
        "bad-pattern",
        "/${this.text}/",
        "takes no",
    ),
    ("no P[bold=true]", "type-mismatch", "bold", ":not([bold])"),
]


@pytest.mark.parametrize(("statement", "code", "at", "words"), MISTAKES)
def test_a_mistake_is_placed_by_lint_and_fails_closed(statement, code, at, words):
    (error,) = [each for each in lint_text(spec_text(statement)) if each.severity == "error"]
    _, _, column, length = error.span
    assert (error.code, error.excerpt[column - 1 :][:length]) == (code, at or in_quotes(statement))
    assert words in error.to_json()["message"]
    failed = result({"that": statement, "advisory": True})
    assert failed.fails_document
    assert failed.reason.startswith("could not evaluate: ")


@pytest.mark.parametrize(
    ("entry", "line", "column"),
    [
        ("  - exists Table Tabel", 3, 18),
        ("""  - 'exists P[text="it''s"] Tabel'""", 3, 29),
        (r'  - "exists P[text=\"caf\u00e9\"]\tTabel"', 3, 36),
        ("  - exists Table\n      Tabel", 4, 7),
        ("  - >-  # folded\n    exists Table\n\n    TR Tabel", 6, 8),
        ("  - that: &a !!str exists Tabel", 3, 27),
        ("  - {id: 😀é, that: exists Tabel}", 3, 27),
    ],
)
def test_an_error_is_placed_inside_any_style_of_scalar(entry, line, column):
    (error,) = lint_text(f"spec_version: 1\nassert:\n{entry}\n")
    assert error.span[1:] == (line, column, len("Tabel"))


@pytest.mark.parametrize(
    ("statements", "head", "codes"),
    [
        (["exists L", "no L"], "", ["contradiction"]),
        (["count(H1) >= 1", "count(H1) >= 3", "count(H1) < 3"], "", ["contradiction"]),
        (["count(H1) >= 1", "count(H1) <= 1", "no H2"], "", []),
        (["count(H1) == 2"], "outline: {max_h1: 1}\n", ["contradiction"]),
        (["count(H1) == 2"], "outline: {max_h1: 1, advisory: true}\n", []),
        (["no H2"], "outline: {exact: [{H2: Fares}]}\n", ["contradiction"]),
        (["no Table"], "tables: [{pages: [1], must_contain_row: [Adult]}]\n", ["contradiction"]),
        (["no Figure"], "figures: [{page: 1, bbox: [0, 0, 9, 9], role: Artifact}]\n", []),
        (["exists P[page=4]"], "document: {pages: 3}\n", ["page-out-of-range"]),
        (["exists Sect"], "tolerated: {wrapper_roles: [Div]}\n", []),
        (["exists Table:cell"], "", ["never-matches"]),
        (["exists TH[scope=col]"], "", ["unknown-scope"]),
        (["no Table > TH[text=Fare]"], "", ["skipped-level"]),
        (["no Table:has(> :cell)"], "", ["skipped-level"]),
        (["each Table satisfies exists TH"], "", ["scope-unused"]),
        (["exists H1 and exists L", "not exists L"], "", ["contradiction"]),
        (["exists H1 or exists L", "no L"], "", []),
        (["if exists :root[pages>3] then exists P[page=4]"], "document: {pages: 3}\n", []),
        (
            ["no P[page=1][page=2]", 'no TD[header="a"][header="b"]', "no Figure P", "no Figure + Table"],
            "",
            [],
        ),
        (
            ["no P[font_size>10][font_size<11]", 'no P[text^="a"][text$="b"]', "count(P) <= count(L P)"],
            "",
            [],
        ),
    ],
)
def test_lint_beside_the_rest_of_the_spec(statements, head, codes):
    assert [each.code for each in lint_text(spec_text(*statements, head=head))] == codes


@pytest.mark.parametrize(
    ("statement", "codes"),
    [
        ('no P[text="Ferry Gide"]', ["text-not-painted"]),
        ("no P:has([text~=/Seite/])", ["text-not-painted"]),
        ('no P[text="Ferry Guide"]', []),
        ("no P[text~=/^Page \\d$/]", []),
        ('no L:not([text="Nowhere"])', []),
        ("no H1", ["fails-on-source"]),
        ("no P[page=9]", ["page-out-of-range"]),
        ("no P[page>2]", ["page-out-of-range"]),
    ],
)
def test_lint_against_the_source(statement, codes):
    assert [each.code for each in lint_text(spec_text(statement), against=GUIDE)] == codes


def test_a_pattern_that_backtracks_for_ever_fails_its_assertion():
    failed = result("no P[text~=/^(a|aa|a?)+\\1$/]", limits=tagcorpus.Limits(pattern_seconds=0.05))
    assert not failed.passed
    assert "pattern_seconds" in failed.reason


def test_a_page_cannot_be_tested_in_a_format_without_pages():
    assert result("no P[page=2]", replace(GUIDE, pages=())).reason.startswith("could not evaluate")


@pytest.mark.parametrize("statement", ['exists LI[text="Fruit"]', 'count(LI[text*="pear"]) == 1'])
def test_an_items_text_leaves_out_its_sublists(statement):
    pears = el("L", el("LI", "Pears"))
    assert result(statement, document(el("L", el("LI", el("LBody", "Fruit", pears))))).passed
    assert result(statement, document(el("L", el("LI", "Fruit"), pears))).passed


def test_a_reason_shows_the_alt_text_that_is_at_fault():
    doc = document(el("Figure", image((0, 0, 9, 9)), alt="map.png"))
    reason = result("every Figure is [alt]", doc).reason
    assert reason.endswith('Figure with the placeholder alt text "map.png" on p1')
    assert 'with the alt text "Map of routes" on p1' in result("no Figure[alt]").reason


def test_a_page_that_the_document_lacks_is_no_pass():
    assert not result("no P[page=9]").evaluated
    assert result("exists P[page=9]").evaluated
    assert result("no P[page>2]").passed
    assert result("if exists :root[pages>8] then no P[page=9]").passed
    assert result("no P[page=9] or exists :root[pages<9]").passed
    assert result("if exists Table[page=9] then no P[page=9]").passed
    assert result("exists H1 or exists P[page=9]").passed


@pytest.mark.parametrize(
    "statement",
    [
        "exists TOC or no P[page=9]",
        "if exists H1 then no P[page=9]",
        "not count(P[page=9]) > 2",
        "not (exists TOC or exists P[page=9])",
        "each Table satisfies no :scope TD[page=9]",
    ],
)
def test_logic_does_not_hide_a_page_that_the_document_lacks(statement):
    assert "there is no page 9" in result(statement).reason


@pytest.mark.parametrize(
    "statement",
    [
        "not exists P[page=2]",
        "exists H1 or exists P[bold]",
        "if exists TOC then exists :root[pages>1]",
        "each L satisfies exists :scope[page=1]",
        "exists H1 or no P[text~=/^(a|aa|a?)+\\1$/]",
    ],
)
def test_what_could_not_be_evaluated_stays_so(statement):
    limits = tagcorpus.Limits(pattern_seconds=0.05)
    assert not result(statement, replace(GUIDE, pages=()), limits=limits).evaluated


def test_each_and_unique_give_a_fault_for_every_match_at_fault():
    source = document(
        *(el("H2", name) for name in ["Fares", "1.2", "12", "FARES", "-12", "Fares!"]), el("P", "12")
    )

    def paths(statement):
        return [fault.places[0].path for fault in result(statement, source).faults]

    assert paths("unique H2 by text") == ["H2[4]", "H2[6]"]
    assert paths("each H2 satisfies exists P[text=${this.text}]") == [f"H2[{n}]" for n in (1, 2, 4, 5, 6)]


def test_too_few_is_placed_where_the_rest_should_be_and_losing_another_shows():
    widgets = [Annotation("Widget", 1, n, (0, 20 * n, 9, 20 * n + 9)) for n in range(3)]

    def fault(tagged):
        source = document(*(el("Form", each) for each in widgets[:tagged]), outside=widgets)
        (found,) = result("count(Form) == 3", source).faults
        return found

    assert fault(2).code == "field_missing"
    assert [(place.box, place.expected) for place in fault(2).places] == [(widgets[2].box, True)]
    assert {fault(2).subject, *fault(2).covers} < {fault(1).subject, *fault(1).covers}


def test_a_message_stands_before_the_reason():
    assert (
        result({"that": "exists L", "message": "List the stops."}).reason
        == "List the stops: nothing matches `L`"
    )
