"""What each review flag means."""

FLAGS = {
    "h1_flood": "There is an H1 on most pages of a document of four or more. Running headers or slide titles may "
    "have been tagged as top-level headings.",
    "heading_level_skip": "A heading is more than one level below the one before it, or the first is below H1. The "
    "draft leaves out `forbid_levels_skipped`.",
    "table_without_th": "A table has no header cell. It may be a table for layout, or its headers are TD.",
    "table_mostly_empty": "Fewer than 30% of a table's cells hold anything.",
    "table_ragged_rows": "Some rows of a table are narrower than it: cells or spans are missing.",
    "single_row_table": "A table has one row, as a table for layout would.",
    "figure_without_alt": "A Figure has no alt text, or a placeholder. Its entry has `alt_required: false`.",
    "formula_without_alt": "A Formula has neither alt text nor MathML. Its entry has `alt_required: false`.",
    "figure_hides_structure": "A Figure holds a heading, list or table, which a reader never gets. It has no entry.",
    "element_spans_columns": "A block joins text that stands side by side across a gutter. That gutter is left out.",
    "margin_text_tagged": "Text that runs in the top or bottom margin from page to page is not an artifact. Those "
    "pages are left out of `margin_text_is_artifact`.",
    "untagged_text": "Over 2% of the painted text is neither in the tree nor an artifact.",
    "undecodable_text": "Some glyphs in the tree map to no character, and no ActualText stands in for them.",
    "mcid_referenced_twice": "Two elements claim the same content. `no_duplicate_text` allows for it.",
    "duplicate_text": "The same text is tagged twice at the same place. `no_duplicate_text` allows for it.",
    "words_not_intact": "Words run together or are broken in what a reader gets. `words_intact` allows for it.",
    "dangling_mcid": "The tree claims an MCID that has no page or no content. It fails nothing.",
    "tree_problem": "An element is its own ancestor or has two parents, or content could not be read. The source "
    "fails any spec until that is mended.",
    "empty_elements": "Paragraphs, headings, figures, lists or tables hold nothing. Screen readers may announce them.",
    "no_lang": "The document does not give its language.",
    "left_out": "The source would break an assertion, so the draft leaves that one out.",
}
