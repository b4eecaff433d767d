"""The standard roles of PDF 1.7 and 2.0, and the groups that they fall into."""

from functools import lru_cache

ROOT_ROLE = "StructTreeRoot"
DEFAULT_WRAPPERS = frozenset(
    [
        "Art",
        "Aside",
        "Div",
        "Document",
        "DocumentFragment",
        "Index",
        "NonStruct",
        "Part",
        "Private",
        "Sect",
        "Span",
    ]
)
ROW_GROUPS = frozenset(["THead", "TBody", "TFoot"])
CELLS = frozenset(["TH", "TD"])
OPAQUE = frozenset(["Figure", "Formula"])
VISIBLE_IN_FIGURE = frozenset(["Caption", "Link", "Form"])
DESCRIBED_BY_ALT = frozenset(["Link", "Reference", "Annot", "Form", "Table", "L", "TOC"])
"""Readers give these their Alt as a name, and still go into them. On any other, it replaces the text."""
NOTES = frozenset(["Note", "FENote"])
TABLE_PARTS = frozenset(["Table", "TR"]) | CELLS | ROW_GROUPS
LIST_PARTS = frozenset(["L", "LI", "Lbl", "LBody"])
UNSEEN_IN_FIGURE = (TABLE_PARTS | LIST_PARTS) - {"Lbl"}
"""With the headings, what stays hidden even inside a figure's caption or link."""

CONTAINERS = (DEFAULT_WRAPPERS - {"Span", "NonStruct", "Private"}) | {"Table", "TR", "L", "TOC"} | ROW_GROUPS
"""Roles that group blocks. Text that stands right in one is an anonymous block."""

INLINE = frozenset(
    [
        "Span",
        "NonStruct",
        "Private",
        "Quote",
        "Reference",
        "Link",
        "Annot",
        "Form",
        "Em",
        "Strong",
        "Sub",
        "Lbl",
        "LBody",
        "Ruby",
        "RB",
        "RT",
        "RP",
        "Warichu",
        "WT",
        "WP",
        "Artifact",
    ]
)
"""Roles that never start a block."""

BLOCKS = frozenset(["P", "H", "Title", "Caption", "BlockQuote", "LI", "TOCI"]) | CELLS | NOTES
"""With the numbered headings, the roles that always start a block.

Any other role (Code, BibEntry, Figure, an unmapped one) is a block on its own, and inline inside one.
"""

STANDARD = (
    CONTAINERS | INLINE | BLOCKS | OPAQUE | {"Code", "BibEntry"} | {f"H{level}" for level in range(1, 7)}
)

_ONLY_IN_PDF_1 = frozenset(
    ["Art", "BibEntry", "BlockQuote", "Code", "Index", "Note", "Private", "Quote", "Reference", "TOC", "TOCI"]
)
_ONLY_IN_PDF_2 = frozenset(
    ["Artifact", "Aside", "DocumentFragment", "Em", "FENote", "Strong", "Sub", "Title"]
)

PDF_1_NAMESPACE = "http://iso.org/pdf/ssn"
PDF_2_NAMESPACE = "http://iso.org/pdf2/ssn"
MATHML_NAMESPACE = "http://www.w3.org/1998/Math/MathML"


@lru_cache(256)
def heading_level(role: str) -> int | None:
    """0 for Title, n for Hn, and None for anything else, the unnumbered H included."""
    if role[:1] == "H":
        number = role[1:]
        numbered = number.isascii() and number.isdigit() and number[0] != "0" and len(number) < 5
        return int(number) if numbered else None
    return 0 if role == "Title" else None


def is_heading(role: str) -> bool:
    return role == "H" or heading_level(role) is not None


def is_standard(role: str) -> bool:
    return role in STANDARD or heading_level(role) is not None


def is_standard_in(role: str, namespace: str | None) -> bool:
    """Whether a namespace defines a role. An element that names none is in that of PDF 1.7."""
    if namespace == PDF_2_NAMESPACE:
        return is_standard(role) and role not in _ONLY_IN_PDF_1
    return namespace in (None, PDF_1_NAMESPACE) and role in STANDARD and role not in _ONLY_IN_PDF_2


def always_block(role: str) -> bool:
    return role in BLOCKS or heading_level(role) is not None
