"""A stored match played again: its frames, its moments, its charts and its faults."""
