"""What can be known about one document: its layout, type, joined tables, and where a text is."""
