"""The folder that is put on a wrapped tagger's PYTHONPATH."""
