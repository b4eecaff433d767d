- id: tagcorpus-check
  name: tagcorpus check
  description: Lint tagcorpus specs.
  entry: tagcorpus check
  language: python
  files: '(^|/)specs/.*\.ya?ml$|(^|[/.])spec\.ya?ml$'
- id: tagcorpus-inspect
  name: tagcorpus inspect
  description: Find what is wrong with the tags of PDFs.
  entry: tagcorpus inspect --quiet
  language: python
  files: '(?i)\.pdf$'
  require_serial: true
