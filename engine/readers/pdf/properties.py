"""The operands of BMC and BDC."""

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.layers import Layers
from tagcorpus.engine.readers.pdf.resources import Properties, Resources
from tagcorpus.engine.readers.pdf.state import Unreadable
from tagcorpus.engine.readers.pdf.tokens import last_name, parse_operands, printable

_TEXTS = ("ActualText", "Lang", "Alt", "E")


def read_properties(operands: bytes, resources: Resources, layers: Layers) -> Properties:
    """Raises ValueError for the wrong operands."""
    tag, *rest = parse_operands(operands)
    given = rest[-1] if rest else {}
    if not isinstance(tag, str) or not isinstance(given, dict | str):
        raise ValueError("a mark has a name and properties")
    if isinstance(given, str):
        name = last_name(operands)
        value = resources.find("/Properties", name)
        if tag == "OC":
            return Properties(hidden=layers.hides(value))
        if value is None and tag != "Artifact":
            raise Unreadable(f"the marked-content properties {printable(name)} are missing")
        found = objects.entries(value)
        mcid = objects.integer(found.get("/MCID"))
        texts = [objects.text(found.get(f"/{key}")) for key in _TEXTS]
        kind = objects.name(found.get("/Subtype", found.get("/Type")))
    else:
        number = given.get("MCID")
        mcid = int(number) if isinstance(number, float) and number.is_integer() else None
        texts = [
            objects.decode_text(value) if isinstance(value := given.get(key), bytes) else None
            for key in _TEXTS
        ]
        kind = given.get("Subtype", given.get("Type"))
    actual, lang, alt, expansion = texts
    artifact = tag == "Artifact"
    kind = kind if artifact and isinstance(kind, str) else None
    return Properties(
        None if mcid is None or mcid < 0 else mcid, artifact, actual, lang, False, alt, expansion, kind
    )
