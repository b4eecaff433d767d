import pytest

import tagcorpus
from support.scoring import fault
from support.trees import document, el

GUIDE = document(el("P", "Hello"), pages=3, lang="en-US", title="The Island FERRY guide, 2026")


def test_passes_on_primary_language_and_squashed_title():
    assert fault(GUIDE, document={"pages": 3, "lang": "EN-gb", "title_contains": "Ferry Guide"}) is None


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"pages": 2}, "3 pages, expected 2"),
        ({"lang": "cy"}, 'the language is "en-US", expected cy'),
        ({"title_contains": "Bus"}, 'expected one with "Bus"'),
        ({"title_contains": "…"}, "could not evaluate"),
    ],
)
def test_names_what_differs(facts, reason):
    assert reason in fault(GUIDE, document=facts)


def test_missing_language_and_title_fail():
    bare = document(el("P", "Hello"), lang=None)
    assert "no language" in fault(bare, document={"lang": "en"})
    assert "no title" in fault(bare, document={"title_contains": "x"})


@pytest.mark.parametrize("title", ["Microsoft Word - draft", "guide.docx", "Untitled"])
def test_a_title_that_the_producer_made_up_is_not_drafted(title):
    assert tagcorpus.generate_spec(document(el("P", "Hello"), title=title))["document"] == {
        "lang": "en",
        "pages": 1,
    }
