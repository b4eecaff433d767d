import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagcorpus.engine.text import find, same, squash, with_article

LONG = squash("The harbour office opens at 9 and closes at 17 on all working days")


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


def test_only_long_strings_may_differ_and_never_in_digits():
    assert not same("harbour", "harbor")
    assert same(LONG, LONG.replace("harbour", "harbor"))
    assert not same(LONG, LONG.replace("9", "8"))
    assert not same(LONG, LONG.replace("harbour", "railway"))


@given(st.integers(0, len(LONG) - 1), st.sampled_from(["", "q", "qq"]))
def test_a_long_string_is_found_after_one_edit_anywhere_unless_a_digit_changed(place, replacement):
    edited = LONG[:place] + replacement + LONG[place + 1 :]
    found = find(LONG, f"xxxxx{edited}yyyyy")
    if LONG[place].isdigit():
        assert found == -1
    elif len(replacement) < 2:
        assert abs(found - 5) <= 1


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
