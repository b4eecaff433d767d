"""The assertion language: text to a frozen syntax tree."""
