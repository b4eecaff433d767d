"""The rules of ISO 32000 and PDF/UA: each on the smallest tree that breaks it, beside one that keeps it."""

from dataclasses import replace

import pytest

from support.inspecting import codes
from support.trees import document, el, image, text
from tagcorpus.engine.model import Annotation, Breach, Problem, roles
from tagcorpus.engine.model.attributes import IgnoredAttribute
from tagcorpus.engine.model.document import Bookmark, QualifiedTag

WORDS = text("Timetable")
BOX = (72, 700, 120, 710)
SITE = "https://example.org"


def paged(*kids, **fields):
    made = document(*kids, **{"title": "Ferries", **fields})
    return replace(made, pages=tuple(replace(page, tab_order="S") for page in made.pages))


def plain(**fields):
    return paged(el("P", WORDS), **fields)


def in_ua_2(*kids, **fields):
    made = paged(*kids, ua_part=2, version="2.0", **fields)
    top = replace(made.root.kids[0], role_namespace=roles.PDF_2_NAMESPACE)
    return replace(made, root=replace(made.root, kids=(top,)))


def annotation(subtype, **fields):
    return Annotation(subtype, 1, box=BOX, **fields)


def link(**fields):
    return annotation("Link", **{"target": SITE, "contents": "Times", **fields})


def row(*cells):
    return el("TR", *(el(role, "Cell", **({"Scope": "Column"} if role == "TH" else {})) for role in cells))


def grid(*parts):
    return paged(el("Table", *parts))


def breached(breach):
    return plain(breaches=(Problem("broken", 1, breach, WORDS),))


def mapped(**steps):
    role_map = {QualifiedTag(name): QualifiedTag(target) for name, target in steps.items()}
    return paged(el("P", WORDS, tag=next(iter(steps))), role_map=role_map)


LINKED = paged(el("P", el("Link", WORDS, link())))
FIELD = annotation("Widget", accessible_name="Name")
COMMENT = annotation("Text", contents="Check this")
GRID = grid(row("TH", "TH"), row("TD", "TD"))
ITEM = el("LI", el("Lbl", "•"), el("LBody", "Ferry"))
NOTE = el("Note", el("Lbl", "1"), "Not daily.", id="one")
PICTURE = image((72, 500, 172, 600))

RULES = [
    ("not_marked", plain(), plain(marked=False)),
    ("tags_suspect", plain(), plain(suspects=True)),
    ("title_not_shown", plain(displays_title=False), plain(ua_part=1, displays_title=False)),
    ("link_missing", LINKED, plain(outside=[link()])),
    ("link_broken", LINKED, paged(el("P", el("Link", WORDS)), outside=[link()])),
    ("link_without_annotation", LINKED, paged(el("P", el("Link", WORDS)))),
    ("link_without_description", LINKED, paged(el("P", el("Link", WORDS, link(contents=" "))))),
    (
        "link_target_wrong",
        paged(el("Link", WORDS, link(), link())),
        paged(el("Link", WORDS, link(), link(target=f"{SITE}/other"))),
    ),
    ("field_missing", paged(el("Form", FIELD)), paged(el("P", WORDS, FIELD))),
    ("field_broken", paged(el("Form", FIELD)), paged(el("Form", annotation("Widget")))),
    ("field_broken", in_ua_2(el("Form", el("Lbl", WORDS), FIELD)), in_ua_2(el("Form", FIELD))),
    ("annotation_untagged", paged(el("Annot", COMMENT)), plain(outside=[COMMENT])),
    ("annotation_untagged", plain(outside=[replace(COMMENT, hidden=True)]), paged(el("P", COMMENT))),
    (
        "annotation_without_description",
        paged(el("Annot", annotation("Ink"), alt="A signature")),
        paged(el("Annot", annotation("Ink"))),
    ),
    (
        "annotation_not_allowed",
        plain(outside=[annotation("PrinterMark")]),
        paged(el("Annot", annotation("PrinterMark"))),
    ),
    ("annotation_not_allowed", plain(), plain(outside=[annotation("TrapNet")])),
    ("table_parts_misplaced", GRID, paged(row("TD"))),
    ("table_parts_misplaced", grid(el("Div", row("TD"))), grid(el("P", "Text"), row("TD"))),
    (
        "table_parts_misplaced",
        grid(row("TD"), el("Caption", "A")),
        grid(row("TD"), el("Caption", "A"), row("TD")),
    ),
    (
        "table_parts_misplaced",
        grid(el("THead", row("TH")), el("TBody", row("TD"))),
        grid(el("THead", row("TH"))),
    ),
    ("table_ragged_rows", GRID, grid(row("TH", "TH"), row("TD", "TD"), row("TD"))),
    ("table_ragged_rows", GRID, grid(row("TH"), el("TR", el("TD", "Cell", RowSpan=2)))),
    ("headers_undetermined", GRID, grid(el("TR", el("TH", "A"), el("TH", "B")), row("TD", "TD"))),
    (
        "headers_undetermined",
        grid(el("TR", el("TH", "A", id="a")), el("TR", el("TD", "1", Headers=("a",)))),
        grid(el("TR", el("TH", "A", id="a")), el("TR", el("TD", "1", Headers=("b",)))),
    ),
    ("list_parts_misplaced", paged(el("L", ITEM)), paged(ITEM)),
    ("list_parts_misplaced", paged(el("TOC", el("TOCI", "Fares"))), paged(el("TOC", el("P", "Fares")))),
    ("list_parts_misplaced", in_ua_2(el("L", ITEM, ListNumbering="Disc")), in_ua_2(el("L", ITEM))),
    ("illegal_nesting", paged(el("Ruby", el("RB", "a"), el("RT", "b"))), paged(el("Ruby", el("RB", "a")))),
    ("illegal_nesting", paged(el("P", el("H1", "Fares"))), in_ua_2(el("P", el("H1", "Fares")))),
    ("illegal_nesting", in_ua_2(el("P", WORDS)), plain(ua_part=2)),
    (
        "mixed_headings",
        paged(el("Sect", el("H", "A"), el("Sect", el("H", "B")))),
        paged(el("H", "A"), el("H", "B")),
    ),
    ("note_without_id", paged(NOTE), paged(replace(NOTE, id=None))),
    ("note_without_id", paged(NOTE), paged(NOTE, el("Note", "Again.", id="one"))),
    ("note_without_label", paged(NOTE), paged(el("Note", "1 Not daily.", id="one"))),
    ("reference_broken", plain(), breached(Breach.WRONG_PARENT)),
    (
        "reference_broken",
        in_ua_2(el("P", WORDS), bookmarks=[Bookmark("Fares", 1, 1, 7)]),
        in_ua_2(el("P", WORDS), bookmarks=[Bookmark("Fares", 1, 1)]),
    ),
    ("artifact_nested", plain(), breached(Breach.ARTIFACT_IN_MCID)),
    ("reference_xobject", plain(), breached(Breach.REFERENCE_XOBJECT)),
    ("role_map_broken", mapped(Body="P"), mapped(Body="Text", Text="Body")),
    ("role_map_broken", mapped(Body="P"), mapped(P="Span")),
    (
        "attribute_malformed",
        plain(),
        paged(el("P", WORDS, ignored_attributes=(IgnoredAttribute("Scope", "value", "/Col"),))),
    ),
    ("content_private", paged(el("P", el("Private", WORDS))), paged(el("Private", el("P", WORDS)))),
    ("no_lang", paged(el("P", WORDS, lang="en"), lang=None), plain(lang=None)),
    (
        "no_lang",
        paged(el("Figure", PICTURE, alt="A map", lang="en"), lang=None),
        paged(el("Figure", PICTURE, alt="A map"), lang=None),
    ),
    ("lang_malformed", plain(lang="en-GB"), plain(lang="en_GB")),
    ("lang_malformed", paged(el("P", text("Hej", lang="sv"))), paged(el("P", text("Hej", lang="1")))),
]


@pytest.mark.parametrize(("code", "right", "wrong"), RULES, ids=[rule[0] for rule in RULES])
def test_a_rule_is_broken_by_the_wrong_tree_alone(code, right, wrong):
    assert code in codes(wrong)
    assert code not in codes(right)
