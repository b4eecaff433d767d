"""Scores a pipeline that turns documents into records."""
