"""Whether a stored spec is reviewed, found without compiling it."""

from typing import NamedTuple

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.protection import REVIEW_KEYS
from tagcorpus.engine.spec.yaml.reader import read_yaml


class Review(NamedTuple):
    reviewed: bool
    problem: str | None = None


def review_of(spec: bytes, limits: Limits) -> Review:
    try:
        value = read_yaml(spec, "spec.yaml", limits).value
    except TagcorpusError as error:
        return Review(False, str(error).partition("\n")[0])
    missing = [key for key in REVIEW_KEYS if not (isinstance(value, dict) and value.get(key))]
    return Review(not missing, f"half a review: {missing[0]} is not set" if len(missing) == 1 else None)
