"""Each entry that a listener can notice, in the forms that the standard allows, in PDF 1.7 and in 2.0."""

import pytest

import tagcorpus
from support.pairs import seen
from support.pdfs import PdfBuilder, artifact, element, marked, object_reference, show, text_string
from support.trees import document, el, text
from tagcorpus.corpus_tools.review.spoken import Speech
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.model import Annotation
from tagcorpus.engine.model.placeholders import is_placeholder

LINES = {
    "heading": ("Fares", 72, 740),
    "start": ("The boat sails on ", 72, 700),
    "day": ("Monday ", 174, 700),
    "end": ("and on no other ", 216, 700),
    "again": ("Monday", 312, 700),
    "sign": ("*", 360, 700),
    "link": ("timetable", 72, 670),
    "th": ("Ticket", 72, 640),
    "th2": ("Price", 172, 640),
    "td": ("Adult", 72, 620),
    "td2": ("4.50", 172, 620),
    "item": ("Buy a ticket", 72, 590),
    "item2": ("Wait there", 72, 570),
    "x": ("x", 72, 540),
    "two": ("2", 80, 544),
    "number": ("(1)", 300, 540),
    "label": ("Name", 72, 510),
}
MCID = {name: number for number, name in enumerate([*LINES, "picture"])}
STRUCK = "<</O /Layout /TextDecorationType /LineThrough>>"
SCOPE = "/A <</O /Table /Scope /Column>>"
ONLY_IN_PDF_1 = ("Code", "Quote")
SQUARE = "<math xmlns='http://www.w3.org/1998/Math/MathML'><msup><mi>x</mi><mn>2</mn></msup></math>"


def page(version, **given):
    """One page with a little of everything. `day="…"` adds entries to that element, `day_mark` to its marked
    content, `day_role` gives its role, and `day_paint` wraps what it paints. `HEADING` refers to the H1."""
    pdf = PdfBuilder()
    namespace = pdf.add("<</Type /Namespace /NS (http://iso.org/pdf2/ssn)>>")
    mathml = pdf.add("<</Type /Namespace /NS (http://www.w3.org/1998/Math/MathML)>>")
    layer = pdf.add("<</Type /OCG /Name (Draft)>>")
    painted = {name: show(string, x, y, font="F3") for name, (string, x, y) in LINES.items()}
    painted["picture"] = "72 400 90 60 re f"
    content = "".join(
        given.get(f"{name}_paint", "{}").format(marked(MCID[name], each, extra=given.get(f"{name}_mark", "")))
        for name, each in painted.items()
    )
    place, action = (
        given.get("place", "/Rect [72 668 130 680]"),
        given.get("action", "/A <</S /URI /URI (https://example.org/t)>>"),
    )
    link = pdf.add(f"<</Subtype /Link {place} {action} {given.get('annotation', '')}>>")
    group = pdf.add(f"<</T (passenger) {given.get('group', '')}>>")
    field = given.get("widget", "/FT /Tx /TU (Your name)")
    widget = pdf.add(f"<</Subtype /Widget /Rect [120 508 220 520] /Parent {group} /T (name) {field}>>")
    note = pdf.add(
        f"<</Subtype /Text /Rect [400 700 410 710] {given.get('note', '/Contents (Ask the mate)')}>>"
    )
    pdf.page(
        content + given.get("more", ""),
        resources=f"/Properties <</Off {layer}>>",
        extra=f"/Annots [{link} {widget} {note}] {given.get('sheet', '/Tabs /S')}",
    )

    def tag(name, role, *kids, default=""):
        role = given.get(f"{name}_role", role)
        own = f"/NS {namespace}" if version == "2.0" and role not in ONLY_IN_PDF_1 else ""
        kids = kids or (MCID[name],)
        return element(role, *kids, extra=f"{own} {given.get(name, default)}")

    def math(role, *kids):
        return element(role, *kids, extra=f"/NS {mathml}")

    inside, attached = [MCID["x"], MCID["two"]], ""
    if "file" in given:
        stream = pdf.stream(given["file"], "/Subtype /application#2Fmathml+xml")
        attached = f"/AF [<</F (f.mml) /AFRelationship /Supplement /EF <</F {stream}>>>>]"
    elif "script" in given:
        inside = [math("math", math(given["script"], math("mi", inside[0]), math("mn", inside[1])))]
    sentence = (tag(name, "Span") for name in ("start", "day", "end", "again", "sign"))
    rows = (
        tag("row", "TR", tag("th", "TH", default=SCOPE), tag("th2", "TH", default=SCOPE)),
        tag("row2", "TR", tag("td", "TD"), tag("td2", "TD")),
    )
    tree = tag(
        "document",
        "Document",
        tag("heading", "H1"),
        tag(
            "section",
            "Sect",
            tag("paragraph", "P", *sentence, tag("comment", "Annot", object_reference(note))),
        ),
        tag("line", "P", tag("link", "Link", MCID["link"], object_reference(link))),
        tag("table", "Table", *rows),
        tag(
            "around",
            "Div",
            tag("list", "L", *(tag("li", "LI", tag(each, "LBody")) for each in ("item", "item2"))),
        ),
        tag("formula", "Formula", *inside, tag("number", "Lbl"), default=f"/Alt (x squared) {attached}"),
        tag("question", "P", MCID["label"], tag("form", "Form", object_reference(widget))),
        tag("frame", "Div", tag("picture", "Figure", default="/Alt (A map of the routes)")),
    )
    catalog = f"{given.get('catalog', '/Lang (en)')} /OCProperties <</OCGs [{layer}] /D <</OFF [{layer}]>>>>"
    pdf.build(tree, root=f"/Namespaces [{namespace} {mathml}] {given.get('root', '')}", catalog=catalog)
    targets = {b"HEADING": b"/S /H1 ", b"TABLE": b"/S /Table "}
    for word, sign in targets.items():
        number = next((n for n, each in enumerate(pdf.objects, 1) if sign in each), 0)
        pdf.objects = [each.replace(word, b"%d 0 R" % number) for each in pdf.objects]
    pdf.objects[0] = pdf.objects[0].replace(b"/Marked true", given.get("mark_info", "/Marked true").encode())
    return pdf.serialise().replace(b"%PDF-1.7", b"%PDF-" + version.encode())


def table(entries):
    return f"/A <</O /Table {entries}>>"


def outline(title):
    return f"/Lang (en) /Outlines <</First <</Title ({title}) /Dest [0 /Fit]>>>>"


BY_CLASS = {"day": "/C /Gone", "root": f"/ClassMap <</Gone {STRUCK}>>"}
SUMMARY = {"table": table("/Summary (One row for each ticket)")}
WRONG = "(Wrong words entirely)"
FAULTS = {
    "Alt on a paragraph": ({}, {"paragraph": f"/Alt {WRONG}"}, "text_hidden"),
    "Alt on a wrapper": ({}, {"section": f"/Alt {WRONG}"}, "text_hidden"),
    "Alt on a span": ({}, {"day": f"/Alt {WRONG}"}, "text_hidden"),
    "Alt on marked content": ({}, {"start_mark": f"/Alt {WRONG}"}, "text_hidden"),
    "Alt on a symbol": ({}, {"sign": f"/Alt {WRONG}"}, "reading_changed"),
    "Alt on a link": ({}, {"link": f"/Alt {WRONG}"}, "link_description_changed"),
    "Alt on a table": ({}, {"table": f"/Alt {WRONG}"}, "description_changed"),
    "Alt on a list": ({}, {"list": f"/Alt {WRONG}"}, "description_changed"),
    "E on a wrapper": ({}, {"section": f"/E {WRONG}"}, "text_hidden"),
    "E on marked content": ({}, {"start_mark": f"/E {WRONG}"}, "text_hidden"),
    "E on a word": ({}, {"day": f"/E {WRONG}"}, "reading_changed"),
    "E on a marked word": ({}, {"day_mark": f"/E {WRONG}"}, "reading_changed"),
    "E lost": ({"day": "/E (the first working day)"}, {}, "reading_changed"),
    "ActualText of a symbol": (
        {"sign": "/ActualText (yes)"},
        {"sign": "/ActualText (no)"},
        "reading_changed",
    ),
    "ActualText of a marked symbol": ({"sign_mark": "/ActualText (yes)"}, {}, "reading_changed"),
    "struck out by class": (BY_CLASS, {}, "text_style_changed"),
    "struck out by inheritance": ({"section": f"/A {STRUCK}"}, {}, "text_style_changed"),
    "struck out under another owner": (
        BY_CLASS,
        {"day": table("/TextDecorationType /LineThrough")},
        "text_style_changed",
    ),
    "struck out by mistake": ({}, BY_CLASS, "text_style_changed"),
    "the other Monday struck out": (BY_CLASS, {"again": f"/A {STRUCK}"}, "text_style_changed"),
    "superscript lost": ({"sign": "/A <</O /Layout /TextPosition /Sup>>"}, {}, "text_style_changed"),
    "emphasis lost": ({"day_role": "Em"}, {}, "text_style_changed"),
    "code made a quotation": ({"day_role": "Code"}, {"day_role": "Quote"}, "text_style_changed"),
    "phoneme lost": ({"day": "/Phoneme (mVndeI)"}, {}, "reading_changed"),
    "inherited alphabet lost": (
        {"day": "/Phoneme (mVndeI)", "document": "/PhoneticAlphabet /x-sampa"},
        {"day": "/Phoneme (mVndeI)"},
        "reading_changed",
    ),
    "summary by class lost": (
        {"table": "/C /T", "root": "/ClassMap <</T <</O /Table /Summary (By ticket)>>>>"},
        {"table": "/C /T"},
        "table_summary_changed",
    ),
    "summary under another owner": (
        SUMMARY,
        {"table": "/A <</O /Layout /Summary (One row)>>"},
        "table_summary_changed",
    ),
    "summary of something else": (SUMMARY, {"table": table(f"/Summary {WRONG}")}, "table_summary_changed"),
    "short form lost": ({"th": table("/Scope /Column /Short (Tkt)")}, {}, "description_changed"),
    "scope as a string": ({}, {"th": table("/Scope (Column)")}, "headers_undetermined"),
    "scope misspelt": ({}, {"th": table("/Scope /Col")}, "headers_undetermined"),
    "inherited numbering lost": ({"around": "/A <</O /List /ListNumbering /Decimal>>"}, {}, "list_numbering"),
    "continuation lost": ({"list": "/A <</O /List /ContinuedList true>>"}, {}, "list_split"),
    "ARIA role lost": ({"section": "/A <</O /ARIA-1.1 /role (doc-tip)>>"}, {}, "detail_changed"),
    "printed box checked": (
        {"sign_role": "Form", "sign": "/A <</O /PrintField /Role /cb>>"},
        {"sign_role": "Form", "sign": "/A <</O /PrintField /Role /cb /checked /on>>"},
        "field_state_changed",
    ),
    "Ref lost": ({"day": "/Ref [HEADING]"}, {}, "reference_changed"),
    "Ref to another element": ({"day": "/Ref [HEADING]"}, {"day": "/Ref [TABLE]"}, "reference_changed"),
    "MathML file lost": ({"file": SQUARE}, {}, "formula_changed"),
    "MathML file changed": ({"file": SQUARE}, {"file": SQUARE.replace("msup", "msub")}, "formula_changed"),
    "MathML elements changed": ({"script": "msup"}, {"script": "msub"}, "formula_changed"),
    "equation number in no Lbl": ({}, {"number_role": "Span"}, "formula_label_changed"),
    "link's Alt lost": ({"link": "/Alt (All sailings)"}, {}, "link_description_changed"),
    "link's Contents wrong": (
        {"annotation": "/Contents (All sailings)"},
        {"annotation": f"/Contents {WRONG}"},
        "link_description_changed",
    ),
    "link's Contents wrong beside its Alt": (
        {"annotation": "/Contents (All sailings)", "link": "/Alt (All sailings)"},
        {"annotation": f"/Contents {WRONG}", "link": "/Alt (All sailings)"},
        "link_description_changed",
    ),
    "link lands further down": (
        {"action": "/Dest [0 /XYZ 0 760 0]"},
        {"action": "/Dest [0 /FitH 600]"},
        "link_target_wrong",
    ),
    "a Link with no annotation": ({}, {"day_role": "Link"}, "link_without_annotation"),
    "annotation without a place": ({}, {"place": ""}, "annotation_changed"),
    "link's Contents blank": (
        {"annotation": "/Contents (All sailings)"},
        {"annotation": "/Contents ( )"},
        "link_description_changed",
    ),
    "field renamed": ({}, {"widget": f"/FT /Tx /TU {WRONG}"}, "field_name_changed"),
    "field named by its group": ({}, {"widget": "/FT /Tx", "group": "/TU (Your name)"}, "field_broken"),
    "inherited flag lost": ({"group": "/Ff 2"}, {}, "field_state_changed"),
    "field of another type": ({}, {"widget": "/FT /Btn /TU (Your name)"}, "field_state_changed"),
    "comment reworded": ({}, {"note": f"/Contents {WRONG}"}, "annotation_changed"),
    "comment hidden": ({}, {"note": "/Contents (Ask the mate) /F 2"}, "annotation_changed"),
    "annotation's language": ({}, {"annotation": "/Lang (fi)"}, "language_wrong"),
    "empty Lang inherited": ({}, {"section": "/Lang ()"}, "language_wrong"),
    "empty Lang on marked content": ({}, {"start_mark": "/Lang ()"}, "language_wrong"),
    "malformed Lang on an element": ({}, {"section": "/Lang (en_GB)"}, "lang_malformed"),
    "malformed Lang on marked content": ({}, {"start_mark": "/Lang (en_GB)"}, "lang_malformed"),
    "Marked false": ({}, {"mark_info": "/Marked false"}, "not_marked"),
    "Suspects": ({}, {"mark_info": "/Marked true /Suspects true"}, "tags_suspect"),
    "tab order lost": ({}, {"sheet": ""}, "tab_order"),
    "bookmark renamed": ({"catalog": outline("Fares")}, {"catalog": outline("Times")}, "navigation_changed"),
    "page label lost": (
        {"catalog": "/Lang (en) /PageLabels <</Nums [0 <</S /r>>]>>"},
        {},
        "navigation_changed",
    ),
    "tagged copy in a layer that is off": (
        {},
        {"heading_paint": "/OC /Off BDC {} EMC", "more": artifact(show(*LINES["heading"], font="F3"))},
        "text_unseen",
    ),
    "tagged copy clipped away": (
        {},
        {"heading_paint": "q 0 0 1 1 re W n {} Q", "more": artifact(show(*LINES["heading"], font="F3"))},
        "text_unseen",
    ),
    "figure's Alt on a wrapper of more": (
        {},
        {"picture": "", "document": "/Alt (A map)"},
        "figure_without_alt",
    ),
    "figure's Alt a template": ({}, {"picture": "/Alt ({{ alt }})"}, "figure_without_alt"),
}
EVERY_WORD_STRUCK = dict.fromkeys(("start", "day", "end", "again", "sign"), f"/A {STRUCK}")
ALIKE = {
    "decoration direct or by class": ({"day": f"/A {STRUCK}"}, BY_CLASS),
    "decoration direct or inherited": (EVERY_WORD_STRUCK, {"section": f"/A [{STRUCK} 0]"}),
    "a link's underline": ({}, {"link": "/A <</O /Layout /TextDecorationType /Underline>>"}),
    "E on an element or a mark": ({"day": "/E (workday)"}, {"day_mark": "/E (workday)"}),
    "ActualText on an element or a mark": ({"sign": "/ActualText (yes)"}, {"sign_mark": "/ActualText (yes)"}),
    "ActualText that says what is painted": ({}, {"day": f"/ActualText {text_string('Monday ')}"}),
    "Alt on a figure or its mark": ({}, {"picture": "", "picture_mark": "/Alt (A map of the routes)"}),
    "Alt on a figure or around it alone": ({}, {"picture": "", "frame": "/Alt (A map of the routes)"}),
    "summary reworded": (SUMMARY, {"table": table("/Summary (Prices by ticket)")}),
    "description in Contents, or in Alt too": (
        {"annotation": "/Contents (All sailings)", "link": "/Alt (All sailings)"},
        {"annotation": "/Contents (All sailings)"},
    ),
    "name in TU or Alt": ({}, {"widget": "/FT /Tx", "form": "/Alt (Your name)"}),
    "type direct or inherited": ({}, {"widget": "/TU (Your name)", "group": "/FT /Tx"}),
    "MathML in a file or in elements": ({"file": SQUARE}, {"script": "msup"}),
    "MathML with more rows": (
        {"file": SQUARE},
        {"file": SQUARE.replace("<mi>x</mi>", "\n<mrow><mi>x</mi></mrow>")},
    ),
    "numbering direct or inherited": tuple(
        {at: "/A <</O /List /ListNumbering /Decimal>>"} for at in ("list", "around")
    ),
    "the shape of bullets": tuple(
        {"list": f"/A <</O /List /ListNumbering /{each}>>"} for each in ("Disc", "Square")
    ),
    "two points above one line": ({"action": "/Dest [0 /XYZ 0 760 0]"}, {"action": "/Dest [0 /FitH 780]"}),
    "titles and layout": ({}, {"section": "/T (Days) /R 2 /A <</O /Layout /SpaceAfter 9 /TextAlign /End>>"}),
}
versions = pytest.mark.parametrize("version", ["1.7", "2.0"])


@versions
@pytest.mark.parametrize(("right", "wrong", "code"), FAULTS.values(), ids=FAULTS)
def test_a_strict_draft_and_diff_name_and_place(right, wrong, code, version):
    for found in seen(page(version, **right), page(version, **wrong)):
        assert code in [each.code for each in found if each.places]


@versions
@pytest.mark.parametrize(("first", "second"), ALIKE.values(), ids=ALIKE)
def test_two_ways_to_say_the_same_are_alike(first, second, version):
    first, second = page(version, **first), page(version, **second)
    assert seen(first, second) == seen(second, first) == ([], [])


@pytest.mark.parametrize(
    "mended",
    [{"annotation": "/Contents (All sailings)"}, {"file": SQUARE}, {"day": "/Ref [HEADING]"}],
    ids=str,
)
def test_a_strict_draft_lets_a_tagger_make_up_for_a_lack(mended):
    assert seen(page("2.0"), page("2.0", **mended))[0] == []


def heard(data):
    return Speech(TagTree(tagcorpus.walk(data))).text()


def test_the_screen_reader_view_differs_in_each_pair_but_those_of_moving_about():
    alike = [name for name, (a, b, _) in FAULTS.items() if heard(page("2.0", **a)) == heard(page("2.0", **b))]
    assert alike == [
        "scope as a string",
        "scope misspelt",
        "tab order lost",
        "bookmark renamed",
        "page label lost",
    ]


def test_the_screen_reader_view_says_details_where_they_stand():
    given = {
        **BY_CLASS,
        **SUMMARY,
        "file": SQUARE,
        "group": "/Ff 2",
        "annotation": "/Contents (All sailings)",
    }
    said = heard(page("2.0", **given))
    assert "The boat sails on [struck out] Monday [end of struck out] and on" in said
    assert "[table with 2 rows and 2 columns] [summary: One row for each ticket]" in said
    assert "[link] timetable [described as All sailings]" in said
    assert "[formula] [MathML: msup(x, 2)] x squared [label (1)]" in said
    assert "Name [edit field, required, Your name]" in said


def test_a_fault_is_placed_at_its_text_and_at_its_line_of_the_spec(tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text(
        "spec_version: 1\ndetails:\n  - {inline: Em, of: fine, page: 1}\n  - {inline: Em, of: wet, page: 1}\n"
    )
    wrong = document(
        el("P", el("Em", text("fine", 72, 700))), el("P", text("wet", 72, 600)), displays_title=False
    )
    (fault,) = tagcorpus.score(wrong, spec).faults
    assert (fault.code, fault.spec_line, fault.places[0].box) == ("text_style_changed", 4, (72, 600, 87, 610))


def test_words_that_only_an_empty_element_says_are_seen():
    right = document(el("P", "Dogs travel free."))
    wrong = document(el("P", "Dogs travel free.", el("Span", actual_text=" Not on Sundays.")))
    assert all(seen(right, wrong))


def test_details_that_are_alike_are_one_line_and_each_counts():
    def ticks(*said):
        return document(*(el("P", el("Span", "✓", actual_text=each)) for each in said), displays_title=False)

    right = ticks("yes", "yes", "yes")
    assert tagcorpus.generate_spec(right, strict=True)["details"] == [
        {"read_as": "yes", "of": "✓", "page": 1, "times": 3}
    ]
    assert [[each.code for each in found] for found in seen(right, ticks("yes", None, "yes"))] == [
        ["reading_changed"]
    ] * 2


def test_what_only_the_pages_show_fails_a_strict_draft_as_it_does_a_default_one():
    first, second = "The boat sails at nine.", "It is back by noon."
    right = document(el("P", text(first, y=500)), el("P", text(second, y=400)))
    more = document(*right.root.kids[0].kids, outside=[text("Not on Sundays.", y=300, artifact=True)])
    upside_down = document(el("P", text(first, y=400)), el("P", text(second, y=500)))
    for strict in (False, True):
        spec = tagcorpus.generate_spec(right, strict=strict)
        assert [tagcorpus.score(each, spec).passed for each in (right, more, upside_down)] == [
            True,
            False,
            False,
        ]


def test_a_portable_draft_finds_a_detail_on_any_page():
    def struck(page, line="LineThrough"):
        return document(el("P", text("The class meets on Monday.", page=page), TextDecorationType=line))

    spec = tagcorpus.generate_spec(struck(1), strict=True, portable=True)
    assert tagcorpus.score(struck(2), spec).passed
    assert [each.code for each in tagcorpus.score(struck(2, "None"), spec).faults] == ["text_style_changed"]


def test_a_link_annotation_in_a_reference_may_move_into_a_link_but_not_leave_the_tree():
    link = Annotation("Link", 1, 0, (72, 700, 110, 710), contents="Fares", target="https://example.org")
    right, mended = (document(el("P", el(role, text("Fares"), link))) for role in ("Reference", "Link"))
    wrong = document(el("P", el("Reference", text("Fares"))), outside=[link])
    assert all("link_broken" in [each.code for each in found] for found in seen(right, wrong))
    assert seen(right, mended)[0] == []


def test_a_parent_tree_that_is_wrong_in_places_may_not_be_lost():
    right = page("1.7").replace(b"/StructParent ", b"/StructParenX ")
    faults, _ = seen(right, right.replace(b"/ParentTree ", b"/ParentTreX "))
    assert [each.code for each in faults] == ["parent_tree_missing"]


@pytest.mark.parametrize("alt", [None, "Sailings"])
def test_a_portable_draft_lets_a_link_take_any_number_of_lines(alt):
    def linked(lines, contents="Opens a new site"):
        boxes = [(72, 690 - 20 * n, 200, 710 - 20 * n) for n in range(lines)]
        areas = [
            Annotation("Link", 1, n, box, target="https://example.org/t", contents=contents)
            for n, box in enumerate(boxes)
        ]
        return document(el("P", el("Link", text("The winter timetable"), *areas, alt=alt)))

    for drafted, scored in ((1, 3), (3, 1)):
        spec = tagcorpus.generate_spec(linked(drafted), strict=True, portable=True)
        assert tagcorpus.score(linked(scored), spec).failures == []
        assert "details" in [each.id for each in tagcorpus.score(linked(scored, None), spec).failures]


def test_a_line_with_two_kinds_cannot_be_evaluated():
    spec = {"spec_version": 1, "details": [{"inline": "Em", "summary": "Fares", "of": "fine"}]}
    assert not tagcorpus.score(document(el("P", el("Em", "fine"))), spec).passed


@pytest.mark.parametrize(
    "alt",
    [
        *(
            "{{ alt }}",
            "{{image.alt}}",
            "${alt}",
            "undefined",
            "null",
            "[object Object]",
            "DSC00412",
            "IMG_2041.JPG",
        ),
        *(
            "P7#yIS1",
            "P12C3T1#yIS2",
            "image 3",
            "Bild 3",
            "Imagen 3",
            "Immagine 3",
            "Afbeelding 3",
            "Рисунок 3",
            "图片 3",
        ),
        *(
            "A boat on water\n\nDescription automatically generated",
            "A boat\n\nAI-generated content may be incorrect.",
        ),
        *("\x00", "\r\n", "\x07\x1b", "_x000D_", "\u200b"),
    ],
)
def test_alt_text_that_says_nothing_is_none(alt):
    assert is_placeholder(alt)


@pytest.mark.parametrize(
    "alt",
    [
        "Figure 3: the north hill",
        "Picture of a boat",
        "x = {a, b}",
        "Logo",
        "B-52",
        "42",
        "Null hypothesis",
        "船",
    ],
)
def test_short_alt_text_that_says_something_counts(alt):
    assert not is_placeholder(alt)
