"""All reading, writing and editing of YAML."""
