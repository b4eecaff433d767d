"""Short ways to say what a Markdown, HTML or DOCX file was read as."""

from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.text import collapse


def blocks(document):
    return [(block.role, block.text) for block in document.view().blocks if block.text]


def paths(document):
    return [(block.node.path, block.text) for block in document.view().blocks if block.text]


def nodes(document, role):
    return document.view().with_role(role)


def grid(document, index=0):
    """Each cell as role, text, row, column, row span and column span."""
    cells = grid_of(nodes(document, "Table")[index]).cells
    return [(c.node.role, c.node.text, c.row, c.column, c.rowspan, c.colspan) for c in cells]


def styled(document, name):
    """The stretches of text that are `bold` or `italic`."""
    runs = document.view().root.runs
    return [collapse(run.text) for run in runs if getattr(run.style, name) and run.text.strip()]


def links(document):
    return [(link.text, link.annotations[0].target) for link in nodes(document, "Link")]
