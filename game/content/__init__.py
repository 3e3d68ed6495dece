"""Schemas, loading and validation for the TOML content under assets/."""
