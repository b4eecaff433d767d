"""Terminal renderers, one per command."""
