"""What tests need from outside the checkout."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"


def unavailable(what):
    """Skip for want of a program, but fail where all of them are meant to be installed."""
    if os.environ.get("TAGCORPUS_REQUIRE_TOOLS"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def data_folder(name):
    """A folder of other people's files: real, labelled, verapdf or icdar2013."""
    folder = os.environ.get("TAGCORPUS_TEST_DATA")
    if not folder:
        pytest.skip("TAGCORPUS_TEST_DATA is not set")
    path = Path(folder) / name
    assert path.is_dir(), f"{path} is not a folder"
    return path
