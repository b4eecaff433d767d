"""Word documents, as they read with tracked changes accepted. Page headers and footers are left out."""

from tagcorpus.engine.document import Document
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.docx.blocks import BlockReader
from tagcorpus.engine.readers.docx.markup import Xml
from tagcorpus.engine.readers.docx.package import open_package
from tagcorpus.engine.readers.pageless import TreeBuilder

__all__ = ["read_docx"]

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


def read_docx(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Document:
    package = open_package(data, name, limits)
    builder = TreeBuilder(name, limits)
    reader = BlockReader(package, builder)
    reader.read()
    lang = _property(package.properties, "language") or reader.styles.lang
    return builder.finish(lang=lang, title=_property(package.properties, "title"))


def _property(properties: Xml | None, name: str) -> str | None:
    found = None if properties is None else properties.find(_DUBLIN_CORE + name)
    return None if found is None else (found.text or "").strip()
