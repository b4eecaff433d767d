import pytest

from support.specimen import specimen
from support.trees import document, el, image, numbered_list, text
from tagcorpus.corpus_tools.mutation import FAULTS
from tagcorpus.engine.metrics import Score, fragments_found, order
from tagcorpus.engine.metrics.documents import score_documents
from tagcorpus.engine.model import Content, Document


def values(expected, actual):
    return {name: score.value for name, score in score_documents(expected, actual).items()}


def test_reading_order_has_the_published_value():
    assert values(document(el("P", "ab  cd")), document(el("P", "cd ab")))["reading_order"] == pytest.approx(
        0.4
    )


def test_reading_order_past_its_exact_limit_still_counts_a_dropped_block(monkeypatch):
    blocks = [f"block {number}" for number in range(100, 200)]
    exact = order.order_similarity(blocks, blocks[:40] + blocks[41:])
    monkeypatch.setattr(order, "EXACT_UP_TO", 1)
    assert order.order_similarity(blocks, blocks[:40] + blocks[41:]) == exact == Score.f1(999, 989, 989)


def test_truth_scores_1_and_no_output_scores_0():
    assert set(values(specimen(), specimen()).values()) == {1}
    assert set(values(specimen(), Document(None)).values()) == {0}


def test_a_metric_with_nothing_to_measure_is_null():
    found = values(document(el("P", "Text")), document(el("P", "Text")))
    assert {name for name, value in found.items() if value is not None} == {
        "reading_order",
        "block_f1",
        "fragment_recall",
    }


def test_a_heading_matches_on_text_and_exact_level():
    truth = document(el("H1", "One"), el("H2", "Two"), el("H2", "Three"))
    output = document(el("H1", "One"), el("H3", "Two"), el("P", "Three"))
    assert score_documents(truth, output)["heading_f1"] == Score.f1(3, 2, 1)


def test_blocks_and_lists_match_on_extent_and_role():
    a, b, c = text("One", y=700), text("Two", y=680), text("Three", y=660)
    truth = document(
        el("P", a), el("P", b), el("P", c), numbered_list(["x", "y"]), numbered_list(["z"], y=200)
    )
    output = document(el("P", a, b), el("P", c), numbered_list(["x"]), numbered_list(["z"], y=200))
    scores = score_documents(truth, output)
    assert scores["block_f1"] == Score.f1(6, 4, 3)
    assert scores["list_f1"] == Score.f1(2, 2, 1)


def test_figures_and_artifacts_match_on_extent_and_role():
    small, large, other = image((0, 0, 10, 10)), image((0, 20, 100, 100)), image((200, 200, 300, 300))
    footer, number = text("Guide", y=30, artifact=True), text("12", x=300, y=30, artifact=True)
    truth = document(el("Figure", small, large), el("Figure", other), outside=[footer, number])
    output = document(
        el("Figure", small), el("Figure", other), el("P", Content(1, number.runs)), outside=[footer, large]
    )
    scores = score_documents(truth, output)
    assert scores["figure_f1"] == Score.f1(2, 2, 1)
    assert scores["artifact_f1"] == Score.f1(7, 5, 5)


def test_fragments_are_folded_and_counted_with_multiplicity():
    score = fragments_found(
        ["Café  au lait", "tea", "tea", "tea", "milk"], "TEA, cafe\u0301\nau lait and tea"
    )
    assert (score.value, score.expected, score.matched) == (0.6, 5, 3)
    assert fragments_found([" "], "text").value is None


@pytest.mark.parametrize(
    ("fault", "metric"),
    [
        ("heading_level_moved", "heading_f1"),
        ("blocks_swapped", "reading_order"),
        ("blocks_merged", "block_f1"),
        ("items_merged", "list_f1"),
        ("nesting_flattened", "list_f1"),
        ("figure_dropped", "figure_f1"),
        ("footer_made_paragraph", "artifact_f1"),
        ("cells_fused", "table_adjacency"),
        ("cells_swapped", "teds"),
        ("span_changed", "teds_structure"),
    ],
)
def test_each_fault_lowers_its_metric(fault, metric):
    source = specimen()
    found = [values(source, each.document)[metric] for each in FAULTS[fault].mutants(source.view(), places=4)]
    assert found
    assert all(value < 1 for value in found)


def test_each_added_fault_lowers_the_score():
    source = damaged = specimen()
    scores = [1.0]
    for seed in range(4):
        damaged = next(FAULTS["block_dropped"].mutants(damaged.view(), seed=seed)).document
        scores.append(values(source, damaged)["reading_order"])
    assert scores == sorted(set(scores), reverse=True)
