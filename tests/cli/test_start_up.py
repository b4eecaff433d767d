"""A command imports only the checks that its spec names, and the libraries that it needs."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

import tagcorpus.checks
from support.environment import ROOT
from tagcorpus.engine.evaluation.registry import Checks, discover

LISTING = (
    "import sys\nfrom tagcorpus.cli.main import run\ncode = run(sys.argv[1:])\nprint(code, *sys.modules)"
)
HEAVY = {
    "boto3",
    "fontTools",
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


@pytest.mark.parametrize("section", ["top", "invariants"])
def test_every_built_in_check_is_listed_under_its_own_key_and_section(section):
    names = [each.name for each in pkgutil.iter_modules(tagcorpus.checks.__path__)]
    found = [getattr(importlib.import_module(f"tagcorpus.checks.{name}"), "CHECK", None) for name in names]
    listed = {key: check for key, check in Checks(discover(), section).items() if key != "inspect"}
    assert listed == {check.key: check for check in found if check and check.section == section}
