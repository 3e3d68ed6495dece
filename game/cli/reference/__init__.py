"""The JSON Schema and the Markdown reference of mod files, both generated from the schemas."""
