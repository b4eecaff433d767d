"""`walk`, `spec` and `score`, as a user runs them."""

import io
import json
import os
import subprocess
import sys

import pikepdf
import pytest

from support.commands import tagcorpus
from support.corpora import tagged_pdf
from support.pdfs import element, marked, show, simple_pdf, text_string

SPEC = 'spec_version: 1\noutline:\n  exact: [{H1: "Fares"}]\n'
CONTENT = marked(0, show("Fares")) + marked(1, show("North Isle", y=600))
HOSTILE = "[red]\x1b]0;x\x07\x1b[2J\u202e"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    figure = element("Figure", 1, extra="/Alt (A map)")
    (tmp_path / "right.pdf").write_bytes(simple_pdf(CONTENT, element("Sect", element("H1", 0), figure)))
    (tmp_path / "wrong.pdf").write_bytes(simple_pdf(CONTENT, element("P", 0), figure))
    (tmp_path / "spec.yaml").write_text(SPEC)
    with pikepdf.open("right.pdf") as pdf:
        pdf.save("locked.pdf", encryption=pikepdf.Encryption(user="secret", owner="secret"))
        del pdf.Root.StructTreeRoot
        pdf.save("untagged.pdf")
    return tmp_path


def test_walk_gives_the_tree_as_it_is_in_the_file(files):
    tree = tagcorpus("walk", "right.pdf", "--format", "json").json("walk")
    [section] = tree["root"]["children"]
    assert (tree["pages"], section["role"], section["text"]) == (1, "Sect", "Fares North Isle")
    assert [(node["role"], node.get("alt")) for node in section["children"]] == [
        ("H1", None),
        ("Figure", "A map"),
    ]
    assert section["children"][0]["bbox"][::2] == pytest.approx(
        [72, 72 + 25.56], abs=0.01
    )  # Helvetica's widths.
    assert 'H1 p1 "Fares"' in tagcorpus("walk", "right.pdf").out


def test_walk_writes_a_tree_as_deep_as_the_limit(files):
    with pikepdf.open("right.pdf") as pdf:
        root = pdf.Root.StructTreeRoot
        for _ in range(990):
            root.K = pdf.make_indirect(pikepdf.Dictionary(S=pikepdf.Name.Div, K=root.K))
        pdf.save("deep.pdf")
    outcome = tagcorpus("walk", "deep.pdf", "--format", "json")
    assert (outcome.code, outcome.out.replace(" ", "").count('"role":"Div"')) == (0, 990)
    assert outcome.out.count("{") == outcome.out.count("}")


def test_score_exits_0_or_1_and_says_where(files):
    assert tagcorpus("score", "right.pdf", "spec.yaml")[:2] == (
        0,
        "✓ outline.exact\nPASS right.pdf: 1 of 1 assertion passed\n",
    )
    outcome = tagcorpus("score", "wrong.pdf", "spec.yaml", "--format", "json")
    [result] = outcome.json("score")["results"]
    assert (outcome.code, outcome.err) == (1, "")
    assert [result[key] for key in ("id", "kind", "page", "element", "spec_line")] == [
        "outline.exact", "outline", 1, "P", 3,
    ]  # fmt: skip


def test_output_goes_to_the_file_and_nowhere_else(files):
    assert tagcorpus("score", "right.pdf", "spec.yaml", "--format", "json", "-o", "out/r.json") == (0, "", "")
    assert json.loads((files / "out" / "r.json").read_text())["passed"] is True


@pytest.mark.parametrize("command", [["walk"], ["spec"], ["score", "spec.yaml"]])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.pdf", "no such file"),
        ("empty.pdf", "is empty"),
        ("spec.yaml", "is not a PDF"),
        ("cut.pdf", "cut.pdf: "),
        ("locked.pdf", "password"),
    ],
)
def test_work_that_cannot_start_exits_2_with_one_sentence(files, command, name, cause):
    (files / "empty.pdf").touch()
    (files / "cut.pdf").write_bytes((files / "right.pdf").read_bytes()[:60])
    code, out, err = tagcorpus(command[0], name, *command[1:])
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert name in err and cause in err


def test_a_password_opens_an_encrypted_file(files):
    assert tagcorpus("score", "locked.pdf", "spec.yaml", "--password", "secret").code == 0
    assert tagcorpus("score", "locked.pdf", "spec.yaml", "--password", "wrong").code == 2


@pytest.mark.parametrize("command", [["walk"], ["spec"], ["score", "spec.yaml"]])
def test_an_untagged_file_is_a_failure_with_one_message(files, command):
    code, out, err = tagcorpus(command[0], "untagged.pdf", *command[1:])
    assert (code, (out + err).count("not tagged"), "outline" in out) == (1, 1, False)


def test_a_malformed_spec_fails_with_its_line_and_the_likely_fix(files):
    (files / "bad.yaml").write_text("spec_version: 1\ntables:\n  - {min_row: 3}\noutlin: {}\n")
    code, out, _ = tagcorpus("score", "right.pdf", "bad.yaml")
    assert code == 1
    assert all(part in out for part in ("bad.yaml:3:6", "{min_row: 3}", "`min_rows`", "`outline`"))
    assert (
        tagcorpus("score", "right.pdf", "bad.yaml", "--format", "json").json("score")["results"][0]["id"]
        == "spec.schema"
    )
    assert tagcorpus("score", "right.pdf", "none.yaml").code == 2


def test_spec_overwrites_a_draft_only_by_force_and_a_review_never(files):
    target = files / "draft.yaml"
    assert tagcorpus("spec", "right.pdf", "-o", target, "--type", "flyer").code == 0
    assert tagcorpus("score", "right.pdf", target).code == 0
    assert tagcorpus("spec", "wrong.pdf", "-o", target).code == 2
    assert "type: flyer" in target.read_text()
    assert tagcorpus("spec", "wrong.pdf", "-o", target, "--force").code == 0
    half_reviewed = target.read_text().replace("reviewed_by: null", "reviewed_by: someone")
    target.write_text(half_reviewed)
    assert tagcorpus("spec", "right.pdf", "-o", target, "--force").code == 2
    assert target.read_text() == half_reviewed


@pytest.mark.parametrize("command", [["walk"], ["spec"], ["score", "spec.yaml"]])
def test_text_from_a_document_never_acts_on_the_terminal(files, command):
    heading = element("H1", 0, extra=f"/ActualText {text_string('Boats ' + HOSTILE)}")
    (files / "hostile.pdf").write_bytes(simple_pdf(CONTENT, heading))
    out = tagcorpus(command[0], "hostile.pdf", *command[1:]).out
    assert "[red]" in out and not set(out) & set("\x1b\x07\u202e")


def test_a_bad_flag_exits_2_and_debug_shows_the_traceback(files):
    assert tagcorpus("walk", "right.pdf", "--colour").code == 2
    assert "Traceback" in tagcorpus("walk", "missing.pdf", "--debug").err


def process(*arguments, **options):
    command = [sys.executable, "-m", "tagcorpus", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)


def test_a_closed_pipe_and_a_full_disk_give_no_traceback(files):
    reading, writing = os.pipe()
    os.close(reading)
    closed = process("walk", "right.pdf", stdout=writing)
    os.close(writing)
    assert (closed.returncode, closed.stderr) == (141, "")
    if os.path.exists("/dev/full"):  # noqa: PTH110
        with open("/dev/full", "w") as full:  # noqa: PTH123
            ended = process("score", "right.pdf", "spec.yaml", stdout=full)
        assert (ended.returncode, ended.stderr) == (2, "error: No space left on device\n")


@pytest.mark.parametrize("revision", [3, 4, 6])
def test_a_password_with_accents_opens_every_cipher(tmp_path, revision):
    source, copy, is_aes = tmp_path / "locked.pdf", tmp_path / "stripped.pdf", revision > 3
    with pikepdf.open(io.BytesIO(tagged_pdf("Ferries"))) as pdf:
        lock = pikepdf.Encryption(user="Fähre €", owner="other", R=revision, aes=is_aes, metadata=is_aes)
        pdf.save(source, encryption=lock)
    assert "Ferries" in tagcorpus("walk", source, "--password", "Fähre €").out
    assert tagcorpus("strip", source, "-o", copy, "--password", "Fähre €").code == 0
    assert "the password is wrong" in tagcorpus("walk", copy, "--password", "Fahre 円").err
