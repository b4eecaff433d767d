import pytest

from support.commands import tagcorpus

TEXT = """spec_version: 1  # Tabel stays in a comment.\r
%s:
  - {header_row: %s, %s: 2}\r
assert:
  - '%s P[text="Tabel 😀"] > %s[%s]:%s'
  - count(%s) %s 1"""
WRONG = ("tabels", "yes", "colums", "Exists", "link", "hreff", "frist-child", "h1", "=")
RIGHT = ("tables", "true", "columns", "exists", "Link", "href", "first-child", "H1", "==")


@pytest.mark.parametrize(("mark", "codec"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")])
def test_fix_changes_the_mistakes_and_no_other_byte(tmp_path, mark, codec):
    spec = tmp_path / "spec.yaml"
    spec.write_bytes((mark + TEXT.replace("spec_version", "spec_verison") % WRONG).encode(codec))
    assert "that --fix can correct" in tagcorpus("check", spec).out
    outcome = tagcorpus("check", "--fix", spec)
    assert spec.read_bytes() == (mark + TEXT % RIGHT).encode(codec)
    assert outcome.code == 0
    assert "spec.yaml:2: changed `tabels` to `tables`" in outcome.err


def test_fix_mends_a_role_with_one_slip(tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("spec_version: 1\nassert: [no Tabel, no Figrue, no Formual, no Lnik]\n")
    assert tagcorpus("check", "--fix", spec).code == 0
    assert "[no Table, no Figure, no Formula, no Link]" in spec.read_text()


def test_fix_leaves_what_is_in_doubt_and_what_is_extended(tmp_path):
    house, spec = tmp_path / "house.yaml", tmp_path / "spec.yaml"
    house.write_text(theirs := "spec_version: 1\nassert: [no Tabel]\n")
    spec.write_text(
        own := "spec_version: 1\nextends: house.yaml\nassert: [no TX, no img, no Lable, 'all P is [alt]']\n"
    )
    before = spec.stat().st_mtime_ns
    assert tagcorpus("check", "--fix", spec).code == 1
    assert (house.read_text(), spec.read_text(), spec.stat().st_mtime_ns) == (theirs, own, before)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("assert: [exists H1 AND exists H2]", "write `and`"),
        ("assert: [if exists H1 then exists H2 else exists H3]", "there is no `else`"),
        ("outline: {exact: [{H1: ${title}}]}", 'in quotes: "${title}"'),
        ("corrections: [{text: Fares, role: h2}]", "did you mean `H2`?"),
        ("corrections: [{text: Fares, lang: Welsh}]", "language tag"),
        ("corrections: [{text: Fares}]", "say what it should be"),
    ],
)
def test_a_common_slip_is_told_without_the_document(tmp_path, line, words):
    spec = tmp_path / "spec.yaml"
    spec.write_text(f"spec_version: 1\ndocument: {{lang: en}}\n{line}\n")
    outcome = tagcorpus("check", spec)
    assert outcome.code == 1 and words in outcome.out
