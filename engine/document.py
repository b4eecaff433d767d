"""The document that readers return and users hold: the model's, with selectors, which stand above the model."""

from tagcorpus.engine import model


class Document(model.Document):
    """A PDF, Markdown, HTML or DOCX file as it was read."""

    __slots__ = ()

    def select(self, selector: str) -> list[model.Node]:
        """The elements of the normalised tree that match a selector, in tree order."""
        from tagcorpus.engine.selectors import select

        return select(self.view(), selector)
