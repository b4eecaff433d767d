"""Writing a tree into a PDF, and stripping it out."""
