"""The standard attributes that say something about meaning (ISO 32000-2, 14.8.5), and who owns each."""

from typing import Literal, NamedTuple

Form = Literal["name", "text", "count", "flag", "id", "ids", "box"]


class Standard(NamedTuple):
    owner: str
    form: Form
    values: tuple[str, ...] = ()
    """The names that it may have; empty if any."""


def _names(owner: str, values: str) -> Standard:
    return Standard(owner, "name", tuple(values.split()))


STANDARD_ATTRIBUTES = {
    "RowSpan": Standard("Table", "count"),
    "ColSpan": Standard("Table", "count"),
    "Headers": Standard("Table", "ids"),
    "Scope": _names("Table", "Row Column Both"),
    "Summary": Standard("Table", "text"),
    "Short": Standard("Table", "text"),
    "ListNumbering": _names(
        "List",
        "None Unordered Description Disc Circle Square Ordered Decimal "
        "UpperRoman LowerRoman UpperAlpha LowerAlpha",
    ),
    "ContinuedList": Standard("List", "flag"),
    "ContinuedFrom": Standard("List", "id"),
    "Role": _names("PrintField", "rb cb pb tv lb"),
    "Checked": _names("PrintField", "on off neutral"),
    "Desc": Standard("PrintField", "text"),
    "NoteType": _names("FENote", "Footnote Endnote None"),
    "BBox": Standard("Layout", "box"),
    "Placement": _names("Layout", "Block Inline Before Start End"),
    "WritingMode": _names("Layout", "LrTb RlTb TbRl TbLr LrBt RlBt BtRl BtLr"),
    "TextDecorationType": _names("Layout", "None Underline Overline LineThrough"),
    "TextPosition": _names("Layout", "Sup Sub Normal"),
}
"""The other Layout attributes only place and colour things."""

OWN_ENTRIES = ("T", "E", "Phoneme", "PhoneticAlphabet")
"""Entries of the element itself, which the model keeps among its attributes."""

ARIA, MATHML = "ARIA:", "MathML:"
"""These prefixes stand before the names of attributes that ARIA and a namespace own: `ARIA:role`."""


class IgnoredAttribute(NamedTuple):
    """A standard attribute that is written so that it means nothing."""

    name: str
    why: Literal["owner", "type", "value"]
    written: str
    """The owner that it is under if that is what is wrong, else its value, in PDF syntax."""
