import pytest
from ruamel.yaml import YAML

from support.environment import ROOT
from support.reviewing import FARES, file_service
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
def service(tmp_path):
    return file_service(tmp_path)


def listed(service, text, other, base=None):
    return [(each["kind"], each["name"]) for each in service.compare(text, other, base)]


def test_one_is_taken_and_the_others_stay(service):
    newer = FARES.replace('"Fares"', '"Prices"').replace(
        "invariants:\n", "invariants:\n  - words_intact: true\n"
    )
    assert listed(service, FARES, newer) == [("change", "outline.exact[1]"), ("add", "invariants[0]")]
    taken = service.take(FARES, newer, None, 0)
    assert taken == FARES.replace('"Fares"', '"Prices"')
    assert listed(service, taken, newer) == [("add", "invariants[0]")]


def test_what_only_a_reviewer_writes_is_no_difference(service):
    draft = FARES[: FARES.index("assert:")] + FARES[FARES.index("invariants:") :]
    ours = service.decide(
        FARES.replace("reviewed_by: null", "reviewed_by: model"), "keep", [("review_flags", 0)]
    )
    ours = service.decide(ours, "advisory", [("outline", "exact"), ("invariants", 0)])
    assert listed(service, ours, draft) == []


@pytest.mark.parametrize("name", ["checklist", "fares", "form", "formulas", "newsletter"])
def test_taking_all_arrives_at_the_draft(service, name):
    text, newer = (
        draft_spec(read_document(ROOT / f"examples/{folder}/{name}.pdf"), strict=strict).text
        for folder, strict in (("wrong", False), ("documents", True))
    )
    text = f"# mine\n{text}"
    count = len(service.compare(text, newer, None))
    assert count
    for _ in range(count):
        text = service.take(text, newer, None, 0)
    assert text.startswith("# mine\n")
    assert without_ids(YAML(typ="safe").load(text)) == without_ids(YAML(typ="safe").load(newer))


def without_ids(value):
    if isinstance(value, dict):
        return {key: without_ids(item) for key, item in value.items() if key != "id" and item != []}
    return [without_ids(item) for item in value] if isinstance(value, list) else value


def test_edits_that_do_not_clash_are_merged(service):
    theirs, mine = LISTS.replace("items: 3", "items: 4"), LISTS.replace("items: 2", "items: 3")
    merged = service.merge(theirs, mine, LISTS)
    assert merged == theirs.replace("items: 2", "items: 3")
    assert listed(service, merged, mine, LISTS) == []


@pytest.mark.parametrize(
    ("after", "line"),
    [
        ('    - {H2: "Fares"}\n', '    - {{H2: "{}"}}\n'),
        ("== 1\n", '  - {{that: "exists {}", advisory: true}}\n'),
    ],
    ids=["heading", "advisory"],
)
def test_what_both_added_at_one_place_is_kept(service, after, line):
    theirs, mine = (FARES.replace(after, after + line.format(name)) for name in ("L", "P"))
    merged = service.merge(theirs, mine, FARES)
    expected = FARES.replace(after, after + line.format("L") + line.format("P"))
    assert YAML(typ="safe").load(merged) == YAML(typ="safe").load(expected)
    assert listed(service, merged, mine, FARES) == []


def test_taking_mine_in_a_clash_leaves_their_other_changes(service):
    base = "spec_version: 1\nlists:\n  - {id: a, first_item: One, last_item: Six, min_items: 3, pages: [1]}\n"
    theirs = base.replace("One", "Two").replace("last_item: Six, ", "").replace("3", "4")
    mine = base.replace("3", "5")
    assert service.merge(theirs, mine, base) == theirs
    assert service.take(theirs, mine, base, 0) == theirs.replace("4", "5")


def test_my_comments_are_merged_and_those_that_they_deleted_stay_away(service):
    theirs = FARES.replace("  # Bicycles matter.\n", "")
    mine = FARES.replace("invariants:", "# Mine.\ninvariants:")
    assert service.merge(theirs, mine, FARES) == theirs.replace("invariants:", "# Mine.\ninvariants:")


def test_an_entry_that_one_changed_and_the_other_deleted_is_offered(service):
    changed, deleted = LISTS.replace("items: 2", "items: 5"), LISTS[: LISTS.index("  - id: dates")]
    assert listed(service, deleted, changed, LISTS) == [("add", "lists[1]")]
    assert listed(service, changed, deleted, LISTS) == [("remove", "lists[1]")]


def test_a_flag_kept_before_a_conflict_is_kept_again(service):
    mine = service.decide(FARES, "keep", [("review_flags", 0)])
    assert service.merge(f"# theirs\n{FARES}", mine, FARES) == f"# theirs\n{mine}"


def test_a_changed_entry_keeps_its_id_and_order(service):
    ours = "spec_version: 1\nlists:\n  - {id: steps, advisory: true, pages: [1], min_items: 3}\n"
    newer = "spec_version: 1\nlists:\n  - {id: list-1, pages: [1], min_items: 4}\n"
    assert service.take(ours, newer, None, 0) == ours.replace("3", "4")
