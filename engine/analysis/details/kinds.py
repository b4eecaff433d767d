"""The kinds of detail. Their names are the keys of a spec's `details`."""

from typing import Literal, NamedTuple


class DetailKind(NamedTuple):
    name: str
    called: str
    """In a message."""
    code: str
    of: Literal["text", "element", "annotation", "page"]
    """What carries it: a whole stretch of text, an element known by its first words, or an annotation."""
    meaning: str
    worded: bool = False
    """Its wording is free, as that of alt text is."""
    must_stay: bool = True
    """False for a flaw, and for what only goes together with its element."""
    in_specs: bool = True
    """False where another check asks for it, so that only `diff` needs it."""


_KINDS = [
    DetailKind("decoration", "text decoration", "text_style_changed", "text", "`TextDecorationType`."),
    DetailKind("position", "text position", "text_style_changed", "text", "`TextPosition`: Sup or Sub."),
    DetailKind(
        "inline",
        "inline role",
        "text_style_changed",
        "text",
        "Em, Strong, Code, Quote, BibEntry, RT, RP or WT.",
    ),
    DetailKind("expansion", "expansion", "reading_changed", "text", "The `E` of an abbreviation."),
    DetailKind("read_as", "reading", "reading_changed", "text", "The `ActualText` or `Alt` of a symbol."),
    DetailKind("phoneme", "pronunciation", "reading_changed", "element", "`Phoneme`, after its alphabet."),
    DetailKind("summary", "summary", "table_summary_changed", "element", "A table's `Summary`.", worded=True),
    DetailKind("short", "short form", "description_changed", "element", "A header cell's `Short`."),
    DetailKind(
        "description",
        "description",
        "description_changed",
        "element",
        "`Alt` that replaces no text and is no figure's, or a printed field's `Desc`.",
        worded=True,
    ),
    DetailKind("numbering", "numbering", "list_numbering", "element", "`ListNumbering`, unless of bullets."),
    DetailKind("continues", "continuation", "list_split", "element", "`ContinuedList` or `ContinuedFrom`."),
    DetailKind("note_type", "note type", "detail_changed", "element", "`NoteType`."),
    DetailKind("printed_field", "state", "field_state_changed", "element", "`Role` and `Checked`."),
    DetailKind("aria", "ARIA attribute", "detail_changed", "element", "One of them, as `role=doc-tip`."),
    DetailKind(
        "refers_to",
        "reference to",
        "reference_changed",
        "element",
        "The first words of what a `Ref` or a structure destination leads to.",
    ),
    DetailKind("mathml", "MathML", "formula_changed", "element", "In short, as `mfrac(a, b) + 1`."),
    DetailKind("formula_label", "formula label", "formula_label_changed", "page", "A `Lbl` in a Formula."),
    DetailKind("formula_text", "formula", "formula_changed", "page", "One with no alt text or MathML."),
    DetailKind(
        "link_description",
        "description",
        "link_description_changed",
        "annotation",
        "The Link's `Alt`, and its annotation's `Contents`.",
        worded=True,
    ),
    DetailKind(
        "lands_on",
        "landing place",
        "link_target_wrong",
        "annotation",
        "The first words at an internal link's destination.",
    ),
    DetailKind(
        "bare_link",
        "link",
        "link_broken",
        "annotation",
        "`in the tree`, for a link annotation that is in no Link.",
    ),
    DetailKind("field_name", "name", "field_name_changed", "annotation", "Its `TU`.", worded=True),
    DetailKind(
        "field", "state", "field_state_changed", "annotation", "Its type, flags, caption, value and options."
    ),
    DetailKind("comment", "text", "annotation_changed", "annotation", "What any other annotation says."),
    DetailKind(
        "defect",
        "defect",
        "annotation_changed",
        "annotation",
        "A known one: an annotation `has no Rect`, or one of a link's several `leads nowhere`.",
        must_stay=False,
    ),
    DetailKind("annotation_lang", "language", "language_wrong", "annotation", "An annotation's own `Lang`."),
    DetailKind(
        "bookmark", "bookmark", "navigation_changed", "page", "Its title, and the page that it opens."
    ),
    DetailKind(
        "page_label", "page label", "navigation_changed", "page", "That of the first page of a range."
    ),
    DetailKind("tab_order", "tab order", "tab_order", "page", "`structure`, for `/Tabs /S`."),
    DetailKind("window_title", "window title", "title_not_shown", "page", "`title`, for `DisplayDocTitle`."),
    DetailKind("marked", "MarkInfo entry", "not_marked", "page", "", in_specs=False),
    DetailKind("suspects", "MarkInfo entry", "tags_suspect", "page", "", must_stay=False, in_specs=False),
    DetailKind(
        "malformed_lang", "malformed Lang", "lang_malformed", "element", "", must_stay=False, in_specs=False
    ),
    DetailKind("false_link", "role", "link_without_annotation", "text", "", must_stay=False, in_specs=False),
    DetailKind("unseen", "place", "text_unseen", "text", "", must_stay=False, in_specs=False),
    DetailKind(
        "explicit_headers",
        "header ties",
        "headers_undetermined",
        "element",
        "",
        must_stay=False,
        in_specs=False,
    ),
]
KINDS = {kind.name: kind for kind in _KINDS}
