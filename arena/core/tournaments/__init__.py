"""Tournaments: who is in them, the matches that their formats ask for, and how they stand."""
