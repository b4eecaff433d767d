"""The check interface, the registry and the evaluator."""
