"""PDFs written by hand, byte by byte, with no library between a test and the file.

    data = simple_pdf(marked(0, show("Fares")), element("H1", 0))

    pdf = PdfBuilder()
    form = pdf.form(marked(0, show("In a form")))
    page = pdf.page("/X Do", resources=f"/XObject <</X {form}>>")
    data = pdf.build(element("P", f"<</Type /MCR /Pg {page} /Stm {form} /MCID 0>>"))

Everything is PDF syntax in a str (Latin-1) or bytes. Every page has the fonts /F1 (Helvetica), /F2 (Helvetica-Bold)
and /F3 (Courier, whose characters are 0.6 em wide). The ParentTree is written to match the tree.
"""

import re
from typing import NamedTuple

FONTS = {"F1": "Helvetica", "F2": "Helvetica-Bold", "F3": "Courier"}


class Tag(NamedTuple):
    role: str
    kids: tuple
    extra: str
    page: int | None


def element(role, *kids, extra="", page=None):
    """A kid is an MCID, an element, or PDF syntax. `page` counts from 1; top elements are on the first."""
    return Tag(role, kids, extra, page)


def literal(text):
    return "(" + re.sub(r"([()\\])", r"\\\1", text).encode("cp1252").decode("latin-1") + ")"


def text_string(text):
    """For Alt, ActualText and the like."""
    return "<feff" + text.encode("utf-16-be").hex() + ">"


def show(text, x=72, y=700, size=10, font="F1"):
    return f"BT /{font} {size} Tf {x} {y} Td {literal(text)} Tj ET\n"


def marked(mcid, content, tag="P", extra=""):
    return f"/{tag} <</MCID {mcid} {extra}>> BDC\n{content}\nEMC\n"


def artifact(content):
    return f"/Artifact BMC\n{content}\nEMC\n"


def object_reference(annotation):
    return f"<</Type /OBJR /Obj {annotation}>>"


def _bytes(source):
    return source if isinstance(source, bytes) else source.encode("latin-1")


def _number(reference):
    return int(reference.split()[0])


class PdfBuilder:
    def __init__(self):
        self.objects = []
        self.pages = []
        self.catalog, self.page_tree, self.tree_root = self.add(), self.add(), self.add()

    def add(self, source="null"):
        """Adds an object, and returns a reference to it such as `7 0 R`."""
        self.objects.append(_bytes(source))
        return f"{len(self.objects)} 0 R"

    def set(self, reference, source):
        self.objects[_number(reference) - 1] = _bytes(source)

    def stream(self, data, extra=""):
        data = _bytes(data)
        return self.add(_bytes(f"<</Length {len(data)} {extra}>>\nstream\n") + data + b"\nendstream")

    def form(self, content, extra="", box="0 0 612 792"):
        return self.stream(content, f"/Type /XObject /Subtype /Form /BBox [{box}] {extra}")

    def image(self):
        extra = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"
        return self.stream(b"\x80", extra)

    def unicode_font(self, characters):
        """A font whose two-byte code n + 1 is `characters[n]`, half an em wide. It has no glyphs to render."""
        pairs = "".join(f"<{n:04x}> <{c.encode('utf-16-be').hex()}>\n" for n, c in enumerate(characters, 1))
        to_unicode = self.stream(f"{len(characters)} beginbfchar\n{pairs}endbfchar")
        face = "<</Type /Font /Subtype /CIDFontType2 /BaseFont /Test /DW 500>>"
        return self.add(
            "<</Type /Font /Subtype /Type0 /BaseFont /Test /Encoding /Identity-H "
            f"/DescendantFonts [{face}] /ToUnicode {to_unicode}>>"
        )

    def page(self, content="", *, resources="", fonts="", extra="", contents=None, box="0 0 612 792"):
        """`fonts` adds entries such as `/F4 9 0 R`. `contents` is a /Contents value to use instead of `content`."""
        standard = "".join(
            f"/{key} <</Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding>>"
            for key, name in FONTS.items()
        )
        page = self.add(
            f"<</Type /Page /Parent {self.page_tree} /MediaBox [{box}] /Contents {contents or self.stream(content)} "
            f"/Resources <</Font <<{standard} {fonts}>> {resources}>> {extra}>>"
        )
        self.pages.append(page)
        return page

    def build(self, *tree, root="", catalog="/Lang (en)", trailer="", parent_tree=True):
        """With no `tree` and no `root` entries, the file is untagged."""
        self.set(self.page_tree, f"<</Type /Pages /Count {len(self.pages)} /Kids [{' '.join(self.pages)}]>>")
        if tree or root:
            self._owners = {}
            kids = " ".join(self._write(kid, self.tree_root, 1, top=True) for kid in tree)
            root += self._parent_tree() if parent_tree else ""
            self.set(self.tree_root, f"<</Type /StructTreeRoot /K [{kids}] {root}>>")
            catalog += f" /StructTreeRoot {self.tree_root} /MarkInfo <</Marked true>>"
        self.set(self.catalog, f"<</Type /Catalog /Pages {self.page_tree} {catalog}>>")
        return self.serialise(trailer)

    def serialise(self, trailer=""):
        """The objects as they stand, with a true cross-reference table."""
        data, offsets = bytearray(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"), []
        for number, source in enumerate(self.objects, 1):
            offsets.append(len(data))
            data += b"%d 0 obj\n%s\nendobj\n" % (number, source)
        table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        size = len(offsets) + 1
        return bytes(data) + _bytes(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}"
            f"trailer\n<</Size {size} /Root {self.catalog} {trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
        )

    def _write(self, kid, parent, page, top=False):
        if isinstance(kid, Tag):
            reference, page = self.add(), kid.page or page
            kids = " ".join(self._write(child, reference, page) for child in kid.kids)
            named = f"/Pg {self.pages[page - 1]}" if top or kid.page else ""
            self.set(
                reference, f"<</Type /StructElem /S /{kid.role} /P {parent} {named} /K [{kids}] {kid.extra}>>"
            )
            return reference
        found = dict(re.findall(r"/(Pg|Stm|Obj|MCID) (\d+ 0 R|\d+)", str(kid)))
        if "Obj" in found:
            self._owners[found["Obj"]] = parent
        elif isinstance(kid, int) or "MCID" in found:
            holder = found.get("Stm") or found.get("Pg") or self.pages[page - 1]
            self._owners.setdefault(holder, {})[int(found.get("MCID", kid))] = parent
        return str(kid)

    def _parent_tree(self):
        entries = []
        for key, (holder, owners) in enumerate(self._owners.items()):
            name = "StructParent"
            if isinstance(owners, dict):
                name += "s"
                owners = "[" + " ".join(owners.get(mcid, "null") for mcid in range(max(owners) + 1)) + "]"
            self.set(holder, self.objects[_number(holder) - 1].replace(b"<<", _bytes(f"<</{name} {key} "), 1))
            entries.append(f"{key} {owners}")
        return f" /ParentTree <</Nums [{' '.join(entries)}]>> /ParentTreeNextKey {len(entries)}"


def simple_pdf(content, *tree, **page_options):
    """One page."""
    pdf = PdfBuilder()
    pdf.page(content, **page_options)
    return pdf.build(*tree)


def paragraphs_pdf(*lines):
    """A Document with one line for each string (a P) or `(role, string)`."""
    lines = [("P", line) if isinstance(line, str) else line for line in lines]
    content = "".join(marked(n, show(text, y=720 - 20 * n), role) for n, (role, text) in enumerate(lines))
    return simple_pdf(content, element("Document", *(element(role, n) for n, (role, _) in enumerate(lines))))
