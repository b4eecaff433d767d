import pytest
from ruamel.yaml import YAML

from support.environment import ROOT
from support.reviewing import FARES, file_desk
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.readers import read_document

LISTS = """\
spec_version: 1
lists:
  - id: steps
    first_item: One
    min_items: 3
  - id: dates
    first_item: June
    min_items: 2
"""


@pytest.fixture
def desk(tmp_path):
    return file_desk(tmp_path)


def listed(desk, text, other, base=None):
    return [(each["kind"], each["name"]) for each in desk.compare(text, other, base)]


def test_one_is_taken_and_the_others_stay(desk):
    newer = FARES.replace('"Fares"', '"Prices"').replace(
        "invariants:\n", "invariants:\n  - words_intact: true\n"
    )
    assert listed(desk, FARES, newer) == [("change", "outline.exact[1]"), ("add", "invariants[0]")]
    taken = desk.take(FARES, newer, None, 0)
    assert taken == FARES.replace('"Fares"', '"Prices"')
    assert listed(desk, taken, newer) == [("add", "invariants[0]")]


def test_what_only_a_reviewer_writes_is_no_difference(desk):
    draft = FARES[: FARES.index("assert:")] + FARES[FARES.index("invariants:") :]
    ours = desk.decide(
        FARES.replace("reviewed_by: null", "reviewed_by: model"), "keep", [("review_flags", 0)]
    )
    ours = desk.decide(ours, "advisory", [("outline", "exact"), ("invariants", 0)])
    assert listed(desk, ours, draft) == []


@pytest.mark.parametrize("name", ["checklist", "fares", "form", "formulas", "newsletter"])
def test_taking_all_arrives_at_the_draft(desk, name):
    text, newer = (
        draft_spec(read_document(ROOT / f"examples/{folder}/{name}.pdf"), strict=strict).text
        for folder, strict in (("wrong", False), ("documents", True))
    )
    text = f"# mine\n{text}"
    count = len(desk.compare(text, newer, None))
    assert count
    for _ in range(count):
        text = desk.take(text, newer, None, 0)
    assert text.startswith("# mine\n")
    assert without_ids(YAML(typ="safe").load(text)) == without_ids(YAML(typ="safe").load(newer))


def without_ids(value):
    if isinstance(value, dict):
        return {key: without_ids(item) for key, item in value.items() if key != "id" and item != []}
    return [without_ids(item) for item in value] if isinstance(value, list) else value


def test_after_a_conflict_only_ones_own_edits_are_offered(desk):
    theirs, mine = LISTS.replace("items: 3", "items: 4"), LISTS.replace("items: 2", "items: 3")
    assert listed(desk, theirs, mine, LISTS) == [("change", "lists[1].min_items")]
    assert desk.take(theirs, mine, LISTS, 0) == theirs.replace("items: 2", "items: 3")


def test_an_entry_that_one_changed_and_the_other_deleted_is_offered(desk):
    changed, deleted = LISTS.replace("items: 2", "items: 5"), LISTS[: LISTS.index("  - id: dates")]
    assert listed(desk, deleted, changed, LISTS) == [("add", "lists[1]")]
    assert listed(desk, changed, deleted, LISTS) == [("remove", "lists[1]")]


def test_a_flag_kept_before_a_conflict_is_kept_again(desk):
    mine = desk.decide(FARES, "keep", [("review_flags", 0)])
    assert desk.take(f"# theirs\n{FARES}", mine, FARES, 0) == f"# theirs\n{mine}"


def test_a_changed_entry_keeps_its_id_and_order(desk):
    ours = "spec_version: 1\nlists:\n  - {id: steps, advisory: true, pages: [1], min_items: 3}\n"
    newer = "spec_version: 1\nlists:\n  - {id: list-1, pages: [1], min_items: 4}\n"
    assert desk.take(ours, newer, None, 0) == ours.replace("3", "4")
