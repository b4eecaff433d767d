from dataclasses import replace

import pytest

import tagcorpus
from support.scoring import drafted_invariant, flags, invariant_fault
from support.trees import document, el, table, text

PATTERN = r"^ferryguidepage\d+$"


def footer(page, artifact=True):
    return [text("Ferry Guide", 72, 30, page, artifact), text(f"page {page}", 500, 30, page, artifact)]


def guide(*elements, outside=()):
    body = [el("P", text("Ferry Guide, page 9", y=400, page=page)) for page in (1, 2, 3)]
    return document(*body, *elements, outside=[*footer(1), *footer(3), *outside])


def margins(doc, **entry):
    return invariant_fault(
        doc, margin_text_is_artifact=[{"text_matches": PATTERN, "band": "bottom", **entry}]
    )


def test_artifacts_pass_and_the_same_text_in_the_body_is_left_alone():
    assert margins(guide(outside=footer(2))) is None
    assert margins(guide(el("Artifact", *footer(2, artifact=False)))) is None


@pytest.mark.parametrize(
    ("doc", "state"),
    [
        (guide(el("P", *footer(2, artifact=False))), "in a P"),
        (guide(outside=footer(2, artifact=False)), "unmarked"),
    ],
)
def test_a_tagged_or_unmarked_footer_fails_and_is_left_out_of_a_draft_for_that_page(doc, state):
    assert f'the footer "Ferry Guide page 2" on p2 is {state}, not an artifact' in margins(doc)
    assert margins(doc, except_pages=[2]) is None
    assert flags(doc)["untagged_text" if state == "unmarked" else "margin_text_tagged"]["page"] == 2
    assert [entry["except_pages"] for entry in drafted_invariant(doc, "margin_text_is_artifact")[0]] == [
        [2],
        [2],
    ]


def test_a_pattern_that_matches_nothing_in_its_band_fails():
    assert "matches no text in the top band" in margins(guide(), band="top")


def test_not_in_role():
    def rule(doc, pattern=PATTERN, roles=("H1", "H2")):
        return invariant_fault(doc, not_in_role={"text_matches": pattern, "roles": list(roles)})

    assert rule(guide()) is None
    assert "on p2 is tagged as an H2" in rule(guide(el("H2", *footer(2, artifact=False))))
    assert "matches no painted text" in rule(guide(), pattern="^busguide$")
    assert 'could not evaluate: "Heading" is not a standard role' in rule(guide(), roles=["Heading"])
    assert "see-through" in rule(guide(), roles=["Div"])


def test_a_title_that_the_running_header_repeats_may_be_a_heading():
    def titled(role, header_role=None):
        headers = [text("Ferry Guide", 400, 760, page, artifact=True) for page in (1, 2)]
        body = [el("P", text("Boats run daily from the pier.", y=400, page=page)) for page in (1, 2)]
        if header_role:
            body.append(el(header_role, replace(headers.pop(), artifact=False)))
        return document(el(role, text("Ferry Guide", y=600, size=20)), *body, outside=headers)

    spec = tagcorpus.generate_spec(titled("P"))
    assert tagcorpus.score(titled("H1"), spec).failures == []
    assert {each.kind for each in tagcorpus.score(titled("H1", "H2"), spec).failures} == {
        "outline",
        "margin_text_is_artifact",
    }


def test_a_repeated_header_row_may_be_an_artifact_or_a_row_but_no_paragraph():
    head, first = ["Ticket", "Fare"], table([["Ticket", "Fare"], ["Adult", "5"]])
    rule = [{"text_matches": "^ticket$", "band": "top"}]

    def with_second_page(*elements):
        return invariant_fault(document(*elements), margin_text_is_artifact=rule)

    repeated = table([head, ["Child", "2"]], y=750, page=2)
    assert with_second_page(first, repeated) is None
    assert "is in a P" in with_second_page(first, el("P", text("Ticket", y=750, page=2)))
    assert "on p1 is in a TH" in with_second_page(table([head], y=750), table([head], y=750, page=2))


def test_the_parts_of_a_line_do_not_depend_on_where_its_spaces_are_marked():
    def numbered(*number):
        heading = el("H2", *number, text("Fares", 96, 730))
        return document(heading, outside=[text("7", 500, 760, artifact=True)])

    rule = [{"text_matches": r"^\d+$", "band": "top"}]
    together, apart = numbered(text("12 ", 72, 730)), numbered(text("12", 72, 730), text(" ", 82, 730))
    assert {invariant_fault(doc, margin_text_is_artifact=rule) for doc in (together, apart)} == {
        'the header "12" on p1 is in an H2, not an artifact'
    }


def test_not_in_role_reads_an_item_without_its_sublist_and_looks_into_an_artifact():
    doc = document(el("L", el("LI", "Fruit", el("L", el("LI", "Pears")))), el("Artifact", "Fruit"))
    rule = {"text_matches": "^fruit$"}
    assert "is tagged as an LI" in invariant_fault(doc, not_in_role={**rule, "roles": ["LI"]})
    assert "is tagged as an Artifact" in invariant_fault(doc, not_in_role={**rule, "roles": ["Artifact"]})
    assert invariant_fault(doc, not_in_role={"text_matches": "pears", "roles": ["Artifact"]}) is None
