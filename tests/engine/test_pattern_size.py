import pytest

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.patterns import Pattern


@pytest.mark.parametrize(
    "source",
    [
        "a{200000}",
        "(a{500}){500,}",
        "((?:a{70}|b){70}c){70}",
        "(?x)(a{ 500 } # )(\n){500}",
        "(a{500}(?#(){1}){500}",
    ],
)
def test_a_pattern_that_unrolls_too_far_is_refused(source):
    with pytest.raises(CannotEvaluate, match="repeats"):
        Pattern(source, 1)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\d{400}-" * 3, ("1" * 400 + "-") * 3),
        ("(a{1,99999}){0,99999}b", "ab"),
        (r"\{999999}[x{999999}]", "{999999}9"),
    ],
)
def test_counts_side_by_side_and_upper_bounds_cost_little(source, text):
    assert Pattern(source, 1).search(text)
