"""Backends that display a `Frame` and read input: terminal, SDL and headless."""
