from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagcorpus.engine.align import order
from tagcorpus.engine.analysis.exact import exact_text


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ﬁne  day", "fine\nday"),
        ("exam-\nple", "example"),
        ("soft\u00adly", "softly"),
        ("e \u0301", "é"),
        ("a\u200bb", "ab"),
    ],
)
def test_these_are_the_same_text(first, second):
    assert exact_text(first) == exact_text(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [("C++", "C#"), ("May", "may"), ("5-7", "57"), ("-5", "5"), ("A-", "A"), ("no.", "no")],
)
def test_these_differ(first, second):
    assert exact_text(first) != exact_text(second)


def lcs_length(a, b):
    line = [0] * (len(b) + 1)
    for x in a:
        above, line = line, [0]
        for j, y in enumerate(b):
            line.append(above[j] + 1 if x == y else max(line[-1], above[j + 1]))
    return line[-1]


def assert_common(pairs, a, b):
    assert all(a[i] == b[j] for i, j in pairs)
    assert all(p[0] < q[0] and p[1] < q[1] for p, q in pairwise(pairs))


@given(st.lists(st.integers(0, 5), max_size=15), st.lists(st.integers(0, 5), max_size=15))
def test_common_order_is_a_longest_common_subsequence(a, b):
    pairs = order.common_order(a, b)
    assert_common(pairs, a, b)
    assert len(pairs) == lcs_length(a, b)


@given(st.permutations(range(9)))
def test_longest_rising(values):
    chain = [values[index] for index in order.longest_rising(values)]
    assert chain == sorted(chain)
    assert len(chain) == lcs_length(values, sorted(values))


@pytest.mark.parametrize(("distinct", "share"), [(10**9, 1), (7, 0.99)])
def test_huge_sequences_are_matched_wholly_or_where_nothing_is_unique_nearly(distinct, share):
    a = [number * number % distinct for number in range(30_000)]
    b = [item for number, item in enumerate(a) if number % 1000]
    pairs = order.common_order(a, b)
    assert_common(pairs, a, b)
    assert len(pairs) >= share * len(b)
