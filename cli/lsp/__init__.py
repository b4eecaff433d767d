"""The language server, which gives editors the linter and the manual."""
