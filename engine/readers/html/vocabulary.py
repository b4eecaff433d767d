"""What HTML's tags and attributes mean in the terms of a tag tree."""

from collections.abc import Mapping

from tagcorpus.engine.readers.numerals import whole_number
from tagcorpus.engine.readers.pageless import Look

Attributes = Mapping[str, str]

_ROLE_OF_TAG = {
    **{f"h{level}": f"H{level}" for level in range(1, 7)},
    **dict.fromkeys(["p", "dt", "summary", "legend"], "P"),
    **dict.fromkeys(["ul", "ol", "menu", "dir"], "L"),
    **dict.fromkeys(["caption", "figcaption"], "Caption"),
    **dict.fromkeys(["pre", "code"], "Code"),
    **dict.fromkeys(["img", "svg", "canvas", "video"], "Figure"),
    **dict.fromkeys(["input", "select", "textarea"], "Form"),
    **dict.fromkeys(["div", "main", "header", "footer", "nav", "figure", "address", "center", "hr"], "Div"),
    **dict.fromkeys(["dl", "dd", "details", "form", "fieldset", "hgroup", "dialog", "search"], "Div"),
    "table": "Table",
    "thead": "THead",
    "tbody": "TBody",
    "tfoot": "TFoot",
    "tr": "TR",
    "th": "TH",
    "td": "TD",
    "li": "LI",
    "blockquote": "BlockQuote",
    "q": "Quote",
    "math": "Formula",
    "section": "Sect",
    "article": "Art",
    "aside": "Aside",
    "ruby": "Ruby",
    "rt": "RT",
}
_ROLE_OF_ARIA = {
    "paragraph": "P",
    "list": "L",
    "listitem": "LI",
    "table": "Table",
    "grid": "Table",
    "row": "TR",
    "cell": "TD",
    "gridcell": "TD",
    "columnheader": "TH",
    "rowheader": "TH",
    "caption": "Caption",
    "img": "Figure",
    "image": "Figure",
    "math": "Formula",
    "blockquote": "BlockQuote",
    "doc-noteref": "Reference",
    "doc-footnote": "Note",
    "doc-endnote": "Note",
}
_NEVER_READ = frozenset(["script", "style", "template", "iframe", "datalist", "rp", "annotation"])
_FALLBACKS = frozenset(["noscript", "noembed", "noframes", "audio"])
_BOLD_TAGS = frozenset(["b", "strong"])
_ITALIC_TAGS = frozenset(["i", "em", "cite", "dfn", "var"])
_STRUCK_TAGS = frozenset(["s", "del", "strike"])
_BOLD_FROM = 600
_NUMBERING_OF_TYPE = {
    "1": "Decimal",
    "a": "LowerAlpha",
    "A": "UpperAlpha",
    "i": "LowerRoman",
    "I": "UpperRoman",
}
_NUMBERING_OF_STYLE = {
    "decimal": "Decimal",
    "lower-alpha": "LowerAlpha",
    "lower-latin": "LowerAlpha",
    "none": "None",
    "upper-alpha": "UpperAlpha",
    "upper-latin": "UpperAlpha",
    "disc": "Disc",
    "lower-roman": "LowerRoman",
    "upper-roman": "UpperRoman",
}
SCOPES = {"col": "Column", "colgroup": "Column", "row": "Row", "rowgroup": "Row"}


def aria_role(attributes: Attributes) -> str:
    return next(iter(attributes.get("role", "").lower().split()), "")


def is_presentational(attributes: Attributes) -> bool:
    return aria_role(attributes) in ("presentation", "none")


def role_of(tag: str, attributes: Attributes) -> str | None:
    """None for a tag that only styles its text."""
    aria = aria_role(attributes)
    if aria == "heading":
        own_level = whole_number(tag[1:] if tag[:1] == "h" else None, 2)
        return f"H{max(whole_number(attributes.get('aria-level'), own_level), 1)}"
    if aria in _ROLE_OF_ARIA:
        return _ROLE_OF_ARIA[aria]
    if tag == "a" and "href" in attributes:
        return "Link"
    if tag in _ROLE_OF_TAG:
        return "Div" if is_presentational(attributes) else _ROLE_OF_TAG[tag]
    return "Span" if language_of(attributes) or span_attributes(tag) else None


def span_attributes(tag: str) -> dict[str, str]:
    """What a screen reader can say of a tag that only styles its text."""
    return {"TextDecorationType": "LineThrough"} if tag in _STRUCK_TAGS else {}


def language_of(attributes: Attributes) -> str | None:
    return (attributes.get("lang") or attributes.get("xml:lang") or "").strip() or None


def inline_style(attributes: Attributes) -> dict[str, str]:
    if "style" not in attributes:
        return {}
    declarations = (part.partition(":") for part in attributes["style"].lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in declarations}


def is_unread(tag: str, attributes: Attributes, style: Mapping[str, str]) -> bool:
    """Whether a screen reader passes over it and all that it holds."""
    return (
        tag in _NEVER_READ
        or tag in _FALLBACKS
        or (tag == "dialog" and "open" not in attributes)
        or "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or aria_role(attributes) == "doc-backlink"
        or style.get("display") == "none"
        or style.get("visibility") == "hidden"
        or (tag == "input" and attributes.get("type", "").lower() == "hidden")
        or (tag == "img" and (attributes.get("alt") == "" or is_presentational(attributes)))
    )


def look_of(tag: str, style: Mapping[str, str], outer: Look) -> Look:
    bold, italic = outer.bold or tag in _BOLD_TAGS, outer.italic or tag in _ITALIC_TAGS
    if (weight := style.get("font-weight", "inherit")) != "inherit":
        bold = weight in ("bold", "bolder") or whole_number(weight, 0) >= _BOLD_FROM
    if (slant := style.get("font-style", "inherit")) != "inherit":
        italic = slant.startswith(("italic", "oblique"))
    return Look(bold, italic)


def numbering_of(tag: str, attributes: Attributes) -> str:
    """A list's ListNumbering."""
    style = inline_style(attributes)
    styled = _NUMBERING_OF_STYLE.get(style.get("list-style-type") or style.get("list-style", ""))
    if tag == "ol":
        return styled or _NUMBERING_OF_TYPE.get(attributes.get("type", ""), "Decimal")
    return styled or ("Disc" if tag in _ROLE_OF_TAG and _ROLE_OF_TAG[tag] == "L" else "None")
