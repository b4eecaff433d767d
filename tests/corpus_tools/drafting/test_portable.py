"""A portable draft passes the same content in another layout, and still sees its faults."""

import json
import re
from functools import cache
from pathlib import Path
from runpy import run_path

import pytest

import tagcorpus
from support.scoring import score
from support.trees import document, el, text
from tagcorpus.corpus_tools.mutation import FAULTS

rendered = run_path(str(Path(__file__).parents[3] / "benchmarks" / "portable_drafts.py"))["rendered"]


@cache
def laid_out(producer, layout):
    return tagcorpus.walk(rendered(producer, 0, layout))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("producer", ["typst", "weasyprint"])
def test_it_passes_on_other_paper_where_a_plain_draft_fails(producer, strict):
    source, copy = laid_out(producer, 0), laid_out(producer, 2)
    spec = tagcorpus.generate_spec(source, strict=strict, portable=True)
    assert tagcorpus.score(source, spec).failures == tagcorpus.score(copy, spec).failures == []
    assert not tagcorpus.score(copy, tagcorpus.generate_spec(source, strict=strict))
    assert not re.search(
        r'"\w*(pages?|bbox|gutters|allowed_at)\w*":|#page=', json.dumps({**spec, "review_flags": []})
    )


@pytest.mark.parametrize("kind", ["row_dropped", "items_swapped", "formula_alt_lost", "heading_demoted"])
def test_it_sees_a_fault_in_the_reflowed_copy(kind):
    spec = tagcorpus.generate_spec(laid_out("typst", 0), strict=True, portable=True)
    (mutant,) = FAULTS[kind].mutants(laid_out("typst", 2).view(), places=1)
    assert FAULTS[kind].named_by(tagcorpus.score(mutant.document, spec).faults)


def test_a_links_text_may_be_a_pattern():
    def links(pattern):
        return [{"text": {"matches": pattern}, "target": "https://example.org/2"}]

    assert score(laid_out("typst", 0), links=links("^[A-Z]"))
    assert not score(laid_out("typst", 0), links=links(r"^\d"))


def paragraphs(*parts):
    return document(
        *(el("P", text(words, y=700 - 40 * n, page=page)) for n, (page, words) in enumerate(parts))
    )


@pytest.mark.parametrize(
    ("parts", "passes"),
    [
        ([(1, "Boats leave at nine and return at five.")], True),
        ([(1, "Boats leave"), (2, "at nine and return at five.")], True),
        ([(1, "Boats leave"), (1, "at nine and return at five.")], False),
        ([(1, "Boats leave"), (2, "at ten and return at five.")], False),
    ],
)
def test_only_a_page_break_may_cut_a_paragraph_elsewhere(parts, passes):
    source = paragraphs((1, "Boats leave at nine and"), (2, "return at five."))
    flow = tagcorpus.generate_spec(source, strict=True, portable=True)["flow"]
    assert score(paragraphs(*parts), flow=flow).passed == passes


def test_what_needs_an_allowance_for_a_page_is_left_out_and_flagged():
    twice = text("Boats leave at nine.")
    source = document(el("P", twice), el("P", twice))
    spec = tagcorpus.generate_spec(source, portable=True)
    assert tagcorpus.score(source, spec)
    assert not any("no_duplicate_text" in each for each in spec["invariants"])
    assert "left_out" in {flag["code"] for flag in spec["review_flags"]}


@pytest.mark.parametrize(
    ("x", "y", "passes"), [(320, 700, True), (72, 700, False), (320, 100, False), (320, 80, False)]
)
def test_a_column_break_may_cut_a_paragraph_on_either_side(x, y, passes):
    whole = paragraphs((1, "Boats leave at nine and return at five."))
    cut = document(el("P", text("Boats leave at nine", y=100)), el("P", text("and return at five.", x, y)))
    for source, copy in ((whole, cut), (cut, whole)):
        flow = tagcorpus.generate_spec(source, strict=True, portable=True)["flow"]
        assert score(copy, flow=flow).passed == passes
