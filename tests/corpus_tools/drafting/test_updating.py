"""`spec --update` and `correct`: only what tagcorpus wrote, and nobody changed, is replaced."""

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, put, review, tagged_pdf
from support.environment import ROOT
from support.pdfs import element, marked, show, simple_pdf
from tagcorpus.engine.spec.load import load_spec

WRONG, RIGHT = (ROOT / f"examples/{folder}/newsletter.pdf" for folder in ("wrong", "documents"))
CORRECTION = 'corrections:\n  - {page: 1, text: "Bicycles go free.", role: H3}\n'
HEADINGS = [{"H1": "Ferry"}, {"H2": "Fares"}, {"H3": "Bicycles go free."}]


@pytest.fixture
def spec(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    put(tmp_path / "a.pdf", tagged_pdf("Ferry"))
    assert tagcorpus("spec", "a.pdf", "-o", "a.yaml").code == 0
    return tmp_path / "a.yaml"


def change(spec, old="", new="", add=""):
    assert old in spec.read_text()
    spec.write_text(spec.read_text().replace(old, new, 1) + add)


def update(*arguments, source="a.pdf"):
    outcome = tagcorpus("spec", source, "--update", "a.yaml", *arguments)
    assert outcome.code == 0, outcome
    return outcome


def headings(spec):
    return [
        {k: v for k, v in each.items() if k[0] == "H"} for each in load_spec(spec).data["outline"]["exact"]
    ]


def test_a_correction_reaches_the_draft_and_the_key(spec):
    change(spec, add=CORRECTION)
    assert '+    - {H3: "Bicycles go free."}' in update().out
    assert headings(spec) == HEADINGS
    assert tagcorpus("correct", "a.pdf", "a.yaml", "-o", "key.pdf").code == 0
    assert [tagcorpus("score", pdf, "a.yaml").code for pdf in ("key.pdf", "a.pdf")] == [0, 1]
    before = spec.read_bytes()
    assert "up to date" in update().err and spec.read_bytes() == before


def test_corrections_carry_to_a_strict_draft_which_stays_strict(spec):
    change(spec, add=CORRECTION)
    update("--strict")
    update()
    assert HEADINGS[-1] in load_spec(spec).data["flow"]
    assert tagcorpus("correct", "a.pdf", "a.yaml", "-o", "key.pdf").code == 0
    assert tagcorpus("score", "key.pdf", "a.yaml").code == 0


def test_comments_edits_additions_and_deletions_stay(spec):
    change(spec, '{H2: "Fares"}', '{H2: "Fares", optional: true}  # May go.')
    change(spec, "  - no_duplicate_text: true\n", "", add=f"# Mine.\nassert: [exists H1]\n{CORRECTION}")
    update()
    text, data = spec.read_text(), load_spec(spec).data
    assert '{H2: "Fares", optional: true}  # May go.' in text and "# Mine.\nassert: [exists H1]\n" in text
    assert headings(spec) == HEADINGS and "no_duplicate_text" not in str(data["invariants"])


def fares(spec):
    """A heading that is a number, over a table whose header cells are TD."""
    cells = ["Ticket", "Price", "Adult", "6.10", "Child", "3.20"]
    content = marked(6, show("2024", 72, 720)) + "".join(
        marked(n, show(each, 72 + 150 * (n % 2), 600 - 20 * (n // 2))) for n, each in enumerate(cells)
    )
    rows = (element("TR", element("TD", n), element("TD", n + 1)) for n in (0, 2, 4))
    spec.with_suffix(".pdf").write_bytes(simple_pdf(content, element("P", 6), element("Table", *rows)))
    assert tagcorpus("spec", "a.pdf", "-o", "a.yaml", "--force").code == 0


@pytest.mark.parametrize(
    ("lines", "data"),
    [
        ("corrections: [{text: 2024, role: H1}, {table: 6.10, header_rows: 1}]\n", []),
        ("vars: {year: null}\ncorrections: [{text: '${year}', role: H1}]\n", ["--var", "year=2024"]),
    ],
)
def test_a_correction_is_read_as_loading_reads_it(spec, lines, data):
    fares(spec)
    change(spec, add=lines)
    assert '{H1: "2024"}' in update(*data).out and lines in spec.read_text()
    assert "up to date" in update(*data).err
    assert tagcorpus("correct", "a.pdf", "a.yaml", "-o", "key.pdf", *data).code == 0
    assert [tagcorpus("score", pdf, "a.yaml", *data).code for pdf in ("key.pdf", "a.pdf")] == [0, 1]


@pytest.mark.parametrize("depth", [[], ["--strict"]])
def test_a_correction_reaches_an_entry_that_was_edited(spec, depth):
    fares(spec)
    change(spec, "min_rows: 3", "min_rows: 2  # Mine.")
    change(spec, "    min_cells: 6\n", add="corrections: [{table: Ticket, header_rows: 1}]\n")
    update(*depth)
    assert "min_rows: 2  # Mine." in spec.read_text() and "min_cells" not in spec.read_text()
    assert tagcorpus("correct", "a.pdf", "a.yaml", "-o", "key.pdf").code == 0
    assert [tagcorpus("score", pdf, "a.yaml").code for pdf in ("key.pdf", "a.pdf")] == [0, 1]


def test_a_table_that_a_correction_makes_is_not_taken_for_the_edited_one_after_it(spec):
    fares(spec)
    change(spec, "min_rows: 3", "min_rows: 2", add="corrections: [{text: 2024, make: table, columns: 2}]\n")
    assert "warning" not in update().err
    made, edited = load_spec(spec).data["tables"]
    assert "2024" in str(made) and (edited["min_rows"], edited["last_row_contains"]) == (2, "Child")


def test_an_untouched_draft_follows_a_new_source_to_the_letter(spec):
    assert tagcorpus("spec", WRONG, "-o", "a.yaml", "--force").code == 0
    update(source=RIGHT)
    assert spec.read_text() == tagcorpus("spec", RIGHT).out


def test_with_a_new_source_an_edited_entry_stays_and_the_others_follow(spec):
    assert tagcorpus("spec", WRONG, "-o", "a.yaml", "--force").code == 0
    change(spec, "min_items: 3", "min_items: 2")
    edited = next(each for each in load_spec(spec).data["lists"] if each["min_items"] == 2)
    update(source=RIGHT)
    assert edited in load_spec(spec).data["lists"] and {"H2": "Winter timetable"} in headings(spec)
    assert tagcorpus("score", RIGHT, "a.yaml").code == 0


@pytest.mark.parametrize(
    "text",
    [
        "spec_version: 1\n",
        'spec_version: 1\noutline:\n  exact:\n    - {H1: "Ferry"}\n    - {H2: "Fares"}\nreview_flags: []\n',
    ],
    ids=["by hand", "drafted without checksums"],
)
def test_a_spec_without_checksums_is_updated_too(spec, text):
    spec.write_bytes((text + CORRECTION).replace("\n", "\r\n").encode())
    update()
    assert headings(spec) == HEADINGS
    assert spec.read_bytes().count(b"\n") == spec.read_bytes().count(b"\r\n")


def test_a_reviewed_spec_stays_and_its_update_goes_beside_it(spec):
    review(spec)
    assert "up to date" in update().err and list(files_in(spec.parent)) == ["a.pdf", "a.yaml"]
    change(spec, add=CORRECTION)
    before, beside = spec.read_bytes(), spec.with_name("a.generated.yaml")
    update()
    assert headings(beside) == HEADINGS
    update("--strict")
    assert spec.read_bytes() == before
    assert not load_spec(beside).reviewed and "flow" in load_spec(beside).data


@pytest.mark.parametrize(
    "command", [["spec", "a.pdf", "--update", "a.yaml"], ["correct", "a.pdf", "a.yaml", "-o", "k.pdf"]]
)
def test_a_correction_that_does_not_apply_stops_it_with_its_line(spec, command):
    spec.write_text("spec_version: 1\n" + CORRECTION.replace("Bicycles", "Cars"))
    before, outcome = files_in(spec.parent), tagcorpus(*command)
    assert outcome.code == 1 and "a.yaml:3" in outcome.err and files_in(spec.parent) == before


@pytest.mark.parametrize("output", ["a.pdf", "a.yaml"])
def test_the_key_replaces_no_input(spec, output):
    before = files_in(spec.parent)
    assert tagcorpus("correct", "a.pdf", "a.yaml", "-o", output).code == 2 and files_in(spec.parent) == before
