"""Running pytest on a test file inside a test.

pytester's in-process run unloads what was imported meanwhile, and pikepdf aborts when it is loaded a second time.
"""

import io
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import pytest


def run_pytest(code, *flags, **outcomes):
    """Save the code as test_it.py in the current folder, run it, hold the outcomes, and give the output."""
    Path("test_it.py").write_text(code, encoding="utf-8")
    output = io.StringIO()
    with (
        redirect_stdout(output),
        mock.patch.object(sys, "dont_write_bytecode", True),
        mock.patch.dict("os.environ"),
    ):
        pytest.main(
            ["test_it.py", "--import-mode=importlib", "--capture=sys", "--assert=plain", "--color=no", *flags]
        )
    sys.modules.pop("test_it", None)
    text = output.getvalue()
    counts = re.findall(r"(\d+) (passed|failed|error)", text.splitlines()[-1])
    assert {name: int(count) for count, name in counts} == outcomes, text
    return text
