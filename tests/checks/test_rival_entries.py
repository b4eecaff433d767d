"""Where one element serves one entry, an entry that is not required never takes it from one that is."""

import pytest

from support.scoring import score
from support.trees import document, el, image, numbered_list

BOX = [60, 140, 300, 290]
GUIDE = document(
    el("Figure", image(BOX), alt="Map"),
    el("Caption", "The routes"),
    el("Formula", image(BOX), alt="t equals d over v"),
    numbered_list(["Buy", "Wait"]),
    el("P", "Croeso", lang="cy"),
    el("Note", "Not on Sundays."),
)


@pytest.mark.parametrize("marker", [{"advisory": True}, {"expected_failure": "there is only one"}])
@pytest.mark.parametrize(
    ("key", "entry"),
    [
        ("figures", {"page": 1, "bbox": BOX}),
        ("formulas", {"page": 1, "bbox": BOX}),
        ("lists", {"min_items": 2}),
        ("captions", {"text": "The routes", "of": "Figure"}),
        ("notes", {"text": "Not on Sundays."}),
        ("languages", {"lang": "cy", "text": "Croeso"}),
    ],
)
def test_the_required_entry_is_served_first(key, entry, marker):
    assert not score(GUIDE, **{key: [entry, entry]})
    assert not score(GUIDE, **{key: [{**entry, **marker}, entry]}).failures


def test_an_entry_that_is_not_required_takes_what_is_left():
    doc = document(numbered_list(["Sit", "Leave"]), numbered_list(["Buy", "Wait", "Board"]))
    report = score(doc, lists=[{"min_items": 3, "advisory": True}, {"min_items": 2}])
    assert [result.passed for result in report.results] == [True, True]
