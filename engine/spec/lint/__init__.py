"""The linter finds the problems of a spec that its schema cannot see."""
