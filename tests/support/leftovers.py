"""Whether a PDF holds any tagging, as judged by playa-pdf, which shares no code with the stripper."""

import playa
from playa.pdftypes import ContentStream, PSLiteral

STRUCTURE_KEYS = {
    "StructTreeRoot",
    "MarkInfo",
    "StructParent",
    "StructParents",
    "ParentTree",
    "MCID",
    "SE",
    "Pg",
}
STRUCTURE_TYPES = {"StructTreeRoot", "StructElem", "MCR", "OBJR"}
OTHER_MARKS = {"OC", "Tx", "ReversedChars", "Span"}


def tags_seen_by_playa(data):
    """What it finds: in every object of the file, referenced or not, and on all that the pages draw."""
    found = set()
    with playa.parse(data) as pdf:
        if pdf.structure is not None:
            found.add("a tree")
        stack = [each.obj for each in pdf.objects]
        while stack:
            item = stack.pop()
            if type(item) is ContentStream:  # Its isinstance can take a dict for one.
                found |= _in_stream(item)
                item = item.attrs
            if isinstance(item, dict):
                found |= STRUCTURE_KEYS & item.keys()
                found |= STRUCTURE_TYPES & {_name(item.get("Type"))}
                item = list(item.values())
            if isinstance(item, list):
                stack += item
        for page in pdf.pages:
            for mark in (mark for painted in page.flatten() for mark in painted.mcstack):
                if mark.mcid is not None or mark.tag not in OTHER_MARKS or "Alt" in mark.props:
                    found.add(f"a {mark.tag} mark")
    return found


def _name(value):
    return value.name if isinstance(value, PSLiteral) else None


def _in_stream(stream):
    if _name(stream.attrs.get("Type")) == "Metadata":
        return {"the PDF/UA claim"} if b"pdfuaid" in stream.buffer else set()
    if "BBox" in stream.attrs:
        return {word for word in ("/MCID", "/Artifact") if word.encode() in stream.buffer}
    return set()
