"""The model, its readers, the spec pipeline and the evaluator."""
