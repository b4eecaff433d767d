import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.pageless import blocks, grid, links, nodes, paths, styled
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.markdown import read_markdown

SAMPLE = "---\ntitle: 'Fares: 2031'\nlang: no\n---\nFærje\n=====\n\nOne\nline.\n\n"
SAMPLE += "Times\n-----\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"


def read(text, **options):
    return read_markdown(text.encode(), "a.md", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_front_matter_and_setext_headings_in_any_encoding(encoding, newline):
    document = read_markdown(SAMPLE.replace("\n", newline).encode(encoding), "a.md")
    assert (document.title, document.lang, document.pages) == ("Fares: 2031", "no", ())
    cells = [("TH", "a"), ("TH", "b"), ("TD", "1"), ("TD", "2")]
    assert blocks(document) == [("H1", "Færje"), ("P", "One line."), ("H2", "Times"), *cells]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\n\nPage one.\n\n---\n\nPage two.", [("P", "Page one."), ("P", "Page two.")]),
        ("---\nPage one\n\n---\nPage two.", [("P", "Page one"), ("P", "Page two.")]),
        ("---\n# Title\n---\nText", [("H1", "Title"), ("P", "Text")]),
        ("---\n---\nText", [("P", "Text")]),
        ('+++\ntitle = "T"\n+++\nText', [("P", "Text")]),
        ("---\ntitle: A: B\ntags:\n- x\n...\nText", [("P", "Text")]),
        ("Use the <title> tag.\n\nNext", [("P", "Use the <title> tag."), ("P", "Next")]),
        ("<!-- page 1 -->\n\nA &amp; B\\*", [("P", "A & B*")]),
        ("From $5 to $6, or US$ 7.", [("P", "From $5 to $6, or US$ 7.")]),
        ("```py\nx = <b>\n```\n\nRun `x`.", [("Code", "x = <b>"), ("P", "Run x.")]),
        ("un**break**able", [("P", "unbreakable")]),
        ("$$ 5 off\n\nNext $$", [("P", "$$ 5 off"), ("P", "Next $$")]),
        ("Page one.\n\n\f# Fares", [("P", "Page one."), ("H1", "Fares")]),
        ("<title>\n\n# Fares", [("P", "<title>"), ("H1", "Fares")]),
        ("<style>\np {}\n</style>\n\n# Fares", [("H1", "Fares")]),
        ("Use <svg> here.\n\nNext", [("P", "Use <svg> here."), ("P", "Next")]),
        ("", []),
    ],
)
def test_blocks(text, expected):
    assert blocks(read(text)) == expected


@pytest.mark.parametrize("title", [">\n  Ferry\n  guide", "Ferry\n  guide", "'Ferry\n  guide'"])
def test_a_title_may_run_over_lines(title):
    document = read(f"---\ntitle: {title}\nauthor:\n  title: Dr\nlang: en\n---\nText")
    assert (document.title, document.lang) == ("Ferry guide", "en")


def test_mathml_in_a_sentence_or_cell_is_a_formula():
    document = read("So <math><mi>x</mi></math> is.\n\n|a|\n|-|\n|<math><mi>y</mi></math>|")
    assert [formula.painted for formula in nodes(document, "Formula")] == ["x", "y"]


def test_ragged_rows_are_padded_or_cut_to_the_header():
    document = read("a | b\n--|:-:\n1\n2 | x \\| y | 4\none<br>two | |\n")
    assert [cell[1] for cell in grid(document)] == ["a", "b", "1", "", "2", "x | y", "one two", ""]


def test_a_blank_header_row_is_no_row():
    assert grid(read("| | |\n|-|-|\n|1|2|")) == [("TD", "1", 0, 0, 1, 1), ("TD", "2", 0, 1, 1, 1)]


def test_an_html_table_may_hold_markdown():
    document = read(
        "Before\n\n<html><body><table>\n<tr><th colspan=2>H</th></tr>\n"
        "<tr><td>\n\n**a**\n\n</td><td>b</td></tr>\n"
        "</table></body></html>\n\nAfter"
    )
    assert grid(document) == [("TH", "H", 0, 0, 1, 2), ("TD", "a", 1, 0, 1, 1), ("TD", "b", 1, 1, 1, 1)]
    assert styled(document, "bold") == ["a"]
    assert paths(document)[-1] == ("P[2]", "After")


def test_lists_have_labels_whether_tight_or_loose():
    expected = [("L > LI[1]", "3. a"), ("L > LI[1] > LBody > L > LI", "• b"), ("L > LI[2]", "4. c")]
    assert paths(read("3. a\n   - b\n3. c")) == paths(read("3. a\n\n   * b\n\n4. c")) == expected
    assert [label.text for label in nodes(read("1. a\n   - b"), "Lbl")] == ["1.", "•"]


def test_bold_italic_and_links():
    document = read("**a** _b_ ***c*** [d](https://example.org/æ?x=1&y=2) <b>e</b>")
    assert (styled(document, "bold"), styled(document, "italic")) == (["a", "c", "e"], ["b", "c"])
    assert links(document) == [("d", "https://example.org/æ?x=1&y=2")]
    assert blocks(document) == [("P", "a b c d e")]


def test_pictures_and_formulas():
    document = read("![A *map*](m.png)\n\n![](n.png)\n\n$$\nt = d/v\n$$\n\nSo $a<b$.")
    assert [(f.path, f.alt) for f in nodes(document, "Figure")] == [
        ("Figure[1]", "A map"),
        ("Figure[2]", None),
    ]
    assert [(f.path, f.alt) for f in nodes(document, "Formula")] == [
        ("Formula", "t = d/v"),
        ("P > Formula", "a<b"),
    ]


def test_a_footnote_is_tied_to_its_reference():
    document = read("Fares[^x] rise.\n\n[^x]: In May.")
    (note,), (reference,) = nodes(document, "Note"), nodes(document, "Reference")
    assert (note.text, reference.text, reference.element.refs) == ("1 In May.", "1", (note.element.uid,))


def test_limits():
    with pytest.raises(LimitError, match=r"a\.md: is nested deeper"):
        read(">" * 5000 + " lost")
    with pytest.raises(LimitError, match="more elements than the limit of 10"):
        read("a\n\n" * 20, limits=Limits(elements=10))


@given(
    st.lists(
        st.sampled_from([*"#*_|-[]()<>`$\n ", "\n\n", "<td>", "</p>", "<li>", "[^a]", ": ", "a"]), max_size=40
    )
)
def test_no_markup_upsets_the_tree(parts):
    document = read("First.\n\n" + "".join(parts))
    uids = [element.uid for element in document.root.elements()]
    assert len(set(uids)) == len(uids)
    assert blocks(document)[0] == ("P", "First.")


def test_note_labels_ignore_case_and_a_note_that_nothing_cites_is_not_shown():
    document = read("Fares rose.[^Why]\n\n[^unused]: Never shown.\n\n[^wHY]: Fuel.\n")
    assert blocks(document) == [("P", "Fares rose.1"), ("Note", "1"), ("P", "Fuel.")]
    assert nodes(document, "Reference")[0].element.refs == (nodes(document, "Note")[0].element.uid,)


def test_task_boxes():
    document = read("- [x] Pay\n- [ ] *Board*\n- [x]not one\n\n[x] Nor this\n")
    assert [text for _, text in blocks(document)] == ["• ☒ Pay", "• ☐ Board", "• [x]not one", "[x] Nor this"]
