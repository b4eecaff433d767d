"""From YAML to the IR: loading, validation, compilation and lint."""
