import pytest

from support.trees import document, table
from tagcorpus.corpus_tools.bench.converters.composite import Timing, composite, performance, timing_of
from tagcorpus.corpus_tools.bench.converters.parts import DEFAULT_WEIGHTS
from tagcorpus.corpus_tools.bench.converters.styles import style_scores
from tagcorpus.corpus_tools.bench.converters.tables import table_scores
from tagcorpus.engine.readers.markdown import read_markdown

TABLE = "a|b\n-|-\nc d|e\n"


def values(scores, expected, actual):
    views = (read_markdown(text.encode(), "a.md").view() for text in (expected, actual))
    return [score.value for score in scores(*views).values()]


def test_performance():
    assert performance(Timing(280, 750), baseline=Timing(250, 800)) == pytest.approx(0.946, abs=0.0005)
    assert timing_of([n / 1000 for n in range(101)]) == (50, 95)
    assert timing_of([2.0]) == (2000, 2000)


def test_a_null_part_gives_its_weight_to_the_others():
    parts = {"table": 0.5, "style": 0.75, "robustness": 1.0, "performance": 0.0}
    assert composite(parts, DEFAULT_WEIGHTS) == 60
    assert composite({**parts, "table": None, "performance": None}, DEFAULT_WEIGHTS) == 80
    assert composite({"table": None}, DEFAULT_WEIGHTS) is None


@pytest.mark.parametrize(
    ("expected", "actual", "detection_and_cells"),
    [
        (TABLE, TABLE, [1, 1]),
        (TABLE, "", [0, 0]),
        ("text", TABLE, [0, 0]),
        ("text", "text", [None, None]),
        (TABLE, "a|b\n-|-\nc|e\n", [1, (3 + 2 / 3) / 4]),
        (TABLE, TABLE + "x|y\n", [1, 4 / 6]),
        (TABLE, "b|a\n-|-\ne|c d\n", [1, 0]),
        (TABLE, "a|b\n-|-\nx|y\n", [0, 0]),
        (TABLE, "x|y\n-|-\n\n" + TABLE, [2 / 3, 4 / 6]),
        ("a|b\n-|-\nc|d", "a|b\n-|-\n", [1, 0.5]),
    ],
)
def test_tables(expected, actual, detection_and_cells):
    assert values(table_scores, expected, actual) == pytest.approx(detection_and_cells)


def test_tables_pair_by_their_boxes_where_both_have_them():
    source = document(table([["a", "b"], ["c", "d"]])).view()
    reworded = document(table([["w", "x"], ["y", "z"]])).view()
    moved = document(table([["a", "b"], ["c", "d"]], y=300)).view()
    assert [table_scores(source, other)["table_detection"].value for other in (reworded, moved)] == [1, 0]


@pytest.mark.parametrize(
    ("expected", "actual", "bold_italic_and_headings"),
    [
        ("# T\n**a b** *c*", "## T\n**a** b *c* *d*", [2 / 3, 2 / 3, 0]),
        ("# T\n**a b**, c", "# **T**\n__a__ <b>b,</b> c", [1, None, 1]),
        ("**a** and **a**", "**a** and a", [2 / 3, None, None]),
        ("a", "*a*", [None, 0, None]),
    ],
)
def test_styles(expected, actual, bold_italic_and_headings):
    assert values(style_scores, expected, actual) == pytest.approx(bold_italic_and_headings)
