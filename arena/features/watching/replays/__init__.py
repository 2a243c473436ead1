"""Watching a stored match: its frames, its moments, its charts and its faults."""
