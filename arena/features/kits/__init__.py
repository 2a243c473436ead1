"""Starter kits: one short bot in each language, for each game, written from templates."""
