spec_version: 1
doc: fares.pdf
type: financial-schedule
source: synthetic
document: {lang: en-GB, pages: 2}
outline:
  exact: [{H1: "Schedule of Fares"}, {H2: "Fares"}, {H2: "Refunds"}]
tables:
  - id: fares
    pages: [1, 2]
    caption_or_heading: "Fares"
    columns: 3
    min_rows: 26
    header_row: true
    must_contain_row: ["Bicycle", "£2.50", "£4.00"]
    last_row_contains: "Season ticket"
invariants:
  - margin_text_is_artifact: [{text_matches: '^scheduleoffarespage\d+$', band: bottom}]
