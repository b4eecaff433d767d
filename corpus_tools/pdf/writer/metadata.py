"""A PDF's title, language and claims of conformance."""

from collections.abc import Callable
from typing import Any

import pikepdf
from lxml import etree
from pikepdf import Dictionary, Stream

from tagcorpus.corpus_tools.pdf.writer.objects import entry, remove

UA_NAMESPACE = "http://www.aiim.org/pdfua/ns/id/"
_ARCHIVE_LEVEL = "{http://www.aiim.org/pdfa/ns/id/}conformance"
_LIST_ITEM = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
_DC = "{http://purl.org/dc/elements/1.1/}"
_TITLES = (f"{_DC}title", "{http://ns.adobe.com/pdf/1.3/}Title", "{http://ns.adobe.com/xap/1.0/}Title")
_ALT_TEXT = ("}AltTextAccessibility", "}ExtDescrAccessibility")
_CLAIMS = (UA_NAMESPACE, "pdfa.org/declarations/wtpdf")


def drop_claims(holder: Any) -> None:
    """Take from an object's XMP all that says it is tagged, and alt text."""
    _edit_xmp(holder, _drop_claims)


def drop_title(pdf: pikepdf.Pdf) -> None:
    remove(pdf.trailer.get("/Info"), "/Title")
    _edit_xmp(pdf.Root, lambda root: _drop_properties(root, lambda name: name in _TITLES))


def drop_language(pdf: pikepdf.Pdf) -> None:
    remove(pdf.Root, "/Lang")
    _edit_xmp(pdf.Root, lambda root: _drop_properties(root, lambda name: name == f"{_DC}language"))


def set_title(pdf: pikepdf.Pdf, title: str | None) -> None:
    drop_title(pdf)
    if title is not None:
        if not isinstance(pdf.trailer.get("/Info"), Dictionary):
            pdf.trailer["/Info"] = pdf.make_indirect(Dictionary())
        pdf.trailer["/Info"]["/Title"] = title


def _edit_xmp(holder: Any, edit: Callable[[Any], bool]) -> None:
    stream = entry(holder, "/Metadata")
    if not isinstance(stream, Stream):
        return
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(stream.read_bytes().strip(b"\0 \t\r\n"), parser)
    except (etree.XMLSyntaxError, pikepdf.PdfError):
        root = None
    if root is None:
        remove(holder, "/Metadata")  # Nothing can be shown to be absent from what cannot be read.
    elif edit(root):
        stream.write(etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=False))


def _drop_claims(root: Any) -> bool:
    declared = any(UA_NAMESPACE in element.nsmap.values() for element in root.iter("*"))
    changed = _drop_properties(root, lambda name: UA_NAMESPACE in name or name.endswith(_ALT_TEXT))
    for element in list(root.iter("*")):
        # PDF/A's level A is level B with tags.
        if element.tag == _ARCHIVE_LEVEL and (element.text or "").strip() == "A":
            element.text, changed = "B", True
        if element.get(_ARCHIVE_LEVEL) == "A":
            element.set(_ARCHIVE_LEVEL, "B")
            changed = True
        # A schema's description and a declaration name the standard in a value, each in an item of a list.
        if any(
            claim in value for value in (element.text or "", *element.attrib.values()) for claim in _CLAIMS
        ):
            item = element if element.tag == _LIST_ITEM else next(element.iterancestors(_LIST_ITEM), None)
            if item is not None and item.getparent() is not None:
                item.getparent().remove(item)
                changed = True
    if declared:
        etree.cleanup_namespaces(root)
    return changed or declared


def _drop_properties(root: Any, unwanted: Callable[[str], bool]) -> bool:
    """XMP may write a property as an element or as an attribute."""
    changed = False
    for element in list(root.iter("*")):
        for name in [name for name in element.attrib if unwanted(name)]:
            del element.attrib[name]
            changed = True
        if unwanted(element.tag) and element is not root:
            element.getparent().remove(element)
            changed = True
    return changed
