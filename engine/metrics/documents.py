"""Every metric of two documents."""

from tagcorpus.engine.align.comparison import Comparison
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.metrics import blocks, tables, text
from tagcorpus.engine.metrics.score import Score
from tagcorpus.engine.model import Document


def score_documents(expected: Document, actual: Document) -> dict[str, Score]:
    with paused_collection():
        return scores_of(Comparison.of(expected, actual))


def scores_of(comparison: Comparison) -> dict[str, Score]:
    views = comparison.expected, comparison.actual
    return {
        "reading_order": blocks.reading_order(comparison),
        "block_f1": blocks.block_f1(comparison),
        "heading_f1": text.heading_f1(*views),
        "list_f1": blocks.list_f1(comparison),
        "figure_f1": blocks.figure_f1(comparison),
        "artifact_f1": blocks.artifact_f1(comparison),
        "table_adjacency": tables.table_adjacency(*views),
        "teds": tables.teds(*views),
        "teds_structure": tables.teds_structure(*views),
        "fragment_recall": text.fragment_recall(*views),
    }
