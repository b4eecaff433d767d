"""links, notes, languages, captions, toc, forms and parent_tree_consistent."""

from dataclasses import replace

import pytest

import tagcorpus
from support.trees import document, el, image, table, text
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.model import Annotation, Problem
from tagcorpus.engine.readers.markdown import read_markdown

SITE = "https://example.org"


def reasons(doc, **checks):
    failures = tagcorpus.score(doc, {"spec_version": 1, **checks}).failures
    return [reason for failure in failures for reason in (failure.reason, *failure.more)]


def draft(doc):
    drafted = draft_spec(doc, strict=True)
    assert tagcorpus.score(doc, drafted.data).failures == []
    return drafted.data, {flag.code for flag in drafted.flags}


def annotation(target=SITE, box=(72, 700, 200, 710), **fields):
    return Annotation("Link", 1, 0, box, target=target, **fields)


@pytest.mark.parametrize(
    ("kid", "found"),
    [
        (el("Link", text("the times"), annotation()), []),
        (el("Link", text("see the times."), annotation()), []),
        (
            el("Span", el("Link", text("the"), annotation()), el("Link", text("times", y=688), annotation())),
            [],
        ),
        (el("Link", text("the times")), ['the Link "the times" on p1 owns no annotation']),
        (
            el("Link", text("the times"), annotation(None)),
            [f'the Link "the times" on p1 leads nowhere, not to "{SITE}"'],
        ),
        (
            el("Link", text("the times"), annotation("#page=2")),
            [f'the Link "the times" on p1 leads to "#page=2", not to "{SITE}"'],
        ),
        (
            el("Span", text("the times"), annotation()),
            ['"the times" is in no Link on p1; it is in a P on p1'],
        ),
    ],
)
def test_links(kid, found):
    assert reasons(document(el("P", kid)), links=[{"text": "the times", "target": SITE, "page": 1}]) == found


def test_one_link_serves_one_entry():
    doc = document(el("P", el("Link", "here", annotation()), "or here"))
    assert len(reasons(doc, links=[{"text": "here", "target": SITE}] * 2)) == 1


def test_a_link_over_two_lines_must_own_both_annotations():
    second = annotation(box=(72, 680, 200, 698))
    doc = document(el("P", el("Link", text("the"), text("times", y=688), annotation())), outside=[second])
    assert "owns only some" in reasons(doc, links=[{"text": "the times"}])[0]
    data, flags = draft(doc)
    assert "links" not in data
    assert "link_broken" in flags


def test_links_are_checked_in_markdown():
    doc = read_markdown(f"See [times]({SITE}).".encode(), "a.md")
    assert reasons(doc, links=[{"text": "times", "target": SITE, "page": 3}]) == []


NOTE = [{"text": "1 Not daily.", "label": "1", "cited_at": "late boat.1"}]


def note(**fields):
    return el("Note", el("Lbl", "1"), "Not daily.", **fields)


def test_a_link_to_a_numbered_section_cites_no_note():
    entry = el("P", el("Link", "1. Fares", annotation("#page=1")))
    source = document(entry, el("P", "The late boat.", el("Reference", "1"), note()))
    assert "late boat" in draft(source)[0]["notes"][0]["cited_at"]
    assert reasons(source, notes=[{**NOTE[0], "cited_at": "1. Fares"}])


def test_a_note_is_tied_by_a_ref_a_link_or_its_place():
    target = note()
    mark = el("Reference", "1")
    for kids in (
        [el("P", "The late boat.", mark), note()],
        [el("P", "The late boat.", mark, note(), "More."), el("P", "Other.")],
        [el("P", "The late boat.", replace(mark, refs=(target.uid,))), el("P", "Other."), target],
        [el("P", "The late boat.", mark), el("P", "Other."), note(refs=(mark.uid,))],
        [el("P", "The late boat.", el("Link", "1", annotation("#page=1"))), el("P", "Other."), note()],
    ):
        assert reasons(document(*kids), notes=NOTE) == []
        assert "cited_at" in draft(document(*kids))[0]["notes"][0]


@pytest.mark.parametrize(
    ("kids", "words"),
    [
        ([el("P", "Other."), note()], "is not tied"),
        ([el("Note", "1", "Not daily.")], "has no Lbl"),
        ([el("P", "1 Not daily.")], "is no Note; it is in a P"),
        ([el("Note", el("Lbl", "1"), "Not"), el("Note", "daily.")], "no note is exactly"),
    ],
)
def test_faults_of_notes(kids, words):
    assert [
        words in reason for reason in reasons(document(el("P", "The late boat.1"), *kids), notes=NOTE)
    ] == [True]


def test_a_note_that_nothing_cites_is_flagged_and_not_tied_to_its_neighbour():
    data, flags = draft(document(el("P", "Unrelated."), note()))
    assert data["notes"] == [{"text": "1 Not daily.", "label": "1"}]
    assert "note_not_tied" in flags


def greeting(first=None, second=None, rest=None):
    return document(
        el("P", "We all say", el("Span", "bon", lang=first), el("Span", "voyage!", lang=second), lang=rest)
    )


def test_languages():
    entries = draft(greeting("fr", "fr-CA"))[0]["languages"]
    assert entries == [{"lang": "en"}, {"lang": "fr", "text": "bon voyage!", "page": 1}]
    assert reasons(greeting("FR", "fr", "en-US"), languages=entries) == []
    assert reasons(greeting("fr"), languages=entries) == ['"bon voyage!" on p1 has the language en, not fr']
    assert reasons(greeting("de", "de"), languages=entries) == [
        '"bon voyage!" on p1 has the language de, not fr'
    ]
    assert reasons(greeting("fr", "fr", "fi"), languages=entries) == [
        '"We all say" on p1 has the language fi, not en'
    ]


def test_a_language_in_the_content_counts_and_each_occurrence_serves_once():
    doc = document(el("P", text("merci", lang="fr")), el("P", "merci"))
    assert reasons(doc, languages=[{"lang": "fr", "text": "merci"}]) == []
    assert len(reasons(doc, languages=[{"lang": "fr", "text": "merci"}] * 2)) == 1


def test_a_draft_does_not_demand_that_text_has_no_language():
    source = document(el("P", "A long English paragraph", lang="en"), el("P", "Hej"), lang=None)
    better = document(el("P", "A long English paragraph"), el("P", "Hej", lang="sv"))
    assert reasons(better, languages=draft(source)[0]["languages"]) == []


def test_captions_belong_inside_or_beside_their_own_figure():
    left, right = image((0, 100, 90, 200)), image((200, 100, 290, 200))
    one, two = el("Caption", text("Map", 0, 80)), el("Caption", text("Boat", 200, 80))
    first, second = el("Figure", left, alt="a map"), el("Figure", right, alt="a boat")
    entries = draft(document(first, one, second, two))[0]["captions"]
    assert reasons(document(el("Figure", one, left), el("Figure", right, two)), captions=entries) == []
    assert [
        "away from its Figure" in each
        for each in reasons(document(first, second, one, two), captions=entries)
    ] == [True] * 2
    assert len(reasons(document(el("Figure", left, two), el("Figure", right, one)), captions=entries)) == 2
    assert reasons(document(first, el("P", "Map")), captions=entries[:1]) == [
        'no Caption is "Map"; it is in a P on p1'
    ]


def test_a_caption_of_a_table_and_of_nothing():
    entry = [{"text": "Fares", "of": "Table"}]
    assert reasons(document(el("Caption", "Fares"), table([["a"]])), captions=entry) == []
    lone = document(el("Caption", text("Fares", y=615)), el("P", "Text"), table([["a"]]))
    assert "belongs to nothing" in reasons(lone, captions=entry)[0]
    assert "caption_detached" in draft(lone)[1]


CONTENTS = ["Fares 2", {"text": "Dogs 3", "depth": 2}, "Routes 4"]
FARES, DOGS, ROUTES = el("TOCI", el("P", "Fares ........ 2")), el("TOCI", "Dogs 3"), el("TOCI", "Routes 4")


@pytest.mark.parametrize(
    ("kids", "found"),
    [
        ([FARES, el("TOC", DOGS), ROUTES], []),
        ([el("TOCI", "Fares 2", el("TOC", DOGS)), ROUTES], []),
        ([FARES, DOGS, ROUTES], ['TOCI "Dogs 3" is at depth 1, not 2 (p1)']),
        ([ROUTES, FARES, el("TOC", DOGS)], ['TOCI "Routes 4" is moved before TOCI "Fares 2" (p1)']),
        (
            [FARES, el("TOC", DOGS), el("P", "Routes 4")],
            ['the contents entry "Routes 4" is tagged as P (p1)'],
        ),
    ],
)
def test_contents(kids, found):
    assert reasons(document(el("TOC", *kids)), toc=CONTENTS) == found


def test_a_contents_entry_keeps_pointing_at_something():
    heading = el("H1", "Dogs")
    entries = draft(document(el("TOC", replace(DOGS, refs=(heading.uid,))), heading))[0]["toc"]
    assert reasons(document(el("TOC", DOGS), heading), toc=entries) == [
        'TOCI "Dogs 3" points at nothing (p1)'
    ]


def widget(name, x=150, **fields):
    return Annotation(
        "Widget", 1, x, (x, 700, x + 40, 710), field_name=name, **{"accessible_name": "Name", **fields}
    )


@pytest.mark.parametrize(
    ("kids", "words"),
    [
        (["Name:", el("Form", widget("n"))], None),
        ([el("Form", widget("n", accessible_name=None), alt="Your name"), "Name"], None),
        (["Name:", widget("n")], "is in no Form element: its widget is in a P"),
        (["Name:", el("Form", widget("n", accessible_name=" "))], "has no accessible name"),
        (["Name:", el("Form", widget("n", accessible_name="\u200b"))], "has no accessible name"),
        (["Name: Age:", el("Form", widget("n"))], "is not read beside its label"),
        (["Name:", el("Form", widget("other"))], "no widget"),
    ],
)
def test_forms(kids, words):
    found = reasons(document(el("P", *kids)), forms=[{"field": "n", "label": "Name"}])
    assert [words in reason for reason in found] == [True] * bool(words)


def test_fields_in_a_row_and_the_widgets_of_one_field_keep_their_order():
    label, (a, b) = text("Date:"), (el("Form", widget("date", x)) for x in (150, 200))
    entries = draft(document(el("P", label, a, b)))[0]["forms"]
    assert [entry["read"] for entry in entries] == ["after", "next"]
    assert len(reasons(document(el("P", label, b, a)), forms=entries)) == 1
    assert len(reasons(document(el("P", a, b, label)), forms=entries)) == 1


def test_a_broken_field_of_the_source_is_flagged():
    data, flags = draft(
        document(el("P", "Name", widget("a"), el("Form", widget("b", 200, accessible_name=None))))
    )
    assert [(entry["field"], entry["named"]) for entry in data["forms"]] == [("b", False)]
    assert "field_broken" in flags


def test_the_parent_tree():
    rule = [{"parent_tree_consistent": True}]
    good = document(el("P", "Text"), el("P", text("More", page=2)))
    bad = replace(good, parent_tree_problems=[Problem("MCID 0 leads elsewhere", 2)])
    assert reasons(good, invariants=rule) == []
    assert reasons(bad, invariants=rule) == ["MCID 0 leads elsewhere"]
    data, flags = draft(bad)
    assert {"parent_tree_consistent": {"except_pages": [2]}} in data["invariants"]
    assert "parent_tree_broken" in flags
    assert reasons(read_markdown(b"Text", "a.md"), invariants=rule)[0].startswith("could not evaluate")


@pytest.mark.parametrize(
    "checks",
    [
        {"links": [{"page": 1}]},
        {"notes": [{"text": " "}]},
        {"languages": [{"lang": "en", "text": "42"}]},
        {"captions": [{"text": "Text", "bbox": [0, 0, 9, 9]}]},
        {"toc": [" "]},
        {"forms": [{"label": "Text"}]},
    ],
)
def test_an_entry_with_nothing_to_look_for_fails(checks):
    assert reasons(document(el("P", "Text 42")), **checks) != []


def matching(pattern):
    return {"matches": pattern}


@pytest.mark.parametrize(
    ("key", "entries", "expected"),
    [
        ("forms", [{"field": "a", "label": matching(r"^Seat \d+:$"), "read": "after"}], []),
        ("forms", [{"field": "b", "label": matching("^Deck:$")}], []),
        ("forms", [{"field": "b", "label": matching("Seat")}], ["field_misplaced"]),
        ("forms", [{"field": "a", "label": matching("Deck"), "read": "after"}], ["field_misplaced"]),
        (
            "notes",
            [{"text": "Not daily.", "label": matching(r"^\d$"), "cited_at": matching("late|last")}],
            [],
        ),
        ("notes", [{"text": "Not daily.", "label": matching("^[a-z]$")}], ["list_label_wrong"]),
        ("notes", [{"text": "Not daily.", "cited_at": matching("Seat")}], ["note_not_tied"]),
        ("links", [{"text": matching("^times$"), "target": matching(r"/\d+$")}], []),
        ("links", [{"target": matching("^https:")}, {"target": f"{SITE}/7"}], []),
        ("links", [{"target": matching(r"/\d+$")}] * 2, ["link_missing"]),
        ("links", [{"text": "times", "target": matching("^mailto:")}], ["link_target_wrong"]),
        ("languages", [{"lang": "en"}, {"lang": "fr", "text": matching(r"(?<=say )bon \w+"), "page": 1}], []),
        ("languages", [{"lang": "en"}, {"lang": "any", "text": matching(r"bon \w+")}], []),
        ("languages", [{"lang": "fr", "text": matching("say bon")}], ["language_wrong"]),
        ("languages", [{"lang": "fr", "text": matching("^bon")}], ["text_missing"]),
        ("languages", [{"lang": "fr", "text": matching(r"bon \w+")}] * 2, ["text_missing"]),
    ],
)
def test_a_pattern_stands_for_a_label_a_citation_a_target_and_a_passage(key, entries, expected):
    doc = document(
        el("P", "Seat 12:", el("Form", widget("a")), "Deck:", el("Form", widget("b", 200))),
        el("P", "We all say ", el("Span", "bon voyage", lang="fr")),
        el("P", el("Link", "times", annotation(f"{SITE}/7"))),
        el("P", el("Link", "fares", annotation(f"{SITE}/fares"))),
        el("P", "The late boat.", el("Reference", "1"), note()),
    )
    report = tagcorpus.score(doc, {"spec_version": 1, key: entries})
    assert [fault.code for fault in report.faults] == expected
