"""Bots that play complete runs, for testing and balance measurement."""
