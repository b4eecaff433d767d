"""The benchmark of PDF-to-Markdown converters."""
