"""Deterministic floor generation: a seed and a floor id produce a `Blueprint`."""
