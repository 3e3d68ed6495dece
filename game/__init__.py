"""Undervault, a roguelike about rooms."""

__version__ = "0.2.0"
