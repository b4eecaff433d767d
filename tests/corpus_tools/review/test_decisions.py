"""Each decision changes its own entry, and no other character."""

import pytest
from ruamel.yaml import YAML

from support.environment import ROOT
from support.reviewing import FARES, file_service
from tagcorpus.engine.spec.yaml.edits import EditError

EXAMPLES = ["checklist", "fares", "form", "formulas", "newsletter"]


@pytest.fixture
def service(tmp_path):
    return file_service(tmp_path)


def loaded(text):
    return YAML(typ="safe").load(text)


@pytest.mark.parametrize(
    ("decision", "path", "old", "new"),
    [
        ("delete", ("assert", 1), "  - count(H2) == 1\n", ""),
        ("delete", ("invariants", 0), "invariants:\n  - no_duplicate_text: true\n", ""),
        ("advisory", ("assert", 1), "count(H2) == 1", '{that: "count(H2) == 1", advisory: true}'),
        ("advisory", ("invariants", 0), "text: true", "text: true\n    advisory: true"),
        ("advisory", ("outline", "exact"), '{H2: "Fares"}\n', '{H2: "Fares"}\n  advisory: true\n'),
        (
            "keep",
            ("review_flags", 0),
            FARES[FARES.index("review_flags") :],
            "# Kept at review: paragraph_looks_like_heading on p1: a P is bold\nreview_flags: []\n",
        ),
    ],
)
def test_the_rest_of_the_text_stays(service, decision, path, old, new):
    assert service.decide(FARES, decision, [path]) == FARES.replace(old, new)


def test_deleting_several_is_not_upset_by_their_order(service):
    text = "spec_version: 1\nassert: [exists H1, exists H2, exists P]\n"
    for paths in ([("assert", 0), ("assert", 1)], [("assert", 1), ("assert", 0), ("assert", 0)]):
        assert loaded(service.decide(text, "delete", paths))["assert"] == ["exists P"]


@pytest.mark.parametrize("statement", ['exists P[text="a: b # c"]', "exists P[text='\x1b[0m']", "no *[alt]"])
@pytest.mark.parametrize(
    "start", ["", "assert: []\n", "assert:\n", "assert: [exists H1]\n", "assert:\n- exists H1"]
)
def test_an_added_statement_reads_back(service, start, statement):
    text = f"spec_version: 1  # mine\n{start}"
    added = service.add(text, statement)
    assert loaded(added)["assert"] == [*(loaded(text).get("assert") or []), statement]
    assert "# mine" in added


@pytest.mark.parametrize(
    ("text", "path", "message"),
    [
        ("a: [", ("a",), "mend line"),
        ("- 1", (0,), "a spec is a mapping"),
        ("assert: [exists P]\nassert: []", ("assert", 0), "assert"),
        (FARES, ("assert", 7), "no such entry"),
    ],
)
def test_what_cannot_be_edited_is_refused(service, text, path, message):
    with pytest.raises(EditError, match=message):
        service.decide(text, "delete", [path])


def test_an_alias_does_not_change_with_its_anchor(service):
    text = "spec_version: 1\nlists:\n  - &one {min_items: 2}  # shared\n  - *one\n"
    with pytest.raises(EditError, match="alias"):
        service.decide(text, "advisory", [("lists", 0)])


@pytest.mark.parametrize("title", ["Fares", {"matches": "^Fares"}])
def test_a_text_that_may_be_a_pattern_shares_the_mark_of_its_section(service, title):
    text = f"spec_version: 1\ndocument: {{title_contains: {title}}}\n"
    advisory = service.decide(text, "advisory", [("document", "title_contains")])
    assert loaded(advisory)["document"] == {"title_contains": title, "advisory": True}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_card_of_a_draft_takes_every_decision(tmp_path, name):
    service = file_service(tmp_path, (ROOT / f"examples/documents/{name}.pdf").read_bytes(), None)
    text, assess = service.spec("document")["text"], service.document("document").assess
    cards = [card for card in assess(text).cards if card["kind"] != "flag"]
    assert len(cards) > 5
    for card in {card["kind"]: card for card in cards}.values():
        advisory = service.decide(text, "advisory", [card["path"]])
        after = assess(advisory)
        scope = card.get("shares_advisory")
        expected = [
            each for each in cards if each is card or (scope and each.get("shares_advisory") == scope)
        ]
        marked = [each for each in after.cards if each.get("advisory")]
        assert [each["name"] for each in marked] == [each["name"] for each in expected]
        assert after.is_valid
        assert loaded(service.decide(advisory, "required", [marked[0]["path"]])) == loaded(text)

        after = assess(service.decide(text, "delete", [card["path"]]))
        assert after.is_valid
        assert sum(each["kind"] != "flag" for each in after.cards) == len(cards) - 1
