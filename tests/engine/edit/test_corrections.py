"""Each kind of correction, on trees whose right outcome can be written down."""

import pytest

from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.engine.edit.corrections import answer_key, corrected_by
from tagcorpus.engine.edit.targets import CannotCorrect, chosen_by, fix, target_of
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.model import Marking
from tagcorpus.engine.spec.load import load_spec_text


def shape(node):
    inner = " ".join(map(shape, node.children)) if node.children else node.text
    return f"{node.role}({inner})" if node.parent else inner


def after(source, *corrections):
    for correction in corrections:
        source = corrected_by(source, correction)
    return shape(source.view().root)


def paragraphs(*texts):
    return document(*(el("P", each) for each in texts))


ABC = paragraphs("Ann", "Bob", "Cat")
ITEMS = document(numbered_list(["One", "Two", "Three"]))
ONE, TWO, THREE = (f"LI(Lbl({n}.) LBody({word}))" for n, word in enumerate(["One", "Two", "Three"], 1))
GRID = document(table([["Port", "Fare"], ["Oban", "3"], ["Pier", ""], ["Mull", "4"]], header=False))


@pytest.mark.parametrize(
    ("source", "correction", "expected"),
    [
        (ABC, {"page": 1, "text": "bob", "role": "H2"}, "P(Ann) H2(Bob) P(Cat)"),
        (paragraphs("Berth 2", "Berth 20"), {"text": "Berth 2", "role": "H2"}, "H2(Berth 2) P(Berth 20)"),
        (paragraphs("A", "A"), {"text": "A", "nth": 2, "role": "H1"}, "P(A) H1(A)"),
        (document("Loose", el("P", "Next")), {"text": "Loose", "role": "H1"}, "H1(Loose) P(Next)"),
        (ITEMS, {"text": "Two", "role": "H2"}, f"L({ONE}) H2(2. Two) L({THREE})"),
        (ABC, {"text": "Ann", "through": "Cat", "join": True}, "P(Ann Bob Cat)"),
        (ABC, {"text": "Ann", "also": ["Cat"], "join": True}, "P(Ann Cat) P(Bob)"),
        (ITEMS, {"text": "One", "through": "Two", "join": True}, f"L(LI(Lbl(1.) LBody(One 2. Two)) {THREE})"),
        (
            paragraphs("Fares rise. So do we"),
            {"text": "Fares", "split_before": "So"},
            "P(Fares rise.) P(So do we)",
        ),
        (paragraphs("a cat • at sea"), {"text": "cat", "split_before": "at"}, "P(a cat) P(• at sea)"),
        (document(el("P", "Up", "Down")), {"text": "Up", "split": "lines"}, "P(Up) P(Down)"),
        (ABC, {"text": "Ann", "move_after": "Cat"}, "P(Bob) P(Cat) P(Ann)"),
        (ABC, {"text": "Bob", "through": "Cat", "move_before": "Ann"}, "P(Bob) P(Cat) P(Ann)"),
        (ITEMS, {"text": "Three", "move_before": "One"}, f"L({THREE} {ONE} {TWO})"),
        (ABC, {"text": "Bob", "artifact": True}, "P(Ann) P(Cat)"),
        (ITEMS, {"list": "Two", "make": "paragraphs"}, "P(1. One) P(2. Two) P(3. Three)"),
        (
            paragraphs("1. One", "2. Two"),
            {"text": "One", "through": "Two", "make": "list"},
            f"L({ONE} {TWO})",
        ),
        (document(el("P", "1. One", "2. Two")), {"text": "One", "make": "list"}, f"L({ONE} {TWO})"),
        (ITEMS, {"text": "Two", "make": "sublist"}, f"L(LI(Lbl(1.) LBody(L({TWO}))) {THREE})"),
        (
            ABC,
            {"text": "Ann", "through": "Cat", "make": "table", "columns": 2},
            "Table(TR(TD(Ann) TD(Bob)) TR(TD(Cat) TD()))",
        ),
        (GRID, {"table": "Oban", "make": "paragraphs"}, "P(Port) P(Fare) P(Oban) P(3) P(Pier) P(Mull) P(4)"),
        (
            GRID,
            {"table": "Oban", "header_rows": 1, "header_columns": 1},
            "Table(TR(TH(Port) TH(Fare)) TR(TH(Oban) TD(3)) TR(TH(Pier) TD()) TR(TH(Mull) TD(4)))",
        ),
        (
            GRID,
            {"text": "Oban", "through": "Pier", "join_rows": True},
            "Table(TR(TD(Port) TD(Fare)) TR(TD(Oban Pier) TD(3)) TR(TD(Mull) TD(4)))",
        ),
        (
            document(table([["Port"], ["Oban"]])),
            {"table": "Oban", "header_rows": 0},
            "Table(TR(TD(Port)) TR(TD(Oban)))",
        ),
    ],
)
def test_a_correction_gives_the_tree_that_it_describes(source, correction, expected):
    assert after(source, correction) == expected


def test_paragraphs_become_the_table_that_the_page_shows():
    flat = {"table": "Oban", "make": "paragraphs"}
    assert after(GRID, flat, {"text": "Port", "through": "4", "make": "table"}) == after(GRID)


def test_lines_read_across_two_columns_are_sorted_into_their_paragraphs():
    heights = {"one": 700, "two": 688, "three": 676, "four": 650}
    lines = [
        text(f"{side} {n}", x, y) for n, y in heights.items() for side, x in (("left", 72), ("right", 300))
    ]
    assert after(document(el("P", *lines)), {"text": "left one", "split": "columns"}) == (
        "P(left one left two left three) P(left four) P(right one right two right three) P(right four)"
    )


def test_a_label_set_close_beside_its_text_is_read_apart():
    lines = [
        text(words, x, y, size=size)
        for y, label, line in ((700, "Day", "Sailings are hourly"), (686, "Two", "until it is dark"))
        for words, x, size in ((label, 72, 14), (line, 100, 10))
    ]
    assert after(document(el("P", *lines)), {"text": "Day", "split": "columns"}) == (
        "P(Day Two) P(Sailings are hourly until it is dark)"
    )


def test_an_artifact_comes_back_under_the_block_above_it():
    source = document(el("P", text("Top", y=700)), el("P", text("End", y=600)), outside=[text("Mid", y=650)])
    assert after(source, {"page": 1, "text": "Mid", "artifact": False}) == "P(Top) P(Mid) P(End)"
    gone = corrected_by(source, {"text": "Top", "artifact": True})
    assert gone.view().marking(gone.pages[0].contents[0]) is Marking.ARTIFACT
    assert after(gone, {"page": 1, "text": "Top", "artifact": False}) == "P(Top) P(End)"


def test_a_figure_is_named_by_its_box_and_the_document_by_nothing():
    source = document(el("P", "See", el("Figure", image((100, 100, 200, 200)))))
    key = corrected_by(source, {"page": 1, "box": [100, 100, 201, 199], "alt": "A pier"})
    assert key.view().with_role("Figure")[0].alt == "A pier"
    assert corrected_by(source, {"lang": "gd"}).lang == "gd"
    assert corrected_by(ABC, {"text": "Bob", "lang": "fr"}).view().blocks[1].pieces[0].lang == "fr"


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ({"text": "Dan", "role": "H1"}, "there is no block"),
        ({"page": 2, "text": "Ann", "role": "H1"}, "there is no block"),
        ({"text": "a", "role": "H1"}, "there are 2 blocks"),
        ({"text": "Ann", "nth": 2, "role": "H1"}, "`nth` is 2"),
        ({"text": "Ann"}, "say what it should be"),
        ({"role": "H1"}, "name what it corrects"),
        ({"text": "Ann", "role": "H1", "join": True}, "both"),
        ({"text": "Ann", "role": "Heading"}, "not standard"),
        ({"text": "Ann", "lang": "en_GB"}, "language tag"),
        ({"text": "Ann", "join": True}, "two things"),
        ({"text": "Cat", "through": "Ann", "join": True}, "before the start"),
        ({"text": "Ann", "header_rows": 1}, "not in one table"),
        ({"text": "Ann", "move_after": "Ann"}, "itself"),
    ],
)
def test_a_correction_that_makes_no_sense_says_why(correction, cause):
    with pytest.raises(CannotCorrect, match=cause):
        corrected_by(ABC, correction)


def test_every_correction_that_does_not_apply_is_an_error_with_its_line():
    spec = load_spec_text(
        "spec_version: 1\nassert: [exists P]\ncorrections:\n"
        "  - {text: Dan, role: H1}\n  - {text: Bob, role: H1}\n  - {text: 1.10, role: H2}\n"
    )
    with pytest.raises(SpecError) as raised:
        answer_key(ABC, spec)
    found = [each.to_json() for each in raised.value.diagnostics]
    assert [(each["line"], each["code"]) for each in found] == [(4, "bad-correction"), (6, "bad-correction")]
    assert '"1.10"' in found[1]["message"]


def test_a_fix_finds_again_what_it_was_made_for():
    view = document(el("P", "Same"), el("P", "Same"), el("P", "Other"), table([["Same"]])).view()
    assert target_of(view.blocks[1]) == {"page": 1, "text": "Same", "nth": 2}
    assert fix(view.with_role("Table")[0], header_rows=0) == ({"page": 1, "table": "Same", "header_rows": 0},)
    for blocks in (view.blocks[:3], view.blocks[::2]):
        assert chosen_by(view, fix(blocks, join=True)[0]) == blocks


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("End", "P(Start Port Fare Oban 3 End)"),
        ("Fare", "P(Start Port Fare) Table(TR(TD(Oban) TD(3))) P(End)"),
        ("Port", "P(Start Port) Table(TR(TD() TD(Fare)) TR(TD(Oban) TD(3))) P(End)"),
    ],
)
def test_a_join_through_a_table_leaves_only_the_empty_cells_that_keep_its_grid(last, expected):
    grid = table([["Port", "Fare"], ["Oban", "3"]], header=False)
    source = document(el("P", "Start"), grid, el("P", text("End", y=500)))
    assert after(source, {"text": "Start", "through": last, "join": True}) == expected
