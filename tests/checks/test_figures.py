import pytest

import tagcorpus
from support.scoring import fault, flags, score
from support.trees import document, el, image, text

BOX = [60, 140, 300, 290]
ENTRY = {"page": 1, "bbox": BOX}


def figure(*kids, box=BOX, alt="Map of the three routes", role="Figure", **fields):
    return el(role, image(box), *kids, alt=alt, **fields)


def test_passes_with_alt_that_mentions_the_words():
    entry = {**ENTRY, "alt_must_mention": ["Routes", "map"], "alt_max_chars": 23}
    assert fault(document(figure()), figures=[entry]) is None


@pytest.mark.parametrize(
    ("element", "extra", "reason"),
    [
        (figure(role="P"), {}, "no Figure on p1 at [60, 140, 300, 290]; what is painted there is in a P"),
        (figure(box=[400, 600, 500, 700]), {}, "nothing is painted there"),
        (figure(box=[60, 140, 100, 180]), {}, "of a very different size"),
        (figure(alt=None), {}, "has no alt text"),
        (figure(alt="image 3"), {}, '"image 3" is a placeholder'),
        (figure(alt="C:\\maps\\route map.PNG"), {}, "is a placeholder"),
        (figure(alt="\u200b \ufeff"), {}, "has no alt text"),
        (figure(alt="\u200eimage 3"), {}, "is a placeholder"),
        (figure(alt="..."), {}, "is a placeholder"),
        (figure(alt='""'), {}, "is a placeholder"),
        (figure(alt="A chart"), {"alt_must_mention": ["art"]}, 'does not mention "art"'),
        (figure(), {"alt_max_chars": 10}, "23 characters, at most 10"),
        (figure(el("Table", el("TR", el("TD", text("x", 70, 150))))), {}, "holds a Table"),
        (figure(), {"role": "Artifact"}, "where there should be an artifact"),
        (figure(), {"bbox": [300, 290, 60, 140]}, "could not evaluate"),
    ],
)
def test_names_the_fault(element, extra, reason):
    assert reason in fault(document(element), figures=[{**ENTRY, **extra}])


def test_alt_may_be_actual_text_or_a_wrappers_or_not_required():
    assert fault(document(figure(alt=None, actual_text="Routes")), figures=[ENTRY]) is None
    assert fault(document(el("Div", figure(alt=None), alt="Routes")), figures=[ENTRY]) is None
    assert fault(document(figure(alt=None)), figures=[{**ENTRY, "alt_required": False}]) is None


def test_an_artifact_entry_passes_where_the_image_is_one():
    doc = document(el("P", "Text"), outside=[image(BOX, artifact=True)])
    assert fault(doc, figures=[{**ENTRY, "role": "Artifact"}]) is None
    assert "is an artifact" in fault(doc, figures=[ENTRY])


def test_one_figure_serves_one_entry_and_the_best_fit_gets_it():
    entries = [{"id": "near", "page": 1, "bbox": [80, 160, 320, 310]}, {"id": "exact", **ENTRY}]
    assert [failure.id for failure in score(document(figure()), figures=entries).failures] == ["near"]


def test_near_text_locates_an_entry_with_no_box():
    doc = document(el("P", text("Routes run daily", 60, 300)), figure())
    assert fault(doc, figures=[{"near_text": "routes run"}]) is None
    assert "is not found" in fault(doc, figures=[{"near_text": "buses run"}])


def test_mathml_stands_in_for_the_alt_text_of_a_formula():
    assert fault(document(figure(role="Formula", alt=None, mathml=True)), formulas=[ENTRY]) is None
    assert "no alt text" in fault(document(figure(role="Formula", alt=None)), formulas=[ENTRY])
    assert "hidden in a Figure" in fault(document(figure()), formulas=[ENTRY])


def test_a_draft_asks_only_for_words_that_a_tagger_can_see():
    doc = document(figure(), el("Caption", text("Figure 1: The routes", 60, 120)))
    assert tagcorpus.generate_spec(doc)["figures"][0]["alt_must_mention"] == ["routes"]
    assert "alt_must_mention" not in tagcorpus.generate_spec(document(figure()))["figures"][0]


def test_a_source_without_alt_text_is_flagged_and_still_passes():
    doc = document(figure(alt=None))
    assert "figure_without_alt" in flags(doc)
    assert tagcorpus.score(doc, tagcorpus.generate_spec(doc))


def test_a_figure_that_paints_nothing_is_found_by_its_declared_box():
    empty = el("Figure", alt="Routes", BBox=tuple(BOX))
    drawing = image([70, 150, 290, 280], page=2, kind="path", artifact=True)
    doc = document(el("P", text("Before")), empty, el("P", text("After", page=2)), outside=[drawing])
    assert fault(doc, figures=[{"page": 2, "bbox": BOX}]) is None


@pytest.mark.parametrize(("outer_alt", "inner_alt"), [(None, "A map"), ("A map", None)])
def test_a_figure_around_a_linked_figure_is_one_picture(outer_alt, inner_alt):
    spec = tagcorpus.generate_spec(document(el("Figure", el("Link", figure(alt=inner_alt)), alt=outer_alt)))
    assert tagcorpus.score(document(figure()), spec).failures == []
    assert "no alt text" in fault(document(figure(alt=None)), figures=spec["figures"])


@pytest.mark.parametrize(
    ("word", "passes"),
    [("20", False), ("route 4", False), ("route 42", True), ("2024", True), ("1990", True)],
)
def test_a_number_is_mentioned_only_whole(word, passes):
    doc = document(figure(alt="Route 42 in 2024, 5 times as busy as in the 1990s"))
    assert score(doc, figures=[{**ENTRY, "alt_must_mention": [word]}]).passed == passes


def test_a_neighbour_that_only_touches_the_box_is_not_in_it():
    doc = document(figure(box=[300, 140, 540, 290]))
    assert "no Figure on p1" in fault(doc, figures=[ENTRY])
    assert fault(doc, figures=[{**ENTRY, "role": "Artifact"}]) is None


def test_a_rule_with_no_height_is_found():
    rule = [60, 140, 300, 140]
    assert fault(document(figure(box=rule)), figures=[{"page": 1, "bbox": rule}]) is None
