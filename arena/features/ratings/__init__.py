"""Ratings and head-to-head records, read from the rated matches of an event."""
