"""What was worked out before is used again only if all that it came from is the same."""

import os
import pickle
import shutil
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import put, scripted_tagger, tagged_pdf
from support.environment import ROOT
from support.pdfs import paragraphs_pdf
from tagcorpus.corpus_tools.pdf.passwords import encrypted
from tagcorpus.corpus_tools.run import pixels, scorer, scoring
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Problem

SCORED, EVERYTHING = {"results", "metrics"}, {"results", "metrics", "pixels", "source"}
FLAT = paragraphs_pdf(
    ("H1", "Ferries"), "The first paragraph of Ferries.", ("H3", "Fares"), "Bicycles go free."
)


@pytest.fixture
def run(corpus, monkeypatch):
    """Gives the document's report, and the work that was done for it. Workers are forked, so they note it in a file."""
    log = Path("work.log").absolute()

    def spy(module, name, word):
        real = getattr(module, name)

        def noting(*arguments, **options):
            with log.open("a") as file:
                file.write(f"{word(arguments)} ")
            return real(*arguments, **options)

        monkeypatch.setattr(module, name, noting)

    spy(scoring, "evaluate", lambda _: "results")
    spy(scoring, "score_documents", lambda _: "metrics")
    spy(scoring, "read_pdf", lambda arguments: "source" * (arguments[1] == "source.pdf"))
    spy(pixels, "compare", lambda _: "pixels")
    put(Path("next.pdf"), tagged_pdf("Ferries"))
    tagger = scripted_tagger(corpus.root, **{corpus.ferries: 'cp next.pdf "$2"'})

    def once(*options):
        log.write_text("")
        for each in (scorer.scorer_id, scorer.has_plugins, default_registry):
            each.cache_clear()
        outcome = tagcorpus(
            "run", "--tagger", tagger, "--id", "Ferries.pdf", "-j", 1, "--format", "json", *options
        )
        return outcome.json()["docs"][0] | {"seconds": None}, set(log.read_text().split())

    first, work = once()
    assert first["passed"] and work == EVERYTHING
    once.first, once.spec = first, corpus.root / "docs" / corpus.ferries / "spec.yaml"
    once.entries = Path(".work/outputs", corpus.ferries, "kept")
    yield once
    monkeypatch.undo()
    for each in (scorer.scorer_id, scorer.has_plugins, default_registry):
        each.cache_clear()
    sys.modules.pop("headline_plugin", None)


def test_nothing_is_done_twice(run):
    assert run() == (run.first, set())


def test_another_output_is_scored_against_the_source_as_it_was_read(run):
    put(Path("next.pdf"), FLAT)
    warm, work = run()
    assert not warm["passed"] and work == EVERYTHING - {"source"}
    shutil.rmtree(".work")
    assert run() == (warm, EVERYTHING)


def test_the_key_has_the_spec_and_all_that_it_extends(run, corpus):
    run.spec.write_text(run.spec.read_text() + "extends: [../../house.yaml]\n")
    put(corpus.root / "house.yaml", b"spec_version: 1\nextends: [rules/deep.yaml]\n")
    for rule, passes in (("exists H1", True), ("no H1", False)):
        put(corpus.root / "rules/deep.yaml", f"spec_version: 1\nassert: [{rule}]\n".encode())
        doc, work = run()
        assert (doc["passed"], doc["error"], work) == (passes, None, SCORED)


def test_a_spec_cannot_extend_what_is_outside_the_store(run):
    run.spec.write_text(run.spec.read_text() + "extends: [../../../house.yaml]\n")
    put(Path("house.yaml"), b"spec_version: 1\nassert: [exists H1]\n")
    assert "is outside the store" in run()[0]["error"]


def test_the_key_has_the_settings(run):
    Path("tagcorpus.toml").write_text("[limits]\nelements = 2\n")
    assert not run()[0]["passed"]


def test_the_key_has_whether_the_password_opens_the_output(run):
    put(Path("next.pdf"), encrypted(tagged_pdf("Ferries"), "next.pdf", "secret", Limits()))
    assert run("--password", "secret")[0]["passed"]
    assert run("--password", "secret")[1] == set()
    assert "no password was given" in run()[0]["error"]
    assert "the password is wrong" in run("--password", "other")[0]["error"]


def test_nothing_is_kept_of_an_output_that_was_not_read_whole(run, monkeypatch):
    put(Path("next.pdf"), FLAT)
    real, late = scoring.read_pdf, (Problem("ran out of time", 1),)
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "read_pdf", lambda *a, **k: replace(real(*a, **k), unread=late))
        run()
    assert run()[1] >= SCORED


def test_the_key_has_the_plugins_and_their_code(run, monkeypatch):
    site = Path("site").absolute()
    put(site / "headline-1.dist-info/METADATA", b"Name: headline\nVersion: 1\n")
    put(
        site / "headline-1.dist-info/entry_points.txt",
        b"[tagcorpus.checks]\nshort = headline_plugin:ShortHeadings\n",
    )
    plugin = shutil.copy(ROOT / "examples/plugin/tagcorpus_short_headings.py", site / "headline_plugin.py")
    monkeypatch.syspath_prepend(site)
    assert [run()[1], run()[1]] == [EVERYTHING, {"results"}]
    plugin.write_text(plugin.read_text() + "USUAL_WORDS = 1\n")
    assert run()[1] == EVERYTHING


INSPECTION = """
from pathlib import Path
from tagcorpus.plugin import Code, Impact, Violation, inspection

BANNED = Code("banned_heading", "headings", Impact.MINOR, meaning="A heading is on the list.")

@inspection(errors=[BANNED])
def banned(view):
    for heading in view.with_role("H1"):
        if heading.text in Path("banned.txt").read_text().split():
            yield Violation("it is on the list", heading, code=BANNED.name)
"""


def test_a_plugins_verdict_follows_its_code_and_whatever_it_reads(run, monkeypatch):
    site = Path("site").absolute()
    put(site / "headline-1.dist-info/METADATA", b"Name: headline\nVersion: 1\n")
    put(site / "headline-1.dist-info/entry_points.txt", b"[tagcorpus.checks]\nb = headline_plugin:banned\n")
    put(site / "headline_plugin.py", INSPECTION.encode())
    monkeypatch.syspath_prepend(site)
    run.spec.write_text(run.spec.read_text() + "inspect: {banned_heading: error}\n")
    for banned, passes in (("Buses", True), ("Ferries", False)):
        Path("banned.txt").write_text(banned)
        doc, _ = run()
        assert (doc["passed"], doc["error"]) == (passes, None)
    put(site / "headline_plugin.py", f"{INSPECTION}EDITED = True\n".encode())
    assert run()[0]["scorer"] != doc["scorer"]


@pytest.mark.parametrize("name", ["tagcorpus", "pikepdf", "lark"])
def test_the_key_has_the_versions(run, monkeypatch, name):
    assert name in scorer.library_versions()
    monkeypatch.setitem(scorer.library_versions(), name, "99")
    assert run()[1] == EVERYTHING


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-3], lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:]],
    ids=["emptied", "cut", "one bit"],
)
def test_a_damaged_entry_is_worked_out_again(run, damage):
    for entry in run.entries.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert run() == (run.first, EVERYTHING)


def test_an_entry_for_another_key_gives_no_verdict(run):
    (passing,) = run.entries.glob("*.results")
    put(Path("next.pdf"), FLAT)
    failed, _ = run()
    for entry in set(run.entries.glob("*.results")) - {passing}:
        shutil.copy(passing, entry)
    assert run() == (failed, {"results"})


def test_an_entry_can_hold_nothing_but_a_document(run):
    class Other:
        def __reduce__(self):
            return os.mkdir, ("made",)

    (entry,) = run.entries.glob("*.source")
    entry.write_bytes(zlib.compress(entry.name.encode() + pickle.dumps(Other())))
    put(Path("next.pdf"), FLAT)
    assert run()[1] == EVERYTHING and not Path("made").exists()
