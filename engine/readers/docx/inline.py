"""What a Word paragraph holds: text, links, pictures, formulas and references to notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tagcorpus.engine.model import Annotation
from tagcorpus.engine.readers.docx.markup import RELATION_ID, W, Xml, attribute, child, is_on, name_of
from tagcorpus.engine.readers.docx.styles import Styles
from tagcorpus.engine.readers.numerals import numeral
from tagcorpus.engine.readers.pageless import Branch, Look, TreeBuilder
from tagcorpus.engine.text import UNDECODED

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_NOT_READ = frozenset(["pPr", "rPr", "del", "moveFrom", "sdtPr", "sdtEndPr", "Fallback", "rt", "rubyPr"])
_DRAWINGS = frozenset(["drawing", "pict", "object"])
_PICTURES = frozenset(["pic", "imagedata", "chart", "relIds"])
_OTHER_SCRIPTS = re.compile(
    "((?:[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff][\\W\\d]*)+)"
    "|((?:[\u0590-\u0e7f\ufb1d-\ufdff\ufe70-\ufefc][\\W\\d]*)+)"
)
"""East Asian text, and that of right-to-left, Indic and Thai scripts, with the signs and digits that follow."""
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_SYMBOL_FONT = dict(
    zip(
        b"abcdefghijklmnopqrstuwxyzDFGLPQSWXY\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb",
        "αβχδεφγηιϕκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤∞→°±≥×•÷≠≈",
        strict=True,
    )
)


@dataclass(slots=True)
class _Field:
    code: list[str] = field(default_factory=list)
    showing: bool = False
    """Past its code, and in the result that Word displays."""


class InlineReader:
    """Reads the paragraphs of one document in turn: a field may run on from one to the next."""

    def __init__(self, builder: TreeBuilder, styles: Styles) -> None:
        self.targets: dict[str, str] = {}
        self.cited: dict[tuple[str, str], str] = {}
        """The label of each note that was referred to, by its kind and id."""
        self._builder = builder
        self._styles = styles
        self._fields: list[_Field] = []
        self._note_counts = {"footnote": 0, "endnote": 0}
        self._text_boxes: list[Xml] = []
        self._link: Branch | None = None
        self._link_owner: Xml | _Field | None = None
        self._span: Branch | None = None

    def read(self, paragraph: Xml, style: str) -> list[Xml]:
        """Add its content to the open element, and return its text boxes, which are read after it."""
        self._text_boxes = []
        stack: list[tuple[Xml, Iterator[Xml]]] = [(paragraph, iter(paragraph))]
        while stack:
            for item in stack[-1][1]:
                if self._enter(item, stack[-1][0], style):
                    stack.append((item, iter(item)))
                    break
            else:
                self._end_link(stack.pop()[0])
        self._end_link(self._link_owner)
        self._speak(None)
        return self._text_boxes

    def _enter(self, item: Xml, parent: Xml, style: str) -> bool:
        """Read one item; true if what it holds is to be read too."""
        name = name_of(item)
        if name in _NOT_READ:
            return False
        if name == "r":
            return not self._styles.is_set(child(item, "rPr"), style, "vanish")
        if name == "fldChar":
            self._step_field(attribute(item, "fldCharType"))
        elif self._fields and not self._fields[-1].showing:
            self._fields[-1].code.append(item.text or "")
        elif name in ("t", "sym") or name in _CHARACTERS:
            self._add_text(item, child(parent, "rPr"), style)
        elif name in _DRAWINGS:
            self._add_drawing(item, name)
        elif name == "oMath":
            self._add_formula(item)
        elif name in ("footnoteReference", "endnoteReference"):
            self._cite(name.removesuffix("Reference"), attribute(item, "id") or "")
        elif name == "bookmarkStart":
            self._builder.anchor(attribute(item, "name") or "")
        else:
            if name == "hyperlink":
                address = self.targets.get(item.get(RELATION_ID) or "", "")
                self._start_link(item, _target(address, attribute(item, "anchor")))
            elif name == "fldSimple":
                self._start_link(item, _field_target(attribute(item, "instr") or ""))
            return True
        return False

    def _add_text(self, item: Xml, properties: Xml | None, style: str) -> None:
        name = name_of(item)
        text = _symbol(item) if name == "sym" else _CHARACTERS.get(name, item.text or "")
        styles = self._styles
        is_complex = any(styles.is_set(properties, style, name) for name in ("rtl", "cs"))
        for slot, part in [("bidi", text)] if is_complex else _by_script(text):
            lang = styles.lang_of(properties, style, slot) or styles.lang_of(properties, style)
            self._speak(None if lang == styles.lang else lang)
            self._builder.text(part, styles.look_of(properties, style))

    def _speak(self, lang: str | None) -> None:
        """Go on in this language; None is the document's."""
        if self._span is not None and self._span.lang != lang:
            self._builder.close(self._span)
            self._span = None
        if self._span is None and lang is not None:
            self._span = self._builder.open("Span")
            self._span.lang = lang

    def _step_field(self, step: str | None) -> None:
        if step == "begin":
            self._fields.append(_Field())
        elif self._fields and step == "separate":
            self._fields[-1].showing = True
            self._start_link(self._fields[-1], _field_target("".join(self._fields[-1].code)))
        elif self._fields and step == "end":
            self._end_link(self._fields.pop())

    def _start_link(self, owner: Xml | _Field, target: str | None) -> None:
        if target and self._link is None:
            self._speak(None)
            self._link, self._link_owner = self._builder.open("Link"), owner
            self._builder.annotate(Annotation("Link", target=target))

    def _end_link(self, owner: Xml | _Field | None) -> None:
        if self._link is not None and owner is self._link_owner:
            self._speak(None)
            self._builder.close(self._link)
            self._link = self._link_owner = None

    def _add_drawing(self, drawing: Xml, tag: str) -> None:
        parts: dict[str, Xml] = {}
        boxes = []
        pending = [drawing]
        while pending:
            item = pending.pop()
            if item.tag == W + "txbxContent":
                boxes.append(item)
            elif name_of(item) != "Fallback":
                parts.setdefault(name_of(item), item)
                pending.extend(reversed(item))
        self._text_boxes += boxes
        described = parts.get("docPr", parts.get("shape", drawing))
        alt = described.get("descr") or described.get("alt") or described.get("title")
        decorative = "decorative" in parts and is_on(parts["decorative"].get("val"))
        if not decorative and (_PICTURES & parts.keys() or (alt and not boxes)):
            self._builder.figure(tag, alt)

    def _add_formula(self, xml: Xml) -> None:
        """Word's own math is as readable as MathML, and its characters stand in for alt text."""
        formula = self._builder.open("Formula", "oMath")
        formula.alt = "".join(item.text or "" for item in xml.iter("{*}t"))
        formula.mathml = True
        self._builder.text(formula.alt, Look())
        self._builder.close(formula)

    def _cite(self, kind: str, note_id: str) -> None:
        if (kind, note_id) not in self.cited:
            self._note_counts[kind] += 1
            numbering = "Decimal" if kind == "footnote" else "LowerRoman"
            self.cited[kind, note_id] = numeral(self._note_counts[kind], numbering)
        reference = self._builder.open("Reference")
        reference.cites = f"{kind}:{note_id}"
        self._builder.text(self.cited[kind, note_id])
        self._builder.close(reference)


def _by_script(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of a run, with the attribute of `w:lang` that gives its language."""
    for index, part in enumerate(_OTHER_SCRIPTS.split(text)):
        if part:
            yield ("val", "eastAsia", "bidi")[index % 3], part


def _symbol(xml: Xml) -> str:
    try:
        code = int(attribute(xml, "char") or "", 16)
        return _SYMBOL_FONT.get(code & 0xFF, chr(code)) if attribute(xml, "font") == "Symbol" else chr(code)
    except (ValueError, OverflowError):
        return UNDECODED


def _target(address: str, anchor: str | None) -> str:
    return f"{address}#{anchor}" if anchor else address


def _field_target(code: str) -> str | None:
    words = [quoted or bare for quoted, bare in _ARGUMENT.findall(code)]
    if len(words) < 2 or words[0].upper() != "HYPERLINK":
        return None
    anchor = words[words.index("\\l") + 1] if "\\l" in words[:-1] else None
    return _target("" if words[1].startswith("\\") else words[1], anchor)
