import pytest

from support.pageless import blocks, grid, links, nodes, paths, styled
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.readers.html import read_html


def read(text):
    return read_html(text.encode(), "a.html")


def test_title_and_language():
    document = read("<html lang=nb><title> A\n b</title><style>p{}</style><p>Hei <span lang=en>there</span>")
    assert (document.title, document.lang, blocks(document)) == ("A b", "nb", [("P", "Hei there")])
    assert [piece.lang for piece in document.view().pieces] == ["nb", "en"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>one<p>two<ul><li>a<li>b</ul>", [("P", "one"), ("P", "two"), ("LI", "• a"), ("LI", "• b")]),
        ("<div>one</div><div>two <b>b</b></div>three", [("P", "one"), ("P", "two b"), ("P", "three")]),
        ("<table><tr><td><div>a</div><div>b</div></table>", [("TD", "a b")]),
        ("<p>a<br>b</br>c<script>x</script><i hidden>y</i><i style='display: none'>z</i>", [("P", "a b c")]),
        ("<div role=heading aria-level=3>T</div>", [("H3", "T")]),
        ("<table role=presentation><tr><td>a<td>b</table>", [("P", "a"), ("P", "b")]),
        (
            "<ol type=i start=4><li>a<li value=9>b<li>c</ol>",
            [("LI", "iv. a"), ("LI", "ix. b"), ("LI", "x. c")],
        ),
        ("<dl><dt>a<dd>b<dd>c</dl>", [("P", "a"), ("P", "b"), ("P", "c")]),
        ("<img alt=''><svg><title>Map</title><text>x</text></svg>", [("Figure", "Map")]),
        (
            "<figure><img alt=Map><figcaption>Routes</figcaption></figure>",
            [("Figure", "Map"), ("Caption", "Routes")],
        ),
        ("<html><body><p>a</p></body></html><p>b</p>", [("P", "a"), ("P", "b")]),
        ("<ul><li><b>a<li>b<wbr>c</ul>", [("LI", "• a"), ("LI", "• bc")]),
        ("<title/><script src='x'/><p>a<section>b</section>", [("P", "a"), ("P", "b")]),
        ("<ol reversed><li>a<li>b</ol>", [("LI", "2. a"), ("LI", "1. b")]),
        ("<audio>No sound</audio><dialog>Shut</dialog><dialog open>Open</dialog>", [("P", "Open")]),
        ("<!-- nothing -->", []),
    ],
)
def test_blocks(text, expected):
    assert blocks(read(text)) == expected


def test_spans_and_missing_rows():
    document = read(
        "<table><th scope=col colspan=2>H</th><tr><td rowspan=0>a<td rowspan=x>b<tr><td>c</table>"
    )
    assert grid(document) == [
        ("TH", "H", 0, 0, 1, 2),
        ("TD", "a", 1, 0, 2, 1),
        ("TD", "b", 1, 1, 1, 1),
        ("TD", "c", 2, 1, 1, 1),
    ]
    assert nodes(document, "TH")[0].element.attributes["Scope"] == "Column"


def test_inline_styles():
    document = read(
        "<p><b style='font-weight:normal'>a <span style='font-weight:700;font-style:italic'>b</span></b>"
    )
    assert styled(document, "bold") == styled(document, "italic") == ["b"]


def test_a_link_finds_its_target_further_on():
    document = read("<p><a href='#f%C3%A6r'>Go</a></p><h2 id=fær>Fares</h2>")
    assert links(document) == [("Go", "#fær")]
    assert nodes(document, "Link")[0].annotations[0].target_element == nodes(document, "H2")[0].element.uid


def test_a_list_of_endnotes():
    document = read(
        "<p>A<a href=#n role=doc-noteref>1</a></p><section role=doc-endnotes><ol><li id=n>Note<a href=# "
        "role=doc-backlink>↩</a></ol></section>"
    )
    assert paths(document) == [("P", "A1"), ("Note", "1 Note")]
    assert nodes(document, "Reference")[0].element.refs == (nodes(document, "Note")[0].element.uid,)


def test_fields_are_named_by_their_labels():
    document = read(
        "<p><label>Boat <select><option>Punt</select></label><input id=n><label for=n>Name</label>"
    )
    assert [form.annotations[0].accessible_name for form in nodes(document, "Form")] == ["Boat", "Name"]


def test_a_declared_encoding():
    assert blocks(read_html(b"<meta charset=iso-8859-1><p>\x93\xe6\x94", "a.html")) == [("P", "“æ”")]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("<!-- <meta charset=koi8-r> --><p>Færje".encode(), "Færje"),
        ("<meta charset=shift_jis><p>①髙".encode("cp932"), "①髙"),
        ("<meta charset=gb2312><p>镕".encode("gbk"), "镕"),
        ("<meta charset=klingon><p>Færje".encode(), "Færje"),
        ("<meta charset=iso-8859-2><p>Færje".encode("utf-16"), "Færje"),
        ("<p>Færje €".encode("cp1252"), "Færje €"),
    ],
)
def test_encodings_go_by_the_labels_and_rules_of_browsers(data, text):
    assert blocks(read_html(data, "a.html")) == [("P", text)]


def test_an_early_footer_comes_last_and_a_span_ends_with_its_row_group():
    table = (
        "<table><thead><tr><th rowspan=3>A<th>B</thead><tfoot><tr><td>e<td>f</tfoot><tr><td>c<td>d</table>"
    )
    assert [cell[1:5] for cell in grid(read(table))] == [
        *[("A", 0, 0, 1), ("B", 0, 1, 1), ("c", 1, 0, 1)],
        *[("d", 1, 1, 1), ("e", 2, 0, 1), ("f", 2, 1, 1)],
    ]


def test_aria_labelledby_names_fields_and_images():
    document = read(
        "<p id=a>Home</p><p id=b hidden>port</p><input aria-labelledby='a lost b' aria-label=No>"
        "<img aria-labelledby=b alt=No><img aria-labelledby=lost alt=Quay>"
    )
    assert nodes(document, "Form")[0].annotations[0].accessible_name == "Home port"
    assert [figure.alt for figure in nodes(document, "Figure")] == ["port", "Quay"]


def test_limits():
    assert blocks(read("<div>" * 400 + "deep")) == [("P", "deep")]
    with pytest.raises(LimitError, match="nested deeper than the limit of 500"):
        read("<div>" * 100_000)
    with pytest.raises(LimitError, match="table_span"):
        read("<table><tr><td colspan=99999999>")
