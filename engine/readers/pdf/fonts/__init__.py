"""From the bytes of a shown string to characters and widths."""
