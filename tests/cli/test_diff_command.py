import pytest
from bs4 import BeautifulSoup

from support.browser import chromium
from support.commands import tagcorpus
from support.environment import ROOT

EXAMPLES = ROOT / "examples"
GOLD = "# Fares\n\nOne fine day.\n\n| Day | Boats |\n|---|---|\n| Mon | 6 |\n\n" + "\n\n".join("ABCDEFG")


@pytest.fixture
def pair(tmp_path):
    def write(actual, expected=GOLD):
        paths = tmp_path / "expected.md", tmp_path / "actual.md"
        for path, string in zip(paths, (expected, actual), strict=True):
            path.write_text(string, "utf-8")
        return paths

    return write


def test_equal_pdfs_exit_0_and_a_wrong_one_1():
    right, wrong = EXAMPLES / "documents/fares.pdf", EXAMPLES / "wrong/fares.pdf"
    same = tagcorpus("diff", right, right, "--format", "json")
    assert (same.code, same.json("diff")["same"], same.json()["aligned_by"]) == (0, True, "glyph")
    different = tagcorpus("diff", right, wrong, "--format", "json")
    assert (different.code, different.json("diff")["same"]) == (1, False)
    assert all(change["page"] for change in different.json()["changes"])


def test_the_terminal_shows_changes_counts_and_what_was_not_measured(pair):
    outcome = tagcorpus("diff", *pair(GOLD.replace("# ", "## ")))
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert lines[0] == 'retagged H1 "Fares" is tagged as H2'
    assert {"heading_f1 0.000 1 1 0", "list_f1 - nothing to measure"} <= set(lines)
    assert lines[-1].startswith("DIFFERENT")


@pytest.mark.parametrize(
    ("bar", "code"), [(["--fail-below", "50"], 0), (["--fail-below", "50.1"], 1), (["--fail-below"], 1)]
)
def test_fail_below_tests_the_composite(pair, bar, code):
    # The table is right and the only heading wrong, and the two parts weigh the same.
    outcome = tagcorpus(
        "diff", *pair(GOLD.replace("# ", "## ")), "--metrics", "table,style", "--format", "json", *bar
    )
    assert (outcome.code, outcome.json("diff")["score"]) == (code, 50)


@pytest.mark.parametrize(
    "options",
    [
        ["--fail-below", "101"],
        ["--fail-below", "nan"],
        ["--format", "csv"],
        ["--convert", "x {input} {output}"],
    ],
)
def test_options_that_make_no_sense_exit_2(pair, options):
    outcome = tagcorpus("diff", *pair(GOLD), *options)
    assert (outcome.code, outcome.out) == (2, "")


def test_a_missing_file_is_named_and_no_document_is_overwritten(pair, tmp_path):
    expected, actual = pair(GOLD)
    assert "gone.pdf: no such file" in tagcorpus("diff", expected, tmp_path / "gone.pdf").err
    assert tagcorpus("diff", expected, actual, "-o", actual).code == 2
    assert actual.read_text() == GOLD


def test_a_documents_text_stays_text(pair):
    paths = pair("`<script>alert(1)</script>` {{ 6 * 7 }} \x1b[31m [bold]")
    assert "\x1b" not in tagcorpus("diff", *paths).out
    page = BeautifulSoup(tagcorpus("diff", *paths, "--format", "html").out, "html.parser")
    assert page.select("script, link, img, [src]") == []
    assert "<script>alert(1)</script> {{ 6 * 7 }}" in page.get_text()


def test_the_page_sets_the_sides_next_to_each_other(pair):
    actual = GOLD.replace("fine", "wet").replace("# Fares\n\n", "") + "\n\n# Fares"
    page = BeautifulSoup(tagcorpus("diff", *pair(actual), "--format", "html").out, "html.parser")
    assert [(each.name, each.text) for each in page.select("del, ins")] == [("del", "fine"), ("ins", "wet")]
    sides = [
        [" ".join(cell.text.split()) for cell in row.select("td")[:2]] for row in page.select("tr.changed")
    ]
    assert sides == [
        ["H1 Fares", "not here"],
        ["P One fine day.", "P One wet day."],
        ["not here", "H1 Fares"],
    ]
    assert all(page.find(id=link["href"][1:]) for link in page.select("a"))
    assert "unchanged blocks" in page.summary.text


def test_the_page_follows_the_colour_scheme_and_fits_a_phone(pair):
    html = tagcorpus("diff", *pair(GOLD.replace("fine", "wet" * 50)), "--format", "html").out
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.set_content(html)
        colours = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(colours) == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def score_of(*paths):
    return tagcorpus("diff", *paths, "--format", "json").json("diff")["score"]


def test_unrelated_texts_do_not_clear_a_bar(pair, tmp_path):
    unlike = pair("Nothing alike.", expected="One fine day.")
    assert score_of(*unlike) <= 10
    assert tagcorpus("diff", *unlike, "--fail-below").code == 1
    for name, content in (("gold/a.gold.md", "One fine day."), ("out/a.md", "Nothing alike.")):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content)
    assert tagcorpus("diff", tmp_path / "gold", tmp_path / "out", "--fail-below").code == 1
    (tmp_path / "out/a.md").write_text("One fine day.")
    assert tagcorpus("diff", tmp_path / "gold", tmp_path / "out", "--fail-below", "100").code == 0


def test_the_score_is_100_only_if_nothing_changed(pair):
    invoice = "# Invoice\n\n| Item | Price |\n|-|-|\n| Gas | 75.00 |\n\nAmount due: 75.00\n\n- Pay\n- Wait\n"
    assert score_of(*pair(invoice.replace("Amount", "**Amount**"), expected=invoice)) == 100
    for right, wrong in (("due: 75.00", "due: 7500"), ("- Pay\n- ", "Pay\n\n")):
        assert 50 < score_of(*pair(invoice.replace(right, wrong), expected=invoice)) < 100
