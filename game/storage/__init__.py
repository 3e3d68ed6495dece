"""Saves, replays and scores."""
