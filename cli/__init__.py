"""Commands and renderers: the only layer that prints."""
