"""Checks run on every generation attempt."""
