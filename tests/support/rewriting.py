"""Comparing a document with what comes back after it is written and read again."""

import io

import pikepdf

from tagcorpus.engine.model import Annotation, Content, Element


def marks_on(content):
    """Each glyph and graphic in a content: where it is painted, and in what language."""
    glyphs = [(content.page, glyph.serial, run.lang) for run in content.runs for glyph in run.glyphs()]
    return glyphs, [(content.page, graphic.serial) for graphic in content.graphics]


def facts(document, glyph_order=True):
    """All that a tree says, one item a fact, whatever the grouping of its content into MCIDs."""
    elements = list(document.root.elements())
    number = {element.uid: index for index, element in reversed(list(enumerate(elements)))}
    found = [("document", document.lang, document.title, [page.tab_order for page in document.pages])]
    for element in elements:
        attributes = dict(element.attributes)
        if element.declared_box:
            attributes["BBox"] = [round(side, 1) for side in element.declared_box]
        references = [number[uid] for uid in element.refs if uid in number]
        texts = element.alt, element.actual_text, element.lang, element.id
        kids = _kids(element, number)
        if not glyph_order:
            kids = [(sorted(kid[0]), kid[1]) if isinstance(kid, list) else kid for kid in kids]
        found.append((element.role, texts, attributes, references, element.mathml, kids))
    tagged = {mark[:2] for content in document.root.contents() for part in marks_on(content) for mark in part}
    for page in document.pages:
        artifacts = (
            mark[:2] for each in page.contents if each.artifact for part in marks_on(each) for mark in part
        )
        found.append(("artifacts", page.number, sorted(set(artifacts) - tagged)))
    return found


def _kids(element, number):
    kids = []
    for kid in element.kids:
        if isinstance(kid, Element):
            kids.append(kid.role)
        elif isinstance(kid, Annotation):
            names = kid.contents, kid.accessible_name, kid.target, number.get(kid.target_element)
            kids.append((kid.subtype, kid.page, kid.index, names))
        elif isinstance(kid, Content):
            if not kids or not isinstance(kids[-1], list):
                kids.append([[], set(), ""])
            glyphs, graphics = marks_on(kid)
            kids[-1][0] += glyphs
            kids[-1][1].update(graphics)
            kids[-1][2] += "".join(kid.spoken.split())
    return kids


def page_pdf(content, prepare=None, **saving):
    """One page with Helvetica as /F. `prepare(pdf, page)` may add to it."""
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(300, 200)).obj
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
    )
    page.Resources = pdf.make_indirect(pikepdf.Dictionary(Font=pikepdf.Dictionary(F=pdf.make_indirect(font))))
    page.Contents = pdf.make_stream(content)
    if prepare:
        prepare(pdf, page)
    buffer = io.BytesIO()
    pdf.save(buffer, fix_metadata_version=False, **saving)
    return buffer.getvalue()


def form(pdf, content, **entries):
    name = pikepdf.Name
    return pdf.make_stream(content, Type=name.XObject, Subtype=name.Form, BBox=[0, 0, 300, 200], **entries)
