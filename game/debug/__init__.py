"""The debug console."""
