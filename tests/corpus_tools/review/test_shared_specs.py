"""Reviewing a spec that extends another, is a template, or uses the language's logic."""

import pytest

from support.reviewing import file_service
from tagcorpus.corpus_tools.review.correcting import Choice, Command
from tagcorpus.corpus_tools.review.service import ReviewService

TEMPLATE = """\
spec_version: 1
vars: {titles: null}
assert:
  - for: title
    in: "${titles}"
    do:
      - exists :heading[text=${title}]
  - {that: "exists L or count(P) > 5", message: A newsletter has some substance}
"""


def cards_of(service, text):
    return {card["name"]: card for card in service.document("document").assess(text).cards}


def test_an_extended_assertion_is_scored_but_is_changed_only_in_its_own_file(tmp_path):
    (tmp_path / "house.yaml").write_text("spec_version: 1\nassert: [exists Table]\n")
    cards = cards_of(file_service(tmp_path), "spec_version: 1\nextends: [house.yaml]\nassert: [exists P]\n")
    found = {name: (card["verdict"], card.get("origin"), card["path"]) for name, card in cards.items()}
    assert found == {
        "house:assert-1": ("fail", "house.yaml", None),
        "assert-1": ("pass", None, ("assert", 0)),
    }


def test_the_cards_of_a_template_point_at_what_is_written(tmp_path):
    service = ReviewService(file_service(tmp_path).storage, {"titles": ["Ferry", "Fares", "Tides"]})
    cards = list(cards_of(service, TEMPLATE).values())
    assert [(card["verdict"], card["lines"], card["path"]) for card in cards] == [
        ("pass", (7, 7), None),
        ("pass", (7, 7), None),
        ("fail", (7, 7), None),
        ("fail", (8, 8), ("assert", 1)),
    ]
    assert cards[-1]["summary"] == "A newsletter has some substance"
    assert service.decide(TEMPLATE, "delete", [cards[-1]["path"]]) == TEMPLATE[: TEMPLATE.index("  - {that")]


def test_a_correction_leaves_a_template_as_it_is(tmp_path):
    service = ReviewService(file_service(tmp_path).storage, {"titles": ["Bicycles go free."]})
    text = service.document("document").correct(TEMPLATE, Command([Choice(1, 3)], {"role": "H3"}))
    assert TEMPLATE[TEMPLATE.index("assert:") :] in text
    assert cards_of(service, text)["assert-1"]["verdict"] == "pass"


@pytest.mark.parametrize(
    "correction", ["{text: Tides, role: H2}", "{text: 3, role: []}", "{box: [1], role: P}", "7"]
)
def test_a_wrong_correction_is_an_error_at_its_line(tmp_path, correction):
    text = (
        f"spec_version: 1\nassert: [exists P]\ncorrections:\n  - {{text: Fares, role: P}}\n  - {correction}\n"
    )
    problems = file_service(tmp_path).document("document").assess(text).to_json()["problems"]
    assert {(each["line"], each["severity"]) for each in problems} == {(5, "error")}
