"""What is skipped for speed changes no answer."""

import random
import re
import sys
import unicodedata

import pytest

from tagcorpus.checks.inspections import characters
from tagcorpus.engine.analysis import ligatures
from tagcorpus.engine.analysis.layout import is_right_to_left
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import squash

CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1) if code < 0x20000 or code % 97 == 0]


def random_texts(parts, count=3000):
    chance = random.Random(1)
    return ["".join(chance.choices(parts, k=chance.randint(1, 30))) for _ in range(count)]


def test_squashing_keeps_letters_marks_and_digits_of_any_script():
    for text in [*(f"é {each}" for each in CHARACTERS), *random_texts("aZ ,1é\u0301ß•’कि\ufe0f\ud800ﬁ")]:
        folded = unicodedata.normalize("NFKC", text).casefold()
        kept = (c for c in folded if unicodedata.category(c)[0] in "LMN" and not "\ufe00" <= c <= "\ufe0f")
        assert squash(text) == "".join(kept)


def test_every_right_to_left_character_is_known():
    leftward = [each for each in CHARACTERS if unicodedata.bidirectional(each) in ("R", "AL")]
    assert list(filter(is_right_to_left, CHARACTERS)) == leftward


def test_no_word_with_a_sign_is_passed_over():
    texts = random_texts(["a", "on", "T", " ", " ", "(", "&", "'", "ä", ".", "7"])
    expected = [[(match[1], match[0]) for match in ligatures._WORD.finditer(text)] for text in texts]
    assert sum(map(bool, expected)) > 100
    assert list(map(ligatures.words_with_signs, texts)) == expected


def test_prose_is_told_from_shifted_glyphs_as_the_whole_pattern_tells_it():
    texts = random_texts(["the", "WKH", "strng", "a", "Q$", " ", " ", "12"])
    unspeakable = [sum(map(len, characters._UNSPEAKABLE.findall(text))) for text in texts]
    expected = [2 * n <= len(text) - text.count(" ") - 1 for n, text in zip(unspeakable, texts, strict=True)]
    assert 100 < sum(expected) < len(texts) - 100
    assert list(map(characters._has_speakable_half, texts)) == expected


def test_a_lazy_regex_is_compiled_when_it_is_used():
    assert lazy_regex("fer+y", re.IGNORECASE).findall("Ferry, fery") == ["Ferry", "fery"]
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.search("")
