"""msgspec schemas for the content tables. Field names are public TOML keys."""
