import os
from pathlib import Path

import pytest

import tagcorpus
from support.trees import document, el, table
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec, load_spec_text

GUIDE = document(el("H1", "Guide"), table([["Ticket", "Price"], ["Adult", "4.00"]]))


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"spec_version: 1\n{text}\n")
        return name

    return write


def errors_of(file):
    with pytest.raises(SpecError) as raised:
        load_spec(file)
    return [(each.file, each.span.line, each.code) for each in raised.value.diagnostics]


def test_each_result_points_at_the_file_and_line_that_it_came_from(write):
    write("style/base.yaml", "assert: [exists H1]")
    write("style/house.yaml", "extends: [base.yaml]\nassert:\n  - no L\n  - {id: toc, that: exists TOC}")
    spec = write("specs/guide.yaml", "extends: [../style/house.yaml, ../style/base.yaml]\nassert: [no H1]")
    results = tagcorpus.score(GUIDE, spec).results
    assert [(each.id, each.passed, each.spec_file, each.spec_line) for each in results] == [
        ("base:assert-1", True, "style/base.yaml", 2),
        ("house:assert-1", True, "style/house.yaml", 4),
        ("toc", False, "style/house.yaml", 5),
        ("assert-1", False, None, 3),
    ]


def test_a_cycle_a_missing_file_and_a_repeated_id_are_errors(write):
    write("b.yaml", "assert: [no L]\nextends: [a.yaml]")
    assert errors_of(write("a.yaml", "extends: [b.yaml]")) == [("b.yaml", 3, "bad-extends")]
    for name in ("nowhere.yaml", "tagcorpus:recomended", "notes.txt", "https://example.org/a.yaml"):
        assert errors_of(write("c.yaml", f"extends: ['{name}']")) == [("c.yaml", 2, "bad-extends")]
    write("d.yaml", "assert: [{id: one, that: no L}]")
    spec = write("e.yaml", "extends: d.yaml\nassert: [{id: one, that: no TOC}]")
    assert errors_of(spec) == [("e.yaml", 3, "duplicate-id")]


def test_an_error_in_an_extended_spec_is_shown_there(write):
    write("house.yaml", "\ntabels: []")
    assert errors_of(write("a.yaml", "extends: [house.yaml]")) == [("house.yaml", 3, "unknown-key")]


def test_a_pipe_or_a_link_back_cannot_keep_it_waiting(write):
    os.mkfifo("pipe.yaml")
    Path("here").symlink_to(".")
    assert (
        errors_of(write("a.yaml", "extends: [pipe.yaml, here/a.yaml]")) == [("a.yaml", 2, "bad-extends")] * 2
    )


def test_too_many_or_too_large_extended_specs_are_refused(write):
    for number in range(102):
        write(f"{number}.yaml", f"extends: [{number + 1}.yaml]")
    with pytest.raises(tagcorpus.LimitError, match="100 specs"):
        load_spec("0.yaml")
    with pytest.raises(tagcorpus.LimitError, match="spec_bytes"):
        load_spec("0.yaml", limits=tagcorpus.Limits(spec_bytes=500))


def test_the_digest_changes_with_an_extended_file_wherever_that_is_read_from():
    files = {"../house.yaml": b"spec_version: 1\nextends: [a/base.yaml]"}

    def digest(base):
        stored = {**files, "../a/base.yaml": f"spec_version: 1\nassert: [{base}]".encode()}
        text = "spec_version: 1\nextends: [../house.yaml]"
        spec = load_spec_text(text, "s3://bucket/docs/spec.yaml", read=stored.__getitem__)
        assert [each.file for each in spec.bases] == ["s3://bucket/a/base.yaml", "s3://bucket/house.yaml"]
        return spec.digest

    assert digest("no L") == digest("no L") != digest("no TOC")


def test_a_reader_that_finds_nothing_makes_the_spec_invalid():
    def read(path):
        raise InputError(f"{path}: is not in the store")

    with pytest.raises(SpecError, match=r"house\.yaml: is not in the store"):
        load_spec_text("spec_version: 1\nextends: [house.yaml]", read=read)


@pytest.mark.parametrize(("level", "verdicts"), [("'off'", []), ("advisory", [True]), ("error", [False])])
def test_a_spec_turns_an_inspection_of_the_built_in_one_off_down_or_up(write, level, verdicts):
    spec = write("a.yaml", f"extends: [tagcorpus:recommended]\ninspect: {{no_lang: {level}}}")
    results = tagcorpus.score(document(el("P", "Text"), lang=None), spec).results
    found = [each for each in results if each.id == "inspect.no_lang"]
    assert [each.advisory for each in found] == verdicts
    assert not any(each.passed for each in found)
    assert len(results) > 10


def test_wrappers_are_inherited_unless_the_spec_has_its_own(write):
    write("house.yaml", "tolerated: {wrapper_roles: [Document]}")
    assert load_spec(write("a.yaml", "extends: [house.yaml]")).wrappers == {"Document"}
    own = write("b.yaml", "extends: [house.yaml]\ntolerated: {wrapper_roles: [Div]}")
    assert load_spec(own).wrappers == {"Div"}


def test_lint_finds_a_contradiction_across_files(write):
    write("house.yaml", "outline: {max_h1: 1}")
    (found,) = lint_text("spec_version: 1\nextends: [house.yaml]\nassert: [count(H1) == 2]", "a.yaml")
    assert (found.code, found.file, found.span.line) == ("contradiction", "a.yaml", 3)
    assert "house.yaml" in found.message


def test_two_files_may_describe_the_same_table(write):
    entry = "tables: [{pages: [1], must_contain_row: [Adult]}]"
    write("house.yaml", entry)
    assert tagcorpus.score(GUIDE, write("a.yaml", f"extends: [house.yaml]\n{entry}")).passed


def test_a_marker_of_an_expected_failure_is_not_met_by_another_file(write):
    write("house.yaml", "assert: [{that: exists L, expected_failure: known}]")
    spec = write("a.yaml", "extends: [house.yaml]\nassert: [{that: no L, expected_failure: old}, exists H1]")
    assert [each.id for each in tagcorpus.score(GUIDE, spec).failures] == ["assert-1"]
