"""What Word's styles make of a paragraph and a run."""

import re
from typing import NamedTuple

from tagcorpus.engine.readers.docx.markup import Xml, attribute, child, children, is_on, switch, value
from tagcorpus.engine.readers.numerals import whole_number
from tagcorpus.engine.readers.pageless import Look

_LEVELLED = re.compile(r"(heading|toc|contents) ?([1-9])")
_BODY_LEVEL = 9
_LONGEST_CHAIN = 64
_ROLE_OF_NAME = {
    "title": "Title",
    "caption": "Caption",
    **dict.fromkeys(["quote", "intense quote", "block text", "quotations"], "BlockQuote"),
    **dict.fromkeys(["source code", "html preformatted", "preformatted text", "code"], "Code"),
}


class Format(NamedTuple):
    """The properties of a paragraph that shape the tree."""

    role: str
    style: str
    toc_level: int
    """From 1 for an entry of a table of contents, else 0."""
    list_id: str | None
    list_level: int | None
    indent: int | None


class Styles:
    def __init__(self, xml: Xml | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in children(xml, "style")}
        self._run_defaults = child(xml, "docDefaults", "rPrDefault", "rPr")
        self._chains: dict[str | None, list[Xml]] = {}
        self._switches: dict[tuple[str, str | None, str], bool] = {}
        self._default = next((key for key, style in self._styles.items() if _is_default(style)), None) or ""
        self.lang = self.lang_of(None, self._default)

    def format_of(self, paragraph: Xml) -> Format:
        own = child(paragraph, "pPr")
        style = value(own, "pStyle") or self._default
        layers = [own, *(child(layer, "pPr") for layer in self._chain(style))]
        role, toc_level = self._role(style, value(own, "outlineLvl"))
        level = _first(layers, "numPr", "ilvl")
        indents = (indent_of(layer) for layer in layers)
        return Format(
            role,
            style,
            toc_level,
            _first(layers, "numPr", "numId"),
            None if level is None else whole_number(level, 0),
            next((indent for indent in indents if indent is not None), None),
        )

    def list_id_of(self, style: str | None) -> str | None:
        return _first([child(layer, "pPr") for layer in self._chain(style)], "numPr", "numId")

    def look_of(self, properties: Xml | None, paragraph_style: str) -> Look:
        return Look(
            self.is_set(properties, paragraph_style, "b"), self.is_set(properties, paragraph_style, "i")
        )

    def is_set(self, properties: Xml | None, paragraph_style: str, name: str) -> bool:
        """Direct formatting decides; otherwise a character style toggles what the paragraph's sets."""
        direct = switch(properties, name)
        if direct is not None:
            return direct
        run_style = value(properties, "rStyle")
        key = (paragraph_style, run_style, name)
        if key not in self._switches:
            toggled = self._style_sets(paragraph_style, name) != self._style_sets(run_style, name)
            self._switches[key] = toggled or bool(switch(self._run_defaults, name))
        return self._switches[key]

    def lang_of(self, properties: Xml | None, paragraph_style: str, slot: str = "val") -> str | None:
        """Word keeps three languages for a run: `val`, `bidi` and `eastAsia`, each for its own scripts."""
        styles = self._chain(value(properties, "rStyle")) + self._chain(paragraph_style)
        layers = [properties, *(child(style, "rPr") for style in styles), self._run_defaults]
        return next(filter(None, (attribute(child(layer, "lang"), slot) for layer in layers)), None)

    def _style_sets(self, style: str | None, name: str) -> bool:
        switches = (switch(child(layer, "rPr"), name) for layer in self._chain(style))
        return next((found for found in switches if found is not None), False)

    def _chain(self, key: str | None) -> list[Xml]:
        """A style, then those that it is based on."""
        if key not in self._chains:
            chain = self._chains[key] = []
            while key is not None and key in self._styles and len(chain) < _LONGEST_CHAIN:
                chain.append(self._styles[key])
                key = value(chain[-1], "basedOn")
            return chain
        return self._chains[key]

    def _role(self, style: str, own_level: str | None) -> tuple[str, int]:
        """Built-in styles keep their English names in the file, whatever language Word shows them in."""
        named = [
            ((value(layer, "name") or "").lower(), value(layer, "pPr", "outlineLvl"))
            for layer in self._chain(style)
        ]
        for name, outline_level in [("", own_level), *(named or [(style.lower(), None)])]:
            if name == "subtitle":
                break
            if name in _ROLE_OF_NAME:
                return _ROLE_OF_NAME[name], 0
            if levelled := _LEVELLED.fullmatch(name):
                return (f"H{levelled[2]}", 0) if levelled[1] == "heading" else ("TOCI", int(levelled[2]))
            if outline_level is not None:
                level = whole_number(outline_level, _BODY_LEVEL)
                if 0 <= level < _BODY_LEVEL:
                    return f"H{level + 1}", 0
                if name:
                    break
        return "P", 0


def indent_of(properties: Xml | None) -> int | None:
    indent = child(properties, "ind")
    left = attribute(indent, "left") or attribute(indent, "start")
    return None if left is None else whole_number(left, 0)


def _is_default(style: Xml) -> bool:
    return attribute(style, "type") == "paragraph" and is_on(attribute(style, "default") or "0")


def _first(layers: list[Xml | None], *path: str) -> str | None:
    return next((found for layer in layers if (found := value(layer, *path)) is not None), None)
