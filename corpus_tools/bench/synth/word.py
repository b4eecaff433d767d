"""A case as a DOCX. The XML is written directly, so that `bench synth` needs no extra."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

from tagcorpus.corpus_tools.bench.synth import picture
from tagcorpus.corpus_tools.bench.synth.content import (
    Block,
    Case,
    Formula,
    ItemList,
    Paragraph,
    Span,
    Table,
    Text,
)

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}" '
    f'xmlns:m="{_OPEN_XML}/officeDocument/2006/math" xmlns:a="{_OPEN_XML}/drawingml/2006/main" '
    f'xmlns:wp="{_OPEN_XML}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:pic="{_OPEN_XML}/drawingml/2006/picture"'
)
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_CONTENT_TYPES = (
    f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
    '<Default Extension="png" ContentType="image/png"/>'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
    f'<Override PartName="/word/styles.xml" ContentType="{_WORD_TYPE}.styles+xml"/>'
    f'<Override PartName="/word/numbering.xml" ContentType="{_WORD_TYPE}.numbering+xml"/>'
    '<Override PartName="/docProps/core.xml" '
    'ContentType="application/vnd.openxmlformats-package.core-properties+xml"/></Types>'
)
_BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_TEXT_WIDTH = 9000
"""In twentieths of a point."""
_EMU_PER_PIXEL = 25400


def write_docx(case: Case) -> bytes:
    body = _Body()
    content = "".join(map(body.block, case.blocks))
    parts: dict[str, str | bytes] = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _relations(
            [
                (f"{_RELATIONS}/officeDocument", "word/document.xml"),
                (f"{_OPEN_XML}/package/2006/relationships/metadata/core-properties", "docProps/core.xml"),
            ]
        ),
        "docProps/core.xml": (
            f'<cp:coreProperties xmlns:cp="{_OPEN_XML}/package/2006/metadata/core-properties" '
            f'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(case.title)}</dc:title>'
            f"<dc:language>{case.lang}</dc:language></cp:coreProperties>"
        ),
        "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{content}<w:sectPr/></w:body></w:document>",
        "word/_rels/document.xml.rels": _relations(body.relations),
        "word/styles.xml": _styles(case.lang),
        "word/numbering.xml": _numbering(body.lists),
        **body.media,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, part in parts.items():
            member = zipfile.ZipInfo(path)
            member.create_system = (
                0  # With no date and no compression either, the bytes are the same anywhere.
            )
            archive.writestr(member, part)
    return file.getvalue()


class _Body:
    def __init__(self) -> None:
        self.relations = [(f"{_RELATIONS}/{part}", f"{part}.xml") for part in ("styles", "numbering")]
        self.lists: list[tuple[bool, int]] = []
        """Whether each is ordered, and its depth."""
        self.media: dict[str, bytes] = {}

    def block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            style = "" if block.role == "P" else f'<w:pStyle w:val="Heading{block.role[1]}"/>'
            return self._paragraph(block.text, style, block.lang)
        if isinstance(block, ItemList):
            return self._list(block, 0)
        if isinstance(block, Table):
            return self._table(block)
        if isinstance(block, Formula):
            text = f'<m:t xml:space="preserve">{escape(block.text.plain)}</m:t>'
            return f"<w:p><m:oMathPara><m:oMath><m:r>{text}</m:r></m:oMath></m:oMathPara></w:p>"
        return self._picture(block.alt)

    def _paragraph(self, text: Text, properties: str = "", lang: str | None = None) -> str:
        return (
            f"<w:p><w:pPr>{properties}</w:pPr>{''.join(self._run(span, lang) for span in text.spans)}</w:p>"
        )

    def _run(self, span: Span, lang: str | None) -> str:
        look = "<w:b/>" * span.bold + "<w:i/>" * span.italic + (f'<w:lang w:val="{lang}"/>' if lang else "")
        run = f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(span.text)}</w:t></w:r>'
        if span.target:
            return f'<w:hyperlink r:id="{self._relate("hyperlink", span.target)}">{run}</w:hyperlink>'
        return run

    def _relate(self, kind: str, target: str) -> str:
        self.relations.append((f"{_RELATIONS}/{kind}", target))
        return f"rId{len(self.relations)}"

    def _list(self, block: ItemList, depth: int) -> str:
        self.lists.append((block.ordered, depth))
        numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{len(self.lists)}"/></w:numPr>'
        return "".join(
            self._paragraph(item.text, numbered)
            + (self._list(item.sublist, depth + 1) if item.sublist else "")
            for item in block.items
        )

    def _table(self, table: Table) -> str:
        columns = len(table.rows[0])
        grid = f'<w:gridCol w:w="{_TEXT_WIDTH // columns}"/>' * columns
        header, *body = (
            "".join(f"<w:tc>{self._paragraph(cell)}</w:tc>" for cell in row) for row in table.rows
        )
        return (
            f"<w:tbl><w:tblPr><w:tblBorders>{_BORDERS}</w:tblBorders></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
            f"<w:tr><w:trPr><w:tblHeader/></w:trPr>{header}</w:tr>"
            f"{''.join(f'<w:tr>{row}</w:tr>' for row in body)}</w:tbl>"
        )

    def _picture(self, alt: str) -> str:
        self.media["word/picture.png"] = picture.png()
        relation = self._relate("image", "picture.png")
        size = f'cx="{picture.WIDTH * _EMU_PER_PIXEL}" cy="{picture.HEIGHT * _EMU_PER_PIXEL}"'
        named = f'id="{len(self.relations)}" name="Picture"'
        return (
            f"<w:p><w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {named} descr={quoteattr(alt)}/>"
            f'<a:graphic><a:graphicData uri="{_OPEN_XML}/drawingml/2006/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {named}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"/></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
        )


def _relations(relations: list[tuple[str, str]]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{kind}" Target={quoteattr(target)}'
        + (' TargetMode="External"/>' if kind.endswith("hyperlink") else "/>")
        for number, (kind, target) in enumerate(relations, 1)
    )
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{entries}</Relationships>'


def _styles(lang: str) -> str:
    headings = "".join(
        f'<w:style w:type="paragraph" w:styleId="Heading{level}"><w:name w:val="heading {level}"/>'
        f'<w:basedOn w:val="Normal"/><w:pPr><w:keepNext/><w:outlineLvl w:val="{level - 1}"/></w:pPr>'
        f'<w:rPr><w:b/><w:sz w:val="{size}"/></w:rPr></w:style>'
        for level, size in ((1, 44), (2, 32), (3, 26))
    )
    return (
        f'<w:styles {_NAMESPACES}><w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/>'
        f'<w:lang w:val="{lang}"/>'
        '</w:rPr></w:rPrDefault></w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
        f'<w:name w:val="Normal"/><w:pPr><w:spacing w:after="120"/></w:pPr></w:style>{headings}</w:styles>'
    )


def _numbering(lists: list[tuple[bool, int]]) -> str:
    definitions = instances = ""
    for number, (ordered, depth) in enumerate(lists, 1):
        levels = "".join(_level(level, ordered) for level in range(depth + 1))
        definitions += f'<w:abstractNum w:abstractNumId="{number}">{levels}</w:abstractNum>'
        instances += f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
    return f"<w:numbering {_NAMESPACES}>{definitions}{instances}</w:numbering>"


def _level(level: int, ordered: bool) -> str:
    style, label = ("decimal", f"%{level + 1}.") if ordered else ("bullet", "•")
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/>'
        f'<w:pPr><w:ind w:left="{400 * (level + 1)}" w:hanging="400"/></w:pPr></w:lvl>'
    )
