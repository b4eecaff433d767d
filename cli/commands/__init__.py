"""One module per command, named after it, each with a `command`."""
