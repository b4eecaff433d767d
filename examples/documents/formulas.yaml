spec_version: 1
doc: formulas.pdf
type: formula-handout
source: synthetic
outline: {max_h1: 1, forbid_levels_skipped: true, count_between: [4, 4]}
formulas:
  - {id: crossing-time, page: 1, bbox: [196, 431, 222, 457], alt_required: true}
  - {id: speed-over-ground, page: 1, bbox: [178, 365, 241, 378], alt_required: true}
figures:
  - {id: triangle, page: 1, bbox: [144, 290, 277, 350], alt_must_mention: [triangle]}
tables:
  - {id: worked-examples, pages: [1], columns: 4, header_row: true, must_contain_row: ["Seal Rock", "2", "6", "20"]}
