"""A tagged PDF, painted from nothing. It shares no code with the reader that the corpus tests."""

import io
from dataclasses import dataclass, field
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name

from tagcorpus.corpus_tools.bench.synth import fonts, picture
from tagcorpus.engine.geometry import Box

_SCAN_DPI = 150


@dataclass(slots=True)
class _Sheet:
    page: pikepdf.Page
    operators: list[str] = field(default_factory=list)
    owners: list[pikepdf.Object] = field(default_factory=list)
    """The element of each MCID."""


class Canvas:
    def __init__(self, size: tuple[int, int], title: str, lang: str) -> None:
        self._pdf = pdf = pikepdf.new()
        self._size = size
        self._sheets: list[_Sheet] = []
        self._parents: list[Any] = []
        """The ParentTree's values, each under its index."""
        self._fonts = Dictionary({f"/{face}": pdf.make_indirect(_font(face)) for face in fonts.FACES})
        pdf.docinfo.Title = title
        pdf.Root.Lang = lang
        pdf.Root.MarkInfo = Dictionary(Marked=True)
        pdf.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)
        pdf.Root.StructTreeRoot = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, K=Array()))
        self.root = self.element(pdf.Root.StructTreeRoot, "Document")

    @property
    def page_number(self) -> int:
        return len(self._sheets)

    def new_page(self) -> None:
        page = self._pdf.add_blank_page(page_size=self._size)
        page.obj.Resources = Dictionary(Font=self._fonts, XObject=Dictionary())
        page.obj.StructParents, page.obj.Tabs = len(self._parents), Name.S
        self._sheets.append(_Sheet(page))
        self._parents.append(self._sheets[-1].owners)

    def element(self, parent: pikepdf.Object, role: str, **entries: Any) -> pikepdf.Object:
        given = {key: value for key, value in entries.items() if value is not None}
        element = self._pdf.make_indirect(
            Dictionary(Type=Name.StructElem, S=Name(f"/{role}"), P=parent, K=Array(), **given)
        )
        parent.K.append(element)
        return element

    def text(
        self, owner: pikepdf.Object | None, text: str, face: str, size: float, x: float, y: float
    ) -> None:
        codes = text.encode(fonts.ENCODING).hex()
        self._paint(owner, f"BT /{face} {size:g} Tf {x:.2f} {y:.2f} Td <{codes}> Tj ET")

    def frame(self, box: Box) -> None:
        x0, y0, x1, y1 = box
        self._paint(None, f"0.6 w {x0:.2f} {y0:.2f} {x1 - x0:.2f} {y1 - y0:.2f} re S")

    def picture(self, owner: pikepdf.Object, box: Box) -> None:
        x0, y0, x1, y1 = box
        image = self._image(b"".join(picture.pixel_rows()), picture.WIDTH, picture.HEIGHT)
        self._sheets[-1].page.obj.Resources.XObject.Picture = image
        self._paint(owner, f"q {x1 - x0:.2f} 0 0 {y1 - y0:.2f} {x0:.2f} {y0:.2f} cm /Picture Do Q")

    def link(self, owner: pikepdf.Object, box: Box, target: str) -> None:
        action = Dictionary(S=Name.URI, URI=target)
        self._annotate(owner, box, Subtype=Name.Link, A=action, Contents=target, Border=[0, 0, 0])

    def text_field(self, owner: pikepdf.Object, box: Box, name: str, label: str) -> None:
        if "/AcroForm" not in self._pdf.Root:
            resources = Dictionary(Font=self._fonts)
            self._pdf.Root.AcroForm = Dictionary(Fields=Array(), DR=resources, DA="/Helvetica 11 Tf 0 g")
        self.frame(box)
        widget = self._annotate(owner, box, Subtype=Name.Widget, FT=Name.Tx, T=name, TU=label)
        self._pdf.Root.AcroForm.Fields.append(widget)

    def save(self, *, as_scan: bool) -> bytes:
        tree = self._pdf.Root.StructTreeRoot
        entries = [entry for pair in enumerate(self._parents) for entry in pair]
        tree.ParentTree, tree.ParentTreeNextKey = Dictionary(Nums=Array(entries)), len(self._parents)
        if as_scan:
            self._lay_scans_under(self._bytes())
        return self._bytes()

    def _bytes(self) -> bytes:
        for sheet in self._sheets:
            sheet.page.obj.Contents = self._pdf.make_stream("\n".join(sheet.operators).encode())
        file = io.BytesIO()
        self._pdf.save(file, deterministic_id=True, min_version="1.7")
        return file.getvalue()

    def _lay_scans_under(self, printed: bytes) -> None:
        """Each page becomes a picture of itself, with its text invisible on top as OCR leaves it."""
        import pymupdf

        width, height = self._size
        with pymupdf.open(stream=printed) as rendered:
            for index, sheet in enumerate(self._sheets):
                scan = rendered[index].get_pixmap(dpi=_SCAN_DPI, colorspace=pymupdf.csGRAY, annots=False)
                sheet.page.obj.Resources.XObject.Scan = self._image(scan.samples, scan.width, scan.height)
                sheet.operators.insert(0, f"/Artifact BMC q {width} 0 0 {height} 0 0 cm /Scan Do Q EMC 3 Tr")

    def _image(self, samples: bytes, width: int, height: int) -> pikepdf.Object:
        kind = {"Type": Name.XObject, "Subtype": Name.Image, "ColorSpace": Name.DeviceGray}
        return self._pdf.make_stream(samples, Width=width, Height=height, BitsPerComponent=8, **kind)

    def _paint(self, owner: pikepdf.Object | None, operators: str) -> None:
        sheet = self._sheets[-1]
        if owner is None:
            sheet.operators.append(f"/Artifact BMC {operators} EMC")
            return
        mcid = len(sheet.owners)
        sheet.owners.append(owner)
        owner.Pg = sheet.page.obj  # No element that paints runs on to another page.
        owner.K.append(mcid)
        sheet.operators.append(f"{owner.S} <</MCID {mcid}>> BDC {operators} EMC")

    def _annotate(self, owner: pikepdf.Object, box: Box, **entries: Any) -> pikepdf.Object:
        page = self._sheets[-1].page.obj
        rectangle = [round(side) for side in box]
        annotation = self._pdf.make_indirect(
            Dictionary(
                Type=Name.Annot, Rect=rectangle, F=4, P=page, StructParent=len(self._parents), **entries
            )
        )
        self._parents.append(owner)
        page.Annots = Array([*page.get("/Annots", Array()).as_list(), annotation])
        owner.K.append(Dictionary(Type=Name.OBJR, Obj=annotation, Pg=page))
        return annotation


def _font(face: str) -> Dictionary:
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type1,
        BaseFont=Name(f"/{face}"),
        Encoding=Name.WinAnsiEncoding,
        FirstChar=fonts.FIRST_CODE,
        LastChar=255,
        Widths=fonts.widths(face),
    )
