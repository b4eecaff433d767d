import pytest

from support.scoring import flags, invariant_fault
from support.trees import document, el, image, text


def coverage(doc, least):
    return invariant_fault(doc, tree_text_coverage={"min": least})


@pytest.mark.parametrize(
    "doc",
    [
        document(el("P", "abcdef"), outside=[text("gh", y=30, artifact=True)]),
        document(el("P", "abc def"), outside=[text("gh . . .", y=30)]),
        document(el("P", "abcdef"), el("Artifact", "gh")),
        document(el("P", "abc"), el("Figure", "def", alt="A long description"), el("Artifact", "gh")),
    ],
)
def test_six_of_eight_letters_are_75_percent(doc):
    assert coverage(doc, 0.75) is None
    assert "75.0% of the text is in the tree, expected 76%" in coverage(doc, 0.76)


def test_fails_where_no_text_is_painted():
    assert "no text is painted" in coverage(document(el("Figure", image((0, 0, 9, 9)), alt="A dot")), 0.1)


def test_unmarked_text_is_flagged_however_little():
    assert "untagged_text" in flags(document(el("P", "a" * 99), outside=[text("x", y=300)]))
    assert "untagged_text" not in flags(
        document(el("P", "a" * 99), outside=[text("x", y=300, artifact=True)])
    )


def test_the_example_of_missing_text_is_no_running_footer():
    footers = [text("The Island Ferry Guide", y=30, page=page, artifact=True) for page in (1, 2)]
    doc = document(el("P", "Fares"), outside=[*footers, text("Dogs", y=400, artifact=True)])
    assert coverage(doc, 0.9).endswith('"Dogs" on p1 is an artifact')
