"""A document whose text, alt text, title and file name are markup or control codes, in every format."""

import csv
import io
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, review, scripted_tagger, warm_up
from support.pdfs import PdfBuilder, element, marked, text_string
from support.reports import (
    read_annotations,
    read_html,
    read_junit,
    read_markdown,
    read_sarif,
    sarif_place,
    sarif_text,
)
from tagcorpus.cli.formats.markdown_syntax import escaped

# Each as written, and as a reader must get it. They are short, since reasons cut long quotations.
MARKUP = {
    "html": ("<img src=x onerror=alert(1)><!--&lt;]]>",) * 2,
    "markdown": ("**b** [l](x) ![i](y) `c` | ~~s~~ _e_ {0}",) * 2,
    "commands": ("=1+1 [bold red]x ##[group],a=::%0A",) * 2,
    # Only one ESC: in a PDF's strings, a pair of them encloses a language.
    "controls": ("a\x1b]0;t\x07\x9b2J\x08z", r"a\x1b]0;t\x07\x9b2J\x08z"),
}
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
OUR_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def marked_up_pdf(markup, role):
    """A line with this role, and a figure."""
    pdf, text = PdfBuilder(), f"text {markup}"
    font, codes = pdf.unicode_font(text), "".join(f"{n + 1:04x}" for n in range(len(text)))
    content = marked(0, f"BT /F4 10 Tf 72 700 Td <{codes}> Tj ET") + marked(1, "72 500 99 99 re f")
    pdf.page(content, fonts=f"/F4 {font}")
    line = element(role, 0, extra=f"/ActualText {text_string(text)}")
    figure = element("Figure", 1, extra=f"/Alt {text_string(f'alt {markup}')}")
    info = pdf.add(f"<</Title {text_string(f'title {markup}')}>>")
    return pdf.build(element("Document", line, figure), trailer=f"/Info {info}")


@pytest.fixture(scope="module", params=MARKUP)
def written(request, tmp_path_factory):
    """A failing document, its spec, and the report of a run in which a tagger gave that document."""
    markup, shown = MARKUP[request.param]
    pdf, spec = f"name {markup}.pdf", f"spec {markup}.yaml"
    assertions = {
        "spec_version": 1,
        "document": {"title_contains": "Ferries"},
        "outline": {"exact": [{"H2": f"text {markup}"}]},
        "figures": [{"id": "map", "page": 1, "bbox": [72, 500, 171, 599], "alt_must_mention": ["routes"]}],
    }
    text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in assertions.items())
    with pytest.MonkeyPatch.context() as patch:
        folder = enter_project(tmp_path_factory.mktemp("marked-up"), patch)
        warm_up()
        Path(pdf).write_bytes(marked_up_pdf(markup, "H1"))
        Path("other.pdf").write_bytes(marked_up_pdf(markup, "P"))
        Path(spec).write_text(text)
        assert tagcorpus("ingest", pdf, "--type", "flyer", "-j1").code == 0
        (stored,) = Path("corpus/docs").glob("*/spec.yaml")
        stored.write_text(f"{text}reviewed_by: null\nreviewed_at: null\n")
        review(stored)
        tagcorpus("run", "-j1", "--tagger", scripted_tagger(folder / "corpus"), "--report", "run.json")
    return SimpleNamespace(folder=folder, markup=markup, shown=shown, pdf=pdf, spec=spec)


@pytest.fixture
def files(written, monkeypatch):
    enter_project(written.folder, monkeypatch)
    return written


def commands(files):
    return {
        "score": ("score", files.pdf, files.spec),
        "check": ("check", files.spec, "--against", files.pdf),
        "run": ("report", "run.json"),
    }


def from_markdown(text):
    page = read_markdown(text)
    ours = {"html", "body", "h2", "h3", "p", "strong", "table", "thead", "tbody", "tr", "th", "td", "code"}
    assert {each.name for each in page.find_all()} <= ours and [each.text for each in page("strong")] == [
        "FAIL"
    ]
    return page.text


READERS = {
    "junit": lambda text: "\n".join(read_junit(text).xpath("//text() | //@*")),
    "sarif": lambda text: "\n".join(sarif_text(each["message"]) for each in read_sarif(text)["results"]),
    "github": lambda text: "\n".join(each.message for each in read_annotations(text)),
    "markdown": from_markdown,
    "text": lambda text: OUR_COLOURS.sub("", text),
}


@pytest.mark.parametrize("output_format", READERS)
def test_in_a_report(files, output_format, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    for name, command in commands(files).items():
        outcome = tagcorpus(*command, "--format", output_format)
        read = READERS[output_format](outcome.out)
        assert outcome.code == 1 and not CONTROLS.search(read + outcome.err)
        for part in ("text", "alt", "title", *(() if name == "run" else ("name",))):
            assert f"{part} {files.shown}" in read, name


def test_in_the_path_of_a_spec(files):
    results = read_sarif(tagcorpus(*commands(files)["score"], "--format", "sarif").out)["results"]
    assert {sarif_place(each)[0] for each in results} == {files.spec}
    annotations = read_annotations(tagcorpus(*commands(files)["score"], "--format", "github").out)
    assert {each.properties["file"] for each in annotations} == {f"spec {files.shown}.yaml"}


def test_in_csv(files):
    text = tagcorpus("report", "run.json", "--format", "csv").out
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any(f"alt {files.shown}" in cell for cell in cells) and not CONTROLS.search("".join(cells))
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_in_html(files, request):
    for name in ("score", "run"):
        tagcorpus(*commands(files)[name], "--format", "html", "-o", "report.html")
        source = Path("report.html").read_text(encoding="utf-8")
        page = read_html(source)
        assert not CONTROLS.search(source) and len(page.select("script, img")) == 1
        assert f"alt {files.shown}" in page.select(".tree")[-1].text
        in_browser = "<" in files.markup
        seen = (
            request.getfixturevalue("opened")("report.html").inner_text("body")
            if in_browser
            else page.body.text
        )
        for part in ("text", "alt", "title", "name"):
            assert f"{part} {files.shown}" in seen, name


def test_in_the_terminal_for_the_other_commands(files, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    for command, parts in [
        (("walk", files.pdf), "name text alt title"),
        (("query", files.pdf, "H1"), "text"),
        (("diff", files.pdf, "other.pdf"), "name text"),
        (("audit", files.pdf, "--kind", "heading_demoted"), ""),
        (("audit", files.pdf, files.spec), "name spec"),
        (("spec", files.pdf), ""),
        (("strip", files.pdf, "-o", f"out {files.markup}"), "out"),
        (("walk", f"absent {files.markup}"), "absent"),
        (("walk", files.pdf, files.pdf), "name"),
        (("ingest", files.pdf, "--type", "flyer", "-j1"), "name"),
        (("status",), ""),
    ]:
        outcome = tagcorpus(*command)
        seen = OUR_COLOURS.sub("", outcome.out + outcome.err)
        assert seen and not CONTROLS.search(seen), command
        assert all(f"{part} {files.shown}" in seen for part in parts.split()), (command, seen)


def test_a_name_with_a_line_feed_or_no_encoding_breaks_no_format(ferries):
    name = "a\n::error::b\udcff\uffff\u202e.pdf"
    Path(ferries[0]).rename(name)
    for output_format in ("junit", "sarif", "github", "markdown"):
        tagcorpus("score", name, ferries[1], "--format", output_format, "-o", output_format)
        assert r"a\n::error::b\udcff" in READERS[output_format](
            Path(output_format).read_text(encoding="utf-8")
        )


@pytest.mark.parametrize("live", ["@octocat", "@org/team", "desk@example.com", "#12", ":tada:"])
def test_what_github_would_act_on_is_code(live):
    assert read_markdown(escaped(f"ask {live} now")).code.text == live
