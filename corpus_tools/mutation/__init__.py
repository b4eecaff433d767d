"""Seeded faults and harmless changes: what a spec must catch, and what it must not notice."""

from tagcorpus.corpus_tools.mutation.faults import FAULTS
from tagcorpus.corpus_tools.mutation.harmless import HARMLESS, Harmless, Latitude
from tagcorpus.corpus_tools.mutation.kinds import FaultKind, Mutant
from tagcorpus.corpus_tools.mutation.rewrites import REWRITES, Rewrite

__all__ = ["FAULTS", "HARMLESS", "REWRITES", "FaultKind", "Harmless", "Latitude", "Mutant", "Rewrite"]
