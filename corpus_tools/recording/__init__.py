"""Recording a tagger's paid calls once, and replaying them."""

from tagcorpus.corpus_tools.recording.library import recording_state
from tagcorpus.corpus_tools.recording.plan import Plan, Usage
from tagcorpus.corpus_tools.recording.session import Session, open_document, open_run

__all__ = ["Plan", "Session", "Usage", "open_document", "open_run", "recording_state"]
