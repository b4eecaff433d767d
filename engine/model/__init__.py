"""A document as it is written (`Document`, `Element`) and as checks see it (`View`, `Node`)."""

from tagcorpus.engine.model.content import Annotation, Content, Graphic, Marking, Page
from tagcorpus.engine.model.document import Bookmark, Breach, Document, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.node import Block, Node, Passage, Piece
from tagcorpus.engine.model.runs import Gloss, Glyph, Run, Style
from tagcorpus.engine.model.view import View

__all__ = [
    "Annotation",
    "Block",
    "Bookmark",
    "Breach",
    "Content",
    "Document",
    "Element",
    "Gloss",
    "Glyph",
    "Graphic",
    "Marking",
    "Node",
    "Page",
    "Passage",
    "Piece",
    "Problem",
    "Run",
    "Style",
    "View",
]
