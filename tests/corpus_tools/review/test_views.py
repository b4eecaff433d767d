"""What the page is told about a document."""

import pytest

from support.environment import ROOT
from support.pdfs import element, marked, show, simple_pdf, text_string
from support.reviewing import FARES, file_service
from support.trees import document, el, numbered_list
from tagcorpus import score
from tagcorpus.corpus_tools.review.answer_keys import AnswerKeys
from tagcorpus.corpus_tools.review.assessment import SpecOrigin, assess
from tagcorpus.corpus_tools.review.page_outlines import page_outlines
from tagcorpus.corpus_tools.review.proposals import Proposer
from tagcorpus.engine.limits import DEFAULT_LIMITS


def opened(folder, pdf=None):
    return file_service(folder, pdf).document("document")


def test_the_screen_reader_text_follows_the_tags(tmp_path):
    words = ["Ticket", "Price", "Adult", "£6", "Fares", "hidden"]
    content = "".join(marked(n, show(word, y=700 - 20 * n)) for n, word in enumerate(words))
    head = element("TR", element("TH", 0), element("TH", 1))
    table = element("Table", head, element("TR", element("TD", 2), element("TD", 3)))
    figure = element("Figure", 5, extra=f"/Alt {text_string('A map')}")
    pdf = simple_pdf(content, element("H2", 4), table, figure)
    assert opened(tmp_path, pdf).keys.uncorrected.speech.text().splitlines() == [
        "[heading level 2] Fares",
        "[table with 2 rows and 2 columns]",
        "[row 1, column 1, header] Ticket",
        "[row 1, column 2, header] Price",
        "[row 2, column 1, Ticket] Adult",
        "[row 2, column 2, Price] £6",
        "[end of table]",
        "[graphic] A map",
    ]


def test_cards_point_at_their_elements_and_lines(tmp_path):
    document = opened(tmp_path)
    labels = document.keys.uncorrected.tree.to_json()["label"]
    cards = {card["name"]: card for card in document.assess(FARES).cards}
    found = {name: ([labels[n] for n in card["elements"]], card["lines"]) for name, card in cards.items()}
    assert found == {
        "paragraph_looks_like_heading": (["Bicycles go free."], (19, 19)),
        "outline.exact": (["Ferry", "Fares"], (9, 11)),
        "assert-1": (["Bicycles go free."], (14, 14)),
        "assert-2": (["Fares"], (15, 15)),
        "no_duplicate_text": ([], (17, 17)),
    }
    assert cards["paragraph_looks_like_heading"]["touches"] == ["outline.exact"]


def test_the_live_score_is_that_of_score_after_every_edit(tmp_path):
    pdf = ROOT / "examples/wrong/newsletter.pdf"
    document, text = (
        opened(tmp_path, pdf.read_bytes()),
        (ROOT / "examples/documents/newsletter.yaml").read_text(),
    )
    seen = set()
    for old, new in [
        ("", ""),
        ("items: 3", "items: 9"),
        ('    - H2: "Winter timetable"\n', ""),
        ("s: 9", "s: 2"),
    ]:
        (tmp_path / "now.yaml").write_text(text := text.replace(old, new))
        failing = frozenset(card["name"] for card in document.assess(text).cards if card["verdict"] == "fail")
        assert failing == {each.id for each in score(pdf, tmp_path / "now.yaml").failures}
        seen.add(failing)
    assert len(seen) == 4


@pytest.mark.parametrize(
    "broken",
    [
        "a: [",
        "",
        "- 1",
        f"{FARES}lists: 3\n",
        f"{FARES}figures: [{{bbox: [1], page: x}}, 7]\n",
        "\x00",
        f"{FARES}  - 7\n",
        f"{FARES}  - {{code: [], accepts: 3, corrections: [{{box: 1}}]}}\n",
    ],
)
def test_a_broken_spec_has_problems(tmp_path, broken):
    assert "error" in [each["severity"] for each in opened(tmp_path).assess(broken).to_json()["problems"]]


@pytest.mark.parametrize(
    ("typed", "statement", "passed", "count"),
    [
        ("P", "exists P", True, 2),
        ("H3", "exists H3", False, 0),
        ("count(P) == 3", "count(P) == 3", False, 2),
        ("H1 before H2", "H1 before H2", True, 2),
        ("P[text", None, None, 0),
    ],
)
def test_trying_what_is_typed(tmp_path, typed, statement, passed, count):
    tried = Proposer(opened(tmp_path).keys.uncorrected.tree, frozenset(), DEFAULT_LIMITS).attempt(typed)
    assert (tried["statement"], tried.get("passed"), tried["count"]) == (statement, passed, count)
    assert bool(tried["problems"]) == (statement is None)


def test_an_outline_has_the_role_that_the_file_gives(tmp_path):
    content = marked(0, show("Loose")) + marked(1, "72 72 50 50 re f") + marked(2, show("Fares", y=600))
    document = opened(tmp_path, simple_pdf(content, element("Sect", 0), element("H1", 2), element("Span", 1)))
    blocks = page_outlines(document.keys.uncorrected.tree, 1)["blocks"]
    assert [(each["element"], each["role"]) for each in blocks] == [(1, "Sect"), (2, "H1"), (3, "Span")]


def test_an_untagged_header_and_footer_are_outlined_apart(tmp_path):
    content = show("Head", y=760) + show("Foot", y=30) + marked(0, show("Fares"))
    loose = page_outlines(opened(tmp_path, simple_pdf(content, element("P", 0))).keys.uncorrected.tree, 1)[
        "loose"
    ]
    assert [each["marking"] for each in loose] == ["unmarked", "unmarked"]
    assert [each["box"][1] for each in loose] == pytest.approx([760, 30], abs=4)


def test_an_edit_of_the_outline_scores_the_lists_again():
    steps = numbered_list(["Buy a ticket", "Wait at the gate"])
    keys = AnswerKeys(document(el("H2", "Boarding"), el("H2", "Steps"), steps), {}, DEFAULT_LIMITS)

    def verdict(headings):
        text = f"spec_version: 1\noutline: {{exact: [{headings}]}}\nlists: [{{after_heading: Boarding}}]\n"
        return assess(text, SpecOrigin(), keys).cards[-1]["verdict"]

    assert verdict("{H2: Boarding}") == "pass"
    assert verdict("{H2: Boarding}, {H2: Steps}") == "fail"
