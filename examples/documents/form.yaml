spec_version: 1
doc: form.pdf
type: form
source: synthetic
document: {lang: en-GB, title_contains: "Season Ticket"}
outline:
  exact: [{H1: "Season Ticket Application"}, {H2: "About you"}, {H2: "Extras"}]
invariants:
  - tree_text_coverage: {min: 0.99}
assert:
  - {id: five-fields, that: 'count(Form) == 5'}
