"""The tagger under test: what it is, and one attempt of it on one file."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from tagcorpus.corpus_tools.config import PASSWORD_VARIABLE, Config
from tagcorpus.corpus_tools.taggers.process import Finished, fill_command, run_process, split_command
from tagcorpus.engine.errors import InputError, UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import MIB
from tagcorpus.grammar.suggestions import misspelt_keys

BUILT_IN = ("baseline", "opendataloader")
DEFAULT_TIMEOUT = 600.0

_LONGEST_TIMEOUT = 1_000_000
_PYTHON_TARGET = re.compile(r"python:(\w+(?:\.\w+)*:\w+(?:\.\w+)*)")
_CALL = ("-m", "tagcorpus.corpus_tools.taggers.call")
_PLACEHOLDERS = ("{input}", "{output}", "{result}")


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the tagger says of its own work."""

    passed: bool | None = None
    route: str | None = None
    pixel_baseline: str | None = None


@dataclass(frozen=True, slots=True)
class Tagger:
    name: str
    """As the user wrote it."""
    cwd: Path
    timeout: float = DEFAULT_TIMEOUT
    pythonpath: tuple[Path, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    removed: tuple[str, ...] = ()

    def command(self) -> tuple[str, ...]:
        """Worked out where it runs, since another machine has its own Python."""
        if self.name in BUILT_IN:
            return (sys.executable, "-P", *_CALL, f"{__package__}.{self.name}:tag", *_PLACEHOLDERS)
        if not self.name.startswith("python:"):
            return split_command(self.name)
        if target := _PYTHON_TARGET.fullmatch(self.name):
            return (sys.executable, *_CALL, target[1], *_PLACEHOLDERS)
        raise UsageError(f"{self.name}: a Python tagger is written python:package.module:function")

    def environment(self) -> dict[str, str]:
        removed = (*self.removed, PASSWORD_VARIABLE)
        kept = (name for name in os.environ if not any(fnmatchcase(name, each) for each in removed))
        env = {name: os.environ[name] for name in kept} | dict(self.variables)
        if self.pythonpath:
            folders = [*map(str, self.pythonpath), env.get("PYTHONPATH", "")]
            env["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        return env

    def require_program(self) -> None:
        if self.name == "opendataloader":
            from tagcorpus.corpus_tools.taggers import opendataloader

            opendataloader.command()
        program = self.command()[0]
        path = str(self.cwd / program) if Path(program).name != program else program
        if not shutil.which(path, path=self.environment().get("PATH", os.defpath)):
            raise UsageError(
                f"{program}: no such program; a tagger is {', '.join(BUILT_IN)}, "
                "a command such as 'mytool {input} -o {output}', or python:package.module:function"
            )

    def run(
        self, input_path: Path, output: Path, result: Path, env: Mapping[str, str] | None = None
    ) -> Finished:
        words = fill_command(
            self.command(), input=input_path.absolute(), output=output.absolute(), result=result.absolute()
        )
        # On a cluster, the folder in which the run began may not exist.
        cwd = self.cwd if self.cwd.is_dir() else None
        return run_process(
            words, timeout=self.timeout, env=self.environment() if env is None else env, cwd=cwd
        )


def resolve_tagger(name: str | None, config: Config, *, timeout: float | None = None) -> Tagger:
    """The tagger of this name, else of TAGCORPUS_TAGGER, else of the config, else `baseline`."""
    if timeout is not None and not 0 < timeout <= _LONGEST_TIMEOUT:
        raise UsageError(
            f"--timeout {timeout:g}: must be more than 0 and at most {_LONGEST_TIMEOUT:,} seconds"
        )
    given = name if name is not None else os.environ.get("TAGCORPUS_TAGGER") or None
    values = config.values
    tagger = Tagger(
        name=(given if given is not None else values.get("tagger", "baseline")).strip(),
        cwd=config.folder if given is None else Path.cwd(),
        timeout=timeout or values.get("timeout", DEFAULT_TIMEOUT),
        pythonpath=tuple(config.path(each) for each in values.get("pythonpath", ())),
        variables={
            key: value if isinstance(value, str) else json.dumps(value)
            for key, value in values.get("env", {}).items()
        },
        removed=tuple(values.get("unset_env", ())),
    )
    tagger.command()
    return tagger


def read_verdict(path: Path) -> Verdict:
    """A result that cannot be understood is an error, since it may have said that the tagger failed."""
    if not path.exists():
        return Verdict()
    try:
        value = json.loads(read_bytes(path, 16 * MIB))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the tagger's result is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise InputError("the tagger's result is not a JSON object")
    if not isinstance(value.get("passed", True), bool):
        raise InputError("the tagger's result must have true or false for `passed`")
    for key, _ in misspelt_keys((key for key in value if value[key] is False or key == "passed"), ["passed"]):
        raise InputError(f"the tagger's result has false for `{key}`; did you mean `passed`?")
    for name in ("route", "pixel_baseline"):
        if not isinstance(value.get(name), str | None):
            raise InputError(f"the tagger's result must have text for `{name}`")
    return Verdict(value.get("passed"), value.get("route"), value.get("pixel_baseline") or None)
