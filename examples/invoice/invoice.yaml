# One spec for every invoice. The test's own data supplies the expected values.
spec_version: 1
extends: [house.yaml]
vars: {number: null, customer: null, rows: null, total: null, notes: ""}
document: {title_contains: "Invoice ${number}"}
outline:
  exact:
    - {H1: "Invoice ${number}"}
    - {H2: Charges}
    - {when: "${notes}", then: [{H2: Notes}]}
tables:
  - id: charges
    caption_or_heading: Charges
    header_row: true
    cells:
      - [{TH: Item}, {TH: Nights}, {TH: Rate}, {TH: Amount}]
      - {for: row, in: "${rows}", do: [["${row.item}", "${row.nights}", "${row.rate}", "${row.amount}"]]}
assert:
  - {id: customer, that: 'exists H1 + P[text=="For ${customer}"]'}
  - {id: total, that: 'exists Table + P[text=="Amount due: ${total}"]'}
  - when: ${notes}
    then:
      - {id: notes, that: 'exists H2[text="Notes"] + P[text==${notes}]'}
