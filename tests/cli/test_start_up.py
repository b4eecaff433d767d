"""A command imports only the checks that its spec names, and the libraries that it needs."""

import importlib
import pickle
import pkgutil
import shutil
import subprocess
import sys
import tomllib

import pytest

import tagcorpus.checks
from support.environment import ROOT
from tagcorpus.checks import no_new_faults
from tagcorpus.checks.inspections import ONLY_ADVICE, builtin_inspections
from tagcorpus.engine.evaluation.plugins import plugin_entry_points
from tagcorpus.engine.evaluation.registry import Checks, discover
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.readers import read_document

LISTING = (
    "import sys\nfrom tagcorpus.cli.main import run\ncode = run(sys.argv[1:])\nprint(code, *sys.modules)"
)
HEAVY = {
    "boto3",
    "fontTools",
    "importlib.metadata",
    "jinja2",
    "jsonschema",
    "lark",
    "lxml",
    "pebble",
    "pymupdf",
    "rapidfuzz",
    "regex",
    "rich",
}


def test_a_score_loads_no_other_check_and_no_heavy_library(tmp_path):
    (tmp_path / "spec.yaml").write_text("spec_version: 1\ninvariants:\n  - no_duplicate_text: true\n")
    command = [sys.executable, "-c", LISTING, "score", ROOT / "examples/documents/fares.pdf", "spec.yaml"]
    code, *modules = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[-1].split()
    checks = {each.split(".")[2] for each in modules if each.startswith("tagcorpus.checks.")}
    assert (code, checks - {"shared"}, HEAVY.intersection(modules)) == ("0", {"no_duplicate_text"}, set())


def test_a_document_can_be_taken_from_a_helper_without_the_readers_library():
    document = pickle.dumps(read_document(ROOT / "examples/documents/fares.pdf"))
    program = (
        "import pickle, sys\ndocument = pickle.load(sys.stdin.buffer)\n"
        "glyphs = [run.glyphs() for content in document.root.contents() for run in content.runs]\n"
        "print(all(glyphs), 'pikepdf' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], input=document).split() == [
        b"True",
        b"False",
    ]


def test_the_inspections_that_drafts_do_not_import_have_none_of_their_codes():
    imported = builtin_inspections(without=ONLY_ADVICE)
    left_out = [each.levels for each in builtin_inspections() if each not in imported]
    assert len(left_out) >= len(ONLY_ADVICE)
    for code, level in (pair for levels in left_out for pair in levels.items()):
        assert code == no_new_faults._ECHO or (level != "error" and code not in no_new_faults._CERTAIN_IF_NEW)
        assert code not in no_new_faults.CODES


def test_codes_that_are_parsed_one_by_one_are_those_of_the_whole_files():
    files = (ROOT / "engine/faults/codes").glob("*.toml")
    whole = {
        name: (file.stem, entry) for file in files for name, entry in tomllib.loads(file.read_text()).items()
    }
    found = {name: (code.topic, code.meaning) for name, code in builtin_codes().items()}
    assert found == {name: (topic, entry["meaning"]) for name, (topic, entry) in whole.items()}


@pytest.mark.parametrize("place", ["own-1.dist-info", "own.egg-info", "own-1.egg/EGG-INFO", "zip"])
def test_a_plugin_is_found_however_it_is_installed(tmp_path, monkeypatch, place):
    assert plugin_entry_points() == []
    info = tmp_path / "site" / ("own-1.dist-info" if place == "zip" else place)
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: own\n")
    (info / "entry_points.txt").write_text("[tagcorpus.checks]\nown = own:CHECK\n")
    folder = shutil.make_archive(tmp_path / "site", "zip", info.parent) if place == "zip" else info.parent
    monkeypatch.syspath_prepend(folder)
    assert [each.value for each in plugin_entry_points()] == ["own:CHECK"]


@pytest.mark.parametrize("section", ["top", "invariants"])
def test_every_built_in_check_is_listed_under_its_own_key_and_section(section):
    names = [each.name for each in pkgutil.iter_modules(tagcorpus.checks.__path__)]
    found = [getattr(importlib.import_module(f"tagcorpus.checks.{name}"), "CHECK", None) for name in names]
    listed = {key: check for key, check in Checks(discover(), section).items() if key != "inspect"}
    assert listed == {check.key: check for check in found if check and check.section == section}
