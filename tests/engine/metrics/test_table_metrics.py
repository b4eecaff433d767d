import random

import pytest
import zss

from support.trees import document, el, table
from tagcorpus.engine.metrics import (
    GridCell,
    Score,
    averaged,
    grid_adjacency,
    grid_teds,
    pooled,
    table_adjacency,
    teds,
    teds_structure,
    tree_distance,
)
from tagcorpus.engine.metrics.adjacency import relations


def grid(*rows):
    return [GridCell(text, r, c) for r, row in enumerate(rows) for c, text in enumerate(row)]


def test_a_header_over_one_of_its_two_columns_scores_the_published_value():
    body = el("TR", el("TD", "A"), el("TD", "B"))
    truth = document(el("Table", el("TR", el("TH", "H", ColSpan=2)), body))
    output = document(el("Table", el("TR", el("TH", "H")), body))
    score = table_adjacency(truth.view(), output.view())
    assert (score.precision, score.recall, score.value) == pytest.approx((1, 2 / 3, 0.8))
    assert score.counts() == {"expected": 3, "found": 2, "matched": 2}


def test_relations_skip_and_count_blanks_and_ignore_case_and_whitespace():
    assert relations(grid(["a b", " ", "c"], ["", "", ""], ["d", "", ""])) == {
        ("AB", "C", "right", 1): 1,
        ("AB", "D", "below", 1): 1,
    }
    assert grid_adjacency([grid(["a", "", "c"])], [grid(["a", "c"])]).value == 0


def test_two_tall_cells_side_by_side_relate_once():
    assert relations([GridCell("a", 0, 0, 100_000), GridCell("b", 0, 1, 100_000)]) == {
        ("A", "B", "right", 0): 1
    }


def test_relations_match_one_to_one_and_unpaired_tables_count():
    assert grid_adjacency([grid(["x", "x", "x"])], [grid(["x", "x"])]) == Score.f1(2, 1, 1)
    one, other = grid(["a", "b"]), grid(["c", "d"])
    assert grid_adjacency([one, other], [other]) == Score.f1(2, 1, 1)
    assert grid_adjacency([one], [one, one]) == Score.f1(1, 2, 1)


def test_a_document_with_no_output_has_precision_0_in_the_average():
    scores = [Score.f1(10, 10, 10), Score.f1(30, 0, 0), Score.f1(0, 0, 0)]
    assert averaged(scores) == (0.5, 0.5, 0.5)
    assert pooled(scores).value == pytest.approx(0.4)
    assert averaged(scores[2:]) is None


def test_teds_has_the_published_values():
    truth = document(table([["ab", "cd"], ["ef", "gh"]], header=False)).view()
    output = document(table([["ab", "cx"], ["ef"]], header=False)).view()
    assert teds(truth, output).value == pytest.approx(0.75)
    assert teds_structure(truth, output).value == pytest.approx(0.8333, abs=1e-4)


def test_teds_tells_th_from_td_and_scores_an_unpaired_table_0():
    rows = [["a", "b"], ["c", "d"]]
    assert teds(
        document(table(rows)).view(), document(table(rows, header=False)).view()
    ).value == pytest.approx(4 / 6)
    assert grid_teds([grid(*rows), grid(["z"])], [grid(*rows)]) == Score(0.5, 2, 1, 1)
    assert grid_teds([], []).value is None


def levenshtein(a, b):
    line = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, line = line, [i]
        for j, y in enumerate(b, 1):
            line.append(min(above[j] + 1, line[-1] + 1, above[j - 1] + (x != y)))
    return line[-1]


def zss_teds(first, second, structure):
    def tree(rows):
        return ("table", "", [("tr", "", [((c.header, c.colspan), c.text, []) for c in row]) for row in rows])

    def relabel(a, b):
        if a[0] != b[0]:
            return 1
        return 0 if structure or a[1] == b[1] else levenshtein(a[1], b[1]) / max(len(a[1]), len(b[1]))

    distance = zss.distance(
        tree(first), tree(second), lambda node: node[2], lambda _: 1, lambda _: 1, relabel
    )
    return max(1 - distance / max(len(rows) + sum(map(len, rows)) for rows in (first, second)), 0)


def random_rows(rng):
    def cell(row, column):
        text = "".join(rng.choices("abc", k=rng.randint(0, 3)))
        return GridCell(text, row, column, 1, rng.choice([1, 1, 1, 2]), rng.random() < 0.2)

    count = rng.randint(1, 5)
    return [[cell(r, c) for c in range(rng.randint(r in (0, count - 1), 4))] for r in range(count)]


@pytest.mark.parametrize("structure", [False, True])
def test_teds_agrees_with_an_independent_tree_edit_distance(structure):
    rng = random.Random(1)
    for _ in range(200):
        first, second = random_rows(rng), random_rows(rng)
        if rng.random() < 0.4:
            second[0] = first[0]
        cells = [[cell for row in rows for cell in row] for rows in (first, second)]
        ours = tree_distance.table_similarity(*cells, structure=structure)
        assert ours == pytest.approx(zss_teds(first, second, structure))


def test_a_table_of_2000_rows_gets_its_known_distance():
    rows = [[f"{r}-{c}" for c in range(3)] for r in range(2000)]
    damaged = [row for number, row in enumerate(rows) if number % 100]
    assert grid_teds([grid(*rows)], [grid(*damaged)]).value == pytest.approx(1 - 20 * 4 / 8000)
    narrower = [row[:2] for row in rows]
    assert grid_teds([grid(*rows)], [grid(*narrower)], structure=True).value == pytest.approx(0.75)
