"""An element's own entries and attribute objects."""

from collections import defaultdict
from typing import Any
from xml.sax.saxutils import escape

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from tagcorpus.corpus_tools.pdf.writer.objects import name_object, set_text, text_bytes
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Element
from tagcorpus.engine.readers.pdf.matrices import Matrix, transform_box

_OWNERS = {
    **dict.fromkeys(["RowSpan", "ColSpan", "Scope", "Headers", "Summary", "Short"], "Table"),
    **dict.fromkeys(["Role", "Checked", "checked", "Desc"], "PrintField"),
    "ListNumbering": "List",
    "NoteType": "FENote",
}
_TEXTS = ("Summary", "Short", "Desc")
_OWN_ENTRIES = ("T", "E")


def write_properties(target: Any, element: Element, to_display: Matrix) -> None:
    texts = {"Alt": element.alt, "ActualText": element.actual_text, "Lang": element.lang}
    texts |= {name: str(element.attributes[name]) for name in _OWN_ENTRIES if name in element.attributes}
    for name, text in texts.items():
        if text is not None:
            set_text(target, f"/{name}", text)
    if element.id is not None:
        target["/ID"] = String(id_bytes(element.id))
    by_owner: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, value in element.attributes.items():
        if name not in _OWN_ENTRIES and value is not None:
            by_owner[_OWNERS.get(name, "Layout")][f"/{name}"] = _attribute(name, value, to_display)
    if by_owner:
        target["/A"] = Array(
            [Dictionary({"/O": name_object(owner), **each}) for owner, each in by_owner.items()]
        )


def id_bytes(identifier: str) -> bytes:
    try:
        return identifier.encode("latin-1")
    except UnicodeEncodeError:
        return text_bytes(identifier)


def _attribute(name: str, value: Any, to_display: Matrix) -> Any:
    if name == "BBox":
        return Array(_in_user_space(value, to_display))
    if name == "Headers":
        return Array([String(id_bytes(each)) for each in value])
    if isinstance(value, str):
        return String(text_bytes(value)) if name in _TEXTS else name_object(value)
    return value


def _in_user_space(box: Box, to_display: Matrix) -> Box:
    a, b, c, d, e, f = to_display
    scale = a * d - b * c
    return transform_box(box, tuple(term / scale for term in (d, -b, -c, a, c * f - d * e, b * e - a * f)))


def mathml_file(pdf: pikepdf.Pdf, element: Element) -> Any:
    """The model keeps only that there is MathML, so this says no more than the painted text."""
    text = "".join(c for content in element.contents() for c in content.painted if c.isprintable())
    markup = f'<math xmlns="http://www.w3.org/1998/Math/MathML"><mtext>{escape(text)}</mtext></math>'
    stream = pdf.make_stream(markup.encode(), Type=Name.EmbeddedFile, Subtype=Name("/application/mathml+xml"))
    return pdf.make_indirect(
        Dictionary(
            Type=Name.Filespec,
            F="formula.mml",
            UF="formula.mml",
            AFRelationship=Name.Supplement,
            EF=Dictionary(F=stream),
        )
    )
