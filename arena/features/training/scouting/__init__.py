"""Scouting reports: their page, their API route and who may read them."""
