import pytest

from tagcorpus.engine.text import squash, with_article


@pytest.mark.parametrize(
    ("text", "squashed"),
    [
        ("Ferry Guide, page 1", "ferryguidepage1"),
        ("ﬁn Straße ²", "finstrasse2"),
        ("e\u0301 हिंदी", "éहिंदी"),
        ("✓…", ""),
    ],
)
def test_squash(text, squashed):
    assert squash(text) == squashed


def test_articles_go_by_sound():
    assert list(map(with_article, ["LI", "H2", "P", "Link", "Aside"])) == [
        "an LI",
        "an H2",
        "a P",
        "a Link",
        "an Aside",
    ]


def test_a_plain_word_takes_its_article_as_a_role_does():
    assert [with_article(word) for word in ("element", "form")] == ["an element", "a form"]
