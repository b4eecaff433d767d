import pytest

from support.inspecting import codes
from support.scoring import score
from support.trees import document, el, table
from tagcorpus.engine.model.document import Bookmark

ROWS = [["Ticket", "Fare"], ["Adult", "5"]]
HEAD, BODY = table(ROWS).kids
TEXT = el("P", "Text")

RULES = [
    ("no_title", document(TEXT, title="Ferries"), document(TEXT, title=" ")),
    ("no_bookmarks", document(TEXT, pages=9), document(TEXT, pages=10)),
    ("no_bookmarks", document(TEXT, pages=10, bookmarks=[Bookmark("Fares", 1)]), document(TEXT, pages=10)),
    ("cell_without_header", document(table(ROWS)), document(table(ROWS, header=False))),
    ("grouping_not_standard", document(table(ROWS)), document(el("Table", HEAD, el("Div", BODY)))),
    (
        "grouping_not_standard",
        document(el("Table", el("THead", HEAD), el("TBody", BODY))),
        document(el("Table", el("THead", HEAD), BODY)),
    ),
]


@pytest.mark.parametrize(("code", "right", "wrong"), RULES)
def test_a_house_rule_is_off_until_its_own_name_turns_it_on(code, right, wrong):
    def failing(made, **levels):
        return {each.id for each in score(made, inspect=levels).failures}

    assert code not in codes(wrong)
    assert f"inspect.{code}" not in failing(
        wrong, errors="error", tables="error", tree="error", document="error"
    )
    assert failing(wrong, **{code: "error"}) == {f"inspect.{code}"}
    assert failing(right, **{code: "error"}) == set()
