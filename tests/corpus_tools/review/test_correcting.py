"""Corrections as the review page makes them, and the draft that follows them."""

import pytest
from ruamel.yaml import YAML

from support.environment import ROOT
from support.reviewing import file_service
from tagcorpus import score
from tagcorpus.corpus_tools.review.correcting import Choice, Command
from tagcorpus.engine.edit.targets import CannotCorrect
from tagcorpus.engine.text import counted

WRONG, RIGHT = (ROOT / f"examples/{folder}/newsletter.pdf" for folder in ("wrong", "documents"))


def without_correction(service, text, index):
    return service.document("document").redraft(
        service.decide(text, "delete", [("corrections", index)]), text
    )


@pytest.mark.parametrize("decision", ["correct", "keep", "approve"])
def test_review_narrows_a_doubt_to_one_reading(tmp_path, decision):
    service = file_service(tmp_path, WRONG.read_bytes(), None)
    document, text = service.document("document"), service.spec("document")["text"]

    def passes_outline(spec):
        reports = (score(pdf, YAML(typ="safe").load(spec)) for pdf in (WRONG, RIGHT))
        return ["outline.exact" not in {each.id for each in report.failures} for report in reports]

    assert passes_outline(text) == [True, True]
    flags = [card for card in document.assess(text).cards if card["kind"] == "flag"]
    path = next(card["path"] for card in flags if card["name"] == "paragraph_looks_like_heading")
    if decision == "correct":
        assert passes_outline(document.fix(text, path[1])) == [False, True]
    elif decision == "keep":
        assert passes_outline(document.redraft(service.decide(text, "keep", [path]), text)) == [True, False]
    else:
        objection = f"{counted(len(flags), 'flag')} still open; the source is taken to be right there"
        saved = service.approve("document", text, None, "model", "synthetic", [objection])
        assert passes_outline(saved["text"]) == [True, False]


def test_a_correction_that_a_later_one_needs_is_not_deleted(tmp_path):
    service = file_service(tmp_path, spec=None)
    document, text = service.document("document"), service.spec("document")["text"]
    text = document.correct(text, Command([Choice(1, 3)], {"make": "list"}))
    text = document.correct(text, Command([Choice(1, 3)], {"make": "paragraphs"}))
    with pytest.raises(CannotCorrect, match="would not apply"):
        without_correction(service, text, 0)


def test_one_of_two_corrections_that_do_not_apply_can_be_deleted(tmp_path):
    text = "spec_version: 1\ncorrections:\n  - {text: Tides, role: H2}\n  - {text: Moon, role: H2}\n"
    assert without_correction(file_service(tmp_path), text, 0) == text.replace(
        "  - {text: Tides, role: H2}\n", ""
    )
