"""Every check has a manual entry whose example is a valid spec, and the reference page is made from them."""

import runpy

import pytest

from support.environment import ROOT
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text

CHECKS = default_registry().checks


@pytest.mark.parametrize("key", CHECKS)
def test_the_example_is_a_clean_spec_that_uses_the_check(key):
    text = f"spec_version: 1\n{CHECKS[key].manual.example}\n"
    assert lint_text(text, "example.yaml") == []
    assert key in {assertion.kind for assertion in load_spec_text(text, "example.yaml").assertions}


def test_the_reference_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["pages"]()
    for name, text in pages.items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run `make manual`"
