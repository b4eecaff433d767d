"""What each review flag means."""

FLAGS = {
    "h1_flood": "There is an H1 on most pages of a document of four or more. Running headers or slide titles may "
    "have been tagged as top-level headings.",
    "heading_level_skip": "A heading is more than one level below the one before it, or the first is below H1. The "
    "draft leaves out `forbid_levels_skipped`.",
    "table_without_th": "A table has no header cell. It may be a table for layout, or its headers are TD.",
    "table_mostly_empty": "Fewer than 30% of a table's cells hold anything.",
    "table_ragged_rows": "Some rows of a table are narrower than it: cells or spans are missing.",
    "table_cell_copies": "A cell of a repeated header or footer row holds the copies from every page.",
    "single_row_table": "A table has one row, as a table for layout would.",
    "figure_without_alt": "A Figure has no alt text, or a placeholder. Its entry has `alt_required: false`.",
    "formula_without_alt": "A Formula has neither alt text nor MathML. Its entry has `alt_required: false`.",
    "figure_hides_structure": "A Figure holds a heading, list or table, which a reader never gets. It has no entry.",
    "element_spans_columns": "A block joins text that stands side by side across a gutter. The draft allows for it.",
    "margin_text_tagged": "Text that runs in the top or bottom margin from page to page is not an artifact. Those "
    "pages are left out of `margin_text_is_artifact`.",
    "untagged_text": "Over 2% of the painted text is neither in the tree nor an artifact.",
    "undecodable_text": "Glyphs in the tree map to no character or a private-use one, and have no ActualText.",
    "mcid_referenced_twice": "Two elements claim the same content. `no_duplicate_text` allows for it.",
    "duplicate_text": "The same text is tagged twice at the same place. `no_duplicate_text` allows for it.",
    "words_not_intact": "Words run together or are broken in what a reader gets. `words_intact` allows for it.",
    "dangling_mcid": "The tree claims an MCID that has no page or no content. It fails nothing.",
    "tree_problem": "An element is its own ancestor or has two parents, or content could not be read. The source "
    "fails any spec until that is mended.",
    "empty_elements": "Paragraphs, headings, figures, lists or tables hold nothing. Screen readers may announce them.",
    "no_lang": "The document does not give its language.",
    "unmapped_role": "A role is not standard, and the RoleMap leads it to none. Readers treat it as they please.",
    "tab_order": "A page with links or fields does not take its tab order from the tree (`/Tabs /S`).",
    "untagged_graphics": "An image or a drawing is neither in the tree nor an artifact.",
    "text_made_artifact": "A line of four or more words, outside the margins and on no figure, is an artifact and "
    "is said nowhere else.",
    "decoration_made_figure": "A Figure is a thin line or a frame around text, or its alt text calls it decoration.",
    "paragraph_looks_like_heading": "A short P is bold, or 15% larger than the body text right under it.",
    "heading_looks_like_paragraph": "A heading is a sentence in the type of the body text.",
    "heading_split": "Two headings of one level and type stand on one line or line under line, as one heading would.",
    "heading_level_against_size": "A heading is larger than the higher one above it, or the first H1 is half as "
    "large again as all the others, as a title is.",
    "mixed_headings": "The document has both the unnumbered `H` and numbered headings.",
    "paragraph_split": "A sentence runs from the end of one P into the next.",
    "blocks_merged": "A heading goes on in body type, an item holds the next label, or a P has a blank line in it.",
    "paragraphs_look_like_list": "Paragraphs in a row, or the lines of one, begin with bullets or rising numbers.",
    "paragraphs_look_like_table": "Three lines of paragraphs in a row stand in the same three or more columns.",
    "list_looks_like_paragraphs": "The items of a list are long sentences with no bullets or numbers.",
    "list_split": "A list goes on where the one right before it stopped: the next number, or the same bullet.",
    "list_parts_broken": "An item has no LBody or has its label in its text, a part stands outside its list or "
    "item, or indented items are in no sublist.",
    "list_numbering": "A list's ListNumbering is missing or does not fit its labels, or its numbers start again.",
    "order_against_layout": "A block is read before the one right above it or in the column before it, or a sidebar "
    "is read in the middle of a column.",
    "order_inside_block": "The pieces of one block are read against the direction of its lines.",
    "link_broken": "A link annotation is in no Link, or a Link has no annotation. It has no entry under `links`.",
    "note_not_tied": "Nothing ties a note to the place that cites it.",
    "caption_detached": "A Caption belongs to no figure or table. It has no entry under `captions`.",
    "field_broken": "A form field is in no Form element, or has no accessible name.",
    "parent_tree_broken": "The ParentTree does not lead back to the elements that claim a page's content. That "
    "page is left out of `parent_tree_consistent`.",
    "left_out": "The source would break an assertion, so the draft leaves that one out.",
}
