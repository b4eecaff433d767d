"""Running a corpus against a tagger, and the report of it."""
