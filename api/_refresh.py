"""Drafting a spec again, keeping what only a person could have written."""

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.spec.protection import is_protected
from tagcorpus.engine.spec.yaml.writer import dump_spec

_KEPT = ("type", "source", "pipeline", "tolerated", "assert")


def refreshed_spec(
    old: bytes | None, file: str, document: Document, *, strict: bool, limits: Limits
) -> str | None:
    """The new text, or None if the old one is protected. An invalid old one raises `SpecError`."""
    if old is not None and is_protected(old):
        return None
    previous = load_spec_text(old, file, limits=limits).data if old and old.strip() else {}
    draft = draft_spec(document, strict=strict or "flow" in previous, name=previous.get("doc"))
    kept = {key: previous[key] for key in _KEPT if previous.get(key) not in (None, draft.data.get(key))}
    return dump_spec({**draft.data, **kept}) if kept else draft.text
