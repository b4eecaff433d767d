import random

import pytest
import soupsieve

from support.language import as_soup, random_selector, random_tree, with_wrappers
from support.trees import document, el, image, table, text
from tagcorpus import TagcorpusError
from tagcorpus.engine.model import Annotation
from tagcorpus.engine.selectors import select

# Newer releases take combinators and :has inside :has only when asked.
ANY_HAS = getattr(soupsieve, "NOSTRICT", 0)
LONG = "The late boat leaves the north pier at 22 minutes past the hour"


@pytest.mark.parametrize("seed", range(25))
def test_matches_equal_soupsieves(seed):
    rng = random.Random(seed)
    source = random_tree(rng)
    soup, matched = as_soup(source), 0
    for _ in range(40):
        selector = random_selector(rng)
        expected = [int(tag["uid"]) for tag in soupsieve.select(selector, soup, flags=ANY_HAS)]
        assert [node.element.uid for node in source.select(selector)] == expected, selector
        matched += bool(expected)
    assert matched >= 5


@pytest.mark.parametrize("seed", range(15))
def test_wrappers_never_change_a_match(seed):
    rng = random.Random(seed)
    for source in (random_tree(rng), GUIDE):
        wrapped = with_wrappers(rng, source)
        for selector in [*(random_selector(rng) for _ in range(15)), *(case[0] for case in CASES)]:
            before, after = (
                [node.element.uid for node in each.select(selector)] for each in (source, wrapped)
            )
            assert before == after, selector


GUIDE = document(
    el("H1", "Ferry Guide", id="title", tag="Heading1"),
    el("P", text("Croeso i'r ynys", y=500), text("and welcome", page=2), id="welsh", lang="cy-GB"),
    el("Sect", el("H2", "Fares", id="fares"), el("P", LONG, id="long"), lang="en-GB"),
    el(
        "Table",
        el(
            "THead", el("TR", el("TH", el("P", "Single fare"), id="th", Scope="Column", ColSpan=2), id="head")
        ),
        el("TBody", el("TR", el("TD", "5.0", id="five"), el("TD", el("P"), id="blank"), id="body")),
        id="table",
    ),
    el(
        "L",
        el("LI", el("LBody", el("P", "Buy")), id="buy"),
        el("Div", el("LI", "Board", id="board")),
        id="list",
    ),
    el("Figure", image((0, 0, 9, 9), 2), el("H3", text("North", page=2)), id="map", alt="Map of routes"),
    el("Figure", image((0, 0, 9, 9), 2), id="file", alt="boat.png"),
    el("P", el("Link", "Book", Annotation("Link", 1, target="https://example.org/A"), id="link"), id="call"),
    el("P", el("Em", "ﬁn", actual_text="fin", id="em"), id="end"),
    pages=2,
)
CASES = [
    ("Table > TR > TD", "five blank"),
    ("Table > TR:first-child > TH", "th"),
    ("Table P, L P", ""),
    ("L > LI", "buy board"),
    ("LI + LI", "board"),
    ("H1 ~ H2", "fares"),
    (":heading", "title fares"),
    ("Table :cell", "th five blank"),
    ("Table:cell", ""),
    ("Table :block, P :block, Figure:block", "th five blank map file"),
    (":empty", "blank"),
    ("TR:has(> TH)", "head"),
    ("H2:has(+ P)", "fares"),
    ("Figure[alt]", "map"),
    (r"[alt~=/\.PNG$/i]", "file"),
    ('[alt*="OF-ROUTES"]', "map"),
    ('[actualtext="fin"]', "em"),
    (':cell[text="single FARE!"]', "th"),
    ('P[text^="Croeso"][text$="welcome"]', "welsh"),
    ('P[text*="late boat"]', "long"),
    (':heading[text!="Fares"]', "title"),
    (f'P[text="{LONG.replace("leaves", "leavas")}"]', "long"),
    (f'P[text^="{LONG.replace("leaves", "leavas")[:-5]}"]', "long"),
    (f'P[text="{LONG.replace("22", "23")}"]', ""),
    ("H1[text~=/^Ferry Guide$/]", "title"),
    ("H1[text~=/ferry/]", ""),
    ('TD[text="5.0"]', "five"),
    ('TD[text="50"], TD[text="-5.0"]', ""),
    ("TD:not([text])", "blank"),
    ('[lang|="CY"]', "welsh"),
    ('[lang="en-gb"]', "fares long"),
    ("P[page=2]", "welsh"),
    ("P[page=1]:not([page>1])", "long call end"),
    ("P[page!=2]", "long call end"),
    ("[level>=2]", "fares"),
    ("[scope=column]", "th"),
    ("[colspan>1]", "th"),
    ("TD[rowspan=1]", "five blank"),
    ("[rows=2][columns=2]", "table"),
    ("[items=2]", "list"),
    ('[href^="https://"]', "link"),
    ('[href$="/a"]', ""),
    ('[tag="Heading1"]', "title"),
    ('[tag="H1"]', ""),
]


@pytest.mark.parametrize(("selector", "ids"), CASES)
def test_what_a_selector_matches(selector, ids):
    assert [node.element.id for node in GUIDE.select(selector)] == ids.split()


def test_loose_text_matches_as_a_paragraph():
    assert [node.text for node in document(el("Div", "Loose words")).select("P")] == ["Loose words"]


def test_a_role_that_is_no_wrapper_can_be_selected():
    assert [node.element.id for node in select(GUIDE.view(frozenset(["Document"])), "Sect > H2")] == ["fares"]


def test_a_deep_tree_needs_no_recursion():
    inner = el("P", text("Deep"))
    for _ in range(5000):
        inner = el("BlockQuote", inner)
    deep = type(GUIDE)(el("StructTreeRoot", inner))
    assert len(deep.select("BlockQuote BlockQuote:has(BlockQuote P)")) == 4998


@pytest.mark.parametrize(
    ("selector", "words"),
    [
        ("Tabel", "did you mean `Table`"),
        ("Sect P", "wrapper"),
        ("P >", "expected a selector"),
        (5, "a string"),
    ],
)
def test_a_bad_selector_is_an_error_of_the_library(selector, words):
    with pytest.raises(TagcorpusError, match=words):
        GUIDE.select(selector)


HEADER = ["Item", "Cost"]


def cut_in_three(**second):
    return document(
        el("H1", text("Charges", y=740)),
        table([HEADER, ["Gas", "1.50"]], y=100),
        table([HEADER, ["Water", ""]], y=740, page=2, **second),
        table([["Total", "4.00"]], y=740, page=3, header=False),
        el("P", text("Thank you", page=3, y=600)),
    )


@pytest.mark.parametrize(
    ("selector", "texts"),
    [
        ("TH", HEADER),
        ("TH[page=2]", HEADER),
        ("Table[rows=4][columns=2][regular][page=1][page=3] + P", ["Thank you"]),
        ("H1 + Table:only-of-type > TR:last-child", ["Total 4.00"]),
        ("TR:first-child, TR:nth-child(3)", ["Item Cost", "Water"]),
        ('TR:has(TD[text="Gas"]) + TR', ["Water"]),
        ('Table[text="Item Cost Gas 1.50 Water Total 4.00"]:has(TD[text="Total"]) ~ *', ["Thank you"]),
        ('TD[header="Cost"]', ["1.50", "", "4.00"]),
        ("[row=4][column=2]", ["4.00"]),
    ],
)
def test_a_table_that_pages_cut_is_one_element(selector, texts):
    assert [node.text for node in cut_in_three().select(selector)] == texts


def test_a_repeated_header_that_lost_its_tags_can_be_found():
    assert [node.text for node in cut_in_three(header=False).select("TD[row=1]")] == HEADER


def test_a_list_that_a_page_cuts_is_one_element():
    def item(words, page, y):
        return el("LI", el("LBody", text(words, page=page, y=y)))

    first = el("L", item("1. Buy", 1, 100), item("2. Wait at", 1, 80))
    source = document(first, el("L", item("the gate", 2, 740), item("3. Board", 2, 720)))
    assert len(source.select("L")) == len(source.select('L[items=3] > LI[text="2. Wait at the gate"]')) == 1
    assert [node.text for node in source.select("LI:nth-child(3)")] == ["3. Board"]


LOOKS = document(
    el("P", text("Berth 1", bold=True, size=14), text(":"), id="bold"),
    el("P", text("Part", bold=True, size=10.5), text("ly", italic=True), id="part"),
    el("P", text("A well-", y=500), text("known har-", y=488), text("bour — ﬁne", y=476), id="broken"),
    el("L", el("LI", "One"), id="numbered", ListNumbering="Decimal"),
    el("L", el("LI", "One"), id="plain", ListNumbering="None"),
    el("Form", Annotation("Widget", 1, accessible_name="Surname"), id="named"),
    el("Form", Annotation("Widget", 1, 1), id="nameless"),
    el("P", el("Link", "here", id="link", alt="Book a berth")),
    el(
        "Table",
        el("TR", el("TH", "Berth"), el("TH", "Fee")),
        el("TR", el("TH", "North", id="north"), el("TD", "2", id="fee")),
        el("TR", el("TD", "3")),
        id="ragged",
    ),
    title="Harbour guide",
)


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("P[bold]", "bold"),
        ("[italic]", ""),
        ("P[font_size>=14], P[font_size=10.5]", "bold part"),
        ('[text=="Berth 1 :"], [text=="Berth 1:"]', "bold"),
        ('P[text=="berth 1 :"], P[text=="Berth 1"], P[text=="Berth1:"]', ""),
        ('[text=="A well-known harbour — fine"]', "broken"),
        ("L[numbering=decimal], L[numbering]", "numbered"),
        ("Form:not([name])", "nameless"),
        ('[name="Surname"], [name^="Book"]', "named link"),
        ("Table:not([regular])", "ragged"),
        ('[header="North"][header="Fee"], TH[header="Berth"]', "north fee"),
        (':root[title="Harbour guide"][pages=1][lang=en][bookmarks=0]:not([bookmarks]) > Table', "ragged"),
        (":is(:root, TOC) > Table", "ragged"),
        ("* > Table", ""),
    ],
)
def test_attributes_of_looks_names_cells_and_the_document(selector, ids):
    assert [node.element.id for node in LOOKS.select(selector)] == ids.split()
