- id: tagcorpus-check
  name: tagcorpus check
  description: Lint tagcorpus specs.
  entry: tagcorpus check
  language: python
  files: '(^|/)specs/.*\.ya?ml$|(^|[/.])spec\.ya?ml$'
