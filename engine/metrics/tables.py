"""The table metrics of two documents."""

from tagcorpus.engine.metrics.adjacency import grid_adjacency
from tagcorpus.engine.metrics.grids import grids_of
from tagcorpus.engine.metrics.score import Score
from tagcorpus.engine.metrics.tree_distance import grid_teds
from tagcorpus.engine.model import View


def table_adjacency(expected: View, actual: View) -> Score:
    return grid_adjacency(expected.derived(grids_of), actual.derived(grids_of))


def teds(expected: View, actual: View) -> Score:
    return grid_teds(expected.derived(grids_of), actual.derived(grids_of))


def teds_structure(expected: View, actual: View) -> Score:
    return grid_teds(expected.derived(grids_of), actual.derived(grids_of), structure=True)
