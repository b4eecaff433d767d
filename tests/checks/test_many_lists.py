"""Among hundreds of lists an entry is compared only with those that have its rarest words."""

import pytest

import tagcorpus
from support.large_pdfs import markdown_lists
from tagcorpus.checks.lists import locating
from tagcorpus.engine.readers import read_loaded

SOURCE = markdown_lists(60)
CHANGES = {
    "none": (b"", b""),
    "an item's word": (b"Stop 7 b", b"Halt 7 b"),
    "an item's number": (b"Stop 7 a", b"Stop 9 a"),
    "an item lost": (b"- Stop 7 b\n", b""),
    "a list retagged": (b"- Stop 7", b"Stop 7"),
    "spaces lost": (b"Stop 7 ", b"Stop7"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_faults_are_those_of_comparing_it_with_all(change, monkeypatch):
    entries = [{"items": 2, "first_item": f"Stop {n} a", "last_item": f"Stop {n} b"} for n in range(60)]
    output = read_loaded(SOURCE.replace(*CHANGES[change]), "lists.md")

    def faults():
        return [
            (each.code, each.subject)
            for each in tagcorpus.score(output, {"spec_version": 1, "lists": entries}).faults
        ]

    expected = faults()
    monkeypatch.setattr(locating, "_MANY", 10)
    assert faults() == expected
    assert bool(expected) == (change not in ("none", "spaces lost"))
