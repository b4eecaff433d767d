spec_version: 1
doc: newsletter.pdf
type: newsletter
source: synthetic
document: {lang: en-GB, title_contains: "Island Ferry News", pages: 2}
outline:
  exact:
    - H1: "Island Ferry News"
    - H2: "A third route opens"
    - H2: "Before you board"
    - H2: "Winter timetable"
    - H2: "Meet the boats"
    - H2: "Dates for your diary"
figures:
  - {id: route-map, page: 1, bbox: [40, 244, 198, 340], alt_must_mention: [routes]}
lists:
  - {id: boarding-steps, pages: [1], after_heading: "Before you board", min_items: 3, last_item: "3. Wait at the gate"}
invariants:
  - no_element_spans_columns: {gutters: {1: [[200, 220]], 2: [[200, 220]]}}
  - margin_text_is_artifact: [{text_matches: '^islandferrynewspage\d+$', band: bottom}]
  - reading_order: {before: "Islanders asked for the route", after: "Dogs are welcome on a lead", page: 1}
