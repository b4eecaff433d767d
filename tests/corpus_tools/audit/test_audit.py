import json
import re

import pikepdf
import pytest

from support.commands import tagcorpus
from support.environment import ROOT
from support.specimen import specimen
from tagcorpus.corpus_tools.audit.auditor import Auditor
from tagcorpus.corpus_tools.audit.suggestions import Suggester
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, REWRITES, Latitude
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.limits import DEFAULT_LIMITS
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.rendering import page_digests
from tagcorpus.engine.spec.load import load_spec, score_document

EXAMPLES = ROOT / "examples" / "documents"
NEWSLETTER = EXAMPLES / "newsletter.pdf"
WEAK = {"spec_version": 1, "document": {"pages": 3}}


@pytest.fixture
def spec_file(tmp_path):
    def write(text):
        path = tmp_path / "spec.yaml"
        path.write_text(f"spec_version: 1\n{text}\n")
        return path

    return write


@pytest.fixture(scope="module")
def source():
    return specimen()


@pytest.fixture(scope="module")
def drafts(source):
    return {strict: load_spec(draft_spec(source, strict=strict).data) for strict in (False, True)}


@pytest.fixture(scope="module")
def suggester(source):
    return Suggester(source, load_spec(WEAK), DEFAULT_LIMITS)


@pytest.mark.parametrize("kind", FAULTS)
def test_the_drafts_catch_and_name_each_fault_that_they_promise_to(kind, source, drafts):
    fault = FAULTS[kind]
    for mutant in fault.mutants(source.view(), places=4):
        for strict in {True, fault.strict_only}:
            failures = evaluate(mutant.document, drafts[strict]).failures
            assert failures, (strict, mutant.message)


@pytest.mark.parametrize("kind", HARMLESS)
def test_the_drafts_pass_each_harmless_change(kind, source, drafts):
    for mutant in HARMLESS[kind].mutants(source.view(), Latitude.of(drafts[True].data), places=3):
        assert [evaluate(mutant.document, spec).failures for spec in drafts.values()] == [[], []]


@pytest.mark.parametrize("kind", FAULTS)
def test_a_suggestion_passes_the_source_and_catches_the_miss(kind, source, suggester):
    for mutant in FAULTS[kind].mutants(source.view(), places=2):
        mended = WEAK | suggester.suggest(mutant)
        assert score_document(source, mended).passed
        assert not score_document(mutant.document, mended).passed


@pytest.mark.parametrize("name", ["newsletter", "formulas", "fares", "form", "checklist"])
def test_mutants_written_as_pdfs_score_as_in_memory_and_look_the_same(name):
    data = (EXAMPLES / f"{name}.pdf").read_bytes()
    source, pixels = read_document(data), page_digests(data)
    spec = load_spec(draft_spec(source, strict=True).data)
    mutants = [each for fault in FAULTS.values() for each in fault.mutants(source.view(), places=1)]
    mutants += HARMLESS["combined"].mutants(source.view(), Latitude.of(spec.data))
    assert len(mutants) > 15
    for mutant in mutants:
        written = write_tagged(data, mutant.document)
        again = read_document(written)
        in_memory, from_file = ([f.id for f in evaluate(d, spec).failures] for d in (mutant.document, again))
        assert from_file == in_memory, mutant.message
        assert page_digests(written) == pixels, mutant.message
        # One entry cannot lead back to two elements.
        assert not again.parent_tree_problems or mutant.kind == "content_claimed_twice", mutant.message


def test_the_strict_draft_lets_nothing_through():
    outcome = tagcorpus("audit", NEWSLETTER, "--strict", "--places", 1, "--format", "json")
    report = outcome.json("audit")
    assert (outcome.code, report["missed"], report["false_alarms"]) == (0, [], [])
    assert report["caught"] == report["mutants"] == len(report["by_kind"]) > 30
    assert report["harmless"] > len(REWRITES)


def test_a_weak_spec_is_told_what_it_misses_and_what_to_add(spec_file):
    spec = spec_file("assert: ['count(H1) == 1']")
    outcome = tagcorpus("audit", NEWSLETTER, spec, "--kind", "heading_demoted", "--format", "json")
    report = outcome.json("audit")
    headings = read_document(NEWSLETTER).view().headings
    assert (outcome.code, report["mutants"], report["caught"]) == (1, len(headings), 1)
    added = [line for miss in report["missed"] for line in miss["suggestion"]["assert"]]
    assert sorted(added) == sorted(f'exists {h.role}[text="{h.text}"]' for h in headings if h.role != "H1")


def test_what_is_printed_can_be_pasted_into_the_spec(spec_file):
    arguments = ["--kind", "list_made_paragraphs", "--places", 1]
    outcome = tagcorpus("audit", NEWSLETTER, spec_file("document: {pages: 2}"), *arguments)
    assert "✗ list_made_paragraphs: 0 of 1 caught" in outcome.out
    pasted = "\n".join(line[6:] for line in outcome.out.splitlines() if line.startswith(" " * 6))
    mended = tagcorpus("audit", NEWSLETTER, spec_file(pasted), *arguments)
    assert (mended.code, "1 of 1 fault caught" in mended.out) == (0, True)


def test_a_spec_that_leans_on_a_habit_of_its_producer_raises_a_false_alarm(spec_file):
    spec = spec_file("""assert: [{id: habit, that: 'exists H1[tag="H1"]'}]""")
    outcome = tagcorpus("audit", NEWSLETTER, spec, "--kind", "harmless", "--places", 1, "--format", "json")
    alarms = outcome.json("audit")["false_alarms"]
    assert outcome.code == 1
    assert [(each["kind"], each["failures"][0]["id"]) for each in alarms] == [
        ("roles_renamed", "habit"),
        ("combined", "habit"),
    ]
    assert "false alarm" in tagcorpus("audit", NEWSLETTER, spec, "--kind", "roles_renamed").out


def test_a_forbidden_continuation_is_no_false_alarm(spec_file):
    spec = spec_file("tables: [{pages: [1, 2], must_contain_row: [Ticket], continuation: forbid}]")
    report = tagcorpus("audit", EXAMPLES / "fares.pdf", spec, "--kind", "harmless", "--format", "json").json()
    assert (report["passed"], report["false_alarms"]) == (True, [])


def test_a_seed_decides_the_places(spec_file):
    def missed(seed):
        arguments = ["--kind", "block_dropped", "--places", 3, "--seed", seed, "--format", "json"]
        return tagcorpus("audit", NEWSLETTER, spec_file("document: {pages: 2}"), *arguments).json()["missed"]

    assert missed(1) == missed(1) != missed(2)


def test_written_mutants_get_the_verdict_that_the_audit_gave(tmp_path, spec_file):
    spec = spec_file("assert: ['exists L']")
    kinds = [word for kind in ("figure_*", "combined", "linearised") for word in ("--kind", kind)]
    outcome = tagcorpus("audit", NEWSLETTER, spec, *kinds, "--write", tmp_path / "out", "--format", "json")
    written = outcome.json("audit")["written"]
    assert sorted(each["file"] for each in written) == sorted(map(str, (tmp_path / "out").iterdir()))
    for each in written:
        assert (tagcorpus("score", each["file"], spec).code == 0) == each["passed"]
    assert read_document(tmp_path / "out" / "figure_alt_lost-1.pdf").view().with_role("Figure")[0].alt is None


def test_an_encrypted_pdf_is_audited_with_its_password(tmp_path):
    locked = tmp_path / "locked.pdf"
    with pikepdf.open(NEWSLETTER) as pdf:
        pdf.save(locked, encryption=pikepdf.Encryption(user="key", owner="owner"))
    arguments = [
        "audit",
        locked,
        "--kind",
        "heading_demoted",
        "--kind",
        "kids_bare",
        "--write",
        tmp_path / "out",
    ]
    assert tagcorpus(*arguments).code == 2
    assert tagcorpus(*arguments, "--password", "key").code == 0
    for name in ("heading_demoted-1.pdf", "kids_bare-1.pdf"):
        with pytest.raises(pikepdf.PasswordError):
            pikepdf.open(tmp_path / "out" / name)
        assert read_document(tmp_path / "out" / name, password="key").is_tagged


def test_an_audit_that_tried_nothing_does_not_pass():
    outcome = tagcorpus("audit", NEWSLETTER, "--kind", "field_lost")
    assert (outcome.code, "nothing was tried" in outcome.out) == (1, True)


def test_a_spec_that_fails_its_source_cannot_be_audited(spec_file):
    outcome = tagcorpus("audit", NEWSLETTER, spec_file("document: {pages: 9}"))
    assert (outcome.code, outcome.out) == (1, "")
    assert "spec.yaml: cannot be audited, since" in outcome.err


def test_bad_input_gets_one_sentence(tmp_path, spec_file):
    untagged, text = tmp_path / "untagged.pdf", tmp_path / "text.pdf"
    with pikepdf.new() as pdf:
        pdf.add_blank_page()
        pdf.save(untagged)
    text.write_text("No PDF")
    for arguments, code, words in [
        ([untagged], 1, "untagged.pdf: is not tagged"),
        ([text], 2, "text.pdf: is not a PDF"),
        ([tmp_path / "absent.pdf"], 2, "absent.pdf: no such file"),
        ([NEWSLETTER, spec_file("outlin: {max_h1: 1}")], 1, "spec.yaml:2:1"),
        ([NEWSLETTER, "--kind", "row_droped"], 2, "row_dropped"),
        ([NEWSLETTER, spec_file("outlin: {max_h1: 1}"), "--strict"], 2, "cannot go with SPEC"),
        ([text, "-o", text], 2, "would overwrite it"),
    ]:
        outcome = tagcorpus("audit", *arguments)
        assert (outcome.code, words in outcome.err) == (code, True), outcome.err


def test_random_entries_are_changed_one_at_a_time_and_those_that_pass_are_listed(tmp_path):
    arguments = ["audit", NEWSLETTER, "--strict", "--kind", "random_entry", "--places", 16]
    outcome = tagcorpus(*arguments, "--write", tmp_path, "--format", "json")
    probes = outcome.json("audit")["random_entries"]
    assert outcome.code == 0 and len(probes) == 16
    assert {each["passed"] for each in probes} == {True, False}
    # A change that was not undone would fail every one after it.
    verdicts = [each["passed"] for each in probes]
    assert True in verdicts[verdicts.index(False) :]
    spec = load_spec(draft_spec(read_document(NEWSLETTER), strict=True).data)
    assert [evaluate(read_document(each["file"]), spec).passed for each in probes] == verdicts


def test_every_kind_is_listed_and_in_the_manual():
    listed, manual = tagcorpus("audit", "--list").out, (ROOT / "docs" / "audit.md").read_text()
    for kind in [*FAULTS, *HARMLESS, *REWRITES, "random_entry"]:
        assert f"  {kind} " in listed
        assert f"`{kind}`" in manual


def test_a_miss_that_a_flag_accepts_says_so():
    auditor = Auditor((ROOT / "examples" / "wrong" / "newsletter.pdf").read_bytes(), "newsletter.pdf")
    draft = draft_spec(auditor.source).data
    missed = auditor.audit(load_spec(draft), kinds=["paragraph_made_heading"], places=50).missed
    (trial,) = (each for each in missed if "Winter timetable" in each.message)
    assert trial.message.endswith("which an open flag accepts: settle that")
    assert trial.suggestion is None
    settled = load_spec({**draft, "review_flags": []})
    assert auditor.audit(settled, kinds=["paragraph_made_heading"], places=50).missed == []


@pytest.mark.parametrize("as_pattern", [False, True])
def test_what_an_extended_spec_rules_out_is_no_harmless_change(as_pattern, source, spec_file, tmp_path):
    auditor = Auditor(NEWSLETTER.read_bytes(), "newsletter.pdf")
    auditor.source = source  # It has a table over two pages.
    figure = auditor.source.view().with_role("Figure")[0]
    word = max(re.findall("[a-z]+", figure.alt), key=len)
    entry = {"page": figure.page, "alt_must_mention": [{"matches": f"{word}\\b"} if as_pattern else word]}
    base = {"spec_version": 1, "figures": [entry], "tables": [{"continuation": "forbid"}]}
    (tmp_path / "base.yaml").write_text(json.dumps(base))
    spec = load_spec(spec_file("extends: base.yaml"))
    kinds = ["alt_reworded", "table_cut_by_page", "combined"]
    audit = auditor.audit(spec, kinds=kinds)
    assert audit.trials and audit.passed
    lenient = load_spec({"spec_version": 1, "document": {"pages": len(source.pages)}})
    assert {each.kind for each in auditor.audit(lenient, kinds=kinds).trials} == set(kinds)
