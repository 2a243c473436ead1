"""Scouting: what a bot's past matches say about how it plays."""
