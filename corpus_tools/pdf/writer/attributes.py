"""An element's own entries and attribute objects."""

from collections import defaultdict
from typing import Any
from xml.sax.saxutils import escape

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from tagcorpus.corpus_tools.pdf.writer.objects import name_object, set_text, text_bytes
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Element
from tagcorpus.engine.model.attributes import ARIA, MATHML, OWN_ENTRIES, STANDARD_ATTRIBUTES
from tagcorpus.engine.model.roles import MATHML_NAMESPACE
from tagcorpus.engine.readers.pdf.matrices import Matrix, transform_box


def write_properties(target: Any, element: Element, to_display: Matrix) -> None:
    texts = {"Alt": element.alt, "ActualText": element.actual_text, "Lang": element.lang}
    texts |= {name: str(element.attributes[name]) for name in OWN_ENTRIES if name in element.attributes}
    for name, text in texts.items():
        if text is not None and name == "PhoneticAlphabet":
            target[f"/{name}"] = name_object(text)
        elif text is not None:
            set_text(target, f"/{name}", text)
    if element.id is not None:
        target["/ID"] = String(id_bytes(element.id))
    by_owner: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, value in element.attributes.items():
        if name in STANDARD_ATTRIBUTES and value is not None:
            by_owner[STANDARD_ATTRIBUTES[name].owner][f"/{name}"] = _attribute(name, value, to_display)
        elif name.startswith((ARIA, MATHML)):
            owner = "ARIA-1.1" if name.startswith(ARIA) else "NSO"
            by_owner[owner][f"/{name.partition(':')[2]}"] = String(text_bytes(str(value)))
    if "NSO" in by_owner:
        by_owner["NSO"]["/NS"] = Dictionary(Type=Name.Namespace, NS=MATHML_NAMESPACE)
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
    match STANDARD_ATTRIBUTES[name].form:
        case "box":
            return Array(_in_user_space(value, to_display))
        case "ids":
            return Array([String(id_bytes(each)) for each in value])
        case "id":
            return String(id_bytes(value))
        case "text":
            return String(text_bytes(value))
        case "name":
            return name_object(value)
        case "count" | "flag":
            return value


def _in_user_space(box: Box, to_display: Matrix) -> Box:
    a, b, c, d, e, f = to_display
    scale = a * d - b * c
    return transform_box(box, tuple(term / scale for term in (d, -b, -c, a, c * f - d * e, b * e - a * f)))


def mathml_file(pdf: pikepdf.Pdf, element: Element) -> Any:
    """The element's MathML. Where only its presence is known, this says no more than the painted text."""
    text = "".join(c for content in element.contents() for c in content.painted if c.isprintable())
    markup = (
        element.mathml_file
        or f'<math xmlns="http://www.w3.org/1998/Math/MathML"><mtext>{escape(text)}</mtext></math>'
    )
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
