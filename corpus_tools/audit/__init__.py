"""Mutation testing for specs: which faults a spec lets through, and which harmless changes it fails."""

from tagcorpus.corpus_tools.audit.auditor import Auditor, SourceFails
from tagcorpus.corpus_tools.audit.findings import Audit, Trial

__all__ = ["Audit", "Auditor", "SourceFails", "Trial"]
