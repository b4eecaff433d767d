"""Which spec files no command may overwrite."""

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.spec.yaml.reader import read_yaml

REVIEW_KEYS = ("reviewed_by", "reviewed_at")


def is_protected(content: bytes) -> bool:
    """Whether either review field is set, or the file does not parse and so might have one."""
    try:
        source = read_yaml(content, "<spec>")
    except TagcorpusError:
        return True
    if not isinstance(source.value, dict):
        return source.value is not None
    # A misspelt or misplaced key may be someone's review too.
    reviews = [value for key, value in source.value.items() if "reviewed" in key.casefold()]
    return bool(source.repeated_keys) or any(value not in (None, "") for value in reviews)
