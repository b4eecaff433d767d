# What every document of the harbour office must be like.
spec_version: 1
extends: [tagcorpus:recommended]
inspect: {reference_broken: advisory}  # WeasyPrint gives cells an ID and writes no IDTree.
document: {lang: en-GB}
outline: {forbid_levels_skipped: true}
assert:
  - {id: titled, that: 'exists :root[title]', message: Give the document a title}
  - {id: one-h1, that: count(H1) == 1}
  - {id: unique-headings, that: 'unique :heading by text'}
  - {id: headed-cells, that: 'no TD:not([header])', message: Every data cell needs a header}
  - {id: no-bold-paragraphs, that: 'no :root > P[bold]', message: Use a heading for a bold line}
