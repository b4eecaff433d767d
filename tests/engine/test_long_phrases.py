"""In a long text only the numbers around a match are read."""

import random

from tagcorpus.engine import phrases
from tagcorpus.engine.phrases import Phrase

WORDS = ["€75.00", "-75.00", "7500", "75.00%", "1,250", "12.50", "1 250", "due", "–", "(75.00)", "$ 75", "x²"]


def test_the_places_are_those_of_reading_them_all(monkeypatch):
    chance = random.Random(1)
    text = " ".join(chance.choices(WORDS, k=1500))
    wanted = [" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(60)]

    def places():
        found = Phrase(text)
        return [list(Phrase(each).places_in(found)) for each in wanted]

    by_excerpts = places()
    monkeypatch.setattr(phrases, "_CHUNK", len(text))
    assert by_excerpts == places()
    assert sum(map(len, by_excerpts)) > 100
