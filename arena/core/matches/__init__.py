"""Matches as they are stored, started and read."""
