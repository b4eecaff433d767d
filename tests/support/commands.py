"""Running the command line inside the test's own process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from jsonschema import Draft202012Validator

from tagcorpus.cli.main import run
from tagcorpus.schemas import load_schema


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    def json(self, schema=None):
        """Standard output as JSON, held against one of the shipped schemas if named."""
        value = json.loads(self.out)
        if schema:
            Draft202012Validator(load_schema(schema)).validate(value)
        return value


def tagcorpus(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())
