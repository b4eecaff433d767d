"""Graded scores. Each is a `Score`: a ratio with its counts, or None where there is nothing to measure."""

from tagcorpus.engine.metrics.adjacency import grid_adjacency
from tagcorpus.engine.metrics.grids import GridCell, cells_of, grids_of
from tagcorpus.engine.metrics.score import Score, averaged, multiset_f1, pooled
from tagcorpus.engine.metrics.tables import table_adjacency, teds, teds_structure
from tagcorpus.engine.metrics.text import fragment_recall, fragments_found, fragments_of, heading_f1
from tagcorpus.engine.metrics.tree_distance import grid_teds

__all__ = [
    "GridCell",
    "Score",
    "averaged",
    "cells_of",
    "fragment_recall",
    "fragments_found",
    "fragments_of",
    "grid_adjacency",
    "grid_teds",
    "grids_of",
    "heading_f1",
    "multiset_f1",
    "pooled",
    "table_adjacency",
    "teds",
    "teds_structure",
]
