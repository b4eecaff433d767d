"""Where a spec's text comes from: a file, or one of the specs that come with tagcorpus."""

from pathlib import Path

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import StrPath, read_bytes
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.text import shorten
from tagcorpus.grammar.suggestions import did_you_mean

BUILT_IN = "tagcorpus:"
RECOMMENDED = f"{BUILT_IN}recommended"


def built_in_specs() -> dict[str, Path]:
    """The files of the specs that come with tagcorpus, by the names that a spec extends them by."""
    return {BUILT_IN + file.stem: file for file in sorted(Path(__file__).with_name("builtin").glob("*.yaml"))}


def read_built_in(name: str) -> bytes:
    specs = built_in_specs()
    if name not in specs:
        hint = did_you_mean(name, specs) or f"there is {', '.join(specs)}"
        raise InputError(f"{shorten(name)}: no such built-in spec; {hint}")
    return read_bytes(specs[name])


def read_spec(path: StrPath, limits: Limits) -> bytes:
    """The content of a spec's file, or of the built-in spec that `tagcorpus:NAME` stands for."""
    return read_built_in(str(path)) if str(path).startswith(BUILT_IN) else read_bytes(path, limits.spec_bytes)
