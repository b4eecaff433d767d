spec_version: 1
doc: checklist.pdf
type: checklist
source: synthetic
outline:
  exact: [{H1: "Deckhand's Checklist"}, {H2: "Before leaving"}, {H2: "After arriving"}]
lists:
  - id: before-leaving
    pages: [1]
    after_heading: "Before leaving"
    min_items: 4
    first_item: "1. Check the safety gear"
    each_item_matches: '^\d+\.'
  - {id: safety-gear, pages: [1], min_items: 3, first_item: "Count the life jackets"}
  - {id: after-arriving, pages: [1], after_heading: "After arriving", min_items: 3, last_item: "Sweep the saloon"}
invariants:
  - tree_text_coverage: {min: 0.99}
