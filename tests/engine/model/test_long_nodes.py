"""A long or deep node is answered from the view's indexes, and must get the answers of a short one."""

import pytest

from support.environment import CASES, ROOT
from tagcorpus.engine.model import node as node_module
from tagcorpus.engine.readers import read_document

FILES = [*sorted((ROOT / "examples/documents").glob("*.pdf")), *sorted(CASES.glob("*_over_text/*.pdf"))]


def answers(path):
    return [
        (node.text, node.painted, node.forms, [node.box_on(page) for page in node.pages])
        for node in read_document(path).view().nodes
    ]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_text_and_boxes(path, monkeypatch):
    monkeypatch.setattr(node_module, "_LONG", 10**9)
    expected = answers(path)
    monkeypatch.setattr(node_module, "_LONG", 1)
    assert answers(path) == expected


def test_the_nearest_role_is_the_first_among_the_ancestors(monkeypatch):
    monkeypatch.setattr(node_module, "_SHORT_WAY", 0)
    nodes = read_document(ROOT / "examples/documents/fares.pdf").view().nodes[1:]
    for roles in (("Table",), ("TR", "L"), ("Figure",)):
        for node in (*reversed(nodes), *nodes):
            assert node.nearest(*roles) is next(
                (up for up in (node, *node.ancestors()) if up.role in roles), None
            )
