"""Which spec files are reviewed, and which no command may overwrite."""

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.hints import means_no
from tagcorpus.engine.spec.yaml.reader import read_yaml

REVIEW_KEYS = ("reviewed_by", "reviewed_at")


def names_nobody(source: SpecSource) -> bool:
    """Whether `reviewed_by` is a bare `no`, `false` or the like, which would pass for a name."""
    written = source.spelling(("reviewed_by",)) if source.root else source.value.get("reviewed_by")
    return (
        isinstance(written, str)
        and source.value["reviewed_by"] is not None
        and (means_no(written) or written.lower() in ("tbd", "todo", "pending"))
    )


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
