"""Pairs of real PDFs, one with a right tree and one with a wrong one."""

import io
from dataclasses import replace
from functools import cache

import pikepdf

from support.environment import ROOT
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.edit.editing import Edit
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import score_document

FOLDER = ROOT / "tests" / "checks" / "wrong_trees" / "pdfs"


def pdf(name):
    return (FOLDER / f"{name}.pdf").read_bytes()


class Retagging(Edit):
    """Changes to the tree of a PDF, which `written` makes into another PDF."""

    def __init__(self, data):
        super().__init__(read_document(data).view())
        self.data = data

    def all(self, role, start=""):
        return [node for node in self.view.with_role(role) if node.text.startswith(start)]

    def first(self, role, start=""):
        return self.all(role, start)[0].element

    def written(self):
        assert len(self), "nothing was changed"
        return write_tagged(self.data, self.finish())

    def drop_glyphs(self, content, unwanted):
        """Make artifacts of the glyphs at these places of its last run."""
        *runs, last = content.runs
        glyphs = list(last.glyphs())
        dropped = glyphs[unwanted]
        del glyphs[unwanted]
        kept = replace(content, runs=(*runs, *([last.part(glyphs)] if glyphs else [])))
        artifact = replace(content, runs=(last.part(dropped),), artifact=True, mcid=None)
        self.repaint(content, [kept, artifact])
        self.put(content, kept)


def with_objects_changed(data, change):
    output = io.BytesIO()
    with pikepdf.open(io.BytesIO(data)) as opened:
        change(opened)
        opened.save(output)
    return output.getvalue()


@cache
def strict_draft(right):
    return draft_spec(read_document(right), strict=True).data


def assert_caught(right, wrong, code, spec=None):
    """The strict draft of the right PDF passes it, and fails the wrong one with a located fault of this code."""
    spec = spec or strict_draft(right)
    assert score_document(read_document(right), spec).failures == []
    faults = [fault for each in score_document(read_document(wrong), spec).failures for fault in each.faults]
    assert any(fault.code == code and fault.page for fault in faults), [(f.code, f.message) for f in faults]
    assert all(fault.code != "could_not_evaluate" for fault in faults)
