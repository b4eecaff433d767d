"""What all commands share: `-o`, `--format json`, `--password`, encodings and colour."""

import io
import re
import warnings
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, put, tagged_pdf
from tagcorpus.cli.main import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    put(tmp_path / "a.pdf", tagged_pdf("Ferries"))
    put(tmp_path / "specs/a.yaml", b"spec_version: 1\ndocument: {pages: 1}\n")
    (tmp_path / "link.pdf").symlink_to("a.pdf")
    put(tmp_path / "a.json", b"{}")
    return enter_project(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "command",
    [
        "walk a.pdf -o link.pdf",
        "query a.pdf H1 -o a.pdf",
        "score a.pdf specs/a.yaml -o a.pdf",
        "score a.pdf specs/a.yaml --format html -o specs/../specs/a.yaml",
        "check specs -o specs/a.yaml",
        "check specs --against a.pdf -o a.pdf",
        "diff a.pdf link.pdf -o a.pdf",
        "audit a.pdf specs/a.yaml -o specs/a.yaml",
        "ingest a.pdf --type flyer -o a.pdf",
        "report a.json --format html -o a.json",
        "bench conform a.json -o a.json",
    ],
)
def test_a_report_never_replaces_an_input(folder, command):
    before, outcome = files_in(folder), tagcorpus(*command.split())
    assert outcome.code == 2 and "would overwrite it" in outcome.err
    assert files_in(folder) == before


def test_a_dash_is_standard_output():
    assert tagcorpus("walk", "a.pdf", "--format", "json", "-o", "-").json("walk")["pages"] == 1
    assert not Path("-").exists()


def test_a_password_that_is_not_needed_goes_unremarked():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        outcome = tagcorpus("score", "a.pdf", "specs/a.yaml", "--password", "sesame")
    assert (outcome.code, outcome.err, [each for each in caught if each.category is UserWarning]) == (
        0,
        "",
        [],
    )


def test_the_kinds_of_an_audit_as_json():
    kinds = tagcorpus("audit", "--list", "--format", "json").json("audit-kinds")["kinds"]
    assert "heading_demoted" in [each["name"] for each in kinds]
    assert tagcorpus("audit").code == 2


@pytest.mark.parametrize(
    "command", ["spec b.pdf", "score b.pdf b.yaml --format junit", "diff a.pdf b.pdf --format html"]
)
def test_redirected_output_is_utf_8_in_any_locale(command):
    Path("b.pdf").write_bytes(tagged_pdf("Café"))
    Path("b.yaml").write_text("spec_version: 1\nassert: [no H1]\n")
    with Path("out").open("w", encoding="cp1252") as file, redirect_stdout(file):
        run(command.split())
    assert "Café" in Path("out").read_text(encoding="utf-8")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "no_color", "coloured"),
    [(Terminal, "", True), (Terminal, "1", False), (io.StringIO, "", False)],
)
def test_colour_is_only_for_a_terminal_that_wants_it(monkeypatch, stream, no_color, coloured):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    with redirect_stdout(stream()) as shown:
        run(["score", "a.pdf", "specs/a.yaml"])
    assert bool(re.search(r"\x1b\[(1;)?3\dm", shown.getvalue())) == coloured
